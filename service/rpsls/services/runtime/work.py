"""Running a piece of computing where it cannot hold up a match.

Heavy work counts against its caller's rate limit and goes to a worker process. Light work stays in this process, one
piece at a time with the event loop turning in between. Either way, callers take turns in a `FairQueue`.
"""

import asyncio
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Generic, TypeVar, TypeVarTuple

from msgspec import json

from rpsls.balance.budget import Budget, OutOfTime
from rpsls.services.runtime.access import Caller
from rpsls.services.runtime.costs import HEAVY, TRIVIAL
from rpsls.services.runtime.fair_queue import FairQueue
from rpsls.services.runtime.processes import OverBudget, Workers
from rpsls.settings import Settings

MAX_LIGHT_WAITING = 1000

T = TypeVar("T")
Args = TypeVarTuple("Args")


class Encoded(Generic[T]):
    """A result as JSON. Work that has a large one encodes it too, since the event loop would be slow to unpickle it."""

    def __init__(self, value: T) -> None:
        self.json = json.encode(value)


class Work:
    def __init__(self, settings: Settings) -> None:
        self._seconds = settings.work_seconds
        self._light = FairQueue("light jobs", at_once=1, most_waiting=MAX_LIGHT_WAITING)
        self._light_analyses = FairQueue("light analyses", at_once=1, most_waiting=MAX_LIGHT_WAITING)
        self._workers, self._play_workers = Workers(settings), Workers(settings)

    async def run(self, caller: Caller | None, cost: float, function: Callable[[*Args], T], *args: *Args) -> T:
        """`cost` is an estimate from `costs`. The function and its arguments must be picklable.

        Work with no caller is what players wait for, such as pairing a stage. It never queues behind a caller's.
        """
        if cost <= (TRIVIAL if caller else HEAVY):
            return function(*args)
        if caller is None:
            return await self._play_workers.run(None, function, *args)
        if cost > HEAVY:
            await caller.charge_analysis()
            return await self._workers.run(caller.id, function, *args)
        async with self._light.turn(caller.id):
            # Without this, every request that arrived together would find the turn free and run back to back.
            await asyncio.sleep(0)
            return function(*args)

    async def analyse(self, caller: Caller, cost: float, function: Callable[[*Args, Budget], T], *args: *Args) -> T:
        """Like `run`, with a `Budget` as the last argument, which starts when the work does."""
        job = partial(_budgeted, self._seconds, function, args)
        if cost > HEAVY:
            return await self.run(caller, cost, job)
        # Even a small analysis may search for long, or be the first to import a numeric library.
        async with self._light_analyses.turn(caller.id):
            return await asyncio.to_thread(job)

    def drain(self) -> None:
        self._workers.drain()
        self._play_workers.drain()

    def close(self) -> None:
        self._workers.close()
        self._play_workers.close()


def _budgeted(seconds: float, function: Callable[..., T], args: tuple[object, ...]) -> T:
    try:
        return function(*args, Budget(seconds, monotonic))
    except OutOfTime:
        raise OverBudget("The answer takes more time than this server allows", retry_after=30) from None
