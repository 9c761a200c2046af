"""What the core asks of a transport. An effect's result is sent back into the generator, and its error thrown in.

State changes only between effects, so a call that is abandoned at any one of them leaves its seat fit to go on.
"""

from collections.abc import Callable, Generator, Mapping
from typing import Any, Generic, TypeAlias, TypeVar

from msgspec import Struct

T = TypeVar("T")


class Send(Struct, frozen=True):
    """One HTTP request, whose result is a `Response`. If there is none, the error is `ConnectionError`."""

    method: str
    url: str
    query: Mapping[str, str | int]
    headers: Mapping[str, str]
    content: bytes | None
    timeout: float


class Response(Struct, frozen=True):
    status: int
    retry_after: str
    content: bytes


class Sleep(Struct, frozen=True):
    seconds: float


class Call(Struct, frozen=True):
    """A call of one of the user's functions, which under asyncio may be a coroutine function."""

    function: Callable[..., object]
    arguments: tuple[object, ...]


class Emit(Struct, Generic[T], frozen=True):
    """The next item of an iterator."""

    item: T


Effect: TypeAlias = Send | Sleep | Call
Steps: TypeAlias = Generator[Effect, Any, T]
Stream: TypeAlias = Generator[Effect | Emit[T], Any, None]
