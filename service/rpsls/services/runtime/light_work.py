"""Light work, in the server's own process. However much of it comes at once, the event loop keeps turning."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from heapq import heappop, heappush
from itertools import count
from time import perf_counter
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

from rpsls.services.runtime.processes import Busy

# After this much work, the rest waits while the event loop serves its connections.
SLICE_SECONDS = 0.002
# In microseconds, as costs are. No job counts for less than MIN_COST.
MAX_QUEUED = 5_000_000
MIN_COST = 100
# A job of a millisecond lets much cheaper ones go first for a tenth of a second.
YIELD_SECONDS_PER_COST = 0.0001

T = TypeVar("T")
Args = TypeVarTuple("Args")


class _Job(NamedTuple):
    due: float
    arrival: int
    cost: float
    result: asyncio.Future[Any]
    function: Callable[..., Any]
    args: tuple[Any, ...]


class LightWork:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._queue: list[_Job] = []
        self._arrivals = count()
        self._queued_cost = 0.0
        self._spent = 0.0

    async def run(self, cost: float, function: Callable[[*Args], T], *args: *Args) -> T:
        if not self._queue and self._spent < SLICE_SECONDS:
            return self._timed(function, args)
        with self._room_for(cost):
            loop = asyncio.get_running_loop()
            if not self._queue:
                loop.call_soon(self._run_slice)
            due, result = perf_counter() + cost * YIELD_SECONDS_PER_COST, asyncio.Future[T]()
            heappush(self._queue, _Job(due, next(self._arrivals), cost, result, function, args))
            return await result

    async def run_in_thread(self, cost: float, job: Callable[[], T]) -> T:
        with self._room_for(cost):
            return await asyncio.wrap_future(self._thread.submit(job))

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    @contextmanager
    def _room_for(self, cost: float) -> Iterator[None]:
        # The cheapest jobs have as much room again, so that a flood of dearer ones does not shut them out.
        if self._queued_cost > (2 * MAX_QUEUED if cost <= MIN_COST else MAX_QUEUED):
            raise Busy("This server has as much work as it can queue", retry_after=2)
        self._queued_cost += max(cost, MIN_COST)
        try:
            yield
        finally:
            self._queued_cost -= max(cost, MIN_COST)

    def _run_slice(self) -> None:
        self._spent = 0
        # A job that would overrun the slice starts the next one.
        while self._queue and (not self._spent or self._spent + self._queue[0].cost / 1e6 < SLICE_SECONDS):
            job = heappop(self._queue)
            if not job.result.cancelled():
                try:
                    job.result.set_result(self._timed(job.function, job.args))
                except Exception as error:
                    job.result.set_exception(error)
        if self._queue:
            asyncio.get_running_loop().call_soon(self._run_slice)

    def _timed(self, function: Callable[..., T], args: tuple[Any, ...]) -> T:
        started = perf_counter()
        try:
            return function(*args)
        finally:
            self._spent += perf_counter() - started
