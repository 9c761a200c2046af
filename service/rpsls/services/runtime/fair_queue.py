"""Letting only a few requests at a time do something costly, so that no client can crowd out the rest."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager

from rpsls.problems import Busy


class FairQueue:
    """Each client has its own line, and the lines are served in rotation. When full, it shortens the longest line."""

    def __init__(self, activity: str, at_once: int, most_waiting: int) -> None:
        self._activity, self._free, self._room = activity, at_once, most_waiting
        self._lines: dict[Hashable, deque[asyncio.Future[bool]]] = {}
        """Each future says whether its request was admitted."""

    @asynccontextmanager
    async def turn(self, client: Hashable) -> AsyncIterator[None]:
        if self._free:
            self._free -= 1
        elif not await self._wait(client):
            raise Busy(f"This server has as many {self._activity} waiting as it can queue", retry_after=2)
        try:
            yield
        finally:
            self._pass_turn()

    async def _wait(self, client: Hashable) -> bool:
        admitted = asyncio.Future[bool]()
        self._lines.setdefault(client, deque()).append(admitted)
        self._room -= 1
        if self._room < 0:
            self._refuse_last(max(client, *self._lines, key=lambda each: len(self._lines[each])))
        try:
            return await admitted
        except asyncio.CancelledError:
            if not admitted.cancelled() and admitted.result():
                self._pass_turn()
            raise

    def _pass_turn(self) -> None:
        while self._lines:
            client = next(iter(self._lines))
            line = self._lines.pop(client)
            admitted = line.popleft()
            self._room += 1
            if line:
                self._lines[client] = line
            if not admitted.cancelled():
                admitted.set_result(True)
                return
        self._free += 1

    def _refuse_last(self, client: Hashable) -> None:
        admitted = self._lines[client].pop()
        self._room += 1
        if not self._lines[client]:
            del self._lines[client]
        if not admitted.cancelled():
            admitted.set_result(False)
