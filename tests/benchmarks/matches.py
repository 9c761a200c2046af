"""Whole two-round matches for each second of server CPU, Redis included, beside boardgame.io and the last release."""

import asyncio
import shutil
import subprocess
from collections import Counter
from functools import partial

import uvloop

from tests.benchmarks.rig import PEERS, Connection, Peer, Seat, Service, cpu_seconds, scratch, two_round_match
from tests.releases import LAST, installed, this_tree

PACKAGES = ["boardgame.io@0.50.2", "socket.io-client@4.8.1"]
TABLES, EACH, TURNS = 50, 12, 8
# Node's compiler needs a few thousand matches to warm up.
WARM_UP_TURNS = 4
MODES = {"fresh": "each player connects for the match", "kept": "connections are kept between matches"}


def play(port, mode, how):
    async def table():
        for matches in [1] * EACH if mode == "fresh" else [EACH]:
            players = await Connection.open(port), await Connection.open(port)
            for _ in range(matches):
                await two_round_match(*players, how)
            for player in players:
                player.transport.close()

    async def tables():
        await asyncio.gather(*(table() for _ in range(TABLES)))

    uvloop.run(tables())


def compare(folder, program, mode):
    with (
        Service(folder / mode, program) as ours,
        Service(folder / f"{mode}-{LAST}", installed().rpsls) as old,
        Peer(folder, "node", folder / "boardgame_server.cjs") as peer,
    ):
        load = ["node", folder / "boardgame_load.cjs", *map(str, (peer.port, TABLES, EACH, mode))]
        contenders = {
            "boardgame.io": (peer, partial(subprocess.run, load, check=True, timeout=300)),
            "hashed moves": (ours, partial(play, ours.port, mode, Seat.play)),
            "moves in one call": (ours, partial(play, ours.port, mode, Seat.play_in_one_call)),
            f"hashed moves on {LAST}": (old, partial(play, old.port, mode, Seat.play)),
            f"moves in one call on {LAST}": (old, partial(play, old.port, mode, Seat.play_in_one_call)),
        }
        spent = Counter()
        for turn in range(-WARM_UP_TURNS, TURNS):
            for name, (server, run) in contenders.items():
                before = cpu_seconds(server)
                run()
                spent[name] += cpu_seconds(server) - before if turn >= 0 else 0
    print(f"When {MODES[mode]}:")
    for name, seconds in spent.items():
        print(f"  {name}: {TURNS * TABLES * EACH / seconds:.0f} a CPU second, {spent['boardgame.io'] / seconds:.2f}x")


def main():
    with scratch() as folder:
        shutil.copytree(PEERS, folder, dirs_exist_ok=True)
        subprocess.run(["npm", "install", "--silent", "--no-save", "--prefix", folder, *PACKAGES], check=True)
        program = this_tree(folder).rpsls
        for mode in MODES:
            compare(folder, program, mode)


if __name__ == "__main__":
    main()
