"""Servers on one core and their load on another, and a client light enough to keep a server busy."""

import asyncio
import os
import socket
import sys
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from typing import Any

import psutil
import redis
from msgspec import json

from tests.processes import RPSLS, Process, Server, free_port

SERVER_CORE, *_, LOAD_CORE = sorted(os.sched_getaffinity(0))
PINNED = ("taskset", "--cpu-list", str(SERVER_CORE))
PEERS = Path(__file__).with_name("peers")


@contextmanager
def scratch():
    """A folder for a benchmark's servers. From here on, this process is the load."""
    os.sched_setaffinity(0, {LOAD_CORE})
    with TemporaryDirectory() as folder:
        yield Path(folder)


class Service(Server):
    """rpsls as it comes: metrics, the access log, rate limits and a private Redis that syncs every write.

    All the load comes from one address, so the limits are set high. They are still checked.
    """

    among_other_tests = False

    def __init__(self, folder, program=(RPSLS,), **settings):
        limits = {"rate_limit": "on", "creates_per_minute": 10**7, "watchers_per_client": 10**4}
        super().__init__(folder, program=(*PINNED, *program), **limits, **settings)
        self.redis_url = f"unix://{self.folder}/data/redis.sock"
        self.redis = redis.Redis.from_url(self.redis_url)


class Peer(Process):
    """Another server, whose last argument is its port."""

    def __init__(self, folder, *command):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        super().__init__(folder, [*PINNED, *command, self.port], {**os.environ, "NODE_ENV": "production"})

    def is_ready(self):
        with socket.create_connection(("127.0.0.1", self.port)):
            return True


def fastapi(folder):
    serve = "-m uvicorn --loop uvloop --http httptools --no-access-log fastapi_resolve:app --app-dir"
    return Peer(folder, sys.executable, *serve.split(), PEERS, "--port")


def cpu_seconds(server):
    """User and system time of a server and its children, which include a private Redis."""
    main = psutil.Process(server.process.pid)
    return sum(sum(process.cpu_times()[:2]) for process in (main, *main.children(recursive=True)))


class Connection(asyncio.Protocol):
    """One request at a time over keep-alive HTTP."""

    @classmethod
    async def open(cls, port):
        return (await asyncio.get_running_loop().create_connection(cls, "127.0.0.1", port))[1]

    def connection_made(self, transport):
        self.transport, self.received = transport, b""

    def data_received(self, data):
        self.received += data
        head, gap, body = self.received.partition(b"\r\n\r\n")
        if gap and len(body) == int(head.partition(b"content-length: ")[2].partition(b"\r")[0] or 0):
            self.received = b""
            self.reply.set_result((head, body))

    async def call(self, method, path, body=None, header="", shape=Any):
        self.reply, data = asyncio.get_running_loop().create_future(), b"" if body is None else json.encode(body)
        head = f"{method} {path} HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n{header}"
        self.transport.write(f"{head}content-length: {len(data)}\r\n\r\n".encode() + data)
        head, body = await self.reply
        assert head.startswith(b"HTTP/1.1 20"), body
        return json.decode(body, type=shape) if body else None


class Seat:
    def __init__(self, connection, seated):
        self.connection, self.seat, match = connection, seated["seat"], seated["match"]
        self.path, self.header = f"/v1/matches/{match['id']}", f"authorization: Bearer {seated['token']}\r\n"
        self.prefix = f"rpsls-v1:{match['id']}:{match['rule_set_id']}"

    async def commit(self, number, move, query=""):
        self.secret = {"move": move, "salt": token_hex(16)}
        commitment = sha256(f"{self.prefix}:{number}:{self.seat}:{self.secret['salt']}:{move}".encode()).hexdigest()
        path = f"{self.path}/rounds/{number}/commitment{query}"
        return await self.connection.call("PUT", path, {"commitment": commitment}, self.header)

    async def reveal(self, number, query=""):
        return await self.connection.call("PUT", f"{self.path}/rounds/{number}/reveal{query}", self.secret, self.header)

    async def move(self, number, move, query=""):
        return await self.connection.call(
            "PUT", f"{self.path}/rounds/{number}/move{query}", {"move": move}, self.header
        )

    async def play_in_one_call(self, *moves):
        for number, move in enumerate(moves, 1):
            match = await self.move(number, move, "?wait=30")
        return match

    async def play(self, *moves):
        for number, move in enumerate(moves, 1):
            await self.commit(number, move, "?wait=30")
            match = await self.reveal(number, "?wait=30")
        return match


async def seat_two(first, second, **terms):
    """With idempotency keys, as the clients do."""
    opened = await first.call("POST", "/v1/matches", terms, f"idempotency-key: {token_hex(16)}\r\n")
    a, key = Seat(first, opened), f"idempotency-key: {token_hex(16)}\r\n"
    return a, Seat(second, await second.call("POST", f"{a.path}/join", {"invite": opened["invite"]}, key))


async def two_round_match(first, second, play=Seat.play):
    a, b = await seat_two(first, second)
    match, _ = await asyncio.gather(play(a, "paper", "spock"), play(b, "rock", "rock"))
    assert match["result"] == {"outcome": "a", "reason": "score"}
    return match
