"""Reading a request's body, within limits on its size, its time, and the memory of all that are arriving."""

import asyncio

from litestar.types import HTTPRequestEvent, Receive, ReceiveMessage

from rpsls.api.http.buffers import Buffers
from rpsls.problems import Busy, Malformed, Problem, TooLarge

SMALL = 16 << 10
LARGE = 8 << 20
MAX_ARRIVING = 8 * LARGE

ARRIVED = "rpsls.arrived"
"""Set in a request's state once all of it is in memory."""


class SlowBody(Problem):
    """The request's body did not arrive in time."""

    status = 408
    code = "slow-body"


class UnsupportedEncoding(Problem):
    """The request's body is compressed."""

    status = 415
    code = "unsupported-encoding"


class BodyReader:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._buffers = Buffers(MAX_ARRIVING)

    async def read(self, receive: Receive, client: str, declared: int, limit: int, *, arrived: bool) -> bytes:
        if arrived and 0 < declared <= limit:
            # The usual case, for which a timer would cost more than the decoding does.
            return _chunk(await receive())["body"]
        body = bytearray()
        try:
            async with asyncio.timeout(self._seconds):
                while max(len(body), declared) <= limit:
                    if len(body) > SMALL and self._buffers.full_for(client):
                        raise Busy("This server is receiving as many large bodies as it can hold", retry_after=2)
                    message = _chunk(await receive())
                    body += message["body"]
                    self._buffers.take(client, len(message["body"]))
                    if len(body) <= limit and not message["more_body"]:
                        return bytes(body)
        except TimeoutError:
            raise SlowBody(f"The body must arrive within {self._seconds:g} seconds") from None
        finally:
            self._buffers.give_back(client, len(body))
            # A refusal's traceback keeps this frame until the next garbage collection.
            body.clear()
        raise TooLarge(f"This route takes a body of at most {limit:,} bytes")


def _chunk(message: ReceiveMessage) -> HTTPRequestEvent:
    if message["type"] != "http.request":
        raise Malformed("The connection closed before the body had arrived")
    return message
