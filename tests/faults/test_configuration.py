"""What an operator is told when Redis is set up wrongly."""

import subprocess
from urllib.parse import quote

import pytest

from tests.faults.signs import UNAVAILABLE, logged
from tests.players import refusal
from tests.processes import RPSLS, Redis, Server, eventually
from tests.topologies import PASSWORD, SENTINEL_PASSWORD, Cluster, Node, Sentinel

pytestmark = pytest.mark.slow

WRONG = "an-old-secret"


def assert_refuses(server, cause):
    assert refusal(reply := server.api.post("/v1/matches")) == refusal(server.api.get("/readyz")) == UNAVAILABLE
    eventually(lambda: any(cause in message for message in logged(server, "error")), seconds=10)
    for secret in WRONG, PASSWORD, quote(PASSWORD, safe=""), SENTINEL_PASSWORD, "Traceback":
        assert secret not in server.output() + reply.text


@pytest.mark.parametrize("kind", [Node, Sentinel, Cluster])
def test_wrong_password(start, kind):
    settings = start(kind).settings
    mistakes = [{"redis_url": settings["redis_url"].replace(quote(PASSWORD, safe=""), WRONG)}]
    if kind is Sentinel:
        mistakes.append({"sentinel_password": WRONG})
        assert_refuses(start(Server, ready="/healthz", **settings | {"sentinel_service": "x"}), "no service named x")
    for mistake in mistakes:
        assert_refuses(start(Server, ready="/healthz", **settings | mistake), "invalid username-password pair")


def test_certificate_from_an_unknown_authority(start):
    url = start(Node).url.partition("?")[0]
    assert_refuses(start(Server, ready="/healthz", redis_url=url), "certificate verify failed")


@pytest.mark.parametrize("url", [f"redis://:{WRONG}/x@127.0.0.1", f"redis://:{WRONG}@127.0.0.1?colour=red", WRONG])
def test_unreadable_url_stops_the_server_and_is_not_shown(url):
    result = subprocess.run([RPSLS, "serve", "--redis-url", url], capture_output=True, text=True, timeout=120)
    assert result.returncode == 2
    assert "--redis-url" in result.stderr
    assert WRONG not in result.stderr


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("--maxmemory 100mb", []),
        ("--maxmemory 100mb --maxmemory-policy volatile-lru --appendonly no", ["noeviction", "appendonly yes"]),
    ],
)
def test_warnings_come_once_at_the_start(start, options, advice):
    server = start(Server, redis_url=start(Redis, *options.split()).url)
    assert server.is_ready()
    for remedy, warning in zip(advice, logged(server, "warning"), strict=True):
        assert remedy in warning
