"""A cluster moves a slot while its matches are played."""

from secrets import token_hex

import pytest
from redis.crc import key_slot

from tests.backends import Backend
from tests.faults.signs import UNAVAILABLE, key_of, stream
from tests.players import Table, ok, refusal
from tests.processes import Server
from tests.topologies import HOST, PASSWORD, Cluster

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("resharding")]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as running:
        yield running


def moving(cluster, key):
    """Moves a key's slot to another primary, pausing at each stage."""
    slot, source = key_slot(key.encode()), cluster.primary_of(key)
    target, bystander = (node for node in cluster.nodes[:3] if node is not source)
    target.client.script_flush()
    target.ask("CLUSTER", "SETSLOT", slot, "IMPORTING", source.id)
    source.ask("CLUSTER", "SETSLOT", slot, "MIGRATING", target.id)
    yield "marked"
    keys = [name.decode() for name in source.ask("CLUSTER", "GETKEYSINSLOT", slot, 100)]
    if keys:
        source.ask("MIGRATE", HOST, target.port, "", 0, 10_000, "AUTH", PASSWORD, "KEYS", *keys)
    yield "copied, so that the source answers ASK"
    for node in target, source, bystander:
        node.ask("CLUSTER", "SETSLOT", slot, "NODE", target.id)
    yield "handed over, so that the source answers MOVED"


@pytest.mark.parametrize(("min_replicas", "endpoints"), [(0, "unknown-endpoint"), ("", "ip")])
def test_no_request_fails_while_a_slot_moves(start, cluster, min_replicas, endpoints):
    """With unknown endpoints, as behind a load balancer, the list of slots and each redirect name no host."""
    for node in cluster.nodes:
        node.client.config_set("cluster-preferred-endpoint-type", endpoints)
    first, second = (start(Server, **cluster.settings | {"min_replicas": min_replicas}) for _ in range(2))
    table = Table(first.api, second.api, best_of=5)
    with stream(second, table) as events:
        for number, _ in enumerate(moving(cluster, key_of(table)), 1):
            table.play("rock", "paper", number)
            assert len(table.transcript()["rounds"]) == number
        *_, last = events
    assert last["result"] == {"outcome": "b", "reason": "score"}

    for _ in moving(cluster, "rpsls:pulse:{service}"):
        ok(first.api.get("/readyz"))


def test_keys_that_belong_together_are_not_used_while_they_are_apart(start, cluster):
    """A pool's queue and places, a host's lists, and the rule sets are each several keys in one slot."""
    api = start(Server, **cluster.settings).api
    host = Backend(api)
    listed = host.start()[0].match["id"]
    ok(host.queue("first"))
    for stage in moving(cluster, f"rpsls:host:{{{ok(host.ask('GET', ''))['id']}}}"):
        if not stage.startswith("handed over"):
            assert refusal(host.queue("second")) == refusal(host.ask("GET", "/matches")) == UNAVAILABLE
    match = ok(host.queue("second"))["match"]
    assert [seat["player"] for seat in match["seats"].values()] == ["first", "second"]
    assert set(host.matches()) == {listed, match["id"]}

    for stage in moving(cluster, "rpsls:rule-sets:{all}"):
        reply = api.post("/v1/rule-sets", json={"name": token_hex(), "rules": [{"winner": "a", "loser": "b"}]})
        assert reply.is_success if stage.startswith("handed over") else refusal(reply) == UNAVAILABLE


def test_a_move_finds_its_rules_while_their_slot_moves(start, cluster):
    first, second = (start(Server, **cluster.settings).api for _ in range(2))
    rules = ({"name": token_hex(), "rules": [{"winner": "a", "loser": "b"}]} for _ in range(3))
    tables = [Table(first, rule_set=each) for each in rules]
    for _, table in zip(moving(cluster, "rpsls:rule-sets:{all}"), tables, strict=True):
        table.b.api = second
        assert table.play("a", "b")["last_round"]["outcome"] == "a"
