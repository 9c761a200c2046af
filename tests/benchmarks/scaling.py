"""What a move costs as matches, stores and games grow, and what streams and stored matches hold."""

import asyncio
import resource
from statistics import median
from time import perf_counter

import psutil
import uvloop

from tests.benchmarks.rig import Connection, Service, scratch, seat_two, two_round_match

SAMPLES, STORED, STREAMS = 300, 100_000, 5000
USES = ("memory", "cpu_user", "cpu_sys")


async def seconds_a_move(seats, number):
    """One drawn round, a request at a time. Half of it is one seat's commitment and reveal."""
    start = perf_counter()
    for seat in seats:
        await seat.commit(number, "rock")
    for seat in seats:
        await seat.reveal(number)
    return (perf_counter() - start) / 2


async def together(server, count, work):
    """Do `work` on `count` tables' worth of connections."""

    async def table(share):
        players = await Connection.open(server.port), await Connection.open(server.port)
        results = [await work(*players) for _ in range(share)]
        for player in players:
            player.transport.close()
        return results

    return [result for results in await asyncio.gather(*(table(count // 50) for _ in range(50))) for result in results]


async def moves(empty, full):
    async def at_round_900(first, second):
        seats = await seat_two(first, second, max_rounds=1000, turn_seconds=3600)
        await asyncio.gather(*(seat.play(*["rock"] * 899) for seat in seats))
        return seats

    await together(full, STORED, lambda first, _: first.call("POST", "/v1/matches"))
    long_matches = await together(full, 50, at_round_900)
    for server in empty, full:
        server.redis.bgrewriteaof()
        while server.redis.info("persistence")["aof_rewrite_in_progress"]:  # noqa: ASYNC110
            await asyncio.sleep(0.1)

    here, there = await Connection.open(empty.port), await Connection.open(full.port)
    samples = []
    for index in range(SAMPLES):
        old = long_matches[index % 50]
        old[0].connection = old[1].connection = there
        first = await seconds_a_move(await seat_two(here, here), 1)
        crowded = await seconds_a_move(await seat_two(there, there), 1)
        # Like the others, this is timed on a server that has just been at work.
        late = await seconds_a_move(old, 900 + index // 50)
        large = await seconds_a_move(await seat_two(here, here, rule_set_id="rps-101"), 1)
        samples.append((first, late, crowded, large))
    base, *others = map(median, zip(*samples, strict=True))
    print(f"a move in round 1 of rpsls on an empty store: {1e6 * base:.0f} µs")
    for name, seconds in zip(("in round 900", f"with {STORED:,} matches stored", "in rps-101"), others, strict=True):
        print(f"a move {name}: {seconds / base:.2f}x (target at most 1.2x)")


async def storage(server):
    # Redis takes some memory only once after a reset, which the first matches must not be charged for.
    server.redis.config_resetstat()
    await together(server, 2000, two_round_match)
    before = server.redis.info()
    await together(server, 2000, two_round_match)
    calls = {name[8:]: stats["calls"] / 4000 for name, stats in server.redis.info("commandstats").items()}
    after, scripts = server.redis.info(), calls.pop("evalsha")
    memory, user, system = ((after[f"used_{name}"] - before[f"used_{name}"]) / 2000 for name in USES)
    print(f"Redis memory for a finished match: {memory:,.0f} bytes (target at most 800)")
    print(f"Redis commands a match: {scripts:.1f} scripts, which make {sum(calls.values()):.0f} calls")
    print(f"Redis CPU a match: {1000 * (user + system):.2f} ms")


async def streams(server):
    def held():
        return psutil.Process(server.process.pid).memory_info().rss, server.redis.info("clients")["connected_clients"]

    opened = await together(server, STREAMS, lambda first, _: first.call("POST", "/v1/matches"))
    (memory, connections), watching = held(), []
    for seated in opened:
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        writer.write(f"GET /v1/matches/{seated['match']['id']}/events HTTP/1.1\r\nhost: localhost\r\n\r\n".encode())
        await reader.readuntil(b"data: ")
        watching.append(writer)
    more_memory, more_connections = held()
    print(f"{STREAMS:,} streams of as many matches: {(more_memory - memory) / STREAMS / 1000:.1f} KB each (target 50)")
    print(f"Redis connections: {connections} without them, {more_connections} with them")
    for writer in watching:
        writer.close()


def main():
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with scratch() as folder:
        for measure in storage, streams:
            with Service(folder / measure.__name__) as server:
                uvloop.run(measure(server))
        with Service(folder / "empty") as empty, Service(folder / "full") as full:
            uvloop.run(moves(empty, full))


if __name__ == "__main__":
    main()
