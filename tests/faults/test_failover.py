"""A primary dies, under Sentinel and in a cluster."""

import signal
from contextlib import contextmanager
from functools import partial

import psutil
import pytest

from rpsls.store.matches.codec import decode_match
from tests.faults.pauses import pause_before_saving
from tests.faults.signs import UNAVAILABLE, answered, key_of, stream
from tests.players import Table, ok, refusal
from tests.processes import Server, eventually
from tests.topologies import Cluster, Sentinel

pytestmark = pytest.mark.slow


@pytest.fixture(params=[Sentinel, Cluster])
def backend(request, start):
    return start(request.param)


@contextmanager
def unreplicated(backend, table):
    """The match's primary goes on alone. Its replicas get nothing of what it does meanwhile."""
    primary = backend.primary_of(key_of(table))
    replicas = backend.replicas_of(primary)
    for replica in replicas:
        replica.signal(signal.SIGSTOP)
    primary.client.client_kill_filter(_type="replica")
    yield primary
    for replica in replicas:
        replica.signal(signal.SIGCONT)


@contextmanager
def saved_unreplicated(backend, table, server, write):
    """The replicas are cut off as this write sets out. Any sooner, and the server might notice and not send it."""
    eventually(lambda: psutil.Process(server.process.pid).status() == psutil.STATUS_STOPPED)
    with unreplicated(backend, table) as primary:
        server.signal(signal.SIGCONT)
        assert refusal(write.result()) == UNAVAILABLE
        yield primary


def record(primary, table):
    return decode_match(table.a.match["id"], primary.client.hget(key_of(table), "match"))


def test_nothing_is_acknowledged_or_shown_until_it_is_replicated(start, backend, threads):
    server = start(Server, prepare=partial(pause_before_saving, "finished"), **backend.settings)
    table = Table(server.api, best_of=1)
    locked = table.lock("rock", "paper")
    ok(table.a.reveal())

    with stream(server, table) as events:
        assert next(events)["result"] is None
        with saved_unreplicated(backend, table, server, threads.submit(table.b.reveal)) as primary:
            assert record(primary, table).result
            for path in table.path, f"{table.path}/transcript", f"{table.path}/events":
                assert refusal(server.api.get(path)) == UNAVAILABLE
            primary.kill()
        backend.await_successor(primary, key_of(table))
        primary.start()

        match = ok(answered(lambda: server.api.get(table.path)))
        assert match["result"] is None
        assert match["seats"] == {**locked["seats"], "a": {**locked["seats"]["a"], "revealed": True}}
        assert refusal(answered(lambda: table.b.commit_raw("0" * 64))) == (409, "already-committed")
        final = ok(answered(table.b.reveal))
        assert final["result"] == {"outcome": "b", "reason": "score"}
        assert [event["version"] for event in events if event["last_round"]] == [final["version"]]
    assert "traceback" not in server.output().lower()


def test_reveal_is_not_taken_until_both_commitments_are_replicated(start, backend, threads):
    server = start(Server, prepare=partial(pause_before_saving, "revealing"), **backend.settings)
    table = Table(server.api)
    held = threads.submit(table.a.commit, "rock", wait=30)
    eventually(lambda: table.b.look()["seats"]["a"]["committed"])
    commitment = table.b.choose("paper")
    with saved_unreplicated(backend, table, server, threads.submit(table.b.commit_raw, commitment)) as primary:

        def exchanges():
            return primary.client.info("commandstats")["cmdstat_wait"]["calls"]

        assert record(primary, table).seats.b.commitment == commitment
        assert refusal(held.result(10)) == UNAVAILABLE
        enough = exchanges() + 3
        eventually(lambda: refusal(table.a.reveal()) == UNAVAILABLE and exchanges() >= enough)
        assert record(primary, table).seats.a.reveal is None
    assert ok(answered(table.a.reveal))["seats"]["a"]["revealed"]


def test_with_min_replicas_at_0_a_failover_can_undo_a_round(start, backend):
    """This shows that the failovers above have something to lose."""
    server = start(Server, **backend.settings | {"min_replicas": 0})
    table = Table(server.api, best_of=1)
    primary = backend.primary_of(key_of(table))
    offset, replicas = primary.ask("ROLE")[1], backend.replicas_of(primary)
    eventually(lambda: all(replica.ask("ROLE")[4] >= offset for replica in replicas))
    with unreplicated(backend, table):
        assert table.play("rock", "paper")["result"]
        primary.kill()
    backend.await_successor(primary, key_of(table))
    assert ok(answered(lambda: table.a.commit("scissors")))["status"] == "committing"

    # A new server finds its way too, although the node in its URL is gone.
    gone = backend.sentinels[0] if isinstance(backend, Sentinel) else primary
    gone.kill()
    table.b.api = start(Server, **backend.settings | {"redis_url": gone.url, "min_replicas": 0}).api
    assert ok(table.b.commit("rock"))["status"] == "revealing"
