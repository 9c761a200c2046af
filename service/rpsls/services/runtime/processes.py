"""Heavy work, in other processes, so that it does not hold up the matches."""

import asyncio
import logging
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing import get_context, parent_process
from typing import Any, TypeVar, TypeVarTuple

from pebble import ProcessExpired, ProcessPool

from rpsls import metrics
from rpsls.problems import Busy, TryLater
from rpsls.services.runtime.fair_queue import FairQueue
from rpsls.settings import Settings

# Work watches its own budget. This is for start-up, for the reply, and for a library call that overruns.
GRACE_SECONDS = 10

log = logging.getLogger(__name__)

T = TypeVar("T")
Args = TypeVarTuple("Args")


class OverBudget(TryLater):
    """The work ran far past its budget and was stopped."""

    code = "over-budget"


class Workers:
    """The processes start with the first piece of work, and again after one of them is killed."""

    def __init__(self, settings: Settings) -> None:
        self._processes = settings.work_processes
        self._pool: ProcessPool | None = None
        self._queue = FairQueue("heavy jobs", at_once=settings.work_processes, most_waiting=settings.work_queue)
        self._seconds = settings.work_seconds + GRACE_SECONDS
        self._jobs: set[asyncio.Future[Any]] = set()
        self._draining = False

    async def run(self, client: str | None, function: Callable[[*Args], T], *args: *Args) -> T:
        with metrics.ANALYSES.track_inprogress():
            async with self._queue.turn(client):
                # A pool may learn of a death only once it has been given work, which then deserves a second try.
                for _ in range(2):
                    with suppress(BrokenProcessPool):
                        return await self._attempt(function, *args)
        raise Busy("This server could not start a process for heavy work", retry_after=2)

    def drain(self) -> None:
        """Send those who wait for work to another server."""
        self._draining = True
        for job in self._jobs:
            job.cancel()

    def close(self) -> None:
        if self._pool:
            _stop(self._pool)

    async def _attempt(self, function: Callable[[*Args], T], *args: *Args) -> T:
        if self._draining:
            raise Busy("This server is stopping")
        job = asyncio.wrap_future(self._live_pool().schedule(function, list(args), timeout=self._seconds))
        self._jobs.add(job)
        try:
            await asyncio.wait([job], timeout=self._seconds + GRACE_SECONDS)
            if not job.done():
                # The pool should have stopped the job by now, so it is stuck.
                self._discard_pool()
                raise TimeoutError
            if job.cancelled():
                raise Busy("This server is stopping")
            result: T = job.result()
        except (TimeoutError, MemoryError, ProcessExpired):
            raise OverBudget("The work took more time or memory than this server allows", retry_after=30) from None
        finally:
            self._jobs.discard(job)
        return result

    def _live_pool(self) -> ProcessPool:
        if self._pool and not self._pool.active:
            log.warning("A process for heavy work has died, and is being replaced")
            self._discard_pool()
        self._pool = self._pool or ProcessPool(self._processes, initializer=_prepare, context=get_context("spawn"))
        return self._pool

    def _discard_pool(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            threading.Thread(target=_stop, args=[pool], daemon=True).start()


def follow_parent() -> None:
    """If this process has a parent in `multiprocessing`, do not outlive it, even when it is killed."""

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=wait, daemon=True).start()


def _prepare() -> None:
    os.nice(10)
    # A numeric library would otherwise start a thread for every core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    follow_parent()


def _stop(pool: ProcessPool) -> None:
    pool.stop()  # type: ignore[no-untyped-call]
    pool.join()
