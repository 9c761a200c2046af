"""What 100,000 open hosted matches and a pool of 10,000 cost a request, and how soon an event follows a deadline.

Before that, what a hosted match and a page of the feed cost in server CPU, beside the last release.
"""

import asyncio
from collections import Counter
from datetime import datetime
from secrets import token_hex
from statistics import median, quantiles
from time import perf_counter, time

import uvloop

from tests.benchmarks.rig import Connection, Seat, Service, cpu_seconds, scratch
from tests.benchmarks.scaling import together
from tests.releases import LAST, installed, this_tree

SAMPLES, OPEN, WAITING, DEADLINES = 300, 100_000, 10_000, 1000
TURNS, PAGE = 12, 100
HOST = f"x-host-key: {token_hex(16)}\r\n"
PLAYERS = {"a": {"player": "a"}, "b": {"player": "b"}}


def create(connection, **terms):
    return connection.call("POST", "/v1/host/matches", PLAYERS | terms, HOST)


def queue(connection, player, rating, reach):
    wish = {"rating": rating, "rating_range": reach, "stay_seconds": 3600}
    return connection.call("PUT", f"/v1/host/pools/ranked/players/{player}", wish, HOST)


async def seconds_a_match(connection):
    """To create a match, play its one round and read the host's newest matches, a request at a time."""
    start = perf_counter()
    hosted = await create(connection, best_of=1)
    for seat, move in ("a", "rock"), ("b", "paper"):
        await Seat(connection, {**hosted, "seat": seat, "token": hosted["tokens"][seat]}).move(1, move)
    await connection.call("GET", "/v1/host/matches?limit=1", None, HOST)
    return perf_counter() - start


async def seconds_a_pairing(connection, rating):
    """For two players whose wide ranges take in all who wait, and who suit only each other."""
    start = perf_counter()
    for _ in range(2):
        placement = await queue(connection, token_hex(8), rating, 10**6)
    assert placement["match"]
    return perf_counter() - start


async def delays(server):
    """From each of some deadlines, which pass at a hundred a second, to its event reaching the host."""
    writer, reader, late = await Connection.open(server.port), await Connection.open(server.port), []
    cursor = f"{int(1000 * time())}-0"

    async def keep_creating():
        for _ in range(DEADLINES):
            await asyncio.gather(create(writer, start_seconds=3), asyncio.sleep(0.01))

    creating = asyncio.create_task(keep_creating())
    while len(late) < DEADLINES:
        page = await reader.call("GET", f"/v1/host/events?wait=30&cursor={cursor}", None, HOST)
        expired = (event["match"] for event in page["events"] if event["match"]["result"]["reason"] == "expired")
        late += (time() - datetime.fromisoformat(match["finished_at"]).timestamp() for match in expired)
        cursor = page["next"]
    await creating
    return late


async def play_to_the_feed(connection, cursor):
    """A page's worth of matches, until the last of their endings is in the feed."""
    for _ in range(PAGE):
        await seconds_a_match(connection)
    told = 0
    while told < PAGE:
        page = await connection.call("GET", f"/v1/host/events?wait=30&cursor={cursor}", None, HOST)
        told, cursor = told + len(page["events"]), page["next"]
    return cursor


async def beside(ours, old):
    playing, reading, cursors = Counter(), Counter(), {ours: "0-0", old: "0-0"}
    for _ in range(TURNS):
        for server, cursor in cursors.items():
            connection, start = await Connection.open(server.port), cpu_seconds(server)
            cursors[server] = await play_to_the_feed(connection, cursor)
            played = cpu_seconds(server)
            for _ in range(10):
                await connection.call("GET", f"/v1/host/events?cursor={cursor}", None, HOST)
            playing[server] += played - start
            reading[server] += cpu_seconds(server) - played
    print(f"hosted matches a CPU second, events read once: {playing[old] / playing[ours]:.2f}x release {LAST}")
    print(f"pages of the feed a CPU second: {reading[old] / reading[ours]:.2f}x release {LAST}")


async def compare(empty, full):
    ratings = iter(range(WAITING))
    await together(full, OPEN, lambda first, _: create(first))
    await together(full, WAITING, lambda first, _: queue(first, token_hex(8), 10 * next(ratings), 3))
    for server in empty, full:
        server.redis.bgrewriteaof()
        while server.redis.info("persistence")["aof_rewrite_in_progress"]:  # noqa: ASYNC110
            await asyncio.sleep(0.1)

    connections, samples = [await Connection.open(server.port) for server in (empty, full)], []
    for index in range(SAMPLES):
        matches = [await seconds_a_match(connection) for connection in connections]
        samples.append((*matches, *[await seconds_a_pairing(each, 300 * index + 5) for each in connections]))
    match, crowded_match, pairing, crowded_pairing = map(median, zip(*samples, strict=True))
    print(f"a hosted match with {OPEN:,} open: {crowded_match / match:.2f}x (target at most 1.2x)")
    print(f"a pairing with {WAITING:,} waiting: {crowded_pairing / pairing:.2f}x (target at most 1.2x)")
    late = await delays(full)
    print(f"deadline to event, with those open: p50 {median(late):.2f} s, p99 {quantiles(late, n=100)[98]:.2f} s")


def main():
    with scratch() as folder:
        program = this_tree(folder).rpsls
        with Service(folder / "ours", program) as ours, Service(folder / LAST, installed().rpsls) as old:
            uvloop.run(beside(ours, old))
        with Service(folder / "empty", program) as empty, Service(folder / "full", program) as full:
            uvloop.run(compare(empty, full))


if __name__ == "__main__":
    main()
