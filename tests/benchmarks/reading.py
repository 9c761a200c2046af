"""Reading RPS-101 in each format against pydot on its DOT, and how time and memory grow up to 255 moves."""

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

SIZES = (63, 127, 255)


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


def main():
    game = preset("rps-101")
    rival = seconds(partial(pydot.graph_from_dot_data, written(game, "dot")), times=1)
    print(f"RPS-101, as a share of the {rival:.2f} s that pydot takes to parse its DOT (the aim is under 0.1)")
    for name in FILES:
        print(f"  {name:10} {seconds(reader(name, game)[0]) / rival:.3f}")

    games = [SymmetricGame(assemble([Move(f"Move {n:03}") for n in range(size)], circle(size))) for size in SIZES]
    print(f"Cost for each byte at {SIZES[1]} and {SIZES[2]} moves, against {SIZES[0]} (1 is in line with the size)")
    for name in FILES:
        costs = [(seconds(work) / size, peak_bytes(work) / size) for work, size in (reader(name, g) for g in games)]
        time, memory = ("  ".join(f"{cost / each[0]:.2f}" for cost in each[1:]) for each in zip(*costs, strict=True))
        print(f"  {name:10} time {time}   memory {memory}")


if __name__ == "__main__":
    main()
