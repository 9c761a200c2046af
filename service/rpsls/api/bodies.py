"""Reading a request's body, within limits on its size, its time, and the memory of all that are arriving."""

import asyncio
from time import monotonic
from typing import Any

from litestar.types import HTTPRequestEvent, Receive, ReceiveMessage

from rpsls.problems import Malformed, Problem, TooLarge
from rpsls.services.workers import Busy

SMALL = 16 << 10
LARGE = 8 << 20
MAX_ARRIVING = 8 * LARGE


class SlowBody(Problem):
    """The request's body did not arrive in time."""

    status = 408
    code = "slow-body"


class UnsupportedEncoding(Problem):
    """The request's body is compressed."""

    status = 415
    code = "unsupported-encoding"


class BodyReader:
    """All bodies share one timer, since a timer each would take a sixth of a small request's time."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._deadlines: dict[asyncio.Task[Any], float] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._arriving = 0

    async def read(self, receive: Receive, declared: int, limit: int) -> bytes:
        if declared > limit:
            raise _too_large(limit)
        task = asyncio.current_task()
        assert task
        self._deadlines[task] = monotonic() + self._seconds
        self._timer = self._timer or task.get_loop().call_later(self._seconds, self._cancel_overdue)
        try:
            first = _chunk(await receive())
            is_whole = not first["more_body"] and len(first["body"]) <= limit
            return first["body"] if is_whole else await self._gather(first, receive, limit)
        except asyncio.CancelledError:
            if task in self._deadlines or task.uncancel():
                raise
            raise SlowBody(f"The body must arrive within {self._seconds:g} seconds") from None
        finally:
            self._deadlines.pop(task, None)

    async def _gather(self, message: HTTPRequestEvent, receive: Receive, limit: int) -> bytes:
        body = bytearray()
        try:
            while True:
                body += message["body"]
                self._arriving += len(message["body"])
                if len(body) > limit:
                    raise _too_large(limit)
                if not message["more_body"]:
                    return bytes(body)
                if len(body) > SMALL and self._arriving > MAX_ARRIVING:
                    raise Busy("This server is receiving as many large bodies as it can hold", retry_after=2)
                message = _chunk(await receive())
        finally:
            self._arriving -= len(body)
            # A refusal's traceback keeps this frame until the next garbage collection.
            body.clear()

    def _cancel_overdue(self) -> None:
        self._timer = None
        for task, deadline in list(self._deadlines.items()):
            if (left := deadline - monotonic()) > 0:
                self._timer = task.get_loop().call_later(left, self._cancel_overdue)
                return
            del self._deadlines[task]
            task.cancel()


def _too_large(limit: int) -> TooLarge:
    return TooLarge(f"This route takes a body of at most {limit:,} bytes")


def _chunk(message: ReceiveMessage) -> HTTPRequestEvent:
    if message["type"] != "http.request":
        raise Malformed("The connection closed before the body had arrived")
    return message
