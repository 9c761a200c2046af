"""Waking the requests of this process that wait for something in Redis to change.

A process has one pub/sub channel. While it waits for a match, each of its reads and writes lists that channel in the
match, and the next write from another process publishes to it. Anything else is a topic, whose list is a key of its
own. A subscription is opened before its first read, so no change can fall between the two.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from secrets import token_hex
from time import monotonic
from typing import Any, Generic, TypeVar

from redis.exceptions import RedisError

from rpsls.problems import Problem, TryLater
from rpsls.store.errors import StoreUnavailable
from rpsls.store.redis.database import Database
from rpsls.store.redis.scripts import Script, key
from rpsls.store.redis.topology import TIMEOUT

# Pub/sub delivers at most once, so a subscription that has heard nothing for this long reads anyway.
QUIET_SECONDS = 15
# In an outage every subscription reads this often, and there may be thousands.
REREAD_SECONDS = 1
RECONNECT_SECONDS = 0.25
PING_SECONDS = 1

LISTEN = Script("redis/listen", when_full=True)
NOTIFY = Script("redis/notify", when_full=True)

T = TypeVar("T")

log = logging.getLogger(__name__)


class Subscription(Generic[T]):
    """The latest news of one thing, shared by all who wait for it here. `read` fetches it, and calls `tell`."""

    __slots__ = ("_again", "_ended", "_news", "_read", "_reading", "_reread_at", "_sleepers", "_timer", "users")

    def __init__(self, read: Callable[[], Awaitable[object]], *, ended: bool) -> None:
        self._read, self._ended = read, ended
        self._reading: asyncio.Task[None] | None = None
        self._again = False
        self._timer: asyncio.TimerHandle | None = None
        self._reread_at = 0.0
        self._sleepers: set[asyncio.Future[None]] = set()
        self._news: T | Problem | None = None
        self.users = 0

    async def until(self, wanted: Callable[[T], bool], seconds: float, *, through_outages: bool = False) -> T | None:
        """The news once it is as wanted. None if the time runs out or the server is stopping."""
        end = monotonic() + seconds
        while True:
            news = self._news
            if news is not None and not isinstance(news, Problem) and wanted(news):
                return news
            if self._ended or monotonic() >= end:
                return None
            await self._sleep(end - monotonic())
            if isinstance(self._news, Problem) and not (through_outages and isinstance(self._news, TryLater)):
                raise self._news.with_traceback(None)

    def tell(self, news: T | Problem, good_for: float = QUIET_SECONDS) -> None:
        self._news, self._reread_at = news, monotonic() + min(good_for, QUIET_SECONDS)
        self._wake_all()

    def refresh(self) -> None:
        """It may have changed: read it once, for everybody."""
        self._again = True
        self._reading = self._reading or asyncio.create_task(self._keep_reading())

    def end(self) -> None:
        self._ended = True
        self._wake_all()

    async def _sleep(self, seconds: float) -> None:
        loop = asyncio.get_running_loop()
        self._timer = self._timer or loop.call_later(max(0.005, self._reread_at - monotonic()), self.refresh)
        alarm = loop.create_future()
        self._sleepers.add(alarm)
        timeout = loop.call_later(seconds, _wake, alarm)
        try:
            await alarm
        finally:
            timeout.cancel()
            self._sleepers.discard(alarm)

    def _wake_all(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        for alarm in self._sleepers:
            _wake(alarm)

    async def _keep_reading(self) -> None:
        while self._again and self.users:
            self._again = False
            try:
                await self._read()
            except Problem as problem:
                self.tell(problem, REREAD_SECONDS)
            except Exception:
                log.exception("A read for waiting requests failed")
                self.tell(StoreUnavailable("What Redis holds could not be read"), REREAD_SECONDS)
        self._reading = None


def _wake(alarm: asyncio.Future[None]) -> None:
    if not alarm.done():
        alarm.set_result(None)


def topic_key(topic: str) -> str:
    return key("listeners", topic)


class Subscriptions:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.channel = f"rpsls:{token_hex(6)}"
        self.open: dict[str, Subscription[Any]] = {}
        self.draining = False

    @contextmanager
    def to(self, name: str, read: Callable[[], Awaitable[object]]) -> Iterator[Subscription[Any]]:
        """`name` is the key of a match or of a topic."""
        if not (subscription := self.open.get(name)):
            subscription = self.open[name] = Subscription(read, ended=self.draining)
        subscription.users += 1
        try:
            yield subscription
        finally:
            subscription.users -= 1
            if not subscription.users:
                self.open.pop(name).end()

    async def listen(self, topic: str) -> None:
        await self._database.run(LISTEN, (topic_key(topic),), self.channel)

    async def notify(self, topic: str) -> None:
        """Wake those who wait for this topic, in any process. If that fails, they read again soon by themselves."""
        with suppress(TryLater):
            await self._database.run(NOTIFY, (topic_key(topic),))

    def drain(self) -> None:
        """End every wait, now and from now on."""
        self.draining = True
        for subscription in self.open.values():
            subscription.end()

    async def keep_receiving(self) -> None:
        while True:
            with suppress(RedisError, OSError, TryLater):
                await self._receive()
            await asyncio.sleep(RECONNECT_SECONDS)

    async def _receive(self) -> None:
        topology, subscribed = self._database.topology, False
        # A cluster passes every message to every node, so any primary will do.
        address = topology.owner(topology.probe_keys[0])
        try:
            async with topology.client(address) as client, client.pubsub() as messages:
                async with asyncio.timeout(TIMEOUT):
                    await messages.subscribe(self.channel)
                while address == topology.owner(topology.probe_keys[0]):
                    async with asyncio.timeout(PING_SECONDS + TIMEOUT):
                        while not (message := await messages.get_message(timeout=PING_SECONDS)):
                            await messages.ping()
                    if message["type"] == "subscribe":
                        subscribed = True
                        self._refresh_all()
                    elif message["type"] == "message" and (subscription := self.open.get(message["data"].decode())):
                        subscription.refresh()
        finally:
            if subscribed:
                self._refresh_all()

    def _refresh_all(self) -> None:
        for subscription in self.open.values():
            subscription.refresh()
