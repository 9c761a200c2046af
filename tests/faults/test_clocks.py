"""A Redis primary's clock is wrong, or jumps."""

import time

import pytest

from tests.backends import Backend
from tests.clocks import FAKETIME, Clocks
from tests.faults.signs import answered, key_of, moment
from tests.players import Table, ok
from tests.processes import LOOPBACK, Redis, Server, eventually
from tests.topologies import Cluster

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not FAKETIME, reason="libfaketime is not installed")]

HOUR = 3600


@pytest.fixture
def clocks(tmp_path):
    return Clocks(tmp_path)


def set_clock(clocks, node, seconds, server):
    clocks.set(node.machine, seconds)
    eventually(lambda: abs(node.client.time()[0] - time.time() - seconds) < 5)
    ok(answered(lambda: server.api.get("/readyz")))


def half_played(server):
    table = Table(server.api, best_of=1, turn_seconds=30)
    table.lock("rock", "paper")
    ok(table.a.reveal())
    return table


def test_a_jump_of_one_primary_in_a_cluster_costs_its_matches_no_time(start, clocks):
    cluster = start(Cluster, lambda: clocks.skewed(LOOPBACK, 0))
    server = start(Server, **cluster.settings)
    timekeeper = cluster.primary_of("rpsls:pulse:{service}")
    table = eventually(lambda: cluster.primary_of(key_of(each := half_played(server))) is not timekeeper and each)
    # Past the turn, and short of the minute after which a node takes the others for dead.
    set_clock(clocks, cluster.primary_of(key_of(table)), 40, server)
    assert ok(answered(table.b.reveal))["result"] == {"outcome": "b", "reason": "score"}

    # A tournament is saved only within five seconds of its reminder, which must be measured on one clock.
    host, players = Backend(server.api), [{"player": "first"}, {"player": "second"}]
    for _ in range(20):
        ok(answered(lambda: host.ask("POST", "/tournaments", {"format": "knockout", "players": players})))


def test_an_outage_is_given_back_after_the_clock_has_gone_back(start, clocks):
    redis = start(Redis, machine=clocks.skewed(LOOPBACK, 0))
    server = start(Server, redis_url=redis.url)
    # The jump forward is logged as an outage, which then lies ahead of the clock.
    for seconds in HOUR, 0:
        set_clock(clocks, redis, seconds, server)
    table = half_played(server)
    deadline = moment(table.a.look()["deadline"])
    assert deadline < time.time() + 60

    redis.kill()
    time.sleep(2)
    redis.start()
    ok(answered(lambda: server.api.get("/readyz")))
    assert 2 <= moment(ok(answered(lambda: server.api.get(table.path)))["deadline"]) - deadline < HOUR / 2
