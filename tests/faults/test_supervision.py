"""A background task that fails is started again, and one that cannot be fails the health check."""

import asyncio

import pytest

from rpsls.services.runtime.health import Health, Unhealthy
from tests.players import ok
from tests.processes import Redis, Server, eventually
from tests.wire import measure


@pytest.mark.slow
def test_the_heartbeat_outlives_a_fault_that_nobody_foresaw(start):
    redis = start(Redis)
    server = start(Server, redis_url=redis.url)
    [outages] = redis.client.keys("rpsls:outages:*")
    redis.client.zadd(outages, {"not an outage": 2**50})
    eventually(lambda: measure(server, "rpsls_task_restarts_total", task="heartbeat") > 1)
    ok(server.api.get("/healthz"))

    redis.client.zrem(outages, "not an outage")
    restarts = measure(server, "rpsls_task_restarts_total")
    [beat] = redis.client.keys("rpsls:pulse:*")
    last = int(redis.client.get(beat))
    eventually(lambda: int(redis.client.get(beat)) > last + 1500)
    assert measure(server, "rpsls_task_restarts_total") <= restarts + 1


def test_a_task_that_has_stopped_for_good_fails_the_check():
    async def cancelled():
        raise asyncio.CancelledError

    async def run():
        health = Health(heartbeat=None)
        async with health.supervising(doomed=cancelled):
            health.alive()
            await asyncio.sleep(0)
            health.alive()

    with pytest.raises(Unhealthy, match="doomed"):
        asyncio.run(run())
