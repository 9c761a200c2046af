"""Reading against the last release and against pydot, and how time and memory grow up to 255 moves."""

import json
import subprocess
import sys
import tracemalloc
from functools import partial
from time import process_time
from timeit import repeat

import pydot

from rpsls.formats.read import read
from rpsls.formats.write import FILES, written
from rpsls.rules.document import Move, assemble, circle
from rpsls.rules.game import SymmetricGame
from rpsls.rules.presets import preset
from tests.benchmarks.logs import logs
from tests.formats.read.files import EVERY
from tests.releases import LAST, installed

SIZES = (63, 127, 255)
TIME_EACH = """
import json, sys, time, timeit
from rpsls.formats.read import read

def seconds(texts):
    files = [text.encode() for text in texts]
    return min(timeit.repeat(lambda: [*map(read, files)], "gc.enable()", time.process_time, repeat=2, number=1))

print(json.dumps({name: seconds(texts) for name, texts in json.load(sys.stdin).items()}))
"""


def seconds(work, times=3):
    return min(repeat(work, "gc.enable()", process_time, repeat=times, number=1))


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def reader(to, game):
    """The work of reading a game's file, once it is seen to give the game back, and the file's size."""
    data = written(game, to).encode()
    assert len(read(data).review.game().rule_set.rules) == len(game.rule_set.rules)
    return partial(read, data), len(data)


def against_the_last_release(game):
    files = {f"RPS-101 as {name}": [written(game, name)] for name in FILES}
    files |= {f"10,000 games, {name}": [text] for name, text in logs(10_000)}
    files[f"{len(EVERY)} small files"] = [*EVERY.values()]

    def timed(python):
        run = subprocess.run([*python, "-c", TIME_EACH], input=json.dumps(files), capture_output=True, text=True)
        assert run.returncode == 0, run.stderr
        return json.loads(run.stdout)

    runs = [timed(python) for _ in range(2) for python in (installed().python, [sys.executable])]
    print(f"Time to read, as a multiple of release {LAST}'s (the aim is at most 1.2)")
    for name in files:
        old, new = (min(run[name] for run in runs[first::2]) for first in (0, 1))
        print(f"  {name:32} {new / old:.2f}")


def main():
    against_the_last_release(game := preset("rps-101"))
    rival = seconds(partial(pydot.graph_from_dot_data, written(game, "dot")), times=1)
    print(f"RPS-101, as a share of the {rival:.2f} s that pydot takes to parse its DOT (the aim is under 0.1)")
    for name in FILES:
        print(f"  {name:10} {seconds(reader(name, game)[0]) / rival:.3f}")

    games = [SymmetricGame(assemble([Move(f"Move {n:03}") for n in range(size)], circle(size))) for size in SIZES]
    print(f"Cost for each byte at {SIZES[1]} and {SIZES[2]} moves, against {SIZES[0]} (1 is in line with the size)")
    for name in FILES:
        readers = (reader(name, each) for each in games)
        costs = [(seconds(work, times=1) / size, peak_bytes(work) / size) for work, size in readers]
        time, memory = ("  ".join(f"{cost / each[0]:.2f}" for cost in each[1:]) for each in zip(*costs, strict=True))
        print(f"  {name:10} time {time}   memory {memory}")


if __name__ == "__main__":
    main()
