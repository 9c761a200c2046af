"""Strict decoding of what a request brings. Litestar's own would take "3" for 3, and costs more."""

import asyncio
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, Literal, NamedTuple
from urllib.parse import parse_qsl

from litestar.types import HTTPRequestEvent, Receive, ReceiveMessage
from msgspec import DecodeError, ValidationError, convert, defstruct, json

from rpsls.api.workers import Busy
from rpsls.problems import Malformed, Problem, TooLarge

SMALL = 16 << 10
LARGE = 8 << 20
MAX_ARRIVING = 8 * LARGE
# Checking 8 MiB of short names takes about a second, for which no match should wait.
MAX_DECODED_IN_PLACE = 256 << 10
# A refusal may quote the name of an unknown field, which can be as long as the body.
MAX_QUOTE = 300

REQUIRED: Any = object()
ARRIVED = "rpsls.arrived"
"""Set in a request's state once all of it is in memory."""

_AT = " - at `$"


class SlowBody(Problem):
    """The request's body did not arrive in time."""

    status = 408
    code = "slow-body"


class In(NamedTuple):
    """Marks where an argument comes from, and its name there."""

    place: Literal["path", "query", "header"]
    name: str


class Parameter:
    """A value in the path, the query or a header."""

    def __init__(self, source: In, kind: Any, default: Any = REQUIRED) -> None:
        self.place, self.name = source
        self.type, self.default = kind, default
        # msgspec studies a struct once, and any other type on every call.
        self._holder: Any = defstruct("Holder", [("value", kind)])

    def decode(self, text: str | None) -> Any:
        if text is None:
            if self.default is REQUIRED:
                raise Malformed(f"The {self.place} parameter {self.name} is required", self.name)
            return self.default
        try:
            value = convert({"value": text}, self._holder, strict=False).value
        except ValidationError as error:
            raise Malformed(f"{self.name}: {_plain(str(error).partition(_AT)[0])}", self.name) from None
        if value is None:
            raise Malformed(f"{self.name}: Leave it out, in place of null", self.name)
        return value


@lru_cache(64)
def query_of(raw: bytes, known: tuple[str, ...] | None) -> Mapping[str, str]:
    """Without `known`, any parameter may come. Most queries are `wait=30`, hence the cache."""
    values: dict[str, str] = {}
    for name, value in parse_qsl(raw.decode("latin-1"), keep_blank_values=True):
        if known is not None and (name in values or name not in known):
            cause = "is given twice" if name in values else f"is not one of this route's ({', '.join(known) or 'none'})"
            raise Malformed(f"The query parameter {name[:MAX_QUOTE]} {cause}", name[:MAX_QUOTE])
        values[name] = value
    return values


class Bodies:
    """Reads bodies, and bounds the memory that those still arriving can fill."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._arriving = 0

    async def read(self, receive: Receive, declared: int, limit: int, *, arrived: bool) -> bytes:
        if arrived and 0 < declared <= limit:
            # The usual case, for which a timer would cost more than the decoding does.
            return _chunk(await receive())["body"]
        body = bytearray()
        try:
            async with asyncio.timeout(self._seconds):
                while max(len(body), declared) <= limit:
                    if len(body) > SMALL and self._arriving > MAX_ARRIVING:
                        raise Busy("This server is receiving as many large bodies as it can hold", retry_after=2)
                    message = _chunk(await receive())
                    body += message["body"]
                    self._arriving += len(message["body"])
                    if len(body) <= limit and not message["more_body"]:
                        return bytes(body)
        except TimeoutError:
            raise SlowBody(f"The body must arrive within {self._seconds:g} seconds") from None
        finally:
            self._arriving -= len(body)
            # A refusal's traceback keeps this frame until the next garbage collection.
            body.clear()
        raise TooLarge(f"This route takes a body of at most {limit:,} bytes")


def _chunk(message: ReceiveMessage) -> HTTPRequestEvent:
    if message["type"] != "http.request":
        raise Malformed("The connection closed before the body had arrived")
    return message


def decode_as(kind: type, body: bytes) -> Any:
    """For a worker process, to which a decoder cannot be sent."""
    return decode_body(json.Decoder(kind), body)


def decode_body(decoder: json.Decoder[Any], body: bytes) -> Any:
    try:
        return _decode(decoder, body or b"{}")
    except ValidationError as error:
        cause, _, path = str(error).partition(_AT)
        named = re.search(r"(?:unknown|required) field `(.*)`", cause, re.DOTALL)
        field = f"{path.rstrip('`')}.{named[1] if named else ''}".strip(".")[:MAX_QUOTE]
        raise Malformed(f"{field or 'The body'}: {_plain(cause)}", field or None) from None
    except (DecodeError, UnicodeDecodeError) as error:
        raise Malformed(f"The body is not JSON in UTF-8: {error}") from None
    except RecursionError:
        raise Malformed("The body is nested too deeply") from None


def _decode(decoder: json.Decoder[Any], body: bytes) -> Any:
    try:
        return decoder.decode(body)
    except ValidationError as error:
        if not re.match(r"Expected `int[^`]*`, got `float`", str(error)):
            raise
    # To JSON Schema, 3.0 is an integer, and some languages write it so.
    return convert(json.Decoder(float_hook=_number).decode(body), decoder.type)


def _number(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number


def _plain(cause: str) -> str:
    """Put a pattern's meaning in the place of the pattern."""
    return re.sub(r"`str` matching regex '\(\?#(.*?)\).*", r"\1", cause)[:MAX_QUOTE]


Token = Annotated[str, In("header", "Authorization")]
"""A seat's bearer token. With a default, the route works without one."""
