"""uvicorn's connection, with limits on a request that has not reached its route, and with one write for a reply."""

import asyncio
import os
from typing import Any

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from rpsls.api.inputs import ARRIVED
from rpsls.api.replies import explain
from rpsls.problems import Malformed
from rpsls.settings import Settings

MAX_HEADERS = 64 << 10
# A request has as long again for its headers, so that a slow body is told 408 before it is cut off.
REQUEST_SECONDS = 2 * Settings.read(os.environ).body_seconds

_REFUSAL = b"HTTP/1.1 400 Bad Request\r\ncontent-type: %b\r\ncontent-length: %d\r\nconnection: close\r\n\r\n%b"


class Connection(HttpToolsProtocol):
    _cutoff: asyncio.TimerHandle | None = None
    _running: RequestResponseCycle
    _whole = False
    _header_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_clock()

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        self._whole = False
        self._header_bytes += len(data)
        while data:
            try:
                self.parser.feed_data(data)
                break
            except HttpParserUpgrade as upgrade:
                data = self._decline_upgrade() + data[upgrade.args[0] :]
            except HttpParserError:
                self._refuse("The request is not well-formed HTTP/1.1")
                return
        if not self._whole:
            self._start_clock()
            if self._header_bytes > MAX_HEADERS:
                self._refuse(f"A request's headers may have at most {MAX_HEADERS:,} bytes")
        elif self.cycle.response_complete:
            # The reply left before the body came, which has just stopped the timer that closes an idle connection.
            self.on_response_complete()

    def on_headers_complete(self) -> None:
        if self.parser.should_upgrade():
            if self.parser.get_method() == b"CONNECT":
                raise HttpParserError("This is not a proxy")
            return
        super().on_headers_complete()
        if self.cycle.scope["method"] != "HEAD" and not self.expect_100_continue:
            self.cycle.transport = _HeadWithBody(self.transport)  # type: ignore[assignment]

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if self.parser.should_upgrade():
            return
        self._whole, self._header_bytes = True, 0
        self.scope["state"][ARRIVED] = True
        self._stop_clock()
        super().on_message_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_clock()
        # uvicorn tells only the latest request, which may be queued behind a stream.
        if self.pipeline:
            self.cycle = self._running
        super().connection_lost(exc)

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._running = cycle
        super()._start_asgi_task(cycle, app)

    def _decline_upgrade(self) -> bytes:
        """The head to parse again. Java offers HTTP/2 by default, and the parser skips the body of such a request."""
        line = b"%b %b HTTP/%b" % (self.parser.get_method(), self.url, self.parser.get_http_version().encode())
        self.parser = HttpRequestParser(self)
        return b"\r\n".join([line, *(b"%b: %b" % pair for pair in self.headers if pair[0] != b"upgrade"), b"\r\n"])

    def _refuse(self, detail: str) -> None:
        reply = explain(Malformed(detail))
        self.transport.write(_REFUSAL % (reply.media_type.encode(), len(reply.body), reply.body))
        self.transport.close()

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
