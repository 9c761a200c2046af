"""A loopback proxy in front of the real server, which a test can make lie, refuse or lose replies."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


@dataclass
class Request:
    method: str
    target: str
    headers: dict
    body: dict | None

    @property
    def kind(self):
        """create, join, commitment, reveal, resign, rules or look."""
        path = self.target.partition("?")[0]
        if self.method == "GET":
            return "rules" if "/rule-sets/" in path else "look"
        return path.rpartition("/")[2].replace("matches", "create")

    @property
    def round(self):
        return int(self.target.split("/")[5])


@dataclass
class Reply:
    status: int
    body: dict | bytes
    headers: dict = field(default_factory=dict)


class Proxy(ThreadingHTTPServer):
    """`answer(request)` gives the reply, or None to hang up. It starts as `forward`."""

    def __init__(self, api):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.api, self.answer, self.requests = api, self.forward, []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def forward(self, request):
        headers = {name: value for name, value in request.headers.items() if name not in ("host", "content-length")}
        reply = self.api.request(request.method, request.target, headers=headers, json=request.body)
        return Reply(reply.status_code, reply.json())

    def sent(self, kind):
        return [request for request in self.requests if request.kind == kind]


class _Handler(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers["content-length"] or 0))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, self.path, headers, json.loads(body or "null"))
        self.server.requests.append(request)
        if reply := self.server.answer(request):
            content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
            self.send_response(reply.status)
            for name, value in {"content-length": len(content), **reply.headers}.items():
                self.send_header(name, value)
            with suppress(ConnectionError):
                self.end_headers()
                self.wfile.write(content)

    do_GET = do_POST = do_PUT = relay  # noqa: N815

    def log_message(self, *_):
        pass
