"""Three servers and their Redis, each on a machine of its own, and the faults that can befall them.

A fault does its damage, waits, and mends it. Faults come one at a time. Those of the network and the clocks
check that they took effect, since a kernel or a library could ignore them in silence.
"""

import signal
import time
from contextlib import ExitStack, contextmanager

from tests.clocks import FAKETIME, Clocks
from tests.processes import Server, eventually
from tests.soak.history import TURN_SECONDS
from tests.soak.network import Network
from tests.topologies import Cluster, Sentinel, Standalone

TOPOLOGIES = {"standalone": Standalone, "sentinel": Sentinel, "cluster": Cluster}
# Servers take the time from Redis, so their own clocks can be anything.
SERVER_SKEWS = -3600, 0, 3600
FAULTS = {}


def fault(*needs):
    """`needs` are from "replicas", "network" and "clocks"."""

    def listed(function):
        FAULTS[function.__name__] = function, set(needs)
        return function

    return listed


class Deployment(ExitStack):
    def __init__(self, folder, network, chance, wrong_clocks=True):
        super().__init__()
        self.folder, self.network, self.chance = folder, network, chance
        self.clocks = wrong_clocks and FAKETIME and Clocks(folder)

    def start(self, topology, servers, maxmemory, **settings):
        if topology == "standalone":
            self.redis = self.enter_context(
                Standalone(self.folder / "redis", "--appendfsync", "always", machine=self._machine())
            )
            self.nodes = [self.redis]
        else:
            self.redis = self.enter_context(TOPOLOGIES[topology](self.folder / "redis", self._machine))
            self.nodes = self.redis.nodes
        for node in self.nodes:
            node.client.config_set("maxmemory", maxmemory)
            node.command += "--maxmemory", str(maxmemory)
        self.sentinels = getattr(self.redis, "sentinels", [])
        settings |= self.redis.settings
        self.servers = [
            self.enter_context(Server(self.folder / f"server-{n}", machine=self._machine(skew), **settings))
            for n, skew in enumerate(SERVER_SKEWS[:servers])
        ]
        has = {"replicas": len(self.nodes) > 1, "network": isinstance(self.network, Network), "clocks": self.clocks}
        self.faults = [name for name, (_, needs) in FAULTS.items() if all(has[need] for need in needs)]

    def strike(self, name):
        FAULTS[name][0](self)
        if len(self.nodes) > 1:
            eventually(self.redis.is_whole, seconds=120)
        eventually(lambda: all(server.is_ready() for server in self.servers), seconds=120)

    def a_server(self):
        return self.chance.choice(self.servers)

    def a_primary(self):
        """A primary, and a key that it holds."""
        key = f"key-{self.chance.random()}"
        return self.redis.primary_of(key), key

    def _machine(self, skew=0):
        machine = self.network.new_machine()
        return self.clocks.skewed(machine, skew) if self.clocks else machine


@contextmanager
def frozen(process):
    process.signal(signal.SIGSTOP)
    yield
    process.signal(signal.SIGCONT)


@fault()
def kill_a_server(site):
    server = site.a_server()
    server.kill()
    server.start()


@fault()
def stop_a_server(site):
    server = site.a_server()
    server.stop()
    server.start()


@fault()
def freeze_a_server(site):
    with frozen(site.a_server()):
        time.sleep(3)


@fault()
def close_every_connection_to_a_primary(site):
    primary, _ = site.a_primary()
    for kind in "normal", "pubsub":
        eventually(lambda kind=kind: primary.client.client_kill_filter(_type=kind, skipme=True) >= 0, seconds=120)


@fault()
def restart_a_primary(site):
    primary, _ = site.a_primary()
    primary.kill()
    primary.start()


@fault()
def freeze_a_primary_for_a_whole_turn(site):
    with frozen(site.a_primary()[0]):
        time.sleep(TURN_SECONDS + 1)


@fault("replicas")
def kill_a_primary_until_it_is_replaced(site):
    primary, key = site.a_primary()
    primary.kill()
    site.redis.await_successor(primary, key)
    primary.start()


@fault("replicas")
def replace_a_primary_that_is_still_running(site):
    """It goes on taking writes until it is told, and under Sentinel its other replica goes on confirming them."""
    primary, key = site.a_primary()
    site.redis.force_failover(primary)
    eventually(lambda: site.redis.primary_of(key) is not primary, seconds=90)


@fault("replicas", "network")
def partition_a_primary_with_one_server(site):
    """The server goes on writing to a primary that the rest are about to replace."""
    primary, key = site.a_primary()
    minority, replicas = [primary, site.a_server()], site.redis.replicas_of(primary)
    majority = [each for each in (*site.nodes, *site.sentinels, *site.servers) if each not in minority]
    with site.network.dropping(minority, majority):
        site.redis.await_successor(primary, key)
        # A replica that came back to the old primary could confirm writes that the new one will never have.
        eventually(lambda: all(replica.ask("ROLE")[2:3] != [primary.port] for replica in replicas), seconds=60)


@fault("replicas", "network")
def partition_a_primary_from_its_replicas(site):
    primary, _ = site.a_primary()
    with site.network.dropping([primary], site.redis.replicas_of(primary)):
        time.sleep(3)
        eventually(lambda: not site.servers[0].is_ready())


@fault("network")
def partition_a_server_from_redis(site):
    """What it had sent arrives when the link is back, long after it gave up."""
    with site.network.dropping([server := site.a_server()], [*site.nodes, *site.sentinels]):
        time.sleep(4)
        eventually(lambda: not server.is_ready())


@fault("network")
def stall_the_replies_of_a_primary(site):
    """Writes are saved, and no server hears so."""
    with site.network.dropping([site.a_primary()[0]], site.servers, both_ways=False):
        time.sleep(3)
        eventually(lambda: not site.servers[0].is_ready())


@fault("network")
def slow_the_link_of_a_primary(site):
    primary, _ = site.a_primary()
    with site.network.distant(primary, round_trip=0.4):
        time.sleep(4)
        asked = time.monotonic()
        eventually(primary.client.ping, seconds=120)
        assert time.monotonic() - asked > 0.39


@fault("clocks")
def step_the_clock_of_a_primary(site):
    """It stays wrong, so Redis's nodes come to disagree by more than a turn."""
    (primary, _), skew = site.a_primary(), site.chance.choice([-1.5, -0.5, 0.5, 1.5]) * TURN_SECONDS
    site.clocks.set(primary.machine, skew)
    eventually(lambda: abs(primary.client.time()[0] - time.time() - skew) < 2)
