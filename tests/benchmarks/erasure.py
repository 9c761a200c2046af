"""How long other players' moves take while a player with 10,000 matches is erased, and while nobody is."""

import asyncio
from secrets import token_hex
from statistics import median, quantiles
from time import perf_counter

import uvloop
from msgspec.structs import replace

from rpsls.settings import Settings
from rpsls.store.hosting.match_lists import MatchLists
from rpsls.store.matches.codec import decode_match, encode_match
from rpsls.store.matches.records import match_key
from rpsls.store.redis.database import Database
from tests.benchmarks.rig import Connection, Seat, Service, scratch, seat_two

MATCHES, AT_ONCE, QUIET_SECONDS = 10_000, 100, 3
LEAVER = "the-player-who-leaves"
HOST = f"x-host-key: {token_hex(16)}\r\n"


async def add_matches(server, connection):
    """Copies of one that is really played, since playing them all would take minutes."""
    body = {"a": {"player": LEAVER}, "b": {"player": "b"}, "best_of": 1, "rematch": True, "metadata": {"by": LEAVER}}
    hosted = await connection.call("POST", "/v1/host/matches", body, HOST)
    for seat, move in ("a", "rock"), ("b", "paper"):
        await Seat(connection, {**hosted, "seat": seat, "token": hosted["tokens"][seat]}).move(1, move)
    played = decode_match(hosted["match"]["id"], server.redis.hget(match_key(hosted["match"]["id"]), "match"))
    database = Database(Settings(redis_url=server.redis_url))
    await database.survey()
    ids = [token_hex(16) for _ in range(MATCHES - 1)]
    with server.redis.pipeline(transaction=False) as pipeline:
        for match_id in ids:
            pipeline.hset(match_key(match_id), "match", encode_match(played))
        pipeline.execute()
    for first in range(0, len(ids), AT_ONCE):
        copies = (replace(played, id=match_id) for match_id in ids[first : first + AT_ONCE])
        await asyncio.gather(*map(MatchLists(database).put, copies))
    await database.close()
    return ids


async def moves_during(task, connection):
    """The milliseconds that each move takes, in one match after another."""
    delays = []
    while not task.done():
        seats = await seat_two(connection, connection, rounds=20)
        for number in range(1, 21):
            for seat in seats:
                await asyncio.sleep(0.002)
                start = perf_counter()
                await seat.move(number, "rock")
                delays.append(1000 * (perf_counter() - start))
    await task
    return delays


async def erase(connection):
    start = perf_counter()
    await connection.call("DELETE", f"/v1/host/players/{LEAVER}", None, HOST)
    print(f"erasing a player with {MATCHES:,} matches: {perf_counter() - start:.1f} s")


async def compare(server):
    ids = await add_matches(server, await Connection.open(server.port))
    players = await Connection.open(server.port)
    quiet = await moves_during(asyncio.create_task(asyncio.sleep(QUIET_SECONDS)), players)
    during = await moves_during(asyncio.create_task(erase(await Connection.open(server.port))), players)
    assert not any(LEAVER.encode() in server.redis.hget(match_key(match_id), "match") for match_id in ids)
    for name, delays in ("before", quiet), ("meanwhile", during):
        p50, p99 = median(delays), quantiles(delays, n=100)[98]
        print(f"a move in another match, {name}: p50 {p50:.1f} ms, p99 {p99:.1f} ms, slowest {max(delays):.1f} ms")
    print(f"the median move, meanwhile against before: {median(during) / median(quiet):.1f}x")


def main():
    with scratch() as folder, Service(folder) as server:
        uvloop.run(compare(server))


if __name__ == "__main__":
    main()
