"""One client that takes all the memory that it can, under a new host key each time, and keeps asking once refused."""

import asyncio
from collections import Counter
from itertools import combinations, cycle
from secrets import token_hex

from tests.soak.party import EVERY_EVENT

METADATA = {"padding": "\x01" * 2000}
ROUNDS_AT_A_TIME = 10


class Greedy:
    def __init__(self, client):
        self._client, self._growing = client, None
        self.replies = Counter()

    async def keep_taking(self):
        for take in cycle([self._store, self._host, self._store, self._grow, self._queue, self._store, self._open]):
            await take()
            await asyncio.sleep(0.15)

    async def _store(self):
        """About 200 KB, which is the most that is not heavy work."""
        moves = [token_hex(32) for _ in range(50)]
        await self._ask(
            "POST", "/v1/rule-sets", {"rules": [{"winner": a, "loser": b} for a, b in combinations(moves, 2)]}
        )

    async def _host(self):
        body = {"a": {"player": "me"}, "opponent": "optimal", "rounds": 10_000, "turn_seconds": 3600}
        made = await self._ask("POST", "/v1/host/matches", body | {"notify": EVERY_EVENT, "metadata": METADATA})
        if made and not self._growing:
            self._growing = made["match"], {"Authorization": f"Bearer {made['tokens']['a']}"}

    async def _grow(self):
        for _ in range(ROUNDS_AT_A_TIME if self._growing else 0):
            match, token = self._growing
            path = f"/v1/matches/{match['id']}/rounds/{match['round']}/move"
            if not (match := await self._ask("PUT", path, {"move": "rock", "salt": token_hex(64)}, token)):
                return
            self._growing = match, token

    async def _queue(self):
        await self._ask("PUT", f"/v1/host/pools/{token_hex(64)}/players/{token_hex(64)}", {"stay_seconds": 86400})

    async def _open(self):
        players = [{"player": token_hex(64), "name": token_hex(32)} for _ in range(64)]
        await self._ask("POST", "/v1/host/tournaments", {"format": "swiss", "players": players, "metadata": METADATA})

    async def _ask(self, method, path, body, headers=None):
        exchange = await self._client.ask_once("take", method, path, body, headers or {"X-Host-Key": token_hex(16)})
        self._client.history.clear()
        self.replies["taken" if exchange.accepted else exchange.code or "none"] += 1
        return exchange.reply if exchange.accepted else None
