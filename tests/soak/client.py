"""A client on a bad network. It hangs up, repeats itself and changes server, and writes down all that it is told."""

import asyncio
from contextlib import suppress
from time import monotonic

from msgspec import json

from tests.soak.history import PATIENCE, Exchange

HANG_UP, REPEAT = 0.03, 0.03
REFUSALS = "store-full", "quota-exceeded", "rate-limited", "too-many-watchers"


class Client:
    def __init__(self, transport, chance, headers, address, on_refusal):
        self.history, self.chance, self.headers = [], chance, headers
        self._origin, self._on_refusal = {"X-Forwarded-For": address}, on_refusal
        self._transport, self._last_to_fail = transport, None

    async def ask(self, action, method, path, body=None, *, headers=None, **about):
        """Sends a request to one server after another until it is answered, and sometimes even after that."""
        while True:
            exchange = await self.ask_once(action, method, path, body, headers, **about)
            if exchange.code in REFUSALS:
                self._on_refusal(exchange)
            if exchange.status in (None, 429, 503):
                await asyncio.sleep(exchange.resumes - monotonic())
            elif self.chance.random() >= REPEAT:
                return exchange

    async def ask_once(self, action, method, path, body, headers, **about):
        headers, content = self._origin | self.headers | (headers or {}), json.encode(body) if body else b""
        exchange = Exchange(action, body, monotonic(), **about)
        self.history.append(exchange)
        others = [each for each in self._transport.addresses if each != self._last_to_fail]
        address = self.chance.choice(others or [self._last_to_fail])
        hang_up, pause = self.chance.random() < HANG_UP, 0.1
        with suppress(OSError, EOFError):
            async with asyncio.timeout(PATIENCE):
                if reply := await self._transport.send(address, method, path, headers, content, hang_up):
                    exchange.status, pause, exchange.text = reply
                    exchange.received = monotonic()
        exchange.resumes = min(monotonic(), exchange.sent + PATIENCE) + pause
        if exchange.status in (None, 503) and not hang_up:
            self._last_to_fail = address
        return exchange
