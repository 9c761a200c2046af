"""The ways to run Redis. Each is a context manager whose `settings` point a server at it."""

from contextlib import ExitStack
from itertools import combinations
from pathlib import Path
from urllib.parse import quote

import pytest
import redis
import trustme
from redis.crc import REDIS_CLUSTER_HASH_SLOTS as SLOTS
from redis.crc import key_slot

from tests.processes import LOOPBACK, REDIS, Redis, eventually, free_port, patient

HOST = LOOPBACK.address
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

    def __init__(self, folder, *options, password=PASSWORD, machine=LOOPBACK, certified_as=None):
        super().__init__(folder, machine=machine)
        authority, identity = self.folder / "authority.pem", self.folder / "identity.pem"
        AUTHORITY.cert_pem.write_to_path(authority)
        AUTHORITY.issue_cert(certified_as or machine.address).private_key_and_cert_chain_pem.write_to_path(identity)
        self.command += map(str, [
            "--port", 0, "--tls-port", self.port, "--tls-auth-clients", "no", "--tls-ca-cert-file", authority,
            "--tls-cert-file", identity, "--tls-key-file", identity, "--tls-replication", "yes",
            "--requirepass", password, "--masterauth", password,
            "--repl-diskless-sync-delay", 0, *options,
        ])  # fmt: skip
        self.url, self.password = self.url_with(PASSWORD), password
        self.client = redis.Redis.from_url(self.url_with(password), protocol=2, ssl_check_hostname=False, **patient())

    def url_with(self, password, user=""):
        authority = quote(str(self.folder / "authority.pem"))
        return f"rediss://{user}:{quote(password, safe='')}@{self.machine.address}:{self.port}?ssl_ca_certs={authority}"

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
    """Several nodes. `new_machine()` places each node."""

    def __init__(self, folder, new_machine=lambda: LOOPBACK):
        super().__init__()
        self.folder, self.nodes, self._new_machine = Path(folder), [], new_machine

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
        return [node for node in self.nodes if node.is_running]

    def await_successor(self, dead, key):
        """Let Redis notice that this primary has died or is cut off, and promote a replica by itself."""
        self._set_patience(HASTY_MS)
        eventually(lambda: self.primary_of(key, without=dead) is not dead, seconds=90)
        self._set_patience(PATIENT_MS)

    def _add(self, *options):
        node = Node(self.folder / f"node-{len(self.nodes)}", *options, machine=self._new_machine())
        self.nodes.append(self.enter_context(node))
        return node

    def _at(self, port):
        return next(node for node in self.nodes if node.port == int(port))

    @staticmethod
    def _pointing_at(first, *others):
        nodes = ",".join(f"{node.machine.address}:{node.port}" for node in others)
        return {"redis_url": first.url, "redis_nodes": nodes}


class Sentinel(Replicated):
    """A primary, two replicas and three sentinels."""

    @property
    def settings(self):
        names = {"redis_mode": "sentinel", "sentinel_service": "games", "sentinel_password": SENTINEL_PASSWORD}
        return self._pointing_at(*self.sentinels) | names

    def primary_of(self, key, without=None):
        return self._at(self.sentinels[-1].ask("SENTINEL", "GET-MASTER-ADDR-BY-NAME", "games")[1])

    def is_whole(self):
        return len(self.replicas_of(self.primary_of(""))) == 2

    def force_failover(self, primary):
        eventually(lambda: self.sentinels[0].ask("SENTINEL", "FAILOVER", "games"))

    def _assemble(self):
        primary = self._add()
        for _ in range(2):
            # As an option, this would outlast the replica's promotion, and demote it at its next start.
            self._add().ask("REPLICAOF", primary.machine.address, primary.port)
        self.sentinels = [
            Node(
                self.folder / f"sentinel-{n}",
                "--appendonly",
                "no",
                password=SENTINEL_PASSWORD,
                machine=self._new_machine(),
            )
            for n in range(3)
        ]
        eventually(lambda: len(self.replicas_of(primary)) == 2)
        for sentinel in self.sentinels:
            self._start_watching(sentinel, primary)

    def _start_watching(self, sentinel, primary):
        """Each is told of the others, which it would take two seconds to discover."""
        lines = [
            f"myid {sentinel.port:040}",
            f"monitor games {primary.machine.address} {primary.port} 2",
            f"auth-pass games {PASSWORD}",
            f"down-after-milliseconds games {PATIENT_MS}",
            "failover-timeout games 5000",
            *(
                f"known-sentinel games {other.machine.address} {other.port} {other.port:040}"
                for other in self.sentinels
                if other is not sentinel
            ),
        ]
        (sentinel.folder / "sentinel.conf").write_text("".join(f"sentinel {line}\n" for line in lines))
        sentinel.command[:1] = REDIS, "sentinel.conf", "--sentinel"
        self.enter_context(sentinel)
        eventually(lambda: len(sentinel.ask("SENTINEL", "REPLICAS", "games")) == 2)

    def _set_patience(self, milliseconds):
        for sentinel in self.sentinels:
            if sentinel.is_running:
                sentinel.ask("SENTINEL", "SET", "games", "down-after-milliseconds", milliseconds)


class Cluster(Replicated):
    """Three primaries, each with a replica."""

    @property
    def settings(self):
        return self._pointing_at(*self.nodes[:3]) | {"redis_mode": "cluster"}

    def primary_of(self, key, without=None):
        """`without` is a node not to ask, since it may be cut off from the news."""
        informant = next(node for node in self.running if node is not without)
        slot = key_slot(key.encode())

        def owner():
            ports = [
                primary[1] for first, last, primary, *_ in informant.ask("CLUSTER", "SLOTS") if first <= slot <= last
            ]
            return next((node for node in self.nodes if node.port in ports), None)

        # During a failover, a node may for a moment name no owner.
        return eventually(owner)

    def force_failover(self, primary):
        self.replicas_of(primary)[0].ask("CLUSTER", "FAILOVER", "FORCE")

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
            node.ask("CLUSTER", "MEET", other.machine.address, other.port, buses[other])
        for primary, replica in zip(primaries, replicas, strict=True):
            eventually(lambda primary=primary, replica=replica: replica.ask("CLUSTER", "REPLICATE", primary.id))
        eventually(self.is_whole, 90)

    def is_whole(self):
        return all(map(self._is_settled, self.nodes)) and sum(bool(node.follows) for node in self.nodes) == 3

    @staticmethod
    def _is_settled(node):
        return b"cluster_state:ok" in node.ask("CLUSTER", "INFO") and node.ask("CLUSTER", "NODES").count(b"slave") == 3

    def _set_patience(self, milliseconds):
        for node in self.running:
            node.client.config_set("cluster-node-timeout", milliseconds)


ALL = [Standalone, *(pytest.param(kind, marks=pytest.mark.slow) for kind in (Secured, Sentinel, Cluster))]
