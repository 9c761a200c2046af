"""Litestar's request, which here also knows who is calling, and decodes strictly."""

import re
from functools import partial
from typing import Any, TypeVar

import litestar
from litestar.types import Receive
from msgspec import convert

from rpsls.api.http.access_log import HOST
from rpsls.api.http.bodies import ARRIVED, UnsupportedEncoding
from rpsls.api.http.decoding import decode_json, decode_query
from rpsls.api.http.middleware import HEADERS
from rpsls.api.operations import operation_of
from rpsls.match.credentials import Keyring
from rpsls.match.refusals import WrongToken
from rpsls.services.container import Services
from rpsls.services.runtime import costs
from rpsls.services.runtime.access import Caller
from rpsls.services.runtime.work import Encoded

T = TypeVar("T")

# Some clients put a charset in Content-Encoding, so only real compression is refused.
_COMPRESSED = re.compile(rb"gzip|deflate|compress|\bbr\b|zstd", re.IGNORECASE)


class Request(litestar.Request[Any, Any, Any]):
    _content: bytes | None = None
    _caller: Caller | None = None

    @property
    def services(self) -> Services:
        services: Services = self.app.state["services"]
        return services

    @property
    def caller(self) -> Caller:
        if self._caller is None:
            client = self.scope["client"]
            self._caller = self.services.access.caller(client[0] if client else "", self.header(b"x-api-key"))
            self._caller.disconnected = partial(_disconnection, self.receive)
        return self._caller

    @property
    def token(self) -> str:
        """The bearer token, or an empty string."""
        scheme, _, token = (self.header(b"authorization") or "").partition(" ")
        return token.strip() if scheme.lower() == "bearer" else ""

    def keyring(self) -> Keyring:
        """The host that X-Host-Key belongs to, which the request's line in the log then names."""
        keyring = self.services.hosts.keyring(self.header(b"x-host-key"))
        self.scope["state"][HOST] = keyring.host
        return keyring

    def header(self, name: bytes) -> str | None:
        """By its name in lower case."""
        value = self.scope["state"][HEADERS].get(name)
        return None if value is None else value.decode("latin-1")

    def query_as(self, kind: type[T]) -> T:
        """The query, as the struct that the handler names in its `query` option."""
        return convert(decode_query(self.scope["query_string"], None), kind, strict=False)

    async def encode(self, value: T) -> Encoded[T]:
        """For a reply that may be large."""
        return await self.services.work.run(self.caller, costs.LIGHT, Encoded, value)

    async def body(self) -> bytes:
        if self._content is None:
            state = self.scope["state"]
            if (encoding := state[HEADERS].get(b"content-encoding")) and _COMPRESSED.search(encoding):
                raise UnsupportedEncoding("Send the body uncompressed", "Content-Encoding")
            operation = operation_of(self.route_handler)
            # The parser has checked that the length fits 20 digits, but `int` refuses a long run of zeros before them.
            declared, arrived = int(state[HEADERS].get(b"content-length", b"0")[-20:]), ARRIVED in state
            bodies = self.app.state["bodies"]
            content = await bodies.read(self.receive, self.caller.id, declared, operation.max_body, arrived=arrived)
            self._content = content if content or operation.body is bytes else b"{}"
        return self._content

    async def json(self) -> Any:
        """The body as the type of the handler's `data`, whatever its Content-Type."""
        kind, body = operation_of(self.route_handler).body, self._content or await self.body()
        if (cost := costs.decoding(len(body))) <= costs.TRIVIAL:
            return decode_json(kind, body)
        return await self.services.work.run(self.caller, cost, decode_json, kind, body)


async def check_parameters(request: Request) -> None:
    """Refuse what Litestar would let through: an unknown or repeated parameter, or one outside its constraints."""
    operation = operation_of(request.route_handler)
    if operation.needs_token and not request.token:
        raise WrongToken("Send the seat's token as Authorization: Bearer TOKEN", "Authorization")
    query = decode_query(raw, operation.query_names) if (raw := request.scope["query_string"]) else {}
    for parameter in operation.parameters:
        if parameter.place == "header":
            parameter.check(request.header(parameter.name.lower().encode()))
        else:
            parameter.check((query if parameter.place == "query" else request.path_params).get(parameter.name))


async def _disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
