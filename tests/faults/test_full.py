"""Redis reaches its `maxmemory`."""

from secrets import token_hex

import pytest

from tests.faults.signs import answered
from tests.players import Table, ok, refusal
from tests.processes import Redis, Server, eventually

pytestmark = pytest.mark.slow

FULL = 503, "store-full"
MIB = 1 << 20
RULES = {"rules": [{"winner": "Cat", "loser": "Mouse"}]}


@pytest.fixture
def redis(start):
    redis = start(Redis)
    # This keeps the margins below clear of what connections and buffers take.
    redis.client.setrange("ballast", 16 * MIB, "x")
    return redis


def fill(redis, share):
    redis.client.config_set("maxmemory", int(redis.client.info("memory")["used_memory"] / share))


@pytest.mark.parametrize("rate_limit", ["on", "off"])
def test_new_things_are_refused_while_matches_under_way_finish(start, redis, rate_limit):
    api = start(Server, redis_url=redis.url, rate_limit=rate_limit).api
    table, resigning, opened = Table(api), Table(api), ok(api.post("/v1/matches"))
    fill(redis, 1.1)

    for path, body in ("matches", {}), ("matches", {"pool": "lobby"}), ("rule-sets", RULES):
        reply = api.post(f"/v1/{path}", json=body)
        assert (refusal(reply), reply.headers["retry-after"]) == (FULL, "30")
    ok(api.get("/readyz"))
    ok(api.post(f"/v1/matches/{opened['match']['id']}/join", json={"invite": opened["invite"]}))
    ok(resigning.a.resign())
    table.play("rock", "paper")
    assert table.play("rock", "paper", 2)["result"] == {"outcome": "b", "reason": "score"}
    assert len(table.transcript()["rounds"]) == 2

    fill(redis, 0.5)
    ok(api.post("/v1/matches"))


def test_far_past_the_limit_matches_pause_and_can_still_be_read(start, redis):
    api = start(Server, redis_url=redis.url).api
    table = Table(api, best_of=1)
    table.lock("rock", "paper")
    ok(table.a.reveal())
    fill(redis, 1.5)

    eventually(lambda: api.get("/readyz").is_error)
    assert refusal(api.get("/readyz")) == refusal(table.b.reveal()) == FULL
    assert table.b.reveal().headers["retry-after"] == "1"
    assert table.b.look()["status"] == "revealing"

    fill(redis, 1.1)
    assert ok(answered(table.b.reveal))["result"] == {"outcome": "b", "reason": "score"}


def test_a_pause_that_outlasts_a_turn_costs_no_time_and_matches_can_still_be_ended(start, redis):
    api = start(Server, redis_url=redis.url).api
    host = {"X-Host-Key": token_hex(16)}
    terms = {"turn_seconds": 4, "start_seconds": 4}
    players = {"a": {"player": "ann"}, "b": {"player": "bob"}}
    hosted = ok(api.post("/v1/host/matches", json=terms | players, headers=host))["match"]
    resigning, waiting = Table(api, **terms), Table(api, **terms)
    fill(redis, 1.5)

    eventually(lambda: api.get("/readyz").is_error)
    for _ in range(2):
        deadline = waiting.a.look()["deadline"]
        eventually(lambda deadline=deadline: (waiting.a.look()["deadline"] or "z") > deadline)
    assert waiting.a.look()["result"] is None
    assert refusal(waiting.a.move("rock")) == FULL
    assert ok(resigning.a.resign())["result"]["reason"] == "cancelled"
    assert ok(api.post(f"/v1/host/matches/{hosted['id']}/abort", headers=host))["result"]["reason"] == "aborted"
    (event,) = ok(api.get("/v1/host/events?wait=30", headers=host))["events"]
    assert event["match"]["id"] == hosted["id"]
    assert redis.client.zcard("rpsls:outages:{service}") <= 3

    fill(redis, 1.1)
    assert ok(answered(lambda: waiting.a.move("rock")))["seats"]["a"]["committed"]
