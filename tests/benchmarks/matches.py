"""Whole two-round matches for each second of server CPU, Redis included, beside boardgame.io in memory."""

import asyncio
import shutil
import subprocess
from statistics import median

import uvloop

from tests.benchmarks.rig import PEERS, Connection, Peer, Service, cpu_seconds, scratch, two_round_match

PACKAGES = ["boardgame.io@0.50.2", "socket.io-client@4.8.1"]
TABLES, EACH = 50, 20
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


def rate(server, load):
    before = cpu_seconds(server)
    load()
    return TABLES * EACH / (cpu_seconds(server) - before)


def compare(folder, mode):
    server, load = folder / "boardgame_server.cjs", folder / "boardgame_load.cjs"
    with Service(folder / mode) as ours, Peer(folder, "node", server) as peer:
        command = ["node", load, *map(str, (peer.port, TABLES, EACH, mode))]
        # The first run of each warms it up, which Node's compiler needs.
        _, *runs = [
            (
                rate(ours, lambda: uvloop.run(play(ours.port, mode))),
                rate(peer, lambda: subprocess.run(command, check=True, timeout=300)),
            )
            for _ in range(6)
        ]
    rates, ratio = [median(column) for column in zip(*runs, strict=True)], median(a / b for a, b in runs)
    print(f"{MODES[mode]}: {rates[0]:.0f} matches a CPU second, boardgame.io {rates[1]:.0f}: {ratio:.2f}x (target 1x)")


def main():
    with scratch() as folder:
        shutil.copytree(PEERS, folder, dirs_exist_ok=True)
        subprocess.run(["npm", "install", "--silent", "--no-save", "--prefix", folder, *PACKAGES], check=True)
        for mode in MODES:
            compare(folder, mode)


if __name__ == "__main__":
    main()
