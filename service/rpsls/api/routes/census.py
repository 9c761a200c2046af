"""Counting and listing the balanced games of a size."""

from asyncio import Lock
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct

from rpsls.api.call import COMPUTING, Call
from rpsls.api.paging import DEFAULT_LIMIT, Digits, Limit, Page, page, span
from rpsls.api.routing import route
from rpsls.design.census import MAX_COUNTED, MAX_LISTED, count_games, count_rule_sets, lettered, list_games
from rpsls.rules.document import MIN_MOVES, circle

# Counting this size takes a few milliseconds.
MAX_COUNTED_IN_PLACE = 11

T = TypeVar("T")

_SIZE = Meta(ge=MIN_MOVES, description="The number of moves.", examples=[7])

_known: dict[Hashable, Any] = {}
_locks: defaultdict[Hashable, Lock] = defaultdict(Lock)


class Census(Struct, frozen=True):
    """How many balanced games without ties have `size` moves."""

    size: int
    rule_sets: Annotated[Digits, Meta(description="Ways to give balanced rules to that many named moves.")]
    games: Annotated[Digits, Meta(description="How many of those differ by more than a renaming.")]

    @classmethod
    def of(cls, size: int) -> "Census":
        return cls(size, str(count_rule_sets(size)), str(count_games(size)))


@route("GET", "/v1/design/census/{size}", raises=COMPUTING, sample=lambda: Census.of(7))
async def get_census(size: Annotated[int, _SIZE, Meta(le=MAX_COUNTED)], call: Call) -> Census:
    """Count the balanced games of a size."""
    return await _once(Census.of, size, call, heavy=size > MAX_COUNTED_IN_PLACE)


@route(
    "GET",
    "/v1/design/census/{size}/games",
    raises=COMPUTING,
    sample=lambda: page(1, range(1), lambda _: lettered(circle(3))),
)
async def list_census_games(
    size: Annotated[int, _SIZE, Meta(le=MAX_LISTED)], call: Call, offset: Digits = "0", limit: Limit = DEFAULT_LIMIT
) -> Page:
    """List one example of each different balanced game of a size.

    The moves are named A, B, C and so on. The cyclic game comes first.
    """
    # Always heavy, which keeps the graph library out of the server's own process.
    games = await _once(list_games, size, call, heavy=True)
    return page(len(games), span(len(games), int(offset), limit, size), lambda index: lettered(games[index]))


async def _once(function: Callable[[int], T], size: int, call: Call, *, heavy: bool) -> T:
    """The first request computes it while the rest wait. If that one is refused, the next tries on its own account."""
    async with _locks[key := (function, size)]:
        if key not in _known:
            _known[key] = await call.compute(function, size, heavy=heavy)
    result: T = _known[key]
    return result
