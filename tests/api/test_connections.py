import asyncio
import json
import re
import time
from http.client import HTTPResponse
from itertools import combinations, pairwise
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import uvicorn
from uvicorn.server import ServerState

from rpsls.api.http.connection import Connection
from tests.players import Table, ok
from tests.processes import Server, eventually, free_port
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


def test_an_offer_is_declined_wherever_the_packets_split_it():
    request = b"POST / HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: h2c\r\nContent-Length: 11\r\n\r\n\nUpgrade: x"
    bodies = []

    async def keep(scope, receive, send):
        bodies.append((await receive())["body"])

    async def main():
        config = uvicorn.Config(keep, lifespan="off", log_config=None)
        for cuts in combinations(range(1, len(request), 3), 2):
            connection = Connection(config, ServerState(), {})
            connection.connection_made(Mock(**{"is_closing.return_value": False, "get_extra_info.return_value": None}))
            for start, end in pairwise([0, *cuts, len(request)]):
                connection.data_received(request[start:end])
            await asyncio.sleep(0)

    asyncio.run(main())
    assert len(bodies) > 100
    assert set(bodies) == {b"\nUpgrade: x"}


def test_a_length_may_have_any_number_of_leading_zeros(server):
    with Wire(server) as wire:
        assert best_of(wire.ask("POST", "/v1/matches", {"Content-Length": f"{len(TERMS):05000}"}, TERMS)) == 5


@pytest.mark.parametrize(
    "sent",
    [
        b"hello\r\n\r\n",
        b"CONNECT / HTTP/1.1\r\n\r\n",
        b"GET /v1/rule-sets/fire water HTTP/1.1\r\n\r\n",
        "GET /v1/rule-sets/é HTTP/1.1\r\n\r\n".encode(),
        b"POST /v1/resolve HTTP/1.1\r\nContent-Length: -1\r\n\r\n",
        b"POST /v1/resolve HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
        pytest.param(b"GET /healthz HTTP/1.1\r\nX-Long: ".ljust(2**16 + 1, b"a"), id="long header"),
        pytest.param(b"GET /healthz HTTP/1.1\r\nX-Long: %b\r\n\r\n" % (b"a" * 70_000), id="long and whole"),
        pytest.param(b"GET /healthz HTTP/1.1\r\n\r\n" * 300, id="too many pipelined"),
    ],
)
def test_broken_http_gets_a_problem_document(server, sent):
    with Wire(server) as wire:
        assert wire.send(sent).refusal() == (400, "malformed")


@pytest.mark.parametrize(
    "headers", [b"", b"X: y\r\n" * 500, b"X: %b\r\n" % (b"y" * 60_000)], ids=["none", "many", "long"]
)
def test_headers_are_limited_only_by_their_total_size(server, headers):
    with Wire(server) as wire:
        assert wire.send(b"GET /healthz HTTP/1.1\r\n%b\r\n" % headers).socket.recv(100).startswith(b"HTTP/1.1 200")


def test_pipelined_requests_are_answered_in_order(server):
    heads = (
        b"%b /healthz HTTP/1.1\r\nX-Request-ID: %d\r\n\r\n" % (how, n) for n, how in enumerate([b"HEAD", b"GET"] * 3)
    )
    with Wire(server) as wire:
        wire.send(b"".join(heads) + b"GET /healthz HTTP/1.1\r\nX-Request-ID: 6\r\nConnection: close\r\n\r\n")
        replies = b"".join(iter(lambda: wire.socket.recv(10_000), b""))
    assert re.findall(rb"x-request-id: (\d)", replies) == [b"%d" % n for n in range(7)]


def test_a_stream_with_a_request_behind_it_ends_when_its_client_hangs_up(server):
    path = Table(server.api).path
    eventually(lambda: measure(server, "rpsls_watchers") == 0)
    with Wire(server) as wire:
        wire.send(f"GET {path}/events HTTP/1.1\r\n\r\nGET /healthz HTTP/1.1\r\n\r\n".encode())
        eventually(lambda: measure(server, "rpsls_watchers") == 1)
    eventually(lambda: measure(server, "rpsls_watchers") == 0, 10)


def test_a_connection_that_was_answered_before_its_body_is_closed_when_idle(threads):
    async def hasty(scope, receive, send):
        await send({"type": "http.response.start", "status": 204})
        await send({"type": "http.response.body"})

    port = free_port()
    config = uvicorn.Config(hasty, port=port, http=Connection, timeout_keep_alive=0.5, lifespan="off", log_config=None)
    running = uvicorn.Server(config)
    threads.submit(running.run)
    try:
        eventually(lambda: running.started)
        with Wire(SimpleNamespace(port=port)) as wire:
            assert wire.ask("POST", "/", {"Content-Length": 2}).socket.recv(1000).startswith(b"HTTP/1.1 204")
            assert wire.send(b"{}").socket.recv(1) == b""
    finally:
        running.should_exit = True


def test_slow_and_silent_connections_are_cut_off_and_long_waits_are_not(api, start, redis, threads):
    def drip(wire):
        for _ in range(1200):
            wire.send(b"a")
            time.sleep(0.05)

    strict = start(Server, redis_url=redis.url, body_seconds=1.5)
    with Wire(strict) as bodiless, Wire(strict) as heading, Wire(strict) as sending:
        bodiless.ask("POST", "/v1/resolve", {"Content-Length": 2})
        heading.send(b"GET /healthz HTTP/1.1\r\nX-Slow: ")
        sending.ask("POST", "/v1/resolve", {"Content-Length": 10_000}, b'{"a": "')
        drips = [threads.submit(drip, wire) for wire in (heading, sending)]
        held = threads.submit(strict.api.get, Table(api).path, params={"wait": 3.5})
        with Wire(strict) as silent:
            assert silent.socket.recv(1) == b""
        assert sending.refusal() == bodiless.refusal() == (408, "slow-body")
        assert all(isinstance(each.exception(), ConnectionError) for each in drips)
    assert ok(held.result())["status"] == "committing"
