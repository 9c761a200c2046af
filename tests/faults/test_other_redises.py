"""Redis as other people run it: old, restricted, managed, or named by a URL that was written for another program."""

import asyncio
import socket
import socketserver
from contextlib import contextmanager, suppress
from threading import Thread

import pytest

from rpsls.settings import Settings
from rpsls.store.errors import StoreUnavailable
from rpsls.store.redis.database import Database
from rpsls.store.redis.heartbeat import Heartbeat
from tests.faults.signs import UNAVAILABLE, answered, logged
from tests.players import Table, ok, refusal
from tests.processes import Redis, Server, eventually
from tests.topologies import HOST, SENTINEL_PASSWORD, Node, Sentinel

pytestmark = pytest.mark.slow


@contextmanager
def rewriting(redis, old, new):
    """The URL of a relay that changes a few bytes of the commands, to make this Redis answer as another would."""

    def pump(source, target, change):
        with suppress(OSError):
            while data := source.recv(1 << 20):
                target.sendall(change(data))
            target.shutdown(socket.SHUT_WR)

    def relay(client, *_):
        with socket.create_connection((HOST, redis.port)) as server:
            Thread(target=pump, args=(server, client, bytes), daemon=True).start()
            pump(client, server, lambda data: data.replace(old, new))

    with socketserver.ThreadingTCPServer((HOST, 0), relay) as listener:
        Thread(target=listener.serve_forever, args=(0.02,)).start()
        try:
            yield f"redis://{HOST}:{listener.server_address[1]}"
        finally:
            listener.shutdown()


def beats(**settings):
    """Whether a server with these settings could write its heartbeat."""

    async def run():
        database = Database(Settings(**settings))
        try:
            await database.survey()
            await Heartbeat(database).beat()
        except StoreUnavailable:
            return False
        finally:
            await database.close()
        return True

    return asyncio.run(run())


def test_redis_6_is_named(redis, caplog):
    """Redis 6 reads a script's line of flags as Lua, as later ones do if it is misspelled."""
    with rewriting(redis, b"#!lua", b"#?lua") as url:
        assert not beats(redis_url=url)
    assert caplog.messages == ["Redis cannot be used: it is too old, as rpsls needs Redis 7.0 or later, or Valkey"]


@pytest.mark.parametrize(
    ("options", "min_replicas", "remedy"),
    [
        ("--user default on nopass ~* resetchannels +@all", 0, "give the user &rpsls:*"),
        ("--user default on nopass ~* &* +@all -subscribe", 0, "+@pubsub"),
        ("--user default on nopass ~other:* &* +@all", 0, "give the user ~rpsls:*"),
        ("--user default on nopass ~* &* +@all -@scripting", 0, "give the user +@scripting"),
        ("--user default on nopass ~* &* +@all -wait", 1, "does not allow WAIT, so allow it"),
        ("--rename-command WAIT hidden", 1, "does not allow WAIT, so allow it"),
    ],
)
def test_what_redis_forbids_is_named(start, caplog, options, min_replicas, remedy):
    assert not beats(redis_url=start(Redis, *options.split()).url, min_replicas=min_replicas)
    (message,) = caplog.messages
    assert remedy in message


def test_wait_is_not_needed_without_replicas(start):
    assert beats(redis_url=start(Redis, "--rename-command", "WAIT", "hidden").url)


def test_a_server_without_channels_says_so_once_saves_nothing_and_recovers(start):
    redis = start(Redis)
    redis.client.execute_command("ACL", "SETUSER", "default", "resetchannels")
    server = start(Server, redis_url=redis.url, ready="/healthz")
    eventually(lambda: logged(server, "error"))
    assert refusal(server.api.post("/v1/matches")) == refusal(server.api.get("/readyz")) == UNAVAILABLE
    assert redis.client.keys() == []

    redis.client.execute_command("ACL", "SETUSER", "default", "&rpsls:*")
    ok(answered(lambda: server.api.get("/readyz")))
    assert Table(server.api, best_of=1).play("rock", "paper")["result"]
    assert logged(server, "error") == [
        "Redis cannot be used: it does not let this user publish and subscribe, so give the user &rpsls:* and +@pubsub"
    ]


@pytest.mark.parametrize(
    ("section", "warnings"), [(b"'memory'", ["appendonly"]), (b"'persistence'", ["noeviction"])], ids=str
)
def test_info_may_leave_fields_out(start, caplog, section, warnings):
    redis = start(Redis, "--maxmemory", "100mb", "--maxmemory-policy", "allkeys-lru", "--appendonly", "no")
    with rewriting(redis, section, b"'cpu'".ljust(len(section))) as url:
        assert beats(redis_url=url)
    for remedy, message in zip(warnings, caplog.messages, strict=True):
        assert remedy in message


def test_a_url_that_asks_for_decoded_replies_still_wakes_waiters(start, redis, api, threads):
    url = redis.url.replace("redis://", "valkey://") + "/0?decode_responses=True&max_connections=5&retry_on_timeout=1"
    table = Table(start(Server, redis_url=url).api, api)
    held = threads.submit(table.a.commit, "rock", wait=30)
    eventually(lambda: table.b.look()["seats"]["a"]["committed"])
    ok(table.b.commit("paper"))
    # Unwoken, it would read again by itself after 15 seconds.
    assert ok(held.result(12))["status"] == "revealing"


def test_the_tls_options_of_the_manual(start, caplog):
    node = start(Node, certified_as="redis.example")
    trusting, bare = node.url, node.url.partition("?")[0]
    assert not beats(redis_url=trusting)
    assert "IP address mismatch" in caplog.text
    assert not beats(redis_url=f"{bare}?ssl_check_hostname=false")
    assert beats(redis_url=f"{trusting}&ssl_check_hostname=false&ssl_exclude_verify_flags=VERIFY_X509_STRICT")
    for spelling in "none", "CERT_NONE", "None":
        assert beats(redis_url=f"{bare.replace('rediss', 'valkeys')}?ssl_cert_reqs={spelling}")

    node.client.config_set("tls-auth-clients", "yes")
    identity = node.folder / "identity.pem"
    assert not beats(redis_url=f"{bare}?ssl_cert_reqs=none")
    assert beats(redis_url=f"{bare}?ssl_cert_reqs=none&ssl_certfile={identity}&ssl_keyfile={identity}")


def test_sentinels_with_an_acl_user(start, caplog):
    backend = start(Sentinel)
    for sentinel in backend.sentinels:
        sentinel.ask("ACL", "SETUSER", "asker", "on", ">its own", "+sentinel|masters")
    assert not beats(**backend.settings | {"sentinel_password": "its own"})
    assert eventually(
        lambda: beats(**backend.settings | {"sentinel_username": "asker", "sentinel_password": "its own"})
    )

    assert not beats(redis_url=backend.sentinels[0].url_with(SENTINEL_PASSWORD))
    assert "if it is a sentinel, set --redis-mode" in caplog.text
