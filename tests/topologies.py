"""The ways to run Redis. Each is a context manager whose `settings` point a server at it."""

from contextlib import ExitStack
from itertools import combinations
from pathlib import Path
from urllib.parse import quote

import pytest
import redis
import trustme
from redis.backoff import NoBackoff
from redis.crc import REDIS_CLUSTER_HASH_SLOTS as SLOTS
from redis.crc import key_slot
from redis.retry import Retry

from tests.processes import REDIS, Redis, eventually, free_port

HOST = "127.0.0.1"
PASSWORD = "p@ss/of:redis"
SENTINEL_PASSWORD = "password-of-the-sentinels"
# A node is given up for dead only when a test says so, and never because the machine is busy.
PATIENT_MS, HASTY_MS = 60_000, 1000

AUTHORITY = trustme.CA()


class Standalone(Redis):
    @property
    def settings(self):
        return {"redis_url": self.url}

    def primary_of(self, key):
        return self


class Node(Standalone):
    """A Redis that speaks only TLS, and wants a password."""

    def __init__(self, folder, *options, password=PASSWORD):
        super().__init__(folder)
        authority, identity = self.folder / "authority.pem", self.folder / "identity.pem"
        AUTHORITY.cert_pem.write_to_path(authority)
        AUTHORITY.issue_cert(HOST).private_key_and_cert_chain_pem.write_to_path(identity)
        self.command += map(str, [
            "--port", 0, "--tls-port", self.port, "--tls-auth-clients", "no", "--tls-ca-cert-file", authority,
            "--tls-cert-file", identity, "--tls-key-file", identity, "--tls-replication", "yes",
            "--requirepass", password, "--masterauth", password,
            "--appendfsync", "no", "--repl-diskless-sync-delay", 0, *options,
        ])  # fmt: skip
        self.url = self.url_with(PASSWORD)
        self.client = redis.Redis.from_url(self.url_with(password), retry=Retry(NoBackoff(), 0), protocol=2)

    def url_with(self, password, user=""):
        authority = quote(str(self.folder / "authority.pem"))
        return f"rediss://{user}:{quote(password, safe='')}@{HOST}:{self.port}?ssl_ca_certs={authority}"

    def ask(self, *command):
        """The reply as Redis gave it, which the client would parse by the command's name."""
        return self.client.execute_command(*(str(part).encode() for part in command))

    @property
    def follows(self):
        """The port of the primary that this replica is in step with."""
        role = self.ask("ROLE")
        return role[2] if role[0] == b"slave" and role[3] == b"connected" else None


class Secured(Node):
    """The server is a user with no more rights than the docs ask for."""

    def __init__(self, folder):
        rights = ["~rpsls:*", "&rpsls:*", "+@all", "-@dangerous"]
        super().__init__(folder, "--user", "rpsls", "on", f">{PASSWORD}", *rights, password="not the server's")
        self.url = self.url_with(PASSWORD, "rpsls")


class Replicated(ExitStack):
    """Several nodes. `settings` ask that one replica confirm each write."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.nodes = Path(folder), []

    def __enter__(self):
        try:
            self._assemble()
        except BaseException:
            self.close()
            raise
        return self

    def replicas_of(self, primary):
        return [node for node in self.running if node.follows == primary.port]

    @property
    def running(self):
        return [node for node in self.nodes if node.process.poll() is None]

    def await_successor(self, dead, key):
        """Let Redis notice that this primary has died, and promote a replica by itself."""
        self._set_patience(HASTY_MS)
        eventually(lambda: self.primary_of(key) is not dead, seconds=90)
        self._set_patience(PATIENT_MS)

    def _add(self, *options):
        self.nodes.append(self.enter_context(Node(self.folder / f"node-{len(self.nodes)}", *options)))
        return self.nodes[-1]

    def _at(self, port):
        return next(node for node in self.nodes if node.port == int(port))

    @staticmethod
    def _pointing_at(first, *others):
        nodes = ",".join(f"{HOST}:{node.port}" for node in others)
        return {"redis_url": first.url, "redis_nodes": nodes, "min_replicas": 1}


class Sentinel(Replicated):
    """A primary, two replicas and three sentinels."""

    @property
    def settings(self):
        names = {"redis_mode": "sentinel", "sentinel_service": "games", "sentinel_password": SENTINEL_PASSWORD}
        return self._pointing_at(*self.sentinels) | names

    def primary_of(self, key):
        return self._at(self.sentinels[-1].ask("SENTINEL", "GET-MASTER-ADDR-BY-NAME", "games")[1])

    def _assemble(self):
        primary = self._add()
        for _ in range(2):
            self._add("--replicaof", HOST, primary.port)
        eventually(lambda: len(self.replicas_of(primary)) == 2)
        self.sentinels = [self._watching(primary, self.folder / f"sentinel-{number}") for number in range(3)]
        eventually(lambda: all(len(each.ask("SENTINEL", "SENTINELS", "games")) == 2 for each in self.sentinels))

    def _watching(self, primary, folder):
        sentinel = Node(folder, "--appendonly", "no", password=SENTINEL_PASSWORD)
        (folder / "sentinel.conf").write_text(
            f"sentinel monitor games {HOST} {primary.port} 2\n"
            f"sentinel auth-pass games {PASSWORD}\n"
            f"sentinel down-after-milliseconds games {PATIENT_MS}\n"
            "sentinel failover-timeout games 5000\n"
        )
        sentinel.command[:1] = REDIS, "sentinel.conf", "--sentinel"
        return self.enter_context(sentinel)

    def _set_patience(self, milliseconds):
        for sentinel in self.sentinels:
            if sentinel.process.poll() is None:
                sentinel.ask("SENTINEL", "SET", "games", "down-after-milliseconds", milliseconds)


class Cluster(Replicated):
    """Three primaries, each with a replica."""

    @property
    def settings(self):
        return self._pointing_at(*self.nodes[:3]) | {"redis_mode": "cluster"}

    def primary_of(self, key):
        ranges, slot = self.running[0].ask("CLUSTER", "SLOTS"), key_slot(key.encode())
        return next(self._at(primary[1]) for first, last, primary, *_ in ranges if first <= slot <= last)

    def _assemble(self):
        buses = {}
        for _ in range(6):
            bus = free_port()
            node = self._add(
                "--cluster-enabled", "yes", "--cluster-port", bus, "--tls-cluster", "yes",
                "--cluster-node-timeout", PATIENT_MS, "--cluster-replica-validity-factor", 0,
            )  # fmt: skip
            node.id, buses[node] = node.ask("CLUSTER", "MYID").decode(), bus
            node.ask("CLUSTER", "SET-CONFIG-EPOCH", len(buses))
        primaries, replicas = self.nodes[:3], self.nodes[3:]
        for number, primary in enumerate(primaries):
            primary.ask("CLUSTER", "ADDSLOTSRANGE", number * SLOTS // 3, (number + 1) * SLOTS // 3 - 1)
        for node, other in combinations(self.nodes, 2):
            node.ask("CLUSTER", "MEET", HOST, other.port, buses[other])
        for primary, replica in zip(primaries, replicas, strict=True):
            eventually(lambda primary=primary, replica=replica: replica.ask("CLUSTER", "REPLICATE", primary.id))
        eventually(lambda: all(map(self._is_settled, self.nodes)) and all(node.follows for node in replicas), 90)

    @staticmethod
    def _is_settled(node):
        return b"cluster_state:ok" in node.ask("CLUSTER", "INFO") and node.ask("CLUSTER", "NODES").count(b"slave") == 3

    def _set_patience(self, milliseconds):
        for node in self.running:
            node.client.config_set("cluster-node-timeout", milliseconds)


ALL = [Standalone, *(pytest.param(kind, marks=pytest.mark.slow) for kind in (Secured, Sentinel, Cluster))]
