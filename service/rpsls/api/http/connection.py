"""uvicorn's HTTP protocol, with limits on a request that has not yet reached the application.

By itself it takes headers of any size, waits for ever on a client that drips them, and drops the body of a request that
offers HTTP/2. The methods here are asyncio's and httptools' callbacks, and the one that words a refusal.
uvicorn does not document the class, so pyproject.toml allows only the versions of it that are tested.
"""

import asyncio
import logging
import os
import re
from email.utils import formatdate
from secrets import token_hex

from httptools import HttpParserError
from msgspec import json
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from rpsls.api.http.bodies import ARRIVED
from rpsls.api.http.errors import PROBLEM_JSON, ProblemDetails
from rpsls.problems import Malformed
from rpsls.settings import Settings

MAX_HEADERS = 64 << 10
MAX_PIPELINED = 256
# Twice a body's time, so that a slow body is told 408 before it is cut off.
REQUEST_SECONDS = 2 * Settings.read(os.environ).body_seconds

_UPGRADE = re.compile(rb"\nupgrade:", re.IGNORECASE)

log = logging.getLogger(__name__)


class Connection(HttpToolsProtocol):
    # With more than 30 other attributes, each connection would need a dictionary of 1.5 KB.
    __slots__ = ("_cutoff", "_header_bytes", "_in_body", "_partial_line", "_unanswered", "_whole")

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._unanswered: list[RequestResponseCycle] = []
        self._cutoff: asyncio.TimerHandle | None = None
        self._in_body = self._whole = False
        self._header_bytes, self._partial_line = 0, b""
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
            self.send_400_response("")
        elif not self._whole:
            self._start_clock()
        elif self.cycle.response_complete:
            # The reply left before the body came, and the body has stopped the timer that closes an idle connection.
            self.on_response_complete()

    def on_headers_complete(self) -> None:
        while self._unanswered and self._unanswered[0].response_complete:
            del self._unanswered[0]
        if self.parser.should_upgrade() or len(self._unanswered) > MAX_PIPELINED:
            raise HttpParserError
        super().on_headers_complete()
        self._in_body, self._header_bytes = True, 0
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
        if not self.transport.is_closing():
            problem = Malformed("The request is not well-formed HTTP/1.1, or its headers are too large")
            body = json.encode(ProblemDetails.of(problem))
            request_id = token_hex(8)
            log.info(problem.detail, extra={"request_id": request_id})
            head = [
                "HTTP/1.1 400 Bad Request",
                f"date: {formatdate(usegmt=True)}",
                f"x-request-id: {request_id}",
                f"content-type: {PROBLEM_JSON}",
                f"content-length: {len(body)}",
                "connection: close",
            ]
            self.transport.write("\r\n".join([*head, "", ""]).encode() + body)
            self.transport.close()

    def _without_upgrade(self, data: bytes) -> bytes:
        """Java offers HTTP/2 by default, and the parser would skip the body of a request with an Upgrade header."""
        head, end, body = (self._partial_line + data).partition(b"\n\r\n")
        self._header_bytes += len(data) - len(body)
        cut = len(head) if end or b"\n" not in head else head.rindex(b"\n")
        self._partial_line = head[cut:]
        return _UPGRADE.sub(b"\ndeclined-upgrade:", head[:cut]) + end + body

    def _start_clock(self) -> None:
        self._cutoff = self._cutoff or self.loop.call_later(REQUEST_SECONDS, self.transport.abort)

    def _stop_clock(self) -> None:
        if self._cutoff:
            self._cutoff.cancel()
            self._cutoff = None
