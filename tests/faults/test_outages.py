"""Redis or the servers stop, and come back."""

import signal
import time
from contextlib import contextmanager
from itertools import pairwise

import pytest

from tests.deadlines import hasten
from tests.faults.signs import UNAVAILABLE, answered, is_down, logged, moment, stream
from tests.players import Table, ok, refusal
from tests.processes import Redis, Server, eventually


@pytest.fixture
def redis(start):
    return start(Redis)


@pytest.fixture
def server(start, redis):
    running = start(Server, redis_url=redis.url)
    yield running
    assert "traceback" not in running.output().lower()


@contextmanager
def killed(process):
    process.kill()
    yield
    process.start()


@contextmanager
def frozen(process):
    process.signal(signal.SIGSTOP)
    yield
    process.signal(signal.SIGCONT)


def test_without_redis_only_matches_stop_and_they_go_on_unaided(server, redis):
    table = Table(server.api, best_of=1)
    table.lock("rock", "paper")
    ok(table.a.reveal())
    with killed(redis):
        for reply in table.b.reveal(), server.api.get(table.path), server.api.post("/v1/matches"):
            assert (refusal(reply), reply.headers["retry-after"]) == (UNAVAILABLE, "1")
        assert is_down(server)
        ok(server.api.get("/healthz"))
        assert ok(server.api.post("/v1/resolve", json={"a": "paper", "b": "spock"}))["outcome"] == "a"
        assert ok(server.api.post("/v1/validate", json={"rule_set_id": "rps"}))["balanced"]
    assert ok(answered(table.b.reveal))["result"] == {"outcome": "b", "reason": "score"}
    assert len(logged(server, "error")) == 1
    assert "Redis is back" in logged(server, "info")


@pytest.mark.slow
def test_server_starts_before_redis(start, redis):
    with killed(redis):
        server = start(Server, redis_url=redis.url, ready="/healthz")
        assert refusal(server.api.post("/v1/matches")) == UNAVAILABLE
    ok(answered(lambda: server.api.post("/v1/matches")))


@pytest.mark.slow
def test_requests_do_not_each_wait_for_a_silent_redis(server, redis):
    table = Table(server.api)
    with frozen(redis):
        assert is_down(server)
        replies = [server.api.get(table.path) for _ in range(20)]
    assert {refusal(reply) for reply in replies} == {UNAVAILABLE}
    # A request that had waited for Redis would have taken two seconds.
    assert sum(reply.elapsed.total_seconds() >= 1.9 for reply in replies) < 3


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "victim"), [(killed, "redis"), (frozen, "redis"), (killed, "server")])
def test_outage_gives_back_the_lost_time_once(server, redis, request, fault, victim):
    returning, stalling = tables = [Table(server.api, best_of=1) for _ in range(2)]
    before, _ = probe(server)
    for table in tables:
        table.lock("rock", "paper")
        ok(table.a.reveal())
    for table in tables:
        deadline = hasten(redis, table.a.match["id"], seconds=8)

    with fault(request.getfixturevalue(victim)):
        stopped = time.time()
        time.sleep(max(0, deadline - stopped))
        lost = time.time() - stopped

    assert ok(answered(returning.b.reveal))["result"] == {"outcome": "b", "reason": "score"}
    extended = moment(stalling.a.look()["deadline"])
    assert lost <= extended - deadline <= time.time() - before
    final = ok(stalling.a.reveal(wait=30))
    assert final["result"] == {"outcome": "a", "reason": "timeout"}
    assert 0 <= moment(final["finished_at"]) - extended < lost


@pytest.mark.slow
def test_deadline_that_passed_before_an_outage_stands(server, redis):
    table = Table(server.api)
    deadline = hasten(redis, table.a.match["id"])
    # Once a heartbeat has come after the deadline, the outage does too.
    eventually(lambda: int(redis.client.get("rpsls:pulse:{service}")) / 1000 > deadline)
    with killed(redis):
        time.sleep(2)
    assert ok(answered(lambda: server.api.get(table.path)))["result"] == {"outcome": "void", "reason": "expired"}


@pytest.mark.slow
def test_one_server_down_among_several_gives_nothing(start, server, redis):
    other = start(Server, redis_url=redis.url)
    table = Table(server.api, other.api)
    probes = [probe(server)]
    table.lock("rock", "paper")
    ok(table.a.reveal())
    other.kill()
    deadline = hasten(redis, table.a.match["id"], seconds=3)
    while not (final := table.a.look(wait=0.4))["result"]:
        probes.append(probe(server))
    probes.append(probe(server))

    assert final["result"] == {"outcome": "a", "reason": "timeout"}
    # Only a busy machine can have kept the survivor from writing for over a second, and that is a true outage.
    stalls = [gap for (asked, _), (_, answer) in pairwise(probes) if (gap := answer - asked) > 1]
    assert 0 <= round(moment(final["finished_at"]) - deadline, 3) <= sum(stalls)


def probe(server):
    """Two times, between which the server wrote a heartbeat."""
    asked = time.time()
    ok(answered(lambda: server.api.get("/readyz")))
    return asked, time.time()


@pytest.mark.slow
@pytest.mark.parametrize("fault", [killed, frozen])
def test_stream_rides_out_an_outage(start, server, redis, fault):
    table = Table(start(Server, redis_url=redis.url).api, best_of=1)
    with stream(server, table) as events:
        assert next(events)["version"] == 2
        with fault(redis):
            eventually(lambda: is_down(server))
        ok(answered(lambda: table.a.api.get("/readyz")))
        table.play("rock", "paper")
        *_, last = events
    assert last["result"] == {"outcome": "b", "reason": "score"}


@pytest.mark.slow
def test_held_write_is_let_go_in_an_outage_and_is_safe_to_repeat(server, redis, threads):
    table = Table(server.api)
    commitment = table.a.choose("rock")
    held = threads.submit(table.a.commit_raw, commitment, wait=30)
    eventually(lambda: table.b.look()["seats"]["a"]["committed"])
    with killed(redis):
        assert refusal(held.result(10)) == UNAVAILABLE
    assert ok(answered(lambda: table.a.commit_raw(commitment)))["seats"]["a"]["committed"]
