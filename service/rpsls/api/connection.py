"""uvicorn's connection, with a time limit on a request that has not yet reached the application."""

import asyncio
import os
from contextlib import nullcontext
from contextvars import ContextVar
from time import monotonic

from litestar.types import ASGIApp, Receive, Scope, Send
from msgspec import json
from uvicorn.protocols.http.zttp_impl import ZttpProtocol

from rpsls.api.errors import PROBLEM_JSON, ProblemDetails
from rpsls.problems import Malformed
from rpsls.settings import Settings

# Twice a body's time, so that a slow body is told 408 before it is cut off.
REQUEST_SECONDS = 2 * Settings.read(os.environ).body_seconds

_REFUSAL = b"HTTP/1.1 400 Bad Request\r\ncontent-type: %b\r\ncontent-length: %d\r\nconnection: close\r\n\r\n%b"

_current: ContextVar["Connection"] = ContextVar("connection")


class Connection(ZttpProtocol):
    """uvicorn closes an idle connection, but waits for ever on one that is silent from the start, or drips bytes."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._socket, self._requests = transport, 0
        self._waiting_since: float | None = monotonic()
        self._watch()

    def data_received(self, data: bytes) -> None:
        if not self._requests and self._waiting_since is None:
            self._waiting_since = monotonic()
        _current.set(self)
        super().data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def send_400_response(self, msg: str) -> None:
        """In place of uvicorn's plain text, for which it has no setting."""
        problem = Malformed("The request is not well-formed HTTP/1.1, or its headers are too large")
        body = json.encode(ProblemDetails.of(problem))
        self._socket.write(_REFUSAL % (PROBLEM_JSON.encode(), len(body), body))
        self._socket.close()

    def __enter__(self) -> None:
        """The application has a request, and times it from here on."""
        self._requests += 1
        self._waiting_since = None

    def __exit__(self, *_: object) -> None:
        self._requests -= 1

    def _watch(self) -> None:
        left = REQUEST_SECONDS - (monotonic() - self._waiting_since if self._waiting_since else 0)
        if left > 0:
            self._timer = asyncio.get_running_loop().call_later(left, self._watch)
        else:
            self._socket.abort()


def tell_connections(app: ASGIApp) -> ASGIApp:
    """Middleware that stops a connection's clock while its request is being answered."""

    async def middleware(scope: Scope, receive: Receive, send: Send) -> None:
        with _current.get(None) or nullcontext():
            await app(scope, receive, send)

    return middleware
