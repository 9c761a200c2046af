"""With nothing set, a write waits for whatever replicas Redis has."""

import signal
import subprocess

import pytest

from tests.faults.signs import UNAVAILABLE, answered, is_down, key_of, logged
from tests.players import Table, ok, refusal
from tests.processes import Redis, Server, eventually
from tests.topologies import HOST, Cluster, Node, Secured, Sentinel

pytestmark = pytest.mark.slow

MARK = "rpsls:probe:{0}:replicated"


def attach(start, primary):
    replica = start(Node, "--replicaof", HOST, primary.port, "--masterauth", primary.password)
    eventually(lambda: replica.follows)
    return replica


def waits_for(primary):
    """How many replicas the next exchange asks for. Counting them asks for far more."""
    with primary.client.monitor() as monitor:
        commands = (each["command"].split() for each in monitor.listen())
        return next(int(words[1]) for words in commands if words[0] == "WAIT" and words[2] == "1000")


@pytest.mark.parametrize("kind", [Node, Secured], ids=["with INFO", "without INFO"])
def test_a_replica_is_waited_for_from_when_it_is_attached_even_by_a_server_that_never_saw_it(start, kind):
    primary = start(kind)
    server = start(Server, **primary.settings)
    table = Table(server.api)
    ok(table.a.commit("rock"))

    replica = attach(start, primary)
    eventually(lambda: primary.client.get(MARK) == b"1")
    replica.kill()
    assert refusal(table.b.commit("paper")) == UNAVAILABLE
    assert f"run DEL '{MARK}' on the primary" in logged(server, "error")[0]
    server.stop()
    newcomer = start(Server, ready="/healthz", **primary.settings)
    assert refusal(newcomer.api.get(table.path)) == UNAVAILABLE

    replica.start()
    ok(answered(lambda: newcomer.api.get(table.path)))


def test_an_operator_can_do_without_a_replica_that_is_gone_for_good(start):
    primary = start(Node)
    replica = attach(start, primary)
    server = start(Server, **primary.settings)
    replica.kill()
    eventually(lambda: is_down(server))
    assert Table(start(Server, **primary.settings, min_replicas=0).api, best_of=1).play("rock", "paper")["result"]

    eventually(lambda: primary.client.delete(MARK) and server.is_ready())


def test_the_log_leads_through_a_failover_by_hand(start):
    def says(words):
        return eventually(lambda: words in "".join(logged(server, "error")[-1:]))

    old = start(Node)
    new = attach(start, old)
    first = start(Server, **old.settings)
    table = Table(first.api, best_of=1)
    ok(table.a.move("rock"))
    first.stop()

    server = start(Server, ready="/healthz", **new.settings)
    says("it is a replica, and not the primary")
    old.kill()
    new.ask("REPLICAOF", "NO", "ONE")
    says("0 of 1 replicas answered. Bring one back or add one")
    attach(start, new)
    table.b.api = server.api
    assert ok(answered(lambda: table.b.move("paper")))["result"] == {"outcome": "b", "reason": "score"}


def test_every_replica_is_waited_for_until_it_has_been_away_for_a_while(start):
    primary = start(Node)
    first, second = attach(start, primary), attach(start, primary)
    table = Table(start(Server, **primary.settings).api)
    eventually(lambda: waits_for(primary) == 2)

    first.signal(signal.SIGSTOP)
    assert refusal(table.a.commit_raw("a" * 64)) == UNAVAILABLE
    ok(answered(lambda: table.a.commit_raw("a" * 64)))
    assert second.client.hget(key_of(table), "match") == primary.client.hget(key_of(table), "match")
    assert waits_for(primary) == 1

    first.signal(signal.SIGCONT)
    eventually(lambda: waits_for(primary) == 2)


@pytest.mark.parametrize("kind", [Sentinel, Cluster])
def test_the_first_server_ever_waits_for_replicas_that_are_away(start, kind):
    backend = start(kind)
    replicas = backend.replicas_of(backend.primary_of("key"))
    for replica in replicas:
        replica.kill()
    server = start(Server, ready="/healthz", **backend.settings)
    assert is_down(server)
    said = eventually(lambda: [message for message in logged(server, "error") if "0 of 1 replicas" in message])
    assert ("SENTINEL RESET" if kind is Sentinel else "CLUSTER FORGET") in said[0]

    replicas[0].start()
    if kind is Sentinel:
        primary = backend.primary_of("key")
        replicas[0].ask("REPLICAOF", HOST, primary.port)
    ok(answered(lambda: server.api.post("/v1/matches")))


def test_a_cluster_with_no_replicas_waits_for_none(start):
    node = start(Redis, "--cluster-enabled", "yes")
    node.client.execute_command("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
    server = start(Server, redis_url=node.url, redis_mode="cluster")
    assert Table(server.api, best_of=1).play("rock", "paper")["result"]


def test_a_backup_is_not_taken_for_a_replica(start, tmp_path):
    redis = start(Redis, "--repl-diskless-sync-delay", 2)
    server = start(Server, redis_url=redis.url)
    subprocess.run(["redis-cli", "-u", redis.url, "--rdb", tmp_path / "backup.rdb"], check=True, capture_output=True)
    counts = redis.client.info("commandstats")["cmdstat_eval"]["calls"]
    eventually(lambda: redis.client.info("commandstats")["cmdstat_eval"]["calls"] > counts + 2)
    assert redis.client.get(MARK) == b"0"
    assert Table(server.api, best_of=1).play("rock", "paper")["result"]
