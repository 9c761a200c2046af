"""The one place that decides, from its cost, where a piece of computing runs.

Light work shares the server's own process, in turns short enough that matches go on between them. Heavy work counts
against its caller's rate limit and goes to a worker process. Both wait in bounded queues. What a match or a
tournament is waiting for never queues behind a caller's heavy work.
"""

import asyncio
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Generic, TypeVar, TypeVarTuple

from msgspec import json

from rpsls.balance.budget import Budget, OutOfTime
from rpsls.services.runtime.access import Caller
from rpsls.services.runtime.costs import ENCODING, HEAVY
from rpsls.services.runtime.light_work import LightWork
from rpsls.services.runtime.processes import OverBudget, Workers
from rpsls.settings import Settings

T = TypeVar("T")
Args = TypeVarTuple("Args")


class Encoded(Generic[T]):
    """A result as JSON. Work that has a large one encodes it too, since the event loop would be slow to unpickle it."""

    def __init__(self, value: T) -> None:
        self.json = json.encode(value)


class Work:
    def __init__(self, settings: Settings) -> None:
        self._seconds = settings.work_seconds
        self._light, self._workers = LightWork(), Workers(settings)
        self._play_workers, self._loading = Workers(settings), asyncio.Lock()

    async def run(self, caller: Caller, cost: float, function: Callable[[*Args], T], *args: *Args) -> T:
        """`cost` is an estimate from `costs`. The function and its arguments must be picklable."""
        if cost <= HEAVY:
            return await self._light.run(cost, function, *args)
        await caller.charge_analysis()
        return await self._workers.run(function, *args)

    async def analyse(self, caller: Caller, cost: float, function: Callable[[*Args, Budget], T], *args: *Args) -> T:
        """Like `run`, with a `Budget` as the last argument, which starts when the work does."""
        job = partial(_budgeted, self._seconds, function, args)
        # Even a small analysis may be the first to import a numeric library, which would stall the event loop.
        return await (self._light.run_in_thread(cost, job) if cost <= HEAVY else self.run(caller, cost, job))

    async def run_for_play(self, cost: float, function: Callable[[*Args], T], *args: *Args) -> T:
        """Work that players are waiting for and nobody is charged for, such as pairing a stage."""
        return function(*args) if cost <= HEAVY else await self._play_workers.run(function, *args)

    async def load_for_play(self, cost: float, function: Callable[[*Args], T], *args: *Args) -> T:
        """Like `run_for_play`, for a result that would take as long to copy from a worker as to make here."""
        if cost <= HEAVY:
            return function(*args)
        # One thread at a time leaves the event loop its turns.
        async with self._loading:
            return await asyncio.to_thread(function, *args)

    async def encode(self, value: T) -> Encoded[T]:
        """For a reply that may be large. It is always light, since sending the value to a worker would cost more."""
        return await self._light.run(ENCODING, Encoded, value)

    def drain(self) -> None:
        self._workers.drain()
        self._play_workers.drain()

    def close(self) -> None:
        self._light.close()
        self._workers.close()
        self._play_workers.close()


def _budgeted(seconds: float, function: Callable[..., T], args: tuple[object, ...]) -> T:
    try:
        return function(*args, Budget(seconds, monotonic))
    except OutOfTime:
        raise OverBudget("The answer takes more time than this server allows", retry_after=30) from None
