"""The Redis that a server runs for itself."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from functools import partial

import httpx
import pytest
import redis

from tests.faults.signs import answered, logged
from tests.players import Table, ok
from tests.processes import REDIS, RPSLS, Server, eventually, free_port

# The server leads a process group, as it does in a terminal, whose Ctrl-C goes to the whole group.
AS_A_JOB = sys.executable, "-c", "import os, sys; os.setpgrp(); os.execv(sys.argv[1], sys.argv[1:])", RPSLS


@pytest.fixture
def data(tmp_path_factory):
    """A data folder, whose Redis is not left running if a test fails."""
    folder = tmp_path_factory.mktemp("d")
    yield folder
    with suppress(redis.RedisError):
        client_of(folder).shutdown()


def client_of(folder):
    return redis.Redis.from_url(f"unix://{folder}/redis.sock")


def pid_of(folder):
    return client_of(folder).info("server")["process_id"]


def clean_exits(folder):
    return (folder / "redis.log").read_text().count("ready to exit")


def is_free(port):
    with socket.create_server(("127.0.0.1", port)):
        return True


def half_played(server):
    table = Table(server.api, best_of=1)
    table.lock("rock", "paper")
    ok(table.a.reveal())
    return table


def assert_finishes(table):
    assert ok(answered(table.b.reveal))["result"] == {"outcome": "b", "reason": "score"}


def refused(*flags, **environment):
    command = [RPSLS, "serve", "--port", str(free_port()), *flags]
    result = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=120)
    assert result.returncode == 1
    (message,) = result.stderr.splitlines()
    return message


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_match_goes_on_after_kill_9_of_the_server_and_of_its_redis(start, data, workers):
    server = start(Server, data_dir=data, workers=workers)
    first, second, orphan = half_played(server), half_played(server), pid_of(data)
    server.kill()
    eventually(lambda: is_free(server.port))
    server.start()
    assert_finishes(first)
    assert pid_of(data) != orphan
    assert clean_exits(data) == 1

    os.kill(pid_of(data), signal.SIGKILL)
    assert_finishes(second)
    assert "Redis ended with status -9, and is being started again" in logged(server, "error")


@pytest.mark.slow
def test_both_killed_at_once_as_in_a_crash(start, data):
    server = start(Server, data_dir=data)
    table, pid = half_played(server), pid_of(data)
    server.kill()
    os.kill(pid, signal.SIGKILL)
    server.start()
    assert_finishes(table)


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT], ids=["sigterm", "ctrl-c"])
def test_clean_stop_takes_redis_along(start, data, stop, workers):
    server = start(Server, data_dir=data, workers=workers, program=AS_A_JOB)
    eventually(lambda: logged(server, "info").count("Application startup complete.") == workers)
    os.killpg(server.process.pid, stop)
    assert server.process.wait(15) == 0
    assert clean_exits(data) == 1
    assert {entry["level"] for entry in server.log()} == {"info"}


@pytest.mark.slow
def test_second_server_on_a_folder_is_told_how_to_share_it(start, data):
    table = half_played(start(Server, data_dir=data))
    message = refused("--data-dir", data)
    assert f"Another server is using {data}" in message
    table.b.api = start(Server, redis_url=message.split()[-1]).api
    assert_finishes(table)


@pytest.mark.slow
def test_data_path_too_long_for_a_socket(start, data):
    server = start(Server, data_dir=data / ("Ünïcode, spaces & 100% " * 6))
    table = half_played(server)
    server.stop()
    server.start()
    assert_finishes(table)


@pytest.mark.slow
def test_no_redis_on_path(data):
    (data / "brew").touch(0o700)
    assert refused("--data-dir", data, PATH=str(data)).endswith("Install one with: brew install redis")


@pytest.fixture
def old_redis(tmp_path):
    """A folder whose redis-server gives Redis 6's version, and can do nothing else."""
    program = tmp_path / "redis-server"
    program.write_text("#!/bin/sh\necho Redis server v=6.2.6 sha=00000000:0 malloc=jemalloc-5.1.0 bits=64\n")
    program.chmod(0o700)
    return tmp_path


@pytest.mark.slow
def test_an_old_redis_is_named(data, old_redis):
    message = refused("--data-dir", data, PATH=str(old_redis))
    assert f"{old_redis}/redis-server is version 6.2.6, and rpsls needs Redis 7.0 or later, or Valkey" in message


@pytest.mark.slow
def test_valkey_is_preferred_to_an_old_redis(start, data, old_redis):
    (old_redis / "valkey-server").write_text(f'#!/bin/sh\nexec {REDIS} "$@"\n')
    (old_redis / "valkey-server").chmod(0o700)
    assert_finishes(half_played(start(Server, data_dir=data, program=("env", f"PATH={old_redis}", RPSLS))))


@pytest.mark.slow
def test_damaged_data_is_reported_and_kept(data):
    (data / "appendonly.aof").write_text("*not a log")
    assert str(data / "redis.log") in refused("--data-dir", data)
    assert [path.read_text() for path in data.rglob("appendonly.aof")] == ["*not a log"]


def open_to_others(folder):
    return [path.name for path in (folder, *folder.rglob("*")) if path.stat().st_mode & 0o077]


def test_only_the_owner_can_read_the_data_whatever_the_umask_and_the_folder_were(start, data):
    data.chmod(0o755)
    server = start(Server, data_dir=data, prepare=partial(os.umask, 0))
    table = half_played(server)
    client_of(data).bgrewriteaof()
    eventually(lambda: list(data.glob("appendonlydir/*.2.base.*")))
    server.stop()
    assert open_to_others(data) == []

    # This is how release 1.1.0 left them.
    (data / "notes.txt").touch()
    for path in data, *data.rglob("*"):
        path.chmod(0o755 if path.is_dir() else 0o644)
    server.start()
    assert open_to_others(data) == ["notes.txt"]
    assert_finishes(table)


@pytest.mark.parametrize(("settings", "limit"), [({}, 1 << 30), ({"memory_mb": 50}, 50 << 20)])
def test_it_has_a_ceiling(start, data, settings, limit):
    start(Server, data_dir=data, **settings)
    assert client_of(data).info("memory")["maxmemory"] == limit


@pytest.mark.parametrize("workers", ["1", "2"])
def test_port_0_takes_a_free_port_and_prints_its_address(data, workers):
    command = [RPSLS, "serve", "--port", "0", "--workers", workers, "--data-dir", data]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            with httpx.Client(base_url=server.stdout.readline().strip(), timeout=120, trust_env=False) as api:
                assert Table(api, best_of=1).play("rock", "paper")["result"]
        finally:
            server.terminate()
        printed, log = server.communicate()
    assert (printed, server.returncode) == ("", 0)
    assert {entry.get("client") for entry in map(json.loads, log.splitlines())} == {None, "127.0.0.1"}
