"""The Python client and the proxy variables."""

import os

import pytest

from rpsls.client import AsyncClient, Client
from tests.backends import Receiver
from tests.client.friend import refused
from tests.processes import free_port


@pytest.fixture
def environment(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return lambda **variables: [monkeypatch.setenv(*each) for each in variables.items()]


def test_variables_that_are_not_for_this_server_are_no_matter(server, environment):
    environment(NO_PROXY="fd00::/8, 127.0.0.1", ALL_PROXY=f"socks5://127.0.0.1:{free_port()}")
    with Client(server.url, retry_seconds=0) as client:
        assert client.resolve("rock", "paper").outcome == "b"


def test_a_proxy_is_used(environment):
    with Receiver() as receiver:
        environment(NO_PROXY="fd00::/8", HTTP_PROXY=receiver.origin.removeprefix("http://"))
        url = f"http://127.0.0.1:{free_port()}"
        with Client(url, retry_seconds=0) as client, refused("bad-reply"):
            client.resolve("rock", "paper")
        assert receiver.got(f"{url}/v1/resolve") == [{"a": "rock", "b": "paper"}]


@pytest.mark.parametrize("kind", [Client, AsyncClient])
def test_one_that_cannot_be_used_is_named_without_its_password(server, environment, kind):
    environment(HTTP_PROXY="ftp://me:secret@127.0.0.1")
    with refused("malformed", "HTTP_PROXY") as caught:
        kind(server.url)
    assert "secret" not in str(caught.value)
