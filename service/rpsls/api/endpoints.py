"""Routes as Litestar serves them: one ASGI handler for each path."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import aclosing
from functools import cached_property

from litestar.handlers import ASGIRouteHandler
from litestar.response.streaming import ASGIStreamingResponse
from litestar.types import ExceptionHandlersMap, Receive, Scope, Send

from rpsls.api.call import Call
from rpsls.api.replies import EVENT_STREAM, Content, Events, content, explain
from rpsls.api.routing import Route
from rpsls.api.services import Services
from rpsls.problems import Problem

log = logging.getLogger(__name__)


class NotFound(Problem):
    """There is no such route."""

    status = 404
    code = "not-found"


class MethodNotAllowed(Problem):
    """The route does not take this method."""

    status = 405
    code = "method-not-allowed"


class InternalError(Problem):
    """The server has a fault."""

    status = 500
    code = "internal-error"


class _Endpoint(ASGIRouteHandler):
    def resolve_exception_handlers(self) -> ExceptionHandlersMap:
        return self._exception_handlers

    @cached_property
    def _exception_handlers(self) -> ExceptionHandlersMap:
        """Litestar would gather them again for every request."""
        return super().resolve_exception_handlers()


def mount(routes: Sequence[Route], services: Services) -> list[ASGIRouteHandler]:
    paths: dict[str, dict[str, Route]] = {}
    for route in routes:
        methods = paths.setdefault(route.path.replace("}", ":str}"), {})
        methods[route.method] = route
        if route.method == "GET" and EVENT_STREAM not in route.about.media_types:
            methods["HEAD"] = route
    return [_Endpoint(path, copy_scope=False)(_serving(methods, services)) for path, methods in paths.items()]


def _serving(methods: Mapping[str, Route], services: Services) -> Callable[[Scope, Receive, Send], Awaitable[None]]:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        call = Call(scope, receive, services)
        route, code = methods.get(call.method), None
        try:
            if not route:
                raise MethodNotAllowed(f"This route takes {', '.join(methods)}")
            reply = content(await route.handler(**await route.arguments(call)))
        except Problem as problem:
            reply, code = explain(problem, None if route else {"allow": ", ".join(methods)}), problem.code
        except Exception:
            log.exception("A request failed", extra={"request_id": call.id})
            reply, code = explain(InternalError(f"The server's log has it under {call.id}")), InternalError.code
        services.journal.record(call, route.name if route else "unknown", reply.status, code)
        if isinstance(reply, Events):
            await _stream(reply, call, send)
        else:
            await send({"type": "http.response.start", "status": reply.status, "headers": _headers(reply, call)})
            await send({"type": "http.response.body", "body": reply.body, "more_body": False})

    return serve


def _headers(reply: Content, call: Call) -> list[tuple[bytes, bytes]]:
    headers = [(b"x-request-id", call.id.encode())]
    if reply.status not in (204, 304):
        headers += (b"content-type", reply.media_type.encode()), (b"content-length", b"%d" % len(reply.body))
    if reply.headers:
        headers += ((name.encode(), value.encode()) for name, value in reply.headers.items())
    return headers


async def _stream(events: Events, call: Call, send: Send) -> None:
    async def chunks() -> AsyncIterator[bytes]:
        yield events.first
        async for chunk in events.rest:
            yield chunk

    headers = {"x-request-id": call.id, "cache-control": "no-store", "x-accel-buffering": "no"}
    response = ASGIStreamingResponse(iterator=chunks(), media_type=EVENT_STREAM, headers=headers)
    async with aclosing(events.rest):
        await response(call.scope, call.receive, send)
