"""What statistics add to a hosted match, and what reading them costs after 100 matches and after 100,000."""

import asyncio
import sys
from secrets import token_hex
from statistics import median
from time import perf_counter

import uvloop
from msgspec import json

from rpsls.settings import Settings
from rpsls.store.hosting.feeds import Feeds, Subject
from rpsls.store.hosting.stats import Tally
from rpsls.store.hosting.stored_events import AboutMatch
from rpsls.store.redis.database import Database
from tests.benchmarks.rig import Connection, Seat, Service, cpu_seconds, scratch

TURNS, AT_ONCE, FEW, MANY, READS = 20, 20, 100, 100_000, 500
MOVES = ["rock", "paper", "scissors", "lizard", "spock"]
PLAYERS = {"a": {"player": "a"}, "b": {"player": "b"}}
WITHOUT_STATISTICS = """
from rpsls.cli import main
from rpsls.services.hosting import events
events.counts_of = events.Tally.of = lambda *_: None
main()
"""


def new_host():
    return f"x-host-key: {token_hex(16)}\r\n"


async def play(server, host):
    """A hundred matches of two rounds, until all of their endings are in the feed."""

    async def some(connection):
        for first in range(FEW // AT_ONCE):
            hosted = await connection.call("POST", "/v1/host/matches", PLAYERS | {"rounds": 2}, host)
            a, b = (
                Seat(connection, {**hosted, "seat": seat, "token": token}) for seat, token in hosted["tokens"].items()
            )
            for number in 1, 2:
                await a.move(number, MOVES[first])
                await b.move(number, MOVES[first - number])
        connection.transport.close()

    await asyncio.gather(*[some(await Connection.open(server.port)) for _ in range(AT_ONCE)])
    feed = f"rpsls:host:{{{await id_of(server, host)}}}:events"
    while server.redis.xlen(feed) < FEW:  # noqa: ASYNC110
        await asyncio.sleep(0.005)


async def id_of(server, host):
    return (await (await Connection.open(server.port)).call("GET", "/v1/host", None, host))["id"]


async def added_cost(counting, bare):
    for server in counting, bare:
        await play(server, new_host())
    before = cpu_seconds(counting), cpu_seconds(bare)
    for _ in range(TURNS // 2):
        for server in counting, bare, bare, counting:
            await play(server, new_host())
    assert counting.redis.keys("*:stats:*")
    assert not bare.redis.keys("*:stats:*")
    return (cpu_seconds(counting) - before[0]) / (cpu_seconds(bare) - before[1])


async def add_endings(server, host, count):
    """Through the feed's own script, with ten matches' counts to an ending, since playing them would take minutes."""
    database = Database(Settings(redis_url=server.redis_url))
    await database.survey()
    [key] = server.redis.keys(f"*{host}*:stats:*")
    counts = {"matches": 10, "rounds": 20, "ending\tround-limit": 10, "picks\t\tRock": 40, "half-wins\t\tRock": 40}
    feeds, tally = Feeds(database, 3600), Tally(key.decode(), server.redis.pexpiretime(key), json.encode(counts))
    ending = {1: AboutMatch("match.finished", token_hex(16), 0, 0, None)}
    for first in range(0, count // 10, 30):
        subjects = (Subject(host, str(number)) for number in range(first, first + 30))
        await asyncio.gather(*(feeds.append(each, ending, 1, has_webhook=False, tally=tally) for each in subjects))
    await database.close()


async def reading_cost(server):
    hosts, connection = {FEW: new_host(), MANY: new_host()}, await Connection.open(server.port)
    for host in hosts.values():
        await play(server, host)
    await add_endings(server, await id_of(server, hosts[MANY]), MANY - FEW)
    seconds = {matches: [] for matches in hosts}
    for _ in range(READS):
        for matches, host in hosts.items():
            start = perf_counter()
            assert (await connection.call("GET", "/v1/host/stats", None, host))["matches"] == matches
            seconds[matches].append(perf_counter() - start)
    return median(seconds[MANY]) / median(seconds[FEW])


async def compare(counting, bare):
    print(f"CPU for a hosted match, with statistics: {await added_cost(counting, bare):.3f}x (target under 1.05x)")
    print(f"reading them after {MANY:,} matches, against {FEW}: {await reading_cost(counting):.2f}x (target 1x)")


def main():
    without = sys.executable, "-c", WITHOUT_STATISTICS
    with scratch() as folder, Service(folder / "counting") as counting, Service(folder / "bare", without) as bare:
        uvloop.run(compare(counting, bare))


if __name__ == "__main__":
    main()
