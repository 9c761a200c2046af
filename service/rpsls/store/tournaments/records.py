"""Tournaments in Redis: a read, and a compare-and-set."""

from asyncio import Lock
from collections.abc import AsyncIterator
from functools import cached_property
from hashlib import sha256
from weakref import WeakValueDictionary

from cachetools import LRUCache
from msgspec import json

from rpsls.match.terms import DAY
from rpsls.problems import Problem
from rpsls.store.formats import RecordReader
from rpsls.store.matches.records import EXPIRE, FOREVER
from rpsls.store.redis.database import Database
from rpsls.store.redis.scripts import Script, key
from rpsls.store.tournaments.released import upgrade
from rpsls.tournament.stages import Pairing
from rpsls.tournament.state import FORMAT, Tournament
from rpsls.tournament.view import TournamentView

# Bytes of records, which take about five times as much as objects.
CACHE_SIZE = 8 << 20
# An open tournament outlasts its `expires_at`, so that a server that was down then can still tell its host.
OVERTIME_MS = 7 * DAY * 1000

GET = Script("tournaments/get", when_full=True)
MENTIONS = Script("tournaments/mentions", when_full=True)
SWAP = Script("redis/clock", "tournaments/swap", when_full=True)
CREATE = Script("redis/clock", "tournaments/swap", when_full=False)

_records = RecordReader(Tournament, FORMAT, "tournament", upgrade)


class UnknownTournament(Problem):
    """There is no such tournament."""

    status = 404
    code = "unknown-tournament"

    def __init__(self, detail: str = "No tournament has this id, or it has expired", field: str | None = "id") -> None:
        super().__init__(detail, field)


class StoredTournament:
    """One version of a tournament. All of its readers in this process share one view of it."""

    def __init__(self, tournament: Tournament, record: bytes) -> None:
        self.tournament, self.digest, self.size = tournament, sha256(record).hexdigest(), len(record)

    @cached_property
    def view(self) -> TournamentView:
        return TournamentView.of(self.tournament)

    @cached_property
    def prospects(self) -> dict[str, Pairing | None]:
        return self.tournament.prospects()


class TournamentStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._last_seen: LRUCache[str, StoredTournament] = LRUCache(CACHE_SIZE, lambda stored: stored.size)
        self._fetching: WeakValueDictionary[str, Lock] = WeakValueDictionary()

    async def read(self, tournament_id: str) -> StoredTournament:
        """The record is fetched only if it has changed, and then once for all who ask at the same time."""
        digest = (await self._get(tournament_id, "digest")).decode()
        async with self._fetching.setdefault(tournament_id, Lock()):
            stored = self._last_seen.get(tournament_id)
            if not stored or stored.digest != digest:
                record = await self._get(tournament_id, "tournament")
                stored = self._last_seen[tournament_id] = StoredTournament(_records.read(record), record)
            return stored

    async def swap(
        self, old: StoredTournament | None, tournament: Tournament, *, valid_until: int
    ) -> StoredTournament | None:
        """Save a tournament if Redis still holds `old`, and its clock has not reached `valid_until`.

        One that is no longer open is kept until `expire` gives it a time.
        """
        keep_until = tournament.expires_at + OVERTIME_MS if tournament.expires_at and not tournament.over else 0
        return await self._swap(old, tournament, keep_until, valid_until)

    async def rewrite(self, old: StoredTournament, tournament: Tournament) -> StoredTournament | None:
        """Like `swap`, for a change that leaves the tournament to expire when it would have."""
        return await self._swap(old, tournament, "as before", FOREVER)

    async def that_may_hold(self, host: str, player: str) -> AsyncIterator[str]:
        """Ids of tournaments, among which is each of the host's that has this player."""
        async for name in self._database.scan(tournament_key("*")):
            if await self._database.run(MENTIONS, (name,), f'"host":"{host}"', f'"player":"{player}"'):
                yield name[name.index("{") + 1 : -1]

    async def _swap(
        self, old: StoredTournament | None, tournament: Tournament, keep_until: int | str, valid_until: int
    ) -> StoredTournament | None:
        record = json.encode(tournament)
        new = StoredTournament(tournament, record)
        args = old.digest if old else "", record, new.digest, keep_until, valid_until
        if not await self._database.run(SWAP if old else CREATE, _keys(tournament.id), *args):
            return None
        self._last_seen[tournament.id] = new
        return new

    async def expire(self, tournament_id: str, time: int) -> None:
        await self._database.run(EXPIRE, _keys(tournament_id), time)

    async def _get(self, tournament_id: str, field: str) -> bytes:
        value: bytes | None = await self._database.run(GET, _keys(tournament_id), field)
        if not value:
            raise UnknownTournament
        return value


def tournament_key(tournament_id: str) -> str:
    return key("tournament", tournament_id)


def _keys(tournament_id: str) -> tuple[str]:
    return (tournament_key(tournament_id),)
