"""A server is told to stop."""

import signal
import socket
from contextlib import ExitStack

import pytest

from tests.faults.signs import stream
from tests.players import Table, ok
from tests.processes import Redis, Server, eventually

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("workers", [1, 2])
def test_sigterm_ends_waits_and_streams_and_the_match_goes_on_elsewhere(start, redis, api, threads, workers):
    leaving = start(Server, redis_url=redis.url, workers=workers)
    tables = [Table(leaving.api, api, best_of=1) for _ in range(8)]
    with ExitStack() as stack:
        streams = [stack.enter_context(stream(leaving, table)) for table in tables]
        held = [threads.submit(table.a.commit, "rock", wait=30) for table in tables]
        eventually(lambda: all(table.b.look()["seats"]["a"]["committed"] for table in tables))

        leaving.signal(signal.SIGTERM)
        assert leaving.process.wait(15) == 0
        # Had they been cut off and not ended, these would raise.
        assert all(list(events) for events in streams)
        assert {ok(reply.result())["status"] for reply in held} == {"committing"}
    assert {entry["level"] for entry in leaving.log()} == {"info"}

    for table in tables:
        table.a.api = api
        ok(table.b.commit("paper"))
        ok(table.a.reveal())
        assert ok(table.b.reveal())["result"] == {"outcome": "b", "reason": "score"}


def test_neither_a_stalled_client_nor_a_silent_redis_keeps_it_running(start):
    redis = start(Redis)
    server = start(Server, redis_url=redis.url)
    with socket.create_connection(("127.0.0.1", server.port)) as stalled, stream(server, Table(server.api)):
        stalled.sendall(b"POST /v1/resolve HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\nExpect: 100-continue\r\n\r\n")
        assert b"100 Continue" in stalled.recv(100)
        redis.signal(signal.SIGSTOP)
        server.signal(signal.SIGTERM)
        assert server.process.wait(15) == 0
