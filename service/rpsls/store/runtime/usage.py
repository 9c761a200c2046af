"""How many bytes each client has made Redis keep.

A process counts in its own memory and adds its counts to Redis a few times a second, so a move costs no extra call.
Most clients keep too little to matter, and are never written to Redis but as part of everybody's total.
"""

import asyncio
from collections import Counter
from contextlib import suppress

from cachetools import TTLCache

from rpsls.problems import TryLater
from rpsls.store.redis.database import Database
from rpsls.store.redis.scripts import Script, key

SAVE_SECONDS = 0.25
# How long a client's total is believed. It lacks what the client has done at other processes since.
FRESH_SECONDS = 1
LEAST_SAVED = 8 << 10
MOST_REMEMBERED = 50_000
EVERYBODY = "all"

ADD = Script("redis/clock", "runtime/usage", when_full=True)


class Usage:
    def __init__(self, database: Database, keep_seconds: int) -> None:
        self._database, self._keep_seconds = database, keep_seconds
        self._saved: TTLCache[str, int] = TTLCache(MOST_REMEMBERED, FRESH_SECONDS)
        self._unsaved: Counter[str] = Counter()
        self._saving: Counter[str] = Counter()
        self._due: set[str] = set()

    def add(self, client: str, size: int) -> None:
        """These bytes count for as long as a finished match is kept."""
        self._unsaved[client] += size
        self._unsaved[EVERYBODY] += size
        self._due.add(client if self._unsaved[client] >= LEAST_SAVED else EVERYBODY)

    async def add_lasting(self, client: str, size: int, seconds: int) -> None:
        await asyncio.gather(*(self._save(each, expiring=size, seconds=seconds) for each in (client, EVERYBODY)))

    async def add_permanent(self, client: str, size: int) -> None:
        await asyncio.gather(self._save(client, permanent=size), self._save(EVERYBODY, permanent=size))

    async def of(self, client: str) -> int:
        if (saved := self._saved.get(client)) is None:
            saved = await self._save(client)
        return saved + self._saving[client] + self._unsaved[client]

    async def keep_saving(self) -> None:
        while True:
            await asyncio.sleep(SAVE_SECONDS)
            if not self._due:
                continue
            self._saving = Counter({client: self._unsaved.pop(client) for client in self._due | {EVERYBODY}})
            self._due.clear()
            if len(self._unsaved) > MOST_REMEMBERED:
                self._unsaved.clear()
            await asyncio.gather(*map(self._save_count, list(self._saving)))

    async def _save_count(self, client: str) -> None:
        # A count that fails may have been saved all the same. It is dropped, so that nobody is charged twice.
        with suppress(TryLater):
            await self._save(client, expiring=self._saving[client])
        del self._saving[client]

    async def _save(self, client: str, *, expiring: int = 0, seconds: int = 0, permanent: int = 0) -> int:
        seconds = seconds or self._keep_seconds
        kept: int = await self._database.run(ADD, (key("usage", client),), expiring, seconds, permanent)
        self._saved[client] = kept
        return kept
