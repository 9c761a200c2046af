"""A heartbeat in Redis. Every process beats while it can write to every primary, so a silence is an outage.

A deadline is on the clock of the primary that holds its match, and a cluster's clocks may disagree or jump. So each
primary logs the outages for itself.

While Redis is far past its `maxmemory`, play is paused. A process then beats only when it needs the time, and each such
beat records the time since the last as an outage, so that deadlines still move and matches can still be ended.
"""

import asyncio
import logging
from collections import deque
from time import monotonic
from typing import NamedTuple

from rpsls import metrics
from rpsls.match.state import Outage
from rpsls.problems import TryLater
from rpsls.store.errors import StoreFull
from rpsls.store.redis.database import Database
from rpsls.store.redis.outages import OutageLog
from rpsls.store.redis.scripts import Script, key

BEAT_SECONDS = 0.25
# Three missed beats. A shorter silence cannot be told from a busy moment.
SILENCE_MS = 1000
# On a slow link beats are further apart. Each takes two round trips, and may wait for two more of other commands.
ROUND_TRIPS_PER_BEAT = 4
# Matches under way may write past Redis's `maxmemory`, up to this multiple of it.
OVERDRAFT = 1.25

PROBE = Script("redis/probe", when_full=True)
# Each primary records its own outages: the one that owns these keys in them, and any other beside its probe key.
KEYS = (key("pulse", "service"), key("outages", "service"))

log = logging.getLogger(__name__)


class Memory(NamedTuple):
    limit: int
    """Of all the primaries together."""
    free: int
    """On the fullest primary, since any key may fall on it."""


class Heartbeat:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._beating: asyncio.Task[None] | None = None
        self._warned: set[str] = set()
        self._main_log = OutageLog(database, KEYS)
        self._other_logs: dict[str, OutageLog] = {}
        self._round_trips: deque[float] = deque(maxlen=8)
        self.overdrawn = False
        self.memory: Memory | None = None
        """None if Redis has no `maxmemory`, or does not say."""

    async def now(self, name: str = KEYS[0]) -> int:
        """The time on the primary that holds this key, reckoned from a recent beat."""
        outage_log = self._log_for(name)
        if not outage_log.time or monotonic() - outage_log.heard > SILENCE_MS / 1000:
            await self.beat()
        return outage_log.time + int(1000 * (monotonic() - outage_log.heard))

    def outages(self, name: str) -> list[Outage]:
        """The outages so far, on the clock of the primary that holds this key."""
        return self._log_for(name).outages

    async def catch_up(self, name: str, time: int) -> None:
        """Make sure that this key's `outages` has every one that began before this time, which has passed."""
        # The first beat may be one that had set out earlier.
        for _ in range(2):
            if self._log_for(name).time < time:
                await self.beat()

    async def beat(self) -> None:
        if self._beating is None or self._beating.done():
            self._beating = asyncio.create_task(self._beat())
        await asyncio.shield(self._beating)

    async def check(self) -> None:
        """Beat, unless Redis cannot be played on."""
        if self.overdrawn:
            await self._probe()
        if not self.overdrawn:
            await self.beat()
        if self.overdrawn:
            raise StoreFull

    async def keep_beating(self) -> None:
        while True:
            try:
                await self.check()
                up = True
            except TryLater:
                up = False
            metrics.REDIS_UP.set(up)
            self._database.topology.failing = not up
            await asyncio.sleep(BEAT_SECONDS)

    async def _beat(self) -> None:
        await self._probe()
        # The quickest of the recent round trips measures the link, and not a passing stall.
        silence = 0 if self.overdrawn else SILENCE_MS + int(1000 * ROUND_TRIPS_PER_BEAT * min(self._round_trips))
        await asyncio.gather(*(self._log_for(name).beat(silence) for name in self._database.topology.probe_keys))

    async def _probe(self) -> None:
        started = monotonic()
        probes = (self._database.run(PROBE, (name,)) for name in self._database.topology.probe_keys)
        reports = [report for report in await asyncio.gather(*probes) if report]
        self._round_trips.append(monotonic() - started)
        sizes = [(int(used), int(limit)) for used, limit, _, _ in reports if used and int(limit or 0)]
        self.overdrawn = any(used > OVERDRAFT * limit for used, limit in sizes)
        free = [limit - used for used, limit in sizes]
        self.memory = Memory(sum(limit for _, limit in sizes), min(free)) if sizes else None
        for _, limit, policy, persists in reports:
            if int(limit or 0) and policy not in (b"noeviction", b""):
                self._warn(f"Redis may evict live matches: set maxmemory-policy to noeviction, not {policy.decode()}")
            if persists == b"0":
                self._warn("A restart of Redis can lose matches: set appendonly yes and appendfsync always")

    def _log_for(self, name: str) -> OutageLog:
        topology = self._database.topology
        if (primary := topology.owner(name)) == topology.owner(KEYS[0]):
            return self._main_log
        if (probe := topology.probe_key_on(primary)) not in self._other_logs:
            self._other_logs[probe] = OutageLog(self._database, (f"{probe}:pulse", f"{probe}:outages"))
        return self._other_logs[probe]

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            log.warning(message)
