"""Redis holds less than a server remembers, or more than it understands."""

from secrets import token_hex

import pytest

from tests.faults.signs import UNAVAILABLE, key_of
from tests.players import Player, Table, ok, refusal
from tests.processes import Redis, Server, eventually
from tests.services.tournaments.cups import Cup

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("lost-data")]


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    with Redis(tmp_path_factory.mktemp("redis")) as running:
        yield running


@pytest.fixture(scope="module")
def apis(tmp_path_factory, redis):
    settings = {"redis_url": redis.url, "rule_set_quota_mb": 1, "rate_limit": "on", "trusted_proxies": "127.0.0.1"}
    with Server(tmp_path_factory.mktemp("a"), **settings) as a, Server(tmp_path_factory.mktemp("b"), **settings) as b:
        yield a.api, b.api


@pytest.fixture(autouse=True)
def _empty(redis):
    redis.client.flushall()


def duel(winner, loser):
    return {"name": token_hex(), "rules": [{"winner": winner, "loser": loser}]}


def test_an_id_that_is_used_again_is_played_by_its_new_rules(apis, redis):
    key = {"Idempotency-Key": token_hex(16)}

    def create(rules):
        return ok(apis[0].post("/v1/matches", json={"rule_set": rules, "best_of": 1}, headers=key))

    path = f"/v1/matches/{create(duel('cat', 'mouse'))['match']['id']}"
    ok(apis[1].get(path))
    redis.client.delete(*redis.client.keys("rpsls:match:*"))

    opened = create(duel("mouse", "cat"))
    a, b = Player(apis[0], opened), Player(apis[0], ok(apis[0].post(f"{path}/join", json={"invite": opened["invite"]})))
    for step in a.commit("cat"), b.commit("mouse"), a.reveal():
        ok(step)
    b.api = apis[1]
    assert ok(b.reveal())["result"]["outcome"] == "b"
    assert ok(apis[1].post("/v1/verify", json=b.transcript()))["valid"]


def test_a_cached_rule_set_does_not_stand_in_for_a_lost_one(apis, redis):
    rules = duel("cat", "mouse")
    named = {"rule_set_id": ok(apis[0].post("/v1/rule-sets", json=rules))["id"]}
    Table(apis[0], **named)
    redis.client.flushall()
    assert refusal(apis[0].post("/v1/matches", json=named)) == (404, "unknown-rule-set")
    assert refusal(apis[0].get(f"/v1/rule-sets/{named['rule_set_id']}")) == (404, "unknown-rule-set")
    assert Table(*apis, rule_set=rules, best_of=1).play("cat", "mouse")["result"]["outcome"] == "a"


def test_a_bots_lost_odds_are_stored_again(apis, redis):
    body = {"opponent": "optimal", "rule_set_id": "well"}
    ok(apis[0].post("/v1/matches", json=body))
    redis.client.flushall()
    assert ok(Player(apis[1], ok(apis[0].post("/v1/matches", json=body))).move("well"))["last_round"]


@pytest.mark.parametrize(
    "grow",
    [lambda record: bytes([record[0] + 1]) + record[1:], lambda _: b'{"format": 4, "shape": "another"}'],
    ids=["packed", "json"],
)
def test_a_newer_servers_match_is_refused_and_left_alone(apis, redis, grow):
    table = Table(*apis)
    grown = grow(redis.client.hget(key_of(table), "match"))
    redis.client.hset(key_of(table), "match", grown)
    for reply in table.a.commit("rock"), table.b.resign(), apis[0].get(table.path):
        assert refusal(reply) == UNAVAILABLE
    assert redis.client.hget(key_of(table), "match") == grown


def test_a_newer_servers_rule_set_is_refused(apis, redis):
    redis.client.hset("rpsls:rule-sets:{all}", "f" * 64, '{"format": 99, "shape": "another"}')
    assert refusal(apis[0].get(f"/v1/rule-sets/{'f' * 64}")) == UNAVAILABLE


@pytest.fixture
def kept(apis, redis):
    """A rule set that was stored before the quota filled."""
    stored = ok(apis[0].post("/v1/rule-sets", json=duel("cat", "mouse")))
    redis.client.hset("rpsls:rule-sets:{all}", "bytes", 2**20)
    assert refusal(apis[0].post("/v1/rule-sets", json=duel("cat", "mouse"))) == (409, "quota-exceeded")
    return stored


def test_with_the_quota_full_matches_still_get_their_rules_for_as_long_as_they_last(apis, redis, kept):
    ok(apis[0].post("/v1/matches", json={"opponent": "optimal", "rule_set_id": "well"}))
    week = 7 * 24 * 3600
    body = {"opponent": "optimal", "rule_set": duel("cat", "mouse"), "turn_seconds": week}
    player = Player(apis[1], ok(apis[0].post("/v1/matches", json=body)))
    assert ok(player.move("mouse"))["last_round"]["outcome"] == "b"
    ok(apis[1].get(f"/v1/rule-sets/{player.match['rule_set_id']}"))
    leases = redis.client.keys(f"rpsls:rule-sets:*{player.match['rule_set_id']}")
    assert [round(redis.client.ttl(lease) / week) for lease in leases] == [2, 2]
    assert ok(apis[1].get(f"/v1/rule-sets/{kept['id']}")) == kept
    assert redis.client.ttl("rpsls:rule-sets:{all}") == -1


def test_a_tournament_keeps_its_leased_rules_for_as_long_as_it_is_kept(apis, redis, kept):
    cup = Cup(*apis, rule_set=duel("cat", "mouse")).start()
    cup.play(p1="mouse", p2="cat")
    view = cup.ended()
    assert view["winner"] == "p2"
    [lease] = redis.client.keys(f"rpsls:rule-sets:*{view['rule_set_id']}")
    expiry = eventually(lambda: (time := redis.client.pexpiretime(f"rpsls:tournament:{{{cup.id}}}")) > 0 and time)
    assert redis.client.pexpiretime(lease) >= expiry


def test_one_client_cannot_lease_without_end_nor_stop_another(apis, kept):
    def create(client):
        rules = {"moves": [token_hex(32) for _ in range(40)], "rules": [], "unlisted": "tie"}
        return apis[0].post("/v1/matches", json={"rule_set": rules}, headers={"X-Forwarded-For": client})

    replies = [create("192.0.2.1") for _ in range(12)]
    assert replies[0].is_success
    assert refusal(replies[-1]) == (409, "quota-exceeded")
    ok(create("192.0.2.2"))
