"""uvicorn's HTTP protocol, with limits on a request that has not yet reached the application."""

import asyncio
import os
import re
from typing import cast

from httptools import HttpParserError
from msgspec import json
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from rpsls.api.bodies import ARRIVED
from rpsls.api.errors import PROBLEM_JSON, ProblemDetails
from rpsls.problems import Malformed
from rpsls.settings import Settings

MAX_HEADERS = 64 << 10
MAX_PIPELINED = 256
# A request has as long again for its headers, so that a slow body is told 408 before it is cut off.
REQUEST_SECONDS = 2 * Settings.read(os.environ).body_seconds

_REFUSAL = b"HTTP/1.1 400 Bad Request\r\ncontent-type: %b\r\ncontent-length: %d\r\nconnection: close\r\n\r\n%b"
_UPGRADE = re.compile(rb"\nupgrade:", re.IGNORECASE)


class Connection(HttpToolsProtocol):
    _cutoff: asyncio.TimerHandle | None = None
    _in_body = False
    _whole = False
    _header_bytes = 0
    _partial_line = b""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._output = _CorkedTransport(transport)
        super().connection_made(cast(asyncio.Transport, self._output))
        self._unanswered: list[RequestResponseCycle] = []
        self._start_clock()

    def data_received(self, data: bytes) -> None:
        self._whole = False
        if self._in_body:
            self._header_bytes += len(data)  # They may be trailers. `on_body` resets the count.
        else:
            data = self._without_upgrade(data)
        if self._in_body or self._header_bytes <= MAX_HEADERS:
            super().data_received(data)
        if self._header_bytes > MAX_HEADERS:
            self._refuse(f"A request's headers may have at most {MAX_HEADERS:,} bytes")
        elif not self._whole:
            self._start_clock()
        elif self.cycle.response_complete:
            # The reply left before the body came, and the body has stopped the timer that closes an idle connection.
            self.on_response_complete()

    def on_headers_complete(self) -> None:
        if self.parser.should_upgrade() or len(self._unanswered) > MAX_PIPELINED:
            raise HttpParserError
        super().on_headers_complete()
        self._in_body, self._header_bytes = True, 0
        while self._unanswered and self._unanswered[0].response_complete:
            del self._unanswered[0]
        if not self._unanswered:
            self._output.corked = self.scope["method"] != "HEAD" and not self.expect_100_continue
        self._unanswered.append(self.cycle)

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._whole, self._in_body, self._header_bytes = True, False, 0
        self.scope["state"][ARRIVED] = True
        self._stop_clock()
        super().on_message_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_clock()
        # uvicorn tells only the latest request, which may be queued behind a stream.
        self.cycle = next((cycle for cycle in self._unanswered if not cycle.response_complete), self.cycle)
        super().connection_lost(exc)

    def send_400_response(self, msg: str) -> None:
        self._refuse("The request is not well-formed HTTP/1.1")

    def _without_upgrade(self, data: bytes) -> bytes:
        """Java offers HTTP/2 by default, and the parser would skip the body of a request with an Upgrade header."""
        head, end, body = (self._partial_line + data).partition(b"\n\r\n")
        self._header_bytes += len(data) - len(body)
        cut = len(head) if end or b"\n" not in head else head.rindex(b"\n")
        self._partial_line = head[cut:]
        return _UPGRADE.sub(b"\ndeclined-upgrade:", head[:cut]) + end + body

    def _refuse(self, detail: str) -> None:
        if not self.transport.is_closing():
            body = json.encode(ProblemDetails.of(Malformed(detail)))
            self._output.corked = False
            self.transport.write(_REFUSAL % (PROBLEM_JSON.encode(), len(body), body))
            self.transport.close()

    def _start_clock(self) -> None:
        self._cutoff = self._cutoff or self.loop.call_later(REQUEST_SECONDS, self.transport.abort)

    def _stop_clock(self) -> None:
        if self._cutoff:
            self._cutoff.cancel()
            self._cutoff = None


class _CorkedTransport:
    """Sends a reply's head together with its body, which saves a system call and wakes the client only once."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport, self._head = transport, b""
        self.is_closing = transport.is_closing
        self.corked = False
        """Whether the next write waits for the one after it."""

    def write(self, data: bytes) -> None:
        if self.corked:
            self.corked, self._head = False, data
        else:
            data, self._head = self._head + data, b""
            self._transport.write(data)

    def __getattr__(self, name: str) -> object:
        return getattr(self._transport, name)
