"""Simulated results of games whose true chart is known, and how often an estimate's intervals cover the truth."""

from collections import defaultdict
from itertools import combinations

import numpy as np

from rpsls.balance.budget import Budget
from rpsls.balance.equilibrium import optimal_play
from rpsls.balance.estimate import estimate
from rpsls.balance.gate import Bands
from rpsls.balance.results import Result, margins_of, tally
from rpsls.balance.seasons import compare_results


def _skew(values):
    return np.triu(values, 1) - np.triu(values, 1).T


def _normal(random, size, strengths, matchups):
    strength = random.normal(0, strengths, size)
    return strength[:, None] - strength + _skew(random.normal(0, matchups, (size, size)))


def _archetypes(random, size):
    """Three families that beat each other in a circle."""
    family = random.integers(3, size=size)
    return 0.6 * ((family[:, None] - family + 1) % 3 - 1) + _normal(random, size, 0.1, 0.1)


def _hard_counters(random, size):
    """Nearly even, but for one pair in ten that goes 85-15."""
    counters = random.choice([-1.7, 0, 1.7], (size, size), p=[0.05, 0.9, 0.05])
    return _skew(counters) + _normal(random, size, 0.1, 0.1)


# True log-odds. The first three are of the kind that the method assumes, and the others are not.
KINDS = {
    "typical": lambda random, size: _normal(random, size, 0.25, 0.4),
    "nearly even": lambda random, size: _normal(random, size, 0.05, 0.15),
    "tiers": lambda random, size: _normal(random, size, 0.7, 0.2),
    "archetypes": _archetypes,
    "hard counters": _hard_counters,
    "lopsided": lambda random, size: _skew(random.choice([-1.4, 1.4], (size, size))),
}


def season(kind, size, games, seed, draws=0.0):
    """The true win rates, and the results of some games in which a few moves are much more popular than the rest."""
    random = np.random.default_rng(seed)
    rates = 1 / (1 + np.exp(-KINDS[kind](random, size)))
    return (1 - draws) * rates + draws / 2, play(rates, games, random, draws)


def play(rates, games, random, draws=0.0, unevenness=0.6):
    """Results at these win rates. Each call makes other moves the popular ones."""
    size = len(rates)
    popularity, pairs = random.lognormal(0, unevenness, size), list(combinations(range(size), 2))
    often = np.array([popularity[i] * popularity[j] for i, j in pairs])
    return [
        Result(str(i), str(j), *random.multinomial(count, [*(1 - draws) * rates[[i, j], [j, i]], draws]).tolist())
        for (i, j), count in zip(pairs, random.multinomial(games, often / often.sum()), strict=True)
    ]


def coverage(seasons):
    """Whether each interval covered the truth, by its sort, and whether each move that was called dead is played."""
    seen = defaultdict(list)

    def note(what, value):
        seen[what].append(bool(value))

    for rates, results in seasons:
        found, met = estimate(tally(results)), np.zeros_like(rates)
        for pair in found.pairs:
            i, j = int(pair.a), int(pair.b)
            met[i, j] = met[j, i] = pair.games
            note("pair rates", pair.win_rate_low <= rates[i, j] <= pair.win_rate_high)
        ranked = [move for move in found.moves if move.share is not None]
        among = [int(move.name) for move in ranked]
        chart = [((k, m), rates[i, j]) for (k, i), (m, j) in combinations(enumerate(among), 2)]
        for i, move, share in zip(
            among, ranked, optimal_play(margins_of(len(among), chart)).probabilities, strict=True
        ):
            note("move rates", move.win_rate_low <= rates[i] @ met[i] / met[i].sum() <= move.win_rate_high)
            note("shares", covered := move.share_low <= share <= move.share_high)
            if share:
                note("shares above 0", covered)
            if move.dead:
                note("called dead but played", share > 0)
    return seen


def level_chart(random, size=16):
    """True win rates in which every move averages 50%, and pairs go up to 55-45."""
    ring = np.zeros(size)
    ring[1 : (size + 1) // 2] = random.uniform(-0.05, 0.05, (size - 1) // 2)
    ring -= np.roll(ring[::-1], 1)
    return 0.5 + np.array([np.roll(ring, move) for move in range(size)])


def with_move(rates, points):
    """Move 0 wins this many more of every 100 games."""
    rates = rates.copy()
    rates[0, 1:] += points / 100
    rates[1:, 0] -= points / 100
    return rates


def with_pair(rates, percent):
    """Move 0 wins this many of every 100 games against move 1."""
    rates = rates.copy()
    rates[0, 1], rates[1, 0] = percent / 100, 1 - percent / 100
    return rates


def changes(before, after, games, random, **how):
    """The moves and the pairs that are called changed between a season at each of these win rates."""
    seasons = (tally(play(rates, games, random, **how)) for rates in (before, after))
    # With no time, the shares are left out, and they are what is slow.
    found = compare_results(*seasons, Budget(0, lambda: 0)).differences
    return {move.name for move in found.moves if move.changed}, [{pair.a, pair.b} for pair in found.pairs]


def passes(rates, games, random, **bands):
    """Whether a season at these win rates, with all moves as popular, passes the gate."""
    found = estimate(tally(play(rates, games, random, unevenness=0)), min_games=10**9)
    return Bands(**bands).on_results(found).passed
