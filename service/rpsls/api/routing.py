"""From a plain async function to a Litestar route.

An argument is filled by the first of these that fits it:

- `body`: the JSON body as its type, or the raw bytes;
- `query`: a struct whose fields are the query parameters;
- the type `Call`, or the type of one of the `Services`;
- a type marked with `In`, such as `Token`;
- a name in the path, or else a query parameter.

The OpenAPI document is written from the same signature.
"""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import aclosing
from functools import partial
from inspect import signature
from time import perf_counter
from typing import Any, get_type_hints

from litestar.handlers import ASGIRouteHandler
from litestar.response.streaming import ASGIStreamingResponse
from litestar.types import Receive, Scope, Send
from msgspec import Struct, json
from msgspec.structs import fields

from rpsls.api.call import Call
from rpsls.api.inputs import (
    MAX_DECODED_IN_PLACE,
    REQUIRED,
    SMALL,
    In,
    Parameter,
    Token,
    decode_as,
    decode_body,
    query_of,
)
from rpsls.api.replies import EVENT_STREAM, JSON, Content, Created, Events, explain
from rpsls.api.services import Services
from rpsls.match.refusals import WrongToken
from rpsls.problems import Problem

Handler = Callable[..., Awaitable[Any]]

_SERVICES = {kind: name for name, kind in get_type_hints(Services).items()}
_encode = json.Encoder().encode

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


class About(Struct, frozen=True, kw_only=True):
    """What a signature cannot say of a route."""

    raises: Sequence[type[Problem]] = ()
    """Besides those that come of decoding."""
    max_body: int = SMALL
    example: object = None
    """A body that the route accepts."""
    sample: Callable[[], object] | None = None
    """Makes an example of the reply."""
    media_types: Sequence[str] = ()
    """Of a reply that is `Content` or `Events`."""
    links: Mapping[str, Mapping[str, object]] = {}
    """OpenAPI links from the reply, by the name of the route that they lead to."""
    decode: Callable[[bytes], object] | None = None
    """Reads the body, in place of the strict decoder."""
    hidden: bool = False
    """Left out of the OpenAPI document."""


class Route:
    def __init__(self, method: str, path: str, handler: Handler, about: About) -> None:
        self.method, self.path, self.handler, self.about = method, path, handler, about
        self.name = handler.__name__
        hints = get_type_hints(handler, include_extras=True)
        self.returns = hints.pop("return")
        self.body = hints.pop("body", None)
        self.query = hints.pop("query", None)
        self.token: Parameter | None = None
        self.parameters: dict[str, Parameter] = {}
        self._wants_call = hints.pop("call", None) is Call
        self._services = {name: _SERVICES[hint] for name, hint in hints.items() if hint in _SERVICES}
        for name, argument in signature(handler).parameters.items():
            if name in hints and name not in self._services:
                default = REQUIRED if argument.default is argument.empty else argument.default
                marks = [mark for mark in getattr(hints[name], "__metadata__", ()) if isinstance(mark, In)]
                source = marks[0] if marks else In("path" if f"{{{name}}}" in path else "query", name)
                if hints[name] == Token:
                    self.token = Parameter(*source, str, default)
                else:
                    self.parameters[name] = Parameter(*source, hints[name], default)
        self._query_fields = fields(self.query) if self.query else ()
        for field in self._query_fields:
            default = REQUIRED if field.required else field.default
            self.parameters[field.name] = Parameter("query", field.name, field.type, default)
        # Outside /v1, browsers and loose clients add parameters of their own.
        self._known = {p.name: p for p in self.parameters.values() if p.place == "query"} if "/v1/" in path else None
        strict = bytes if self.body in (None, bytes) else partial(decode_body, json.Decoder(self.body))
        self._decode: Callable[[bytes], object] = about.decode or strict

    async def answer(self, call: Call) -> Content | Events:
        reply = await self.handler(**await self._arguments(call))
        if isinstance(reply, Content | Events):
            return reply
        if reply is None:
            return Content(b"", JSON, 204)
        return Content(_encode(reply.value), JSON, 201) if isinstance(reply, Created) else Content(_encode(reply), JSON)

    async def _arguments(self, call: Call) -> dict[str, Any]:
        arguments = {name: getattr(call.services, service) for name, service in self._services.items()}
        if self._wants_call:
            arguments["call"] = call
        if self.token:
            scheme, _, token = (call.header("authorization") or "").partition(" ")
            if scheme.lower() == "bearer":
                arguments["token"] = token.strip()
            elif self.token.default is REQUIRED:
                raise WrongToken("Send the seat's token as Authorization: Bearer TOKEN", "Authorization")
        query = query_of(raw, self._known) if (raw := call.scope["query_string"]) else {}
        for argument, parameter in self.parameters.items():
            if parameter.place == "header":
                text = call.header(parameter.name)
            else:
                text = (query if parameter.place == "query" else call.scope["path_params"]).get(parameter.name)
            arguments[argument] = parameter.decode(text)
        if self.query:
            arguments["query"] = self.query(**{field.name: arguments.pop(field.name) for field in self._query_fields})
        if self.body:
            declared = call.headers.get(b"content-length", b"0")
            body = await call.services.bodies.read(call.receive, declared, self.about.max_body)
            if len(body) > MAX_DECODED_IN_PLACE and self.body is not bytes:
                arguments["body"] = await call.compute(decode_as, self.body, body, heavy=True)
            else:
                arguments["body"] = self._decode(body)
        return arguments


def route(method: str, path: str, **about: Any) -> Callable[[Handler], Route]:
    """The function's name is the operation's id, and its docstring the description. The keywords are `About`'s."""
    return lambda handler: Route(method, path, handler, About(**about))


def mount(routes: Sequence[Route], services: Services) -> list[ASGIRouteHandler]:
    paths: dict[str, dict[str, Route]] = {}
    for each in routes:
        methods = paths.setdefault(each.path.replace("}", ":str}"), {})
        methods[each.method] = each
        if each.method == "GET" and EVENT_STREAM not in each.about.media_types:
            methods["HEAD"] = each
    return [ASGIRouteHandler(path, copy_scope=False)(_endpoint(methods, services)) for path, methods in paths.items()]


def _endpoint(methods: Mapping[str, Route], services: Services) -> Callable[[Scope, Receive, Send], Awaitable[None]]:
    async def endpoint(scope: Scope, receive: Receive, send: Send) -> None:
        started, call = perf_counter(), Call(scope, receive, services)
        chosen, code = methods.get(call.method), None
        try:
            if not chosen:
                raise MethodNotAllowed(f"This route takes {', '.join(methods)}")
            reply = await chosen.answer(call)
        except Problem as problem:
            reply, code = explain(problem, None if chosen else {"allow": ", ".join(methods)}), problem.code
        except Exception:
            log.exception("A request failed", extra={"request_id": call.id})
            reply, code = explain(InternalError(f"The server's log has it under {call.id}")), InternalError.code
        status = reply.status if isinstance(reply, Content) else 200
        services.journal.record(call, chosen.name if chosen else "unknown", status, code, perf_counter() - started)
        if isinstance(reply, Content):
            await _send_content(reply, call, send)
        else:
            await _send_events(reply, call, send)

    return endpoint


async def _send_content(reply: Content, call: Call, send: Send) -> None:
    headers = [(b"x-request-id", call.id.encode())]
    if reply.status not in (204, 304):
        headers += (b"content-type", reply.media_type.encode()), (b"content-length", b"%d" % len(reply.body))
    if reply.headers:
        headers += ((name.encode(), value.encode()) for name, value in reply.headers.items())
    await send({"type": "http.response.start", "status": reply.status, "headers": headers})
    await send({"type": "http.response.body", "body": reply.body, "more_body": False})


async def _send_events(events: Events, call: Call, send: Send) -> None:
    async def chunks() -> AsyncIterator[bytes]:
        yield events.first
        async for chunk in events.rest:
            yield chunk

    headers = {"x-request-id": call.id, "cache-control": "no-store", "x-accel-buffering": "no"}
    async with aclosing(events.rest):
        await ASGIStreamingResponse(iterator=chunks(), media_type=EVENT_STREAM, headers=headers)(
            call.scope, call.receive, send
        )
