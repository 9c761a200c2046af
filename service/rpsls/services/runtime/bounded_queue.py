"""Letting only a few requests at a time do something that takes much memory or much of Redis's time."""

from asyncio import Semaphore
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from rpsls.services.runtime.processes import Busy


class BoundedQueue:
    def __init__(self, activity: str, at_once: int, most_waiting: int) -> None:
        self._activity, self._turns, self._room = activity, Semaphore(at_once), at_once + most_waiting

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        if not self._room:
            raise Busy(f"This server is reading as many {self._activity} as it can queue", retry_after=2)
        self._room -= 1
        try:
            async with self._turns:
                yield
        finally:
            self._room += 1
