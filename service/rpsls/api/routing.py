"""From a plain async function to a route.

An argument is filled by the first of these that fits it:

- `body`: the JSON body as its type, or the raw bytes;
- `query`: a struct whose fields are the query parameters;
- the type `Call`, or the type of one of the `Services`;
- a type marked with `In`, such as `Token`;
- a name in the path, or else a query parameter.

The OpenAPI document is written from the same signature.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from inspect import signature
from typing import Any, get_type_hints

from msgspec import Struct, json
from msgspec.structs import fields

from rpsls.api.call import Call
from rpsls.api.inputs import (
    ARRIVED,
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
from rpsls.api.services import Services
from rpsls.match.refusals import WrongToken
from rpsls.problems import Problem

Handler = Callable[..., Awaitable[Any]]

_SERVICES = {kind: name for name, kind in get_type_hints(Services).items()}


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
                    self.token = Parameter(source, str, default)
                else:
                    self.parameters[name] = Parameter(source, hints[name], default)
        self._query_fields = fields(self.query) if self.query else ()
        for field in self._query_fields:
            default = REQUIRED if field.required else field.default
            self.parameters[field.name] = Parameter(In("query", field.name), field.type, default)
        # Outside /v1, browsers and loose clients add parameters of their own.
        self._known = tuple(p.name for p in self.parameters.values() if p.place == "query") if "/v1/" in path else None
        strict = bytes if self.body in (None, bytes) else partial(decode_body, json.Decoder(self.body))
        self._decode: Callable[[bytes], object] = about.decode or strict

    async def arguments(self, call: Call) -> dict[str, Any]:
        arguments: dict[str, Any] = {"call": call} if self._wants_call else {}
        for name, service in self._services.items():
            arguments[name] = getattr(call.services, service)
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
            # The parser has checked that the length fits 20 digits, but `int` refuses a long run of zeros before them.
            declared, arrived = int(call.headers.get(b"content-length", b"0")[-20:]), ARRIVED in call.scope["state"]
            body = await call.services.bodies.read(call.receive, declared, self.about.max_body, arrived=arrived)
            if len(body) > MAX_DECODED_IN_PLACE and self.body is not bytes:
                arguments["body"] = await call.compute(decode_as, self.body, body, heavy=True)
            else:
                arguments["body"] = self._decode(body)
        return arguments


def route(method: str, path: str, **about: Any) -> Callable[[Handler], Route]:
    """The function's name is the operation's id, and its docstring the description. The keywords are `About`'s."""
    return lambda handler: Route(method, path, handler, About(**about))
