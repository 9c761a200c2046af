"""The two seats, and a container for anything that there is one of per seat."""

from typing import Generic, Literal, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

Seat = Literal["a", "b"]
SEATS: tuple[Seat, Seat] = ("a", "b")
OTHER: dict[Seat, Seat] = {"a": "b", "b": "a"}

T = TypeVar("T")


class BySeat(Struct, Generic[T], frozen=True, gc=False):
    a: T
    b: T

    def __getitem__(self, seat: Seat) -> T:
        return self.a if seat == "a" else self.b

    def setting(self, seat: Seat, value: T) -> Self:
        return replace(self, **{seat: value})
