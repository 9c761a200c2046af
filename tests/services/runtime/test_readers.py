"""No crowd of readers keeps a player, a background job or another client waiting."""

import asyncio
from collections import Counter
from contextlib import ExitStack
from itertools import combinations

import pytest

from rpsls.services.play.matches import SHORT_MATCH
from tests.backends import Backend
from tests.players import ok, refusal
from tests.processes import Redis, Server, eventually
from tests.wire import Wire, measure

pytestmark = pytest.mark.slow

BUSY = (503, "busy")
NEIGHBOUR = {"X-Forwarded-For": "192.0.2.1"}


@pytest.fixture
def server(start):
    return start(Server, redis_url=start(Redis).url, trusted_proxies="127.0.0.0/8")


def long_match(backend):
    a, b = backend.start(max_rounds=1000, turn_seconds=600)
    for number in range(1, SHORT_MATCH + 2):
        ok(a.move("rock", number))
        ok(b.move("rock", number))
    return a


def test_a_crowd_at_a_long_receipt_holds_up_nobody_else(server, threads):
    backend, statuses, over = Backend(server.api), Counter(), []
    watched, player = long_match(Backend(server.api)), long_match(backend)
    ok(watched.resign())

    async def read():
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        while not over:
            writer.write(f"GET {watched.path}/receipt HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            statuses[int(head.split()[1])] += 1
            await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        writer.close()

    async def crowd():
        await asyncio.wait_for(asyncio.gather(*(read() for _ in range(200))), 120)

    reading = threads.submit(asyncio.run, crowd())
    try:
        eventually(lambda: statuses[503], 60)
        for _ in range(5):
            ok(server.api.get(f"{player.path}/transcript", headers=player.headers))
            ok(server.api.get(f"{watched.path}/receipt", headers=NEIGHBOUR))
        ok(player.resign())
        assert backend.events(1)[0]["type"] == "match.finished"
    finally:
        over.append(True)
    reading.result()
    assert measure(server, "rpsls_jobs_total", outcome="done")
    assert not measure(server, "rpsls_jobs_total", outcome="failed")


def test_unread_replies_leave_room_for_other_clients(server):
    moves = [str(number).ljust(64, "x") for number in range(255)]
    rules = [{"winner": a, "loser": b, "verb": "v" * 80} for a, b in combinations(moves, 2)]
    path = f"/v1/rule-sets/{ok(server.api.post('/v1/rule-sets', json={'rules': rules}, timeout=120))['id']}"
    with ExitStack() as stack:
        wires = [stack.enter_context(Wire(server)).ask("GET", path) for _ in range(14)]
        assert {wire.socket.recv(12) for wire in wires} == {b"HTTP/1.1 200", b"HTTP/1.1 503"}
        assert refusal(server.api.get(path)) == BUSY
        assert len(ok(server.api.get(path, headers=NEIGHBOUR))["rule_set"]["moves"]) == 255


def test_unfinished_bodies_leave_room_for_other_clients(server):
    size = 8 << 20
    with ExitStack() as stack:
        for _ in range(12):
            wire = stack.enter_context(Wire(server))
            wire.ask("POST", "/v1/resolve", {"Content-Length": size}, b" " * (size - 1))
        assert wire.refusal() == BUSY
        ok(server.api.post("/v1/matches", content=b"{}".ljust(size), headers=NEIGHBOUR))
