"""The Litestar application."""

import os
from http import HTTPStatus
from typing import Any

from litestar import Litestar, Request, Response
from litestar.config.cors import CORSConfig
from litestar.exceptions import HTTPException

from rpsls.api.call import Call
from rpsls.api.endpoints import NotFound, mount
from rpsls.api.replies import explain
from rpsls.api.routes import ROUTES
from rpsls.api.services import Services
from rpsls.problems import Malformed
from rpsls.settings import Settings, split


def create_app() -> Litestar:
    settings = Settings.read(os.environ)
    services = Services(settings)

    def unrouted(request: Request[Any, Any, Any], error: HTTPException) -> Response[bytes]:
        malformed = error.status_code == HTTPStatus.BAD_REQUEST
        problem = Malformed(error.detail) if malformed else NotFound("Nothing is at this path. /docs lists the routes")
        call, reply = Call(request.scope, request.receive, services), explain(problem)
        services.journal.record(call, "unknown", reply.status, problem.code)
        return Response(
            reply.body, status_code=reply.status, media_type=reply.media_type, headers={"x-request-id": call.id}
        )

    app = Litestar(
        mount(ROUTES, services),
        lifespan=[services.running],
        exception_handlers={HTTPException: unrouted},
        cors_config=CORSConfig(
            allow_origins=split(settings.cors_origins), expose_headers=["Retry-After", "X-Request-ID"], max_age=7200
        ),
        openapi_config=None,
        logging_config=None,
    )
    _mend_routing(app)
    _spare_cors(app)
    return app


def _mend_routing(app: Litestar) -> None:
    """Given a method, Litestar 2.25 looks for an ASGI route's path parameters under it, and fails."""
    find = app.asgi_router.handle_routing
    app.asgi_router.handle_routing = lambda path, method: find(path=path, method=None)  # type: ignore[assignment]


def _spare_cors(app: Litestar) -> None:
    """The CORS middleware copies every header of every request, only to find that most have no Origin."""
    cors: Any = app.asgi_handler
    app.asgi_handler = lambda scope, *io: (cors if b"origin" in dict(scope["headers"]) else cors.app)(scope, *io)
