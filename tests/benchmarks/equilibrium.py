"""Exact optimal play against Nashpy's floating-point linear program, and the cost of the largest report."""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import median
from time import monotonic, perf_counter

from msgspec import json

from rpsls.balance.budget import Budget
from rpsls.balance.equilibrium import optimal_play
from rpsls.balance.report import report
from rpsls.rules.document import UNIT
from rpsls.settings import Settings
from tests.balance.games import any_weight, game, ladder, random_game, reviewed

SIZES = (25, 101, 255)
SEEDS = range(7)


def exact(margins):
    play = optimal_play(margins)
    return play.probabilities, play.unique


def timed(function, *args):
    start = perf_counter()
    function(*args)
    return perf_counter() - start


def whole_report(margins):
    start = perf_counter()
    found = report(reviewed(margins), Budget(Settings().work_seconds, monotonic))
    json.encode(found)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    seconds, minimal = perf_counter() - start, found.repair.minimal
    return f"{seconds:.1f} s, peak {peak / 1e6:.0f} MB, skipped {found.skipped}, repair proved minimal: {minimal}"


def reports():
    print("The whole report in a fresh process, imports included")
    games = {
        "random, 255 moves": random_game(255),
        "ladder, 255 moves": ladder(255),
        "every weight, 255 moves": random_game(255, weight=any_weight),
        "pecking order, 254 moves": game(254, lambda i, j: UNIT),
    }
    for name, margins in games.items():
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            print(f"  {name}: {process.submit(whole_report, margins).result()}")


def nashpy_game(margins):
    import nashpy

    return nashpy.Game([[margin / UNIT for margin in row] for row in margins])


def speeds():
    print(f"Optimal play, median of {len(SEEDS)} random games. Nashpy solves for both players; one is enough here")
    for size in SIZES:
        games = [random_game(size, seed) for seed in SEEDS]
        exact(games[0]), nashpy_game(games[0]).linear_program()
        times = [(timed(exact, margins), timed(nashpy_game(margins).linear_program)) for margins in games]
        ours, theirs = map(median, zip(*times, strict=True))
        print(f"  {size} moves: exact {ours * 1e3:.1f} ms, Nashpy {theirs * 1e3:.1f} ms, ratio {ours / theirs:.2f}")


def differences():
    print("Where Nashpy's answer differs")
    games = {f"random, {size} moves": random_game(size) for size in SIZES}
    games |= {f"ladder, {size} moves": ladder(size) for size in (41, 255)}
    games["mostly ties, 101 moves"] = random_game(101, ties=0.97)
    for name, margins in games.items():
        probabilities, unique = exact(margins)
        pairs = list(zip(probabilities, nashpy_game(margins).linear_program()[0], strict=True))
        print(
            f"  {name}{'' if unique else ' (many optimal strategies)'}:",
            f"{sum(ours > 0 >= theirs for ours, theirs in pairs)} playable moves get no share,",
            f"{sum(ours == 0 < theirs for ours, theirs in pairs)} dead moves get one,",
            f"largest difference {max(abs(ours - theirs) for ours, theirs in pairs):.0e}",
        )


def main():
    # First, because a child's peak memory starts from its parent's.
    reports()
    speeds()
    differences()


if __name__ == "__main__":
    main()
