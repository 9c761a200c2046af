"""How often `diff` and the gates raise a false alarm, and how large a real change they catch, in simulated seasons."""

from statistics import fmean

import numpy as np

from tests.balance.seasons import KINDS, changes, level_chart, passes, season, with_move, with_pair

GAMES = (100, 400, 3000)
SIZE = 16


def row(title, runs, trial, *arguments):
    random = np.random.default_rng(0)
    rates = (fmean(trial(random, SIZE * games // 2, *arguments) for _ in range(runs)) for games in GAMES)
    print(f"  {title:42}" + "".join(f"{rate:8.0%}" for rate in rates) + f"   of {runs} each", flush=True)


def false_alarm(random, games):
    """Over every kind of game, with other moves popular in each season."""
    rates = season(random.choice(list(KINDS)), SIZE, 0, random.integers(10**6))[0]
    return any(changes(rates, rates, games, random))


def move_caught(random, games, points):
    rates = level_chart(random)
    return "0" in changes(rates, with_move(rates, points), games, random, unevenness=0)[0]


def pair_caught(random, games, percent):
    rates = with_pair(level_chart(random), 50)
    return {"0", "1"} in changes(rates, with_pair(rates, percent), games, random, unevenness=0)[1]


def move_fails(random, games, percent):
    return not passes(with_move(level_chart(random), percent - 50), games, random)


def pair_fails(random, games, percent):
    return not passes(with_pair(level_chart(random), percent), games, random, matchup=[0.35, 0.65])


def main():
    print(f"{f'{SIZE} moves. Games for each move:':44}" + "".join(f"{games:8,}" for games in GAMES))
    print("diff calls something changed")
    row("nothing changed", 400, false_alarm)
    for points in 5, 10, 20:
        row(f"a move gained {points} points", 100, move_caught, points)
    for percent in 70, 90:
        row(f"a pair went from 50-50 to {percent}-{100 - percent}", 100, pair_caught, percent)
    print("check fails, with no flag")
    for percent in 50, 55, 60, 65:
        row(f"the best move truly wins {percent}%", 100, move_fails, percent)
    print("check --matchup 35-65 fails")
    for percent in 55, 65, 80:
        row(f"the worst pair truly goes {percent}-{100 - percent}", 100, pair_fails, percent)


if __name__ == "__main__":
    main()
