"""A client on a bad network. It hangs up, repeats itself and changes server, and writes down all that it is told."""

import asyncio
from contextlib import suppress
from time import monotonic

from msgspec import json

from tests.soak.history import PATIENCE, Exchange

HANG_UP, REPEAT = 0.03, 0.03


class Client:
    def __init__(self, transport, chance, headers):
        self.history, self.chance, self.headers = [], chance, headers
        self._transport, self._last_to_fail = transport, None

    async def ask(self, action, method, path, body=None, *, headers=None, **about):
        """Sends a request to one server after another until it is answered, and sometimes even after that."""
        headers, content = self.headers | (headers or {}), json.encode(body) if body else b""
        while True:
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
            if exchange.status in (None, 503):
                self._last_to_fail = self._last_to_fail if hang_up else address
                await asyncio.sleep(pause)
            elif self.chance.random() >= REPEAT:
                return exchange
