"""From one player's action to the other's wake-up on another replica, and from the command to a ready server.

The last release takes turns with this one.
"""

import asyncio
from collections import defaultdict
from statistics import median, quantiles
from time import perf_counter

import uvloop

from tests.benchmarks.rig import Connection, Service, scratch, seat_two
from tests.releases import LAST, installed, this_tree

TURNS = 9


async def wake_ups(first, second):
    connections, delays = (await Connection.open(first.port), await Connection.open(second.port)), []

    async def woken(request):
        await request
        return perf_counter()

    for _ in range(200):
        a, b = await seat_two(*connections)
        held = asyncio.create_task(woken(a.commit(1, "rock", "?wait=30")))
        await asyncio.sleep(0.01)
        start = perf_counter()
        await b.commit(1, "paper")
        delays.append(1000 * (await held - start))
    return delays


def main():
    delays, start_ups = defaultdict(list), defaultdict(list)
    with scratch() as root:
        programs = {"this release": this_tree(root).rpsls, LAST: installed().rpsls}
        for turn in range(TURNS):
            for number, (name, program) in enumerate(programs.items()):
                folder = root / f"{turn}-{number}"
                first, start = Service(folder / "first", program), perf_counter()
                with first:
                    start_ups[name].append(perf_counter() - start)
                    with Service(folder / "second", program, redis_url=first.redis_url) as second:
                        delays[name] += uvloop.run(wake_ups(first, second))
    for name in programs:
        p50, p99 = median(delays[name]), quantiles(delays[name], n=100)[98]
        print(f"{name}: action to wake-up across two replicas: p50 {p50:.1f} ms, p99 {p99:.1f} ms")
        print(f"{name}: start-up, with the private Redis: {median(start_ups[name]):.2f} s")


if __name__ == "__main__":
    main()
