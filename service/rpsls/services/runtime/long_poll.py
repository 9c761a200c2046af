"""Holding a reply until there is news, the time is up, or its caller has gone."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count
from time import monotonic
from typing import TypeVar

from rpsls.services.runtime.access import Caller
from rpsls.services.runtime.wait_limits import WaitLimits
from rpsls.store.redis.subscriptions import Subscription, Subscriptions, topic_key

# Well inside the minute after which proxies commonly drop a quiet connection.
MAX_WAIT = 30
# Only a wait that outlasts this pays for noticing that its caller has gone.
BRIEF_WAIT = 0.5

T = TypeVar("T")


async def hold(subscription: Subscription[T], wanted: Callable[[T], bool], seconds: float, caller: Caller) -> T | None:
    """The news once it is as wanted, or None."""
    if (news := await subscription.until(wanted, min(seconds, BRIEF_WAIT))) is not None:
        return news

    async def listen() -> None:
        if caller.disconnected:
            await caller.disconnected()
            timeout.reschedule(0)

    with suppress(TimeoutError):
        async with asyncio.timeout(None) as timeout:
            listener = asyncio.create_task(listen())
            try:
                return await subscription.until(wanted, seconds - BRIEF_WAIT)
            finally:
                listener.cancel()
    return None


class Topics:
    """Long polls on anything but a match. A topic is a name that readers and writers agree on."""

    def __init__(self, subscriptions: Subscriptions, limits: WaitLimits) -> None:
        self._subscriptions, self._limits = subscriptions, limits
        self._ticks = count(1)

    async def notify(self, topic: str) -> None:
        """Call this after each write that a poll may be waiting for."""
        await self._subscriptions.notify(topic)

    async def poll(
        self,
        topic: str,
        read: Callable[[], Awaitable[T]],
        wanted: Callable[[T], object],
        seconds: float,
        caller: Caller,
        seat: tuple[str, str] | None = None,
    ) -> T:
        """What `read` gives, once it is as wanted or the wait is over. A `seat` has reserved waits."""
        value = await read()
        if wanted(value) or not seconds:
            return value

        async def listen() -> None:
            await self._subscriptions.listen(topic)
            subscription.tell(next(self._ticks))

        end = monotonic() + seconds
        with self._limits.place(caller.id, seat), self._subscriptions.to(topic_key(topic), listen) as subscription:
            await self._subscriptions.listen(topic)
            while True:
                tick, value = next(self._ticks), await read()
                if wanted(value) or not await hold(subscription, tick.__lt__, end - monotonic(), caller):
                    return value
