"""Waking the requests of this process that wait for a match to change.

A process has one channel and one subscription. While it watches a match, each of its reads and writes lists that
channel in the match, and the next write from another process publishes to it. A watch is opened before its first
read, so no change can fall between the two.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from secrets import token_hex

from redis.exceptions import RedisError

from rpsls.problems import Problem, TryLater
from rpsls.store.line import TIMEOUT
from rpsls.store.scripts import key
from rpsls.store.snapshot import Snapshot
from rpsls.store.topology import Standalone

# Pub/sub delivers at most once, so a watch that has heard nothing for this long reads anyway.
QUIET_SECONDS = 15
RETRY_SECONDS = 0.25
# In an outage every watched match is read this often, and there may be thousands.
REREAD_SECONDS = 1
PING_SECONDS = 1


class Watch:
    """The latest news of one match, shared by all who wait for it here."""

    __slots__ = ("_again", "_read", "_reading", "_sleepers", "_timer", "news", "users")

    def __init__(self, read: Callable[[], Awaitable[object]]) -> None:
        self._read = read
        self._reading: asyncio.Task[None] | None = None
        self._again = False
        self._timer: asyncio.TimerHandle | None = None
        self._sleepers: set[asyncio.Future[None]] = set()
        self.news: Snapshot | Problem | None = None
        self.users = 0

    async def sleep(self, seconds: float) -> None:
        """Until there is news, or the time is up."""
        loop = asyncio.get_running_loop()
        self._timer = self._timer or loop.call_later(self._patience(), self.ring)
        alarm = loop.create_future()
        self._sleepers.add(alarm)
        timeout = loop.call_later(seconds, _wake, alarm)
        try:
            await alarm
        finally:
            timeout.cancel()
            self._sleepers.discard(alarm)

    def tell(self, news: Snapshot | Problem) -> None:
        self.news = news
        self.wake()

    def wake(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        for alarm in self._sleepers:
            _wake(alarm)

    def ring(self) -> None:
        """The match may have changed: read it once, for everybody."""
        self._again = True
        self._reading = self._reading or asyncio.create_task(self._refresh())

    async def _refresh(self) -> None:
        while self._again and self.users:
            self._again = False
            try:
                await self._read()
            except Problem as problem:
                self.tell(problem)
        self._reading = None

    def _patience(self) -> float:
        if not isinstance(self.news, Snapshot):
            return REREAD_SECONDS
        if self.news.match.deadline is None:
            return QUIET_SECONDS
        return min(QUIET_SECONDS, max(0.005, (self.news.match.deadline - self.news.now()) / 1000))


def _wake(alarm: asyncio.Future[None]) -> None:
    if not alarm.done():
        alarm.set_result(None)


class Watches:
    def __init__(self, topology: Standalone) -> None:
        self._topology = topology
        self.channel = f"rpsls:{token_hex(6)}"
        self.open: dict[str, Watch] = {}
        self.draining = False

    def enter(self, name: str, read: Callable[[], Awaitable[object]]) -> Watch:
        if name not in self.open:
            self.open[name] = Watch(read)
        self.open[name].users += 1
        return self.open[name]

    def leave(self, name: str) -> None:
        self.open[name].users -= 1
        if not self.open[name].users:
            self.open.pop(name).wake()

    def drain(self) -> None:
        """End every wait, now and from now on."""
        self.draining = True
        for watch in self.open.values():
            watch.wake()

    async def keep_listening(self) -> None:
        while True:
            with suppress(RedisError, OSError, TryLater):
                await self._listen()
            await asyncio.sleep(RETRY_SECONDS)

    async def _listen(self) -> None:
        # A cluster passes every message to every node, so any primary will do.
        address = self._topology.owner(key("probe", 0))
        connection = self._topology.connection(address)
        subscribed = False
        try:
            async with asyncio.timeout(TIMEOUT):
                await connection.send_command("SUBSCRIBE", self.channel)
                await connection.read_response()
            subscribed = True
            self._ring_all()
            while address == self._topology.owner(key("probe", 0)):
                if (message := await connection.read_response(timeout=PING_SECONDS)) is None:
                    async with asyncio.timeout(TIMEOUT):
                        await connection.send_command("PING")
                        message = await connection.read_response()
                if message[0] == b"message" and (watch := self.open.get(message[2].decode())):
                    watch.ring()
        finally:
            if subscribed:
                self._ring_all()
            await connection.disconnect(nowait=True)

    def _ring_all(self) -> None:
        for watch in self.open.values():
            watch.ring()
