"""The Litestar application."""

import gc
import os

from litestar import Litestar
from litestar.datastructures import State
from litestar.di import Provide
from litestar.types import ASGIApp

from rpsls.api.handlers import ROUTERS
from rpsls.api.http.access_log import AccessLog
from rpsls.api.http.bodies import BodyReader
from rpsls.api.http.cors import Cors
from rpsls.api.http.errors import EXCEPTION_HANDLERS
from rpsls.api.http.large_replies import LargeReplies
from rpsls.api.http.middleware import CommonMiddleware
from rpsls.api.http.request import Request, check_parameters
from rpsls.api.http.responses import Response
from rpsls.api.lifespan import lifespan
from rpsls.services.container import Services
from rpsls.settings import Settings, split


def create_app() -> ASGIApp:
    # At its default the collector would run many times while the routes are built, and over every request in flight.
    gc.set_threshold(20_000)
    settings = Settings.read(os.environ)
    services, log = Services(settings), AccessLog(logged=settings.access_log == "on")
    state = {
        "services": services,
        "bodies": BodyReader(settings.body_seconds),
        "replies": LargeReplies(settings.body_seconds),
        "players_replies": LargeReplies(settings.body_seconds),
    }
    app = Litestar(
        ROUTERS,
        # A handler asks for a service by its name in `Services`.
        dependencies={name: _provide(service) for name, service in vars(services).items() if name[0] != "_"},
        state=State(state, deep_copy=False),
        request_class=Request,
        before_request=check_parameters,  # type: ignore[arg-type]
        response_class=Response,
        exception_handlers=EXCEPTION_HANDLERS,
        lifespan=[lifespan],
        on_shutdown=[log.flush],
        # Litestar's own document leaves out constraints. `openapi/` writes ours from the same handlers.
        openapi_config=None,
        logging_config=None,
    )
    return CommonMiddleware(app, log, Cors(split(settings.cors_origins)))


def _provide(service: object) -> Provide:
    return Provide(lambda: service, sync_to_thread=False)
