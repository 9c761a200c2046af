"""Strict decoding of bodies and parameters. Litestar's own takes "3" for 3, and ignores msgspec's constraints."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, TypeVar
from urllib.parse import parse_qsl

from litestar.types import Empty
from msgspec import DecodeError, ValidationError, convert, defstruct, json

from rpsls.problems import Malformed

# A refusal may quote the name of an unknown field, which can be as long as the body.
MAX_QUOTE = 300

T = TypeVar("T")

_AT = " - at `$"
_AT_KEY = " - at `key` in `$"


class Parameter:
    """A value in the path, the query or a header. It is required if its default is `Empty`."""

    def __init__(self, place: str, name: str, kind: Any, default: Any) -> None:
        self.place, self.name, self.type, self.default = place, name, kind, default
        # msgspec studies a struct once, and any other type on every call.
        self._holder: Any = defstruct("Holder", [("value", kind)])

    def check(self, text: str | None) -> None:
        if text is None:
            if self.default is Empty:
                raise Malformed(f"The {self.place} parameter {self.name} is required", self.name)
            return
        try:
            value = convert({"value": text}, self._holder, strict=False).value
        except ValidationError as error:
            raise Malformed(f"{self.name}: {_plain(str(error).partition(_AT)[0])}", self.name) from None
        if value is None:
            raise Malformed(f"{self.name}: Leave it out, in place of null", self.name)


@lru_cache(64)
def decode_query(raw: bytes, known: tuple[str, ...] | None) -> Mapping[str, str]:
    """Without `known`, any parameter may come. Most queries are `wait=30`, hence the cache."""
    values: dict[str, str] = {}
    for name, value in parse_qsl(raw.decode("latin-1"), keep_blank_values=True):
        if known is not None and (name in values or name not in known):
            cause = "is given twice" if name in values else f"is not one of this route's ({', '.join(known) or 'none'})"
            raise Malformed(f"The query parameter {name[:MAX_QUOTE]} {cause}", name[:MAX_QUOTE])
        values[name] = value
    return values


def decode_json(kind: type[T], body: bytes) -> T:
    try:
        decoded: T = _decode(_decoder(kind), body)
    except ValidationError as error:
        cause, _, path = str(error).replace(_AT_KEY, f", as a key{_AT}").partition(_AT)
        named = re.search(r"(?:unknown|required) field `(.*)`", cause, re.DOTALL)
        field = f"{path.rstrip('`')}.{named[1] if named else ''}".strip(".")[:MAX_QUOTE]
        raise Malformed(f"{field or 'The body'}: {_plain(cause)}", field or None) from None
    except (DecodeError, UnicodeDecodeError) as error:
        raise Malformed(f"The body is not JSON in UTF-8: {error}") from None
    except RecursionError:
        raise Malformed("The body is nested too deeply") from None
    return decoded


_decoder: Any = cache(json.Decoder)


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
    return re.sub(r"`str` matching regex '\(\?#(.*?)\).*'", r"\1", cause)[:MAX_QUOTE]
