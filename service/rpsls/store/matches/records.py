"""Matches in Redis: a read, and a compare-and-set."""

import asyncio
from collections.abc import Collection, Sequence
from hashlib import sha1
from itertools import chain
from typing import NamedTuple

from rpsls.match.erasure import is_erased
from rpsls.match.rounds import Round
from rpsls.match.seats import SEATS, Seat
from rpsls.match.state import Match
from rpsls.problems import Problem
from rpsls.rules.game import Game
from rpsls.store.matches.codec import decode_match, decode_round, encode_round
from rpsls.store.matches.snapshot import Snapshot
from rpsls.store.redis.database import Database
from rpsls.store.redis.scripts import Script, key
from rpsls.store.redis.subscriptions import Subscriptions
from rpsls.store.redis.topology import Cluster

FOREVER = 2**53
# Other matches wait while these are read and sent.
ROUNDS_PER_READ = 200
RECORDS_PER_SEARCH = 50
# Far longer than a server takes from reading a match's players to making it.
FORESTALL_MS = 600_000
# A hosted match must outlast the event of its ending, which is nearly always added within this time.
TELLING_MS = 500

SWAP = Script("redis/clock", "matches/match", when_full=True)
CREATE = Script("redis/clock", "matches/match", when_full=False)
CREATE_HOSTED = Script("redis/clock", "matches/unless_erased", "matches/match", when_full=False)
ERASE_SEAT = Script("matches/erase_seat", when_full=True)
ROUNDS = Script("matches/rounds", when_full=True)
RECORDS = Script("matches/records", when_full=True)
EXPIRE = Script("matches/expire", when_full=True)


class UnknownMatch(Problem):
    """There is no such match."""

    status = 404
    code = "unknown-match"

    def __init__(self, detail: str = "No match has this id, or it has expired", field: str | None = "id") -> None:
        super().__init__(detail, field)


class Swap(NamedTuple):
    saved: bool
    current: Snapshot
    """What Redis holds now: the new match if it was saved, and else somebody else's."""


def match_key(match_id: str) -> str:
    return key("match", match_id)


class MatchStore:
    """While this process is subscribed to a match, each read and write asks to be woken by the next write."""

    def __init__(self, database: Database, subscriptions: Subscriptions) -> None:
        self._database, self._subscriptions = database, subscriptions

    async def read(self, match_id: str, recall: int = 0) -> Snapshot:
        """`recall` is an earlier round to read with it."""
        name = match_key(match_id)
        _, *stored = await self._database.run(SWAP, (name,), *self._listening(name), recall)
        return _snapshot(match_id, *stored)

    async def records(self, match_ids: Collection[str]) -> dict[str, bytes | None]:
        """Many at once, which costs far less than reading each."""
        names = tuple(map(match_key, match_ids))
        if not names:
            return {}
        # In a cluster, a script's keys must share a slot.
        batches = [(name,) for name in names] if isinstance(self._database.topology, Cluster) else [names]
        found = await asyncio.gather(*(self._database.run(RECORDS, batch) for batch in batches))
        return dict(zip(match_ids, chain.from_iterable(found), strict=True))

    async def that_may_hold(self, match_ids: Sequence[str], player: str) -> list[str]:
        found: list[str] = []
        for first in range(0, len(match_ids), RECORDS_PER_SEARCH):
            records = await self.records(match_ids[first : first + RECORDS_PER_SEARCH])
            found += (match_id for match_id, record in records.items() if record and player.encode() in record)
        return found

    async def forestall(self, match_id: str, seat: Seat, alias: str) -> bool:
        """Keep a match from being made with a player's id in this seat. False if it has been made already."""
        return not await self._database.run(ERASE_SEAT, (match_key(match_id),), seat, alias, FORESTALL_MS)

    async def forestalled(self, match_id: str) -> dict[Seat, str]:
        """The seats that a new match must leave anonymous, and their aliases."""
        aliases = await self._database.run(ERASE_SEAT, (match_key(match_id),))
        return {seat: alias.decode() for seat, alias in zip(SEATS, aliases, strict=True) if alias}

    async def swap(
        self, old: Snapshot | None, new: Snapshot, *, starts_phase: bool, valid_until: int = FOREVER, recall: int = 0
    ) -> Swap:
        """Save `new` if Redis still holds `old`, and its clock has not reached `valid_until`."""
        match, name = new.match, match_key(new.match.id)
        same_phase = old and not starts_phase and match.expires_at == old.match.expires_at
        expires_at = 0 if same_phase else _expiry(match)
        phase_start, over = match.since if starts_phase else 0, int(match.status == "finished")
        expected = sha1(old.record, usedforsecurity=False).hexdigest() if old else ""
        args: list[str | bytes | int] = [expected, new.record, valid_until, expires_at, phase_start, over]
        if old and (earlier := old.match.last_round) and earlier != match.last_round:
            args += (earlier.round, encode_round(earlier))
        script = SWAP if old else CREATE_HOSTED if match.hosting else CREATE
        if script is CREATE_HOSTED:
            args.append("".join(seat for seat in SEATS if not is_erased(match.seats[seat].player)))
        answer = await self._database.run(script, (name,), *self._listening(name), recall, *args)
        if isinstance(answer, int):
            return Swap(True, Snapshot(match, new.record, answer))
        saved, *stored = answer
        return Swap(bool(saved), _snapshot(match.id, *stored))

    async def rounds(self, match: Match, game: Game) -> list[Round]:
        if not (last := match.last_round):
            return []
        rounds: list[Round] = []
        for first in range(1, last.round, ROUNDS_PER_READ):
            span = first, min(last.round, first + ROUNDS_PER_READ) - 1
            records = await self._database.run(ROUNDS, (match_key(match.id),), *span)
            if not all(records):
                raise UnknownMatch("The match has just expired")
            rounds += (decode_round(match, game, number, record) for number, record in enumerate(records, first))
        return [*rounds, last]

    async def expire(self, match_id: str, time: int) -> None:
        await self._database.run(EXPIRE, (match_key(match_id),), time)

    async def keep(self, match: Match, time: int) -> bool:
        """Keep a finished match at least until this time. True if it would have gone sooner."""
        return time > _expiry(match) and bool(await self._database.run(EXPIRE, (match_key(match.id),), time, "GT"))

    def _listening(self, name: str) -> tuple[str, int]:
        return self._subscriptions.channel, int(name in self._subscriptions.open)


def _expiry(match: Match) -> int:
    """When its key expires, or 0 for a tournament's match, which is given a time once the tournament has ended."""
    if not match.hosting:
        return match.expires_at
    return 0 if match.hosting.tournament else match.expires_at + TELLING_MS


def _snapshot(match_id: str, time: int, record: bytes | None, delay: bytes | None, past: bytes | None) -> Snapshot:
    if not record:
        raise UnknownMatch
    return Snapshot(decode_match(match_id, record, int(delay or 0)), record, time, past)
