"""What every request and reply has in common. It wraps the whole application, so it covers unknown paths too."""

import re
from itertools import count
from secrets import token_hex
from time import monotonic
from typing import Any

from litestar.datastructures import MutableScopeHeaders
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Message, Receive, Send

from rpsls.api.http.access_log import AccessLog
from rpsls.api.http.cors import Cors

# Keys in a request's state.
HEADERS = "rpsls.headers"
REQUEST_ID = "rpsls.request_id"
PROBLEM_CODE = "rpsls.problem_code"

_PLAIN_ID = re.compile(rb"[\w.-]{1,64}")
_QUOTED = re.compile(rb'"(.+)"')
_NO_CONTENT = ASGIResponse(status_code=204)


class CommonMiddleware:
    """Gives a request its id and its line in the log, and a reply the headers for caches and browsers."""

    def __init__(self, app: ASGIApp, log: AccessLog, cors: Cors) -> None:
        self._app, self._log, self._cors = app, log, cors
        self._process, self._serial = token_hex(4).encode(), count(1)

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if scope["method"] == "HEAD":
            scope, send = {**scope, "method": "GET"}, _without_body(send)
        app, started, state = self._app, monotonic(), scope["state"]
        state[HEADERS] = headers = dict(scope["headers"])
        given = headers.get(b"x-request-id")
        request_id = given if given and _PLAIN_ID.fullmatch(given) else b"%b-%d" % (self._process, next(self._serial))
        state[REQUEST_ID] = request_id.decode()
        # The IETF's draft puts the key in double quotes.
        if (key := headers.get(b"idempotency-key")) and (quoted := _QUOTED.fullmatch(key)):
            headers[b"idempotency-key"] = quoted[1]
            MutableScopeHeaders(scope)["idempotency-key"] = quoted[1].decode("latin-1")

        reply_headers = {b"x-request-id": request_id, b"cache-control": b"no-store"}
        if scope["method"] == "GET":
            reply_headers[b"vary"] = b"Origin"
        if origin := headers.get(b"origin"):
            app = _NO_CONTENT if scope["method"] == "OPTIONS" else app
            reply_headers |= self._cors.headers(origin, headers, preflight=app is _NO_CONTENT)
        elif scope["method"] == "OPTIONS":
            # Litestar's own answer leaves methods out of Allow. Its refusal of a method that no route has lists all.
            scope = {**scope, "method": "TRACE"}

        async def send_logged(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._log.record(scope, state[REQUEST_ID], message["status"], state.get(PROBLEM_CODE), started)
                reply_headers.update(message["headers"])
                message["headers"] = reply_headers.items()
            await send(message)

        return await app(scope, receive, send_logged)


def _without_body(send: Send) -> Send:
    """Ends the reply after its head, even if it is a stream."""

    async def send_head(message: Message) -> None:
        if message["type"] == "http.response.start":
            await send(message)
            await send({"type": "http.response.body", "body": b"", "more_body": False})

    return send_head
