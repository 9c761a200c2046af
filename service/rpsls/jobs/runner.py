"""Taking jobs from a schedule as they fall due."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from rpsls import metrics
from rpsls.problems import TryLater
from rpsls.store.runtime.schedules import Schedule

POLL_SECONDS = 0.25
RETRY_SECONDS = 1
BATCH = 50

Handler = Callable[[str], Awaitable[float | None]]
"""Does a job. It gives None if that is the end of it, and else the seconds until it is due again."""

log = logging.getLogger(__name__)


class Runner:
    def __init__(self, schedule: Schedule, handler: Handler, at_once: int) -> None:
        self._schedule, self._handler, self._at_once = schedule, handler, at_once
        self._running: set[asyncio.Task[None]] = set()

    async def keep_running(self) -> None:
        try:
            while True:
                while len(self._running) > self._at_once - BATCH:
                    await asyncio.wait(self._running, return_when=asyncio.FIRST_COMPLETED)
                self._schedule.has_work.clear()
                if await self._start_due_jobs() < BATCH:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(POLL_SECONDS):
                            await self._schedule.has_work.wait()
        finally:
            for task in self._running:
                task.cancel()

    async def _start_due_jobs(self) -> int:
        try:
            jobs = await self._schedule.claim(BATCH)
        except TryLater:
            return 0
        for job, late in jobs:
            metrics.JOB_DELAY.labels(self._schedule.name).observe(late)
            task = asyncio.create_task(self._do(job))
            self._running.add(task)
            task.add_done_callback(self._running.discard)
        return len(jobs)

    async def _do(self, job: str) -> None:
        """A job that fails stays in the schedule, and falls due again."""
        outcome = "failed"
        try:
            again = await self._handler(job)
            await (self._schedule.remove(job) if again is None else self._schedule.add(job, again))
            outcome = "done" if again is None else "postponed"
        except TryLater:
            with suppress(TryLater):
                await self._schedule.postpone(job, RETRY_SECONDS)
        except Exception:
            log.exception("A job in the schedule %s failed", self._schedule.name)
        metrics.JOBS.labels(self._schedule.name, outcome).inc()
