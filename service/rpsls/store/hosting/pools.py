"""A host's pool of waiting players.

The script that pairs two players cannot make their match, which another primary may hold. It leaves the pairing in both
of their places, and whichever request sees it first makes the match.
"""

from asyncio import Lock
from collections.abc import AsyncIterator
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from msgspec import Struct, json
from msgspec.structs import astuple, replace

from rpsls.match.credentials import digest
from rpsls.match.hosting import Hosting
from rpsls.match.seats import Seat
from rpsls.match.state import NO_SIDES, Setup, SideNames
from rpsls.match.terms import StatedTerms, Terms
from rpsls.store.formats import RecordReader
from rpsls.store.hosting.match_lists import REMOVE
from rpsls.store.redis.database import Database
from rpsls.store.redis.scripts import Script, key

MAX_RATING = 10**6
# Further from every rating than any range that can be given, so that an unrated player suits only those who give none.
UNRATED, ANY_RANGE = 4 * MAX_RATING, 8 * MAX_RATING
# If neither player has asked by then, neither was told of the pairing, and both have gone.
UNMADE_SECONDS = 600

ENTER = Script("redis/clock", "hosting/pool_enter", when_full=False)
RENEW = Script("redis/clock", "hosting/pool_enter", when_full=True)
READ = Script("hosting/pool_read", when_full=True)
LEAVE = Script("hosting/pool_leave", when_full=True)
MADE = Script("hosting/pool_made", when_full=True)


class Candidate(NamedTuple):
    player: str
    name: str | None
    rating: float | None
    rating_range: float | None
    stay_seconds: int
    after: str | None


class PairedPlayer(Struct, frozen=True):
    player: str
    name: str | None


class _StoredSetup(Struct, frozen=True, omit_defaults=True):
    """`Setup`'s fields, in its order. Format 1 lacks only fields that have defaults."""

    rule_set_id: str
    terms: StatedTerms
    keep_seconds: int
    leased: bool = False
    hosting: Hosting | None = None
    side_names: SideNames = NO_SIDES


class PendingMatch(Struct, frozen=True, rename={"stored_setup": "setup"}):
    format: int
    stored_setup: _StoredSetup
    a: PairedPlayer
    b: PairedPlayer

    @property
    def setup(self) -> Setup:
        rule_set_id, terms, *rest = astuple(self.stored_setup)
        return Setup(rule_set_id, Terms.of(terms), *rest)


class Place(NamedTuple):
    """A player's place. It has a match once they are paired, and a pairing until that match is known to exist."""

    match_id: str | None
    seat: Seat
    pairing: PendingMatch | None


_pairings = RecordReader(PendingMatch, 2, "pairing")
_turns: WeakValueDictionary[str, Lock] = WeakValueDictionary()


class Pool:
    def __init__(self, database: Database, host: str, name_digest: str) -> None:
        self._database, self._prefix = database, f"{key('host', host)}:pool:{name_digest}"

    @classmethod
    def named(cls, database: Database, host: str, name: str) -> "Pool":
        return cls(database, host, digest(name))

    @classmethod
    async def that_may_hold(cls, database: Database, host: str, player: str) -> AsyncIterator["Pool"]:
        """The host's pools in which the player has a place. On the way, they are taken out of every queue.

        A queue can still have the id of somebody whose place has expired.
        """
        prefix = cls(database, host, "")._prefix
        async for name in database.scan(f"{prefix}*"):
            name_digest, kind, rest = name.removeprefix(prefix).split(":", 2)
            if kind == "queue":
                await database.run(REMOVE, (name,), player)
            elif rest == player:
                yield cls(database, host, name_digest)

    def topic(self, player: str) -> str:
        return f"place {digest(self._place_key(player))}"

    async def enter(self, who: Candidate, setup: Setup, spare_id: str, *, may_be_new: bool) -> Place | None:
        """None if the player would need a new place, and may not have one. A new match would get `spare_id`."""
        stored = _StoredSetup(setup.rule_set_id, setup.terms.stated, *astuple(setup)[2:])
        hosting = setup.hosting and replace(setup.hosting, api_key=None)
        wanted = json.encode((setup.rule_set_id, stored.terms.brief(), hosting)).decode()
        queue = f"{self._prefix}:queue:{digest(wanted)}"
        answer = await self._run(
            ENTER if may_be_new else RENEW,
            (self._place_key(who.player), queue, f"{queue}:expiries"),
            *(self._place_key(""), who.player, json.encode(who.name)),
            repr(UNRATED if who.rating is None else who.rating),
            repr(ANY_RANGE if who.rating_range is None else who.rating_range),
            *(1000 * who.stay_seconds, who.after or "", int(may_be_new)),
            *(spare_id, json.encode(stored), 1000 * UNMADE_SECONDS),
        )
        return None if answer == b"new" else _place(*answer)

    async def read(self, player: str) -> Place:
        return _place(*await self._database.run(READ, (self._place_key(player),)))

    async def leave(self, player: str) -> Place:
        return _place(*await self._run(LEAVE, (self._place_key(player),), player))

    async def forget(self, player: str, place: Place) -> None:
        """Delete a paired place. Until its match is made, the opponent's place names the player, and goes too."""
        if place.match_id:
            players = (place.pairing.a.player, place.pairing.b.player) if place.pairing else (player,)
            await self.keep(place.match_id, players, 0)

    async def made(self, match_id: str, pairing: PendingMatch) -> None:
        longest = pairing.setup.terms.longest_seconds + pairing.setup.keep_seconds
        await self.keep(match_id, (pairing.a.player, pairing.b.player), 1000 * longest)

    async def keep(self, match_id: str, players: tuple[str, ...], milliseconds: int) -> None:
        """Note that this match exists, and keep the places that name it for at most so long."""
        await self._database.run(MADE, tuple(map(self._place_key, players)), match_id, milliseconds)

    async def _run(self, script: Script, keys: tuple[str, ...], *args: str | bytes | int) -> Any:
        """Redis must be told every key of a script, so one that needs more names them, and is run again with them."""
        answer = await self._database.run(script, keys, *args)
        if answer[0] == b"needs":
            # Players who came at once would all ask for the same opponent's place, so each process takes them in turn.
            async with _turns.setdefault(self._prefix, Lock()):
                while answer[0] == b"needs":
                    answer = await self._database.run(script, (*keys, *map(bytes.decode, answer[1])), *args)
        return answer

    def _place_key(self, player: str) -> str:
        return f"{self._prefix}:player:{player}"


def _place(match_id: bytes | None, seat: bytes | None, pairing: bytes | None) -> Place:
    return Place(
        match_id.decode() if match_id else None,
        "b" if seat == b"b" else "a",
        _pairings.read(pairing) if pairing else None,
    )
