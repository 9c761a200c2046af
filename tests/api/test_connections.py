import json
import time
from http.client import HTTPResponse

import pytest

from tests.players import Table, ok
from tests.processes import Server, eventually
from tests.wire import Wire, measure

TERMS = b'{"best_of": 5}'
# What Java's HttpClient and `curl --http2` add to a request.
OFFER = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAMAAABkAAQCAAAAAAIAAAAA"}


def best_of(wire):
    with HTTPResponse(wire.socket) as reply:
        reply.begin()
        return json.load(reply)["match"]["best_of"]


@pytest.mark.parametrize(
    ("framing", "body"),
    [
        ({"Content-Length": len(TERMS)}, TERMS),
        ({"Transfer-Encoding": "chunked"}, b"%x\r\n%b\r\n0\r\n\r\n" % (len(TERMS), TERMS)),
    ],
)
def test_a_request_that_offers_http_2_keeps_its_body(server, framing, body):
    with Wire(server) as wire:
        assert best_of(wire.ask("POST", "/v1/matches", OFFER | framing, body)) == 5
        wire.ask("POST", "/v1/matches", OFFER | framing | {"Connection": "Upgrade, close", "Expect": "100-continue"})
        assert wire.socket.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        assert best_of(wire.send(body)) == 5
    assert "upgrade" not in server.output().lower()


def test_a_length_may_have_any_number_of_leading_zeros(server):
    with Wire(server) as wire:
        assert best_of(wire.ask("POST", "/v1/matches", {"Content-Length": f"{len(TERMS):05000}"}, TERMS)) == 5


@pytest.mark.parametrize(
    "sent",
    [
        b"hello\r\n\r\n",
        b"GET /healthz HTTP/1.1\r\n\r\n",
        b"CONNECT / HTTP/1.1\r\n\r\n",
        b"GET /v1/rule-sets/fire water HTTP/1.1\r\nHost: x\r\n\r\n",
        "GET /v1/rule-sets/é HTTP/1.1\r\nHost: x\r\n\r\n".encode(),
        b"POST /v1/resolve HTTP/1.1\r\nHost: x\r\nContent-Length: -1\r\n\r\n",
        b"POST /v1/resolve HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
        pytest.param(b"GET /healthz HTTP/1.1\r\nX-Long: ".ljust(2**16 + 1, b"a"), id="unending header"),
        pytest.param(b"GET / HTTP/1.1\r\nHost: x\r\n%b\r\n" % (b"X: %b\r\n" % (b"a" * 7000) * 10), id="70 KB"),
    ],
)
def test_broken_http_gets_a_problem_document(server, sent):
    with Wire(server) as wire:
        assert wire.send(sent).refusal() == (400, "malformed")


def test_a_stream_with_a_request_behind_it_ends_when_its_client_hangs_up(server):
    path = Table(server.api).path
    eventually(lambda: measure(server, "rpsls_watchers") == 0)
    with Wire(server) as wire:
        wire.ask("GET", f"{path}/events", body=b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n")
        eventually(lambda: measure(server, "rpsls_watchers") == 1)
    eventually(lambda: measure(server, "rpsls_watchers") == 0, 10)


def test_slow_and_silent_connections_are_cut_off_and_long_waits_are_not(api, start, redis, threads):
    def drip(wire):
        for _ in range(1200):
            wire.send(b"a")
            time.sleep(0.05)

    strict = start(Server, redis_url=redis.url, body_seconds=1.5)
    with Wire(strict) as bodiless, Wire(strict) as heading, Wire(strict) as sending, Wire(strict) as answered:
        bodiless.ask("POST", "/v1/resolve", {"Content-Length": 2})
        heading.send(b"GET /healthz HTTP/1.1\r\nX-Slow: ")
        sending.ask("POST", "/v1/resolve", {"Content-Length": 10_000}, b'{"a": "')
        answered.ask("POST", "/nothing", {"Content-Length": 2})
        drips = [threads.submit(drip, wire) for wire in (heading, sending)]
        assert answered.refusal() == (404, "not-found")
        answered.send(b"{}")
        held = threads.submit(strict.api.get, Table(api).path, params={"wait": 3.5})
        with Wire(strict) as silent:
            assert silent.socket.recv(1) == answered.socket.recv(1) == b""
        assert sending.refusal() == bodiless.refusal() == (408, "slow-body")
        assert all(isinstance(each.exception(), ConnectionError) for each in drips)
    assert ok(held.result())["status"] == "committing"
