from contextlib import ExitStack, closing

import pytest

from rpsls.conformance.proxy import Proxy
from tests.client.drivers import JavaScript, Nodes, Python


@pytest.fixture
def proxy(api):
    with Proxy(api) as running:
        yield running


@pytest.fixture(params=[Python, pytest.param(JavaScript, marks=pytest.mark.slow)], ids=["python", "javascript"])
def language(request):
    return request.param


@pytest.fixture(scope="session")
def nodes(tmp_path_factory):
    with closing(Nodes(tmp_path_factory.mktemp("nodes"))) as kept:
        yield kept


@pytest.fixture
def connect(nodes, proxy):
    """`connect(language)` gives a new client behind the proxy."""
    with ExitStack() as stack:
        yield lambda language, **options: stack.enter_context(closing(language(nodes, proxy.url, **options)))


@pytest.fixture
def player(connect, language):
    return connect(language)
