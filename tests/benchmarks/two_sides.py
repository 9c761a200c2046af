"""Exact optimal play for two sides against Nashpy's floating-point linear program, and the largest report's time."""

from statistics import median
from time import monotonic, perf_counter

from msgspec import json

from rpsls.balance.budget import Budget
from rpsls.balance.report import report
from rpsls.balance.two_sides import optimal_sides
from rpsls.rules.document import MAX_MOVES, UNIT, opposite
from rpsls.rules.review import review
from rpsls.settings import Settings
from tests.balance.games import any_weight, random_payoffs, two_sided
from tests.benchmarks.equilibrium import nashpy_game, timed

SIZE = 100
SEEDS = range(15)
PAYOFFS = {
    "six decimals": lambda random: random.randint(-1000 * UNIT, 1000 * UNIT),
    "whole numbers to 100": lambda random: random.randint(-100, 100) * UNIT,
    "win, lose or draw": lambda random: random.randint(-1, 1) * UNIT,
}


def exact(payoffs):
    play = optimal_sides((payoffs, opposite(payoffs)))
    return [mix.probabilities for mix in play.mixes], play.value, play.unique


def speeds():
    print(f"Both sides' optimal play, median of {len(SEEDS)} random games of {SIZE} by {SIZE} (the aim is 1 or under)")
    for name, payoff in PAYOFFS.items():
        games = [random_payoffs(SIZE, SIZE, seed, payoff) for seed in SEEDS]
        for ours, theirs in zip(exact(games[0])[0], nashpy_game(games[0]).linear_program(), strict=True):
            assert max(abs(a - b) for a, b in zip(ours, theirs, strict=True)) < 1e-6
        times = [(timed(exact, payoffs), timed(nashpy_game(payoffs).linear_program)) for payoffs in games]
        ours, theirs = map(median, zip(*times, strict=True))
        print(f"  {name}: exact {ours * 1e3:.1f} ms, Nashpy {theirs * 1e3:.1f} ms, ratio {ours / theirs:.2f}")


def reports():
    seconds = Settings().work_seconds
    print(f"The whole report on {MAX_MOVES} by {MAX_MOVES}, against the default budget of {seconds:g} s")
    half = random_payoffs(MAX_MOVES // 2 + 1, MAX_MOVES // 2 + 1)
    payoffs = PAYOFFS | {
        "every order of magnitude": lambda random: random.choice((-1, 1)) * any_weight(random),
        "mostly ties": lambda random: random.choice((-UNIT, UNIT)) * (random.random() < 0.01),
        # The hardest kind: some shares are too small for floating point to guess.
        "mostly ties, six decimals": lambda random: random.randint(-100 * UNIT, 100 * UNIT) * (random.random() < 0.02),
    }
    games = {name: random_payoffs(MAX_MOVES, MAX_MOVES, 0, payoff) for name, payoff in payoffs.items()}
    games["every move twice"] = [(row + row)[:MAX_MOVES] for row in half + half][:MAX_MOVES]
    for name, game in games.items():
        draft, start = two_sided([[payoff / UNIT for payoff in row] for row in game]), perf_counter()
        found = report(review(draft), Budget(seconds, monotonic))
        json.encode(found)
        print(f"  {name}: {perf_counter() - start:.1f} s, skipped {found.skipped}")


if __name__ == "__main__":
    speeds()
    reports()
