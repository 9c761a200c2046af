"""uvicorn's connection, with limits on a request that has not reached its route, and with one write for a reply."""

import asyncio
import os

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from rpsls.api.inputs import ARRIVED
from rpsls.settings import Settings

MAX_HEADERS = 64 << 10
# A request has as long again for its headers, so that a slow body is told 408 before it is cut off.
REQUEST_SECONDS = 2 * Settings.read(os.environ).body_seconds


class Connection(HttpToolsProtocol):
    _cutoff: asyncio.TimerHandle | None = None
    _whole = False
    _header_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_clock()

    def data_received(self, data: bytes) -> None:
        self._whole = False
        self._header_bytes += len(data)
        super().data_received(data)
        if self._whole or self.transport.is_closing():
            return
        self._start_clock()
        if self._header_bytes > MAX_HEADERS:
            self.send_400_response(f"A request's headers may have at most {MAX_HEADERS:,} bytes.")

    def on_headers_complete(self) -> None:
        super().on_headers_complete()
        if self.cycle.scope["method"] != "HEAD" and not self.expect_100_continue:
            self.cycle.transport = _HeadWithBody(self.transport)  # type: ignore[assignment]

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._whole, self._header_bytes = True, 0
        self.scope["state"][ARRIVED] = True
        self._stop_clock()
        super().on_message_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_clock()
        super().connection_lost(exc)

    def _start_clock(self) -> None:
        self._cutoff = self._cutoff or self.loop.call_later(REQUEST_SECONDS, self.transport.abort)

    def _stop_clock(self) -> None:
        if self._cutoff:
            self._cutoff.cancel()
            self._cutoff = None


class _HeadWithBody:
    """uvicorn writes a reply's head by itself, which costs a system call and a packet, and wakes the client twice."""

    __slots__ = ("_head", "_transport")

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._head: bytes | None = None

    def write(self, data: bytes) -> None:
        if self._head is None:
            self._head = data
        else:
            self._transport.write(self._head + data)
            self._head = b""

    def __getattr__(self, name: str) -> object:
        return getattr(self._transport, name)
