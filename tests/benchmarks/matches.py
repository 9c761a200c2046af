"""Whole two-round matches for each second of server CPU, Redis included, beside boardgame.io in memory."""

import asyncio
import shutil
import subprocess

import uvloop

from tests.benchmarks.rig import PEERS, Connection, Peer, Service, cpu_seconds, scratch, two_round_match

PACKAGES = ["boardgame.io@0.50.2", "socket.io-client@4.8.1"]
TABLES, EACH, TURNS = 50, 12, 8
MODES = {"fresh": "each player connects for the match", "kept": "connections are kept between matches"}


async def play(port, mode):
    async def table():
        for matches in [1] * EACH if mode == "fresh" else [EACH]:
            players = await Connection.open(port), await Connection.open(port)
            for _ in range(matches):
                await two_round_match(*players)
            for player in players:
                player.transport.close()

    await asyncio.gather(*(table() for _ in range(TABLES)))


def compare(folder, mode):
    with Service(folder / mode) as ours, Peer(folder, "node", folder / "boardgame_server.cjs") as peer:
        load = ["node", folder / "boardgame_load.cjs", *map(str, (peer.port, TABLES, EACH, mode))]

        def take_turns(turns):
            for _ in range(turns):
                uvloop.run(play(ours.port, mode))
                subprocess.run(load, check=True, timeout=300)
            return cpu_seconds(ours), cpu_seconds(peer)

        # Node's compiler needs a few thousand matches to warm up.
        before, after = take_turns(4), take_turns(TURNS)
    rate, rival = (TURNS * TABLES * EACH / (end - start) for start, end in zip(before, after, strict=True))
    print(f"{MODES[mode]}: {rate:.0f} matches a CPU second, boardgame.io {rival:.0f}: {rate / rival:.2f}x (target 1x)")


def main():
    with scratch() as folder:
        shutil.copytree(PEERS, folder, dirs_exist_ok=True)
        subprocess.run(["npm", "install", "--silent", "--no-save", "--prefix", folder, *PACKAGES], check=True)
        for mode in MODES:
            compare(folder, mode)


if __name__ == "__main__":
    main()
