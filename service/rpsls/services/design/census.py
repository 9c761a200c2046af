"""Counting and listing the balanced games of a size."""

from asyncio import Lock
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct

from rpsls.design.census import count_games, count_rule_sets, lettered, list_games
from rpsls.rules.document import Margins
from rpsls.services.design.paging import Digits, Page, page, span
from rpsls.services.runtime import costs
from rpsls.services.runtime.access import Caller
from rpsls.services.runtime.work import Encoded, Work

T = TypeVar("T")


class Census(Struct, frozen=True):
    """How many balanced games without ties have `size` moves."""

    size: int
    rule_sets: Annotated[Digits, Meta(description="Ways to give balanced rules to that many named moves.")]
    games: Annotated[Digits, Meta(description="How many of those differ by more than a renaming.")]

    @classmethod
    def of(cls, size: int) -> "Census":
        return cls(size, str(count_rule_sets(size)), str(count_games(size)))


class Catalogue:
    """Each size is worked out once in a process's life."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._known: dict[Hashable, Any] = {}
        self._locks: defaultdict[Hashable, Lock] = defaultdict(Lock)

    async def census(self, size: int, caller: Caller) -> Census:
        return await self._once(caller, costs.census(size), Census.of, size)

    async def games(self, size: int, offset: int, limit: int, caller: Caller) -> Encoded[Page]:
        # A worker process keeps the graph library out of the server's own.
        games = await self._once(caller, costs.UNKNOWN, list_games, size)
        indexes = span(len(games), offset, limit, size)
        return await self._work.run(caller, len(indexes) * costs.listing(size), _page, games, indexes)

    async def _once(self, caller: Caller, cost: float, function: Callable[[int], T], size: int) -> T:
        """The first request computes it while the rest wait. If that one is refused, the next tries for itself."""
        async with self._locks[key := (function, size)]:
            if key not in self._known:
                self._known[key] = await self._work.run(caller, cost, function, size)
        result: T = self._known[key]
        return result


def _page(games: Sequence[Margins], indexes: range) -> Encoded[Page]:
    return Encoded(page(len(games), indexes, lambda index: lettered(games[index])))
