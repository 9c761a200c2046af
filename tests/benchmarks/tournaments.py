"""A Swiss tournament of 256 programs that move at once: pairing against playing, and what another match feels of it."""

import asyncio
from collections import defaultdict
from random import Random
from secrets import token_hex
from statistics import median
from time import perf_counter
from typing import TypedDict

import uvloop
from msgspec import Raw, convert

from rpsls.tournament.pairing import pair
from rpsls.tournament.view import TournamentView
from tests.benchmarks.rig import Connection, Seat, Service, cpu_seconds, scratch

PLAYERS = [f"player-{seed}" for seed in range(256)]
MOVES = ["rock", "paper", "scissors", "lizard", "spock"]


class Stages(TypedDict):
    stages: list[Raw]


class Found(TypedDict):
    """Decoding all of each reply would make the players, and not the server, set the pace."""

    tournament: Stages
    match: dict | None
    seat: str | None
    done: bool


async def compete(port, path, token, began, ended):
    connection, chance = await Connection.open(port), Random(token)
    header = f"authorization: Bearer {token}\r\n"
    while not (found := await connection.call("GET", f"{path}/seat?wait=30", None, header, Found))["done"]:
        if match := found["match"]:
            stage, seat = len(found["tournament"]["stages"]), Seat(connection, found | {"token": token})
            began[stage].append(perf_counter())
            while not match["result"]:
                match = await seat.move(match["round"], chance.choice(MOVES), "?wait=30")
            ended[stage].append(perf_counter())


async def bystand(port, moves, finished):
    """Plays a bot, and notes when each move was sent and answered."""
    connection = await Connection.open(port)
    seat = Seat(connection, await connection.call("POST", "/v1/matches", {"opponent": "optimal", "rounds": 10_000}))
    while not finished.is_set():
        sent = perf_counter()
        await seat.move(len(moves) + 1, "rock")
        moves.append((sent, perf_counter()))
        await asyncio.sleep(0.01)


async def run(port):
    host, key = await Connection.open(port), f"x-host-key: {token_hex(16)}\r\n"
    body = {"format": "swiss", "players": [{"player": player} for player in PLAYERS]}
    opened = await host.call("POST", "/v1/host/tournaments", body, key)
    path = f"/v1/tournaments/{opened['tournament']['id']}"
    began, ended, moves, finished = defaultdict(list), defaultdict(list), [], asyncio.Event()
    bystander = asyncio.create_task(bystand(port, moves, finished))
    await host.call("POST", f"/v1/host/tournaments/{opened['tournament']['id']}/start", None, key)
    await asyncio.gather(*(compete(port, path, token, began, ended) for token in opened["tokens"].values()))
    finished.set()
    await bystander
    return convert(await host.call("GET", path), TournamentView), began, ended, moves


def seconds_to_pair(stages):
    start = perf_counter()
    pair("swiss", PLAYERS, (), stages, 8)
    return perf_counter() - start


def main():
    with scratch() as folder, Service(folder) as server:
        idle = cpu_seconds(server)
        view, began, ended, moves = uvloop.run(run(server.port))
        print(f"CPU of the server and Redis: {(cpu_seconds(server) - idle) / len(view.stages):.2f} s a stage")
    assert (view.status, len(view.stages)) == ("finished", 8)
    seconds_to_pair(())  # loads the library
    print("stage  playing  pairing  share  until the first seat  another match's moves meanwhile: median, slowest")
    for number in range(2, 9):
        playing, pairing = max(ended[number]) - min(began[number]), seconds_to_pair(view.stages[: number - 1])
        start, end = max(ended[number - 1]), min(began[number])
        felt = [1000 * (answered - sent) for sent, answered in moves if sent < end and answered > start]
        print(
            f"{number:5}  {playing:5.2f} s  {1000 * pairing:4.0f} ms  {pairing / playing:5.1%}"
            f"  {1000 * (end - start):17.0f} ms  {median(felt):.1f} ms, {max(felt):.0f} ms"
        )


if __name__ == "__main__":
    main()
