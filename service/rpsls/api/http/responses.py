"""Replies: JSON, and streams of server-sent events."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable
from functools import partial
from typing import Any, TypeVar, cast

import litestar
from litestar import MediaType
from litestar.background_tasks import BackgroundTask
from litestar.response import ServerSentEventMessage, Stream
from litestar.types import Receive, Scope, Send
from msgspec import json

from rpsls.api.http.large_replies import CHUNK
from rpsls.api.http.request import Request
from rpsls.api.operations import operation_of
from rpsls.problems import TryLater
from rpsls.services.runtime.work import Encoded

EVENT_STREAM = "text/event-stream"
RECONNECT_MS = 1000

T = TypeVar("T")


class Response(litestar.Response[T]):
    def render(self, content: Any, media_type: str, enc_hook: Any = None) -> bytes:
        if isinstance(content, Encoded):
            return content.json
        if content is None:
            return b""
        return content if isinstance(content, bytes) else json.encode(content)

    def to_asgi_response(self, app: Any, request: litestar.Request[Any, Any, Any], **options: Any) -> Any:
        is_plain = self.content is not None and not (self.headers or options.get("headers"))
        if self.media_type == MediaType.JSON and self.status_code and is_plain:
            # Nearly every reply is this, and needs none of what Litestar does for cookies, headers and other types.
            body = self.render(self.content, self.media_type)
            if len(body) <= CHUNK:
                return partial(send_json, self.status_code, body)
            self.content = cast(T, body)
        response = super().to_asgi_response(app, request, **options)
        if len(response.body) <= CHUNK:
            return response
        request = cast(Request, request)
        if operation_of(request.route_handler).needs_token:
            return partial(request.app.state["players_replies"].send, response, client=request.token)
        return partial(request.app.state["replies"].send, response, client=request.caller.id)


async def send_json(status: int, body: bytes, scope: Scope, receive: Receive, send: Send) -> None:
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body, "more_body": False})


async def event_stream(
    values: AsyncGenerator[T | None, None], event_id: Callable[[T], int], *, resuming: bool
) -> litestar.Response[Any]:
    """Each value as an event, and each None as a keep-alive. With no values the reply is 204.

    The first is awaited here, so that a refusal can still be a problem document.
    """
    try:
        first = await anext(values, None)
    except TryLater as refusal:
        if not resuming:
            raise
        # An EventSource gives up for good on any status but 200, and tries again after a stream that ends.
        return Response(b"retry: %d\n\n" % (1000 * refusal.retry_after), media_type=EVENT_STREAM)
    if first is None:
        return Response(b"", status_code=204)

    def encode(value: T | None) -> bytes:
        if value is None:
            return ServerSentEventMessage(None, comment="keep-alive", sep="\n").encode()
        return ServerSentEventMessage(json.encode(value), id=event_id(value), sep="\n").encode()

    opening = b"retry: %d\n%b" % (RECONNECT_MS, encode(first))

    async def chunks() -> AsyncIterator[bytes]:
        yield opening
        async for value in values:
            yield encode(value)

    async def close() -> None:
        await values.aclose()

    headers = {"x-accel-buffering": "no"}
    return Stream(chunks(), media_type=EVENT_STREAM, headers=headers, background=BackgroundTask(close))
