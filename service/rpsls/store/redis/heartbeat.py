"""A heartbeat in Redis. Every process beats while it can write to every primary, so a silence is an outage.

A deadline is on the clock of the primary that holds its match, and a cluster's clocks may disagree or jump. So each
primary logs the outages for itself.
"""

import asyncio
import logging
from collections import deque
from time import monotonic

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
# The primary that holds these logs its outages there. Any other uses keys beside its landmark.
KEYS = (key("pulse", "service"), key("outages", "service"))

log = logging.getLogger(__name__)


class Heartbeat:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._beating: asyncio.Task[None] | None = None
        self._warned: set[str] = set()
        self._main_log = OutageLog(database, KEYS)
        self._other_logs: dict[str, OutageLog] = {}
        self._round_trips: deque[float] = deque(maxlen=8)
        self.overdrawn = False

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

    async def keep_beating(self) -> None:
        while True:
            try:
                await self.beat()
                up = True
            except TryLater:
                up = False
            metrics.REDIS_UP.set(up)
            self._database.topology.doubted = not up
            await asyncio.sleep(BEAT_SECONDS)

    async def _beat(self) -> None:
        started = monotonic()
        probes = (self._database.run(PROBE, (name,)) for name in self._database.topology.landmarks)
        reports = [report for report in await asyncio.gather(*probes) if report]
        self._round_trips.append(monotonic() - started)
        self.overdrawn = any(0 < OVERDRAFT * int(limit or 0) < int(used or 0) for used, limit, _, _ in reports)
        for _, limit, policy, persists in reports:
            if int(limit or 0) and policy not in (b"noeviction", b""):
                self._warn(f"Redis may evict live matches: set maxmemory-policy to noeviction, not {policy.decode()}")
            if persists == b"0":
                self._warn("A restart of Redis can lose matches: set appendonly yes and appendfsync always")
        if self.overdrawn:
            raise StoreFull
        # The quickest of the recent round trips measures the link, and not a passing stall.
        silence = SILENCE_MS + int(1000 * ROUND_TRIPS_PER_BEAT * min(self._round_trips))
        await asyncio.gather(*(self._log_for(name).beat(silence) for name in self._database.topology.landmarks))

    def _log_for(self, name: str) -> OutageLog:
        topology = self._database.topology
        if (landmark := topology.landmark_of(name)) == topology.landmark_of(KEYS[0]):
            return self._main_log
        if landmark not in self._other_logs:
            self._other_logs[landmark] = OutageLog(self._database, (f"{landmark}:pulse", f"{landmark}:outages"))
        return self._other_logs[landmark]

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            log.warning(message)
