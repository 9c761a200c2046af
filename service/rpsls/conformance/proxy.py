"""A loopback proxy in front of the real service, which can be made to lie, refuse or lose replies."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread
from typing import Any, Self, TypeAlias

import h11
import httpx

Json: TypeAlias = dict[str, Any]

# Headers that describe one connection or one encoding of a body, and so are not passed on.
_HOP_BY_HOP = {
    *("connection", "keep-alive", "upgrade", "http2-settings", "expect", "host"),
    *("transfer-encoding", "content-length", "content-encoding", "accept-encoding"),
}


@dataclass
class SeenRequest:
    method: str
    target: str
    headers: dict[str, str]
    body: Json | bytes

    @property
    def path(self) -> str:
        return self.target.partition("?")[0]

    @property
    def kind(self) -> str:
        """`create`, `rules`, `look` for a match, or else the path's last part, such as `join` or `reveal`."""
        *_, parent, last = self.path.split("/")
        return {"rule-sets": "rules", "matches": "look"}.get(parent) or ("create" if last == "matches" else last)

    @property
    def round(self) -> int | None:
        parts = self.path.split("/")
        return int(parts[5]) if len(parts) == 7 and parts[5].isdecimal() else None


@dataclass
class Reply:
    status: int
    body: Json | bytes | Iterator[str]
    """An iterator gives the lines of an event stream."""
    headers: dict[str, str] = field(default_factory=dict)

    def edited(self, edit: Callable[[Json], None]) -> "Reply":
        """Lets `edit` see and change the body, or each event as it comes."""
        if isinstance(self.body, Iterator):
            return replace(self, body=(_edited_line(line, edit) for line in self.body))
        if isinstance(self.body, dict):
            edit(self.body)
        return self


class Proxy(ThreadingTCPServer):
    """`answer(request)` gives the reply, or None to hang up. It starts as `forward`."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, api: httpx.Client) -> None:
        super().__init__(("127.0.0.1", 0), _Connection)
        self.api, self.url = api, f"http://127.0.0.1:{self.server_address[1]}"
        self.answer: Callable[[SeenRequest], Reply | None] = self.forward
        self.requests: list[SeenRequest] = []

    def __enter__(self) -> Self:
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def forward(self, request: SeenRequest) -> Reply:
        headers, content = _end_to_end(request.headers), _encoded(request.body)
        reply = self.api.send(
            self.api.build_request(request.method, request.target, headers=headers, content=content), stream=True
        )
        streams = reply.headers.get("content-type", "").startswith("text/event-stream")
        return Reply(
            reply.status_code, _lines(reply) if streams else _decoded(reply.read()), _end_to_end(reply.headers)
        )

    def sent(self, kind: str) -> list[SeenRequest]:
        return [request for request in self.requests if request.kind == kind]


class _Connection(BaseRequestHandler):
    server: Proxy

    def handle(self) -> None:
        self._http = h11.Connection(h11.SERVER)
        # When either end goes away, so does the connection to the other.
        with suppress(OSError, h11.ProtocolError, httpx.TransportError):
            while request := self._receive():
                self.server.requests.append(request)
                if not (reply := self.server.answer(request)):
                    return
                self._reply(reply)
                self._http.start_next_cycle()

    def _receive(self) -> SeenRequest | None:
        head = self._next_event()
        # A target with a host of its own would lead away from the service.
        if not isinstance(head, h11.Request) or not head.target.startswith(b"/"):
            return None
        if self._http.they_are_waiting_for_100_continue:
            self._send(h11.InformationalResponse(status_code=100, headers=[]))
        content = b""
        while isinstance(event := self._next_event(), h11.Data):
            content += event.data
        headers = {name.decode(): value.decode(errors="replace") for name, value in head.headers}
        return SeenRequest(head.method.decode(), head.target.decode(), headers, _decoded(content))

    def _next_event(self) -> object:
        while (event := self._http.next_event()) is h11.NEED_DATA:
            self._http.receive_data(self.request.recv(1 << 16))
        return event

    def _reply(self, reply: Reply) -> None:
        if isinstance(reply.body, Iterator):
            self._send(h11.Response(status_code=reply.status, headers=list(reply.headers.items())))
            for line in reply.body:
                self._send(h11.Data(f"{line}\n".encode()))
            self._send(h11.EndOfMessage())
        else:
            content = _encoded(reply.body)
            headers = {"content-length": str(len(content)), **reply.headers}
            self._send(h11.Response(status_code=reply.status, headers=list(headers.items())), h11.Data(content))
            self._send(h11.EndOfMessage())

    def _send(self, *events: h11.Event) -> None:
        self.request.sendall(b"".join(self._http.send(event) or b"" for event in events))


def _end_to_end(headers: dict[str, str] | httpx.Headers) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name not in _HOP_BY_HOP}


def _lines(reply: httpx.Response) -> Iterator[str]:
    with closing(reply):
        yield from reply.iter_lines()


def _edited_line(line: str, edit: Callable[[Json], None]) -> str:
    if not line.startswith("data: {"):
        return line
    event = json.loads(line.removeprefix("data: "))
    edit(event)
    return f"data: {json.dumps(event)}"


def _decoded(content: bytes) -> Json | bytes:
    with suppress(ValueError):
        if isinstance(body := json.loads(content), dict):
            return body
    return content


def _encoded(body: Json | bytes) -> bytes:
    return body if isinstance(body, bytes) else json.dumps(body).encode()
