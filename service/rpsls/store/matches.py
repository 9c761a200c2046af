"""Matches in Redis: load, apply a pure transition, compare-and-set, wake the waiters."""

from collections.abc import Callable
from random import SystemRandom

from cachetools import FIFOCache
from msgspec import json

from rpsls import metrics
from rpsls.match import bots
from rpsls.match.state import FORMAT, Match, Moment, Round
from rpsls.problems import Problem
from rpsls.store.database import Database, StoreFull
from rpsls.store.line import StoreUnavailable
from rpsls.store.pulse import Pulse
from rpsls.store.rule_sets import RuleSets
from rpsls.store.scripts import Script, key
from rpsls.store.snapshot import Snapshot
from rpsls.store.watches import Watches

# Bytes of records, which take about five times as much as objects.
CACHE_SIZE = 8 << 20
# A guess at Redis's time that is further behind than this is thrown away.
MAX_LAG_MS = 250
FOREVER = 2**53
# Redis does nothing else while it reads these, and Lua unpacks at most 8,000.
ROUNDS_PER_READ = 500

SWAP = Script("match", when_full=True)
CREATE = Script("match", when_full=False)
ROUNDS = Script("rounds", when_full=True)

Transition = Callable[[Match, Moment], Match]

_decode_match = json.Decoder(Match).decode
_decode_round = json.Decoder(Round).decode
_chance = SystemRandom()


class UnknownMatch(Problem):
    """There is no such match."""

    status = 404
    code = "unknown-match"


class Matches:
    def __init__(self, database: Database, rule_sets: RuleSets, pulse: Pulse, watches: Watches) -> None:
        self._database, self._rule_sets, self._pulse, self._watches = database, rule_sets, pulse, watches
        self._last_seen: FIFOCache[str, Snapshot] = FIFOCache(CACHE_SIZE, lambda seen: len(seen.record))

    async def create(self, match: Match, moment: Moment) -> Snapshot:
        """Save a new match. If its creator has asked before, give that match as it now stands."""
        if match.bot:
            match = await self._with_bot(match, moment)
        seen = await self._swap(match.id, None, match)
        seen.match.seats.a.repeats(match.seats.a)
        return seen if seen.match is match else await self._settle(seen)

    async def get(self, match_id: str, recall: int = 0) -> Snapshot:
        return await self._settle(await self._swap(match_id, recall=recall), recall)

    async def update(self, match_id: str, transition: Transition, recall: int = 0) -> Snapshot:
        """`recall` is the round that the write names."""
        # The state last seen here saves a read when it is still current. A refusal or a replay never rests on it.
        guess = self._last_seen.get(match_id)
        seen = guess or await self.get(match_id, recall)
        game = await self._rule_sets.get(seen.match.rule_set_id)
        while True:
            moment = Moment(seen.now(), game, seen.past)
            try:
                match = transition(seen.match, moment)
            except Problem:
                if seen is not guess:
                    raise
                match = seen.match
            if match is seen.match:
                if seen is not guess:
                    return seen
                seen = await self.get(match_id, recall)
                continue
            if match.bot:
                match = await self._with_bot(match, moment)
            valid_until = min(seen.match.deadline or FOREVER, moment.now + MAX_LAG_MS if seen is guess else FOREVER)
            seen = await self._swap(match_id, seen, match, valid_until, recall)
            if seen.match is match:
                return seen
            seen = await self._settle(seen, recall)

    async def rounds(self, match: Match) -> list[Round]:
        if not (last := match.last_round):
            return []
        rounds: list[Round] = []
        for first in range(1, last.round, ROUNDS_PER_READ):
            span = first, min(last.round, first + ROUNDS_PER_READ) - 1
            records = await self._database.run(ROUNDS, (key("match", match.id),), *span)
            if not all(records):
                raise UnknownMatch("The match has just expired", "id")
            rounds += map(_decode_round, records)
        return [*rounds, last]

    async def _with_bot(self, match: Match, moment: Moment) -> Match:
        odds = await self._rule_sets.odds(moment.game)
        if odds is None:
            raise StoreUnavailable("Redis has lost the bot's strategy")
        return bots.respond(match, moment, odds, _chance)

    async def _settle(self, seen: Snapshot, recall: int = 0) -> Snapshot:
        """Save whatever time has done to a match, before anybody is told of it."""
        while True:
            if seen.match.deadline and seen.match.deadline <= seen.time:
                await self._pulse.catch_up(seen.match.deadline)
            match = seen.match.at(seen.time, self._pulse.outages)
            if match is seen.match:
                return seen
            seen = await self._swap(match.id, seen, match, recall=recall)
            if seen.match is match and recall:
                seen = await self._swap(match.id, recall=recall)

    async def _swap(
        self,
        match_id: str,
        old: Snapshot | None = None,
        new: Match | None = None,
        valid_until: int = FOREVER,
        recall: int = 0,
    ) -> Snapshot:
        """Replace `old` with `new`, if one is given, and return what Redis then holds."""
        name, record = key("match", match_id), b""
        args: list[str | bytes | int] = [self._watches.channel, int(name in self._watches.open), recall]
        if new:
            if self._pulse.overdrawn:
                raise StoreFull
            record = json.encode(new)
            args += (old.record if old else b"", record, valid_until, new.expires_at)
            if old:
                # Both seats often write at once, and the second can build on this. A new phase must be saved first.
                if new.status == old.match.status:
                    self._last_seen[match_id] = Snapshot(new, record, old.time, heard=old.heard)
                if (earlier := old.match.last_round) and earlier is not new.last_round:
                    args += (earlier.round, json.encode(earlier))

        try:
            answer = await self._database.run(CREATE if new and not old else SWAP, (name,), *args)
        except StoreUnavailable:
            self._last_seen.pop(match_id, None)
            # The write may have been saved all the same, and Redis wakes only the other processes.
            if new and (watch := self._watches.open.get(name)):
                watch.ring()
            raise
        seen = Snapshot(new, record, answer) if new and isinstance(answer, int) else self._opened(*answer)

        if seen.match.result:
            self._last_seen.pop(match_id, None)
            if seen.match is new:
                metrics.FINISHED.labels(seen.match.result.reason).inc()
        else:
            self._last_seen[match_id] = seen
        if watch := self._watches.open.get(name):
            watch.tell(seen)
        return seen

    @staticmethod
    def _opened(time: int, record: bytes, past: bytes | None) -> Snapshot:
        if not record:
            raise UnknownMatch("No match has this id, or it has expired", "id")
        match = _decode_match(record)
        if match.format > FORMAT:
            raise StoreUnavailable("A newer server wrote this match")
        return Snapshot(match, record, time, _decode_round(past) if past else None)
