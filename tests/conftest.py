import gc
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from importlib import import_module
from itertools import count
from pkgutil import walk_packages

import pytest
from hypothesis import HealthCheck, settings

import rpsls
from tests import releases, topologies
from tests.processes import Redis, Server

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# The tests start Python hundreds of times, and each start would compile the whole service again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Threads of a numeric library spin while they wait for a core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# These have the longest tests. They go first, so that no worker is left to finish one alone.
SLOWEST_FOLDERS = [
    "soak",
    "contract",
    "deploy",
    "conformance",
    "faults",
    "browser",
    "tournaments",
    "runtime",
    "play",
    "balance",
]


def pytest_xdist_auto_num_workers():
    """Much of the time is spent waiting for deadlines and failovers."""
    return min(2 * os.cpu_count(), 8)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a costly fixture go to one worker: those of one topology, or else of one file.

    A fault test starts processes of its own, so it goes to any worker, unless it names an `xdist_group`.
    """
    for item in items:
        if "topology" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group(item.callspec.params["topology"].__name__))
        elif item.path.parent.name not in ("soak", "faults") and not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}.{item.path.stem}"))
    ranks = {folder: rank for rank, folder in enumerate(SLOWEST_FOLDERS)}
    # A topology keeps running once it has started, so those come next, and only quick tests follow.
    items.sort(
        key=lambda item: (
            len(ranks) if "topology" in item.fixturenames else ranks.get(item.path.parent.name, len(ranks) + 1)
        )
    )


def pytest_collection_finish(session):
    """Hypothesis draws on the constants in whichever of our modules are loaded, so a seed needs all of them."""
    if any(item.get_closest_marker("hypothesis") for item in session.items):
        for module in walk_packages(rpsls.__path__, "rpsls."):
            if not module.name.endswith("__main__"):
                import_module(module.name)
    gc.freeze()  # What is loaded by now stays, and need not be searched for garbage again and again.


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
def topology(request, tmp_path_factory):
    """Each way to run Redis, in turn."""
    with request.param(tmp_path_factory.mktemp("topology")) as running:
        yield running


@pytest.fixture(scope="session")
def replicas(topology, tmp_path_factory):
    """Clients of two servers that share one Redis, once for each way to run Redis."""
    with (
        Server(tmp_path_factory.mktemp("first"), **topology.settings) as first,
        Server(tmp_path_factory.mktemp("second"), **topology.settings) as second,
    ):
        yield first.api, second.api


@pytest.fixture(scope="session")
def first_release():
    """Release 1.0.0, installed, for the tests that open what its page kept in a browser."""
    return releases.installed("1.0.0")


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
