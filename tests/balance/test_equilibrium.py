from fractions import Fraction
from itertools import combinations, count
from operator import mul

import pytest
from flint import fmpq_mat
from hypothesis import given, settings
from hypothesis import strategies as st

from rpsls.balance.budget import UNLIMITED, Budget, OutOfTime
from rpsls.balance.equilibrium import OptimalPlay, optimal_play
from rpsls.balance.simplex import search
from rpsls.rules.document import UNIT, circle
from tests.balance.cases import CASES, margins_of
from tests.balance.games import any_weight, game, ladder, random_game, shuffled, small_games

MARGINS = (0, 0, 1, -1, UNIT, -UNIT, 2 * UNIT, -2 * UNIT, 1000 * UNIT, -1000 * UNIT)
GAMES = small_games(5) | small_games(5, MARGINS)


def corners(margins):
    """Every vertex of the optimal strategies, by trying each choice of shares and slacks to be zero."""
    size = len(margins)
    walls = [[int(i == j) for j in range(size)] for i in range(size)] + [[-m for m in row] for row in margins]
    found = set()
    for chosen in combinations(walls, size - 1):
        if (system := fmpq_mat([*chosen, [1] * size])).det():
            point = tuple(Fraction(str(x)) for x in system.solve(fmpq_mat([[0]] * (size - 1) + [[1]])).entries())
            if all(sum(map(mul, wall, point)) >= 0 for wall in walls):
                found.add(point)
    return found


def assert_optimal_with_most_moves(margins, play):
    assert sum(play.probabilities) == 1
    for row, probability, payoff in zip(margins, play.probabilities, play.payoffs, strict=True):
        assert payoff * UNIT == sum(margin * p for margin, p in zip(row, play.probabilities, strict=True) if margin)
        assert (probability > 0 and payoff == 0) or (probability == 0 and payoff < 0)


def assert_matches_brute_force(margins, play):
    vertices = corners(margins)
    assert_optimal_with_most_moves(margins, play)
    assert [p > 0 for p in play.probabilities] == [any(shares) for shares in zip(*vertices, strict=True)]
    assert play.unique == (len(vertices) == 1)


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_known_games(case):
    margins = margins_of(case)
    unguided = OptimalPlay(margins, search(margins, [0] * 2 * len(margins), UNLIMITED))
    for play in (optimal_play(margins), unguided):
        assert play.unique == case["unique_equilibrium"]
        assert [i for i, probability in enumerate(play.probabilities) if not probability] == case["dead"]
        if play.unique:
            assert list(map(str, play.probabilities)) == case["probabilities"]


@settings(max_examples=60)
@given(GAMES)
def test_optimal_play_matches_brute_force(margins):
    assert_matches_brute_force(margins, optimal_play(margins))


@settings(max_examples=30)
@given(GAMES, st.randoms(use_true_random=True))
def test_the_exact_search_recovers_from_any_guess(margins, random):
    guess = [random.random() for _ in range(2 * len(margins))]
    assert_matches_brute_force(margins, OptimalPlay(margins, search(margins, guess, UNLIMITED)))


@pytest.mark.parametrize("shares", [[1, 1, 1, 1], [0, 0, 0, 0], [0, -1, -1, -1], [0, 1, 1, 2]])
def test_a_strategy_that_is_not_optimal_is_refused(shares):
    with pytest.raises(ArithmeticError):
        OptimalPlay(margins_of(CASES["well"]), shares)


def test_an_optimal_strategy_that_leaves_out_a_playable_move_is_refused():
    with pytest.raises(ArithmeticError):
        OptimalPlay(margins_of(CASES["four-cycle"]), [1, 0, 1, 0])


def test_a_balanced_game_is_played_uniformly_whatever_the_budget():
    play = optimal_play(circle(101), Budget(0, lambda: 0))
    assert (set(play.probabilities), play.unique) == ({Fraction(1, 101)}, True)


def test_the_longest_ladder_has_no_dead_move():
    play = optimal_play(shuffled(ladder(255)))
    assert play.unique
    assert min(play.probabilities) == Fraction(1, 3**127)


HARD = {
    "ladder-and-dead": lambda: shuffled(ladder(81, dead=20)),
    "ladder-with-a-twin": lambda: (lambda rungs: game(42, lambda i, j: rungs[i][min(j, 40)]))(ladder(41)),
    "mostly-ties": lambda: random_game(255, ties=0.98),
    "one-rule": lambda: game(255, lambda i, j: UNIT * (j == 1)),
    "every-weight": lambda: random_game(101, weight=any_weight),
    "every-weight-and-mostly-ties": lambda: random_game(41, ties=0.85, weight=any_weight),
}


@pytest.mark.parametrize("make", HARD.values(), ids=HARD)
def test_games_that_are_hard_in_floating_point(make):
    margins = make()
    assert_optimal_with_most_moves(margins, optimal_play(margins))


def test_the_exact_search_stops_when_the_budget_is_spent():
    ticks = count()
    with pytest.raises(OutOfTime):
        search(random_game(41), [0] * 82, Budget(5, lambda: next(ticks)))
    assert next(ticks) == 6


def largest_smallest_share(margins, played):
    """By trying each vertex of the optimal strategies, with the smallest share as one more variable."""
    size, best = len(margins), 0
    walls = [[int(i == j) for j in range(size)] + [-(i in played)] for i in range(size)]
    walls += [[*(-m for m in row), 0] for row in margins]
    for chosen in combinations(walls, size):
        if (system := fmpq_mat([*chosen, [1] * size + [0]])).det():
            point = [Fraction(str(x)) for x in system.solve(fmpq_mat([[0]] * size + [[1]])).entries()]
            if all(sum(map(mul, wall, point)) >= 0 for wall in walls):
                best = max(best, point[-1])
    return best


@settings(max_examples=80)
@given(small_games(5, (0, 0, 0, UNIT, -UNIT, 3 * UNIT, -2 * UNIT)) | small_games(5, MARGINS))
def test_the_evenest_strategy_has_the_largest_smallest_share(margins):
    play = optimal_play(margins)
    played, evenest = [i for i, share in enumerate(play.shares) if share], play.evenest()
    assert (sum(evenest.probabilities), max(evenest.payoffs)) == (1, 0)
    assert [i for i, probability in enumerate(evenest.probabilities) if probability] == played
    assert min(evenest.probabilities[i] for i in played) == largest_smallest_share(margins, played)
