"""Held replies and streams, across servers."""

import json
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from tests.players import Table, ok, refusal
from tests.processes import eventually
from tests.wire import measure

# A waiter whose wake-up was lost reads again by itself after 15 seconds, so one that answers sooner was woken.
WOKEN = 12


@pytest.fixture
def table(replicas):
    return Table(*replicas)


@contextmanager
def events(api, path):
    def parsed(lines):
        version = None
        for line in lines:
            name, _, value = line.partition(": ")
            version = int(value) if name == "id" else version
            if name == "data":
                assert json.loads(value)["version"] == version
                yield json.loads(value)

    with api.stream("GET", f"{path}/events") as reply:
        assert reply.headers["content-type"].startswith("text/event-stream")
        yield parsed(reply.iter_lines())


def test_a_round_is_two_requests_a_player(table, threads):
    def play(player, move):
        assert ok(player.commit(move, wait=30))["status"] == "revealing"
        return ok(player.reveal(wait=30))["last_round"]["text"]

    assert list(threads.map(play, (table.a, table.b), ("paper", "spock"))) == ["Paper disproves Spock"] * 2


def test_held_write_is_saved_before_it_waits(table, threads):
    held = threads.submit(table.a.commit, "rock", wait=30)
    eventually(lambda: table.b.look()["seats"]["a"]["committed"])
    assert not held.done()
    ok(table.b.commit("rock"))
    assert ok(held.result(WOKEN))["status"] == "revealing"


def test_read_is_held_until_the_match_is_newer(table, replicas, threads):
    held = [threads.submit(player.look, after=2, wait=30) for player in (table.a, table.b)]
    eventually(lambda: all(measure(SimpleNamespace(api=api), "rpsls_watchers") for api in replicas))
    assert not any(reply.done() for reply in held)
    ok(table.a.commit("rock"))
    assert [reply.result(WOKEN)["version"] for reply in held] == [3, 3]
    assert table.b.look(after=2, wait=30)["version"] == 3


def test_wait_that_runs_out_gives_the_current_match(table):
    assert table.a.look(wait=0.05)["version"] == 2
    assert ok(table.a.commit("rock", wait=0.05))["status"] == "committing"


@pytest.mark.parametrize(
    "query", ["wait=31", "wait=-1", "wait=nan", "wait=soon", "after=1.5", "wiat=5", "wait=1&wait=2"]
)
def test_bad_wait(api, query):
    assert refusal(api.get(f"{Table(api).path}?{query}")) == (400, "malformed")


def test_stream_follows_a_match_on_another_server_to_its_end(replicas):
    table = Table(replicas[0], best_of=1)
    with events(replicas[1], table.path) as stream:
        assert next(stream)["version"] == 2
        ok(table.a.commit("rock"))
        assert next(stream)["seats"]["a"]["committed"]
        ok(table.b.commit("paper"))
        ok(table.a.reveal())
        ok(table.b.reveal())
        *_, last = stream
    assert last["result"] == {"outcome": "b", "reason": "score"}

    again = replicas[1].get(f"{table.path}/events", headers={"Last-Event-ID": str(last["version"])})
    assert (again.status_code, again.content) == (204, b"")
    assert replicas[1].get(f"{table.path}/events", headers={"Last-Event-ID": "3"}).text.count("data: ") == 1


def test_stream_wakes_at_a_deadline_by_itself(replicas):
    opened = ok(replicas[0].post("/v1/matches", json={"start_seconds": 1}))
    with events(replicas[1], f"/v1/matches/{opened['match']['id']}") as stream:
        *_, last = stream
    assert last["result"] == {"outcome": "void", "reason": "expired"}


def test_stream_of_no_match(api):
    assert refusal(api.get("/v1/matches/nothing/events")) == (404, "unknown-match")


@pytest.mark.slow
def test_quiet_stream_is_kept_alive(api):
    with api.stream("GET", f"{Table(api).path}/events") as reply:
        assert next(line for line in reply.iter_lines() if line.startswith(":")) == ": keep-alive"
