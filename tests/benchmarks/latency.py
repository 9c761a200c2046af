"""From one player's action to the other's wake-up on another replica, and from the command to a ready server."""

import asyncio
from statistics import median, quantiles
from time import perf_counter

import uvloop

from tests.benchmarks.rig import Connection, Service, scratch, seat_two


async def wake_ups(first, second):
    connections, delays = (await Connection.open(first.port), await Connection.open(second.port)), []

    async def woken(request):
        await request
        return perf_counter()

    for _ in range(1000):
        a, b = await seat_two(*connections)
        held = asyncio.create_task(woken(a.commit(1, "rock", "?wait=30")))
        await asyncio.sleep(0.01)
        start = perf_counter()
        await b.commit(1, "paper")
        delays.append(1000 * (await held - start))
    return delays


def seconds_to_start(folder):
    server, start = Service(folder), perf_counter()
    with server:
        return perf_counter() - start


def main():
    with scratch() as folder:
        with Service(folder / "first") as first, Service(folder / "second", redis_url=first.redis_url) as second:
            delays = uvloop.run(wake_ups(first, second))
        p50, p99 = median(delays), quantiles(delays, n=100)[98]
        print(f"action to wake-up across two replicas: p50 {p50:.1f} ms, p99 {p99:.1f} ms")
        start_up = median(seconds_to_start(folder / str(n)) for n in range(5))
        print(f"start-up, with the private Redis: {start_up:.2f} s")


if __name__ == "__main__":
    main()
