"""Sending large replies, within a limit on the memory that those not yet read can fill."""

import asyncio
from contextlib import suppress
from time import monotonic

from litestar.response.base import ASGIResponse
from litestar.types import Receive, Scope, Send

from rpsls.api.http.buffers import Buffers
from rpsls.problems import Busy

CHUNK = 64 << 10
MAX_LEAVING = 64 << 20


class LargeReplies:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._leaving: dict[asyncio.Timeout, float] = {}
        """When each reply began, by the timeout that can end it."""
        self._buffers = Buffers(MAX_LEAVING)

    async def send(self, response: ASGIResponse, scope: Scope, receive: Receive, send: Send, client: str = "") -> None:
        # A refusal's traceback would keep the response until the next garbage collection.
        body, response.body = response.body, b""
        if self._buffers.full_for(client):
            del body
            self._drop_slow_readers()
            raise Busy("This server is sending as many large replies as it can hold", retry_after=2)
        with suppress(TimeoutError):
            async with asyncio.timeout(None) as cutoff:
                self._leaving[cutoff] = monotonic()
                self._buffers.take(client, len(body))
                try:
                    await response.start_response(send)
                    # The server holds each chunk back until the client has taken the last.
                    for start in range(0, len(body), CHUNK):
                        chunk, more = body[start : start + CHUNK], start + CHUNK < len(body)
                        await send({"type": "http.response.body", "body": chunk, "more_body": more})
                finally:
                    del self._leaving[cutoff]
                    self._buffers.give_back(client, len(body))
                    del body

    def _drop_slow_readers(self) -> None:
        for cutoff, started in self._leaving.items():
            if monotonic() - started > self._seconds and cutoff.when() is None:
                cutoff.reschedule(0)
