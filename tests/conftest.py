from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import count

import pytest
from hypothesis import HealthCheck, settings

from tests import topologies
from tests.processes import Redis, Server

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def redis(tmp_path_factory):
    with Redis(tmp_path_factory.mktemp("redis")) as running:
        yield running


@pytest.fixture(scope="session")
def server(tmp_path_factory, redis):
    with Server(tmp_path_factory.mktemp("server"), redis_url=redis.url) as running:
        yield running
    assert "traceback" not in running.output().lower()


@pytest.fixture(scope="session")
def api(server):
    return server.api


@pytest.fixture(scope="session", params=topologies.ALL, ids=lambda topology: topology.__name__.lower())
def replicas(request, tmp_path_factory):
    """Clients of two servers that share one Redis, once for each way to run Redis."""
    folder = tmp_path_factory.mktemp("replicas")
    with (
        request.param(folder / "redis") as backend,
        Server(folder / "first", **backend.settings) as first,
        Server(folder / "second", **backend.settings) as second,
    ):
        yield first.api, second.api


@pytest.fixture
def start(tmp_path):
    """`start(Server, redis_url=...)` or `start(Redis)` gives a process that is stopped when the test ends."""
    numbers = count()
    with ExitStack() as stack:
        yield lambda kind, *args, **options: stack.enter_context(kind(tmp_path / str(next(numbers)), *args, **options))


@pytest.fixture
def threads():
    with ThreadPoolExecutor(64) as pool:
        yield pool
