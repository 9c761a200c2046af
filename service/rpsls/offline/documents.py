"""Reading the JSON documents that a server gives out: transcripts, tournaments and public keys."""

from typing import TypeVar

from msgspec import DecodeError, json

from rpsls.problems import Malformed

T = TypeVar("T")


def decoded(data: bytes, kind: type[T], what: str) -> T:
    try:
        return json.decode(data.decode("utf-8-sig"), type=kind)
    except (DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Malformed(f"This is not {what}: {error}") from None
