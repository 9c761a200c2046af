"""With `min_replicas`, a read waits for what others wrote. No server runs here: its heartbeat would hide a flaw."""

import asyncio
import signal

import pytest

from rpsls.settings import Settings
from rpsls.store.errors import StoreUnavailable
from rpsls.store.redis.database import Database
from rpsls.store.rule_sets.records import GET
from tests.processes import eventually
from tests.topologies import HOST, Node

pytestmark = pytest.mark.slow


def read(primary, key):
    async def run():
        database = Database(Settings(redis_url=primary.url, min_replicas=1))
        try:
            return (await database.run(GET, (key,), "field", 0, 100))[1] or None
        finally:
            await database.close()

    return asyncio.run(run())


@pytest.mark.parametrize("expiry", [-1, 2**42], ids=["lasting", "expiring"])
def test_read_waits_for_the_replica_and_changes_nothing(start, expiry):
    primary = start(Node)
    replica = start(Node, "--replicaof", HOST, primary.port)
    primary.client.hset("key", "field", "old")
    if expiry > 0:
        primary.client.pexpireat("key", expiry)
    eventually(lambda: replica.follows and primary.client.wait(1, 100))
    assert (read(primary, "key"), read(primary, "absent")) == (b"old", None)
    assert (primary.client.pexpiretime("key"), primary.client.keys()) == (expiry, [b"key"])

    replica.signal(signal.SIGSTOP)
    primary.client.hset("key", "field", "new")
    with pytest.raises(StoreUnavailable, match="replicas"):
        read(primary, "key")
