"""Keeping the background tasks running, and saying whether this process is fit to serve."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from rpsls import metrics
from rpsls.problems import TryLater
from rpsls.store.redis.heartbeat import Heartbeat

RESTART_SECONDS = 0.25

log = logging.getLogger(__name__)


class Unhealthy(TryLater):
    """A background task has stopped for good, and the process should be restarted."""

    code = "unhealthy"


class Health:
    def __init__(self, heartbeat: Heartbeat) -> None:
        self._heartbeat = heartbeat
        self._tasks: set[asyncio.Task[None]] = set()

    def alive(self) -> None:
        for task in self._tasks:
            if task.done():
                raise Unhealthy(f"The background task {task.get_name()} has stopped")

    async def ready(self) -> None:
        await self._heartbeat.check()

    @asynccontextmanager
    async def supervising(self, **loops: Callable[[], Awaitable[None]]) -> AsyncIterator[None]:
        """Run these endless loops, and start any of them again if it fails."""
        tasks = {asyncio.create_task(_keep_running(name, loop), name=name) for name, loop in loops.items()}
        self._tasks |= tasks
        try:
            yield
        finally:
            self._tasks -= tasks
            for task in tasks:
                task.cancel()
            # They close their connections as they end, which needs the event loop.
            await asyncio.wait(tasks, timeout=1)


async def _keep_running(name: str, loop: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await loop()
        except Exception:
            log.exception("The background task %s failed, and is being started again", name)
        metrics.RESTARTS.labels(name).inc()
        await asyncio.sleep(RESTART_SECONDS)
