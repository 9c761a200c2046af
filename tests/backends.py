"""A host's backend over HTTP, and a receiver for its webhooks."""

import json
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from secrets import token_hex

from tests.players import Player, ok
from tests.processes import eventually

PLAYERS = {"a": {"player": "user:1", "name": "Alex"}, "b": {"player": "user:2"}}


class Backend:
    def __init__(self, api, key=None, **headers):
        self.api, self.key = api, key or token_hex(16)
        self.headers = {"X-Host-Key": self.key, **headers}

    def ask(self, method, path, body=None, headers=None, **query):
        return self.api.request(
            method, f"/v1/host{path}", json=body, params=query, headers=self.headers | (headers or {})
        )

    def create(self, key=None, **fields):
        return self.ask("POST", "/matches", PLAYERS | fields, key and {"Idempotency-Key": key})

    def start(self, **fields):
        """The two players of a new match."""
        hosted = ok(self.create(**fields))
        return [Player(self.api, {**hosted, "seat": seat, "token": token}) for seat, token in hosted["tokens"].items()]

    def queue(self, player, pool="ranked", wait=0, **fields):
        return self.ask("PUT", f"/pools/{pool}/players/{player}", fields, wait=wait)

    def leave(self, player, pool="ranked"):
        return ok(self.ask("DELETE", f"/pools/{pool}/players/{player}"))

    def erase(self, player):
        reply = self.ask("DELETE", f"/players/{player}")
        assert (reply.status_code, reply.content) == (204, b""), reply.text

    def matches(self, **query):
        """The ids on every page."""
        ids, cursor = [], {}
        while cursor != {"cursor": None}:
            page = ok(self.ask("GET", "/matches", **query, **cursor))
            ids += [each["match"]["id"] for each in page["matches"]]
            cursor = {"cursor": page["next"]}
        return ids

    def feed(self):
        events, cursor = [], {}
        while (page := ok(self.ask("GET", "/events", **cursor)))["events"]:
            events += page["events"]
            cursor = {"cursor": page["next"]}
        return events

    def events(self, count, seconds=30):
        """The whole feed, once it has this many events."""
        return eventually(lambda: len(events := self.feed()) >= count and events, seconds)


class Receiver(ThreadingHTTPServer):
    """Keeps what is posted to it. `answers[path]` gives a status, or one and headers, and may take its time."""

    request_queue_size = 1024

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.posts, self.answers, self.raw = [], {}, defaultdict(list)
        """`raw[path]` has the body and the headers of each post."""
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def got(self, path):
        return [event for posted, event in self.posts if posted == path]

    def handle_error(self, *_):
        """A sender may hang up on a slow answer."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        self.server.raw[self.path].append((body, dict(self.headers)))
        self.server.posts.append((self.path, json.loads(body)))
        answer = self.server.answers.get(self.path, lambda: 204)()
        status, headers = answer if isinstance(answer, tuple) else (answer, {"Location": "/elsewhere"})
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass
