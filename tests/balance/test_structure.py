from itertools import combinations, permutations
from math import factorial

import pytest
from hypothesis import given

from rpsls.balance.comparison import compare
from rpsls.balance.structure import canonical_form, dominators, fair_triples, renaming, reordered, symmetries
from rpsls.rules.document import UNIT, circle
from tests.balance.games import any_weight, game, random_game, shuffled, small_games

GAMES = small_games(5) | small_games(5, (0, 1, -1, 2, -2, 3, -3, 4))


def renamings(first, second):
    orders = permutations(range(len(second)))
    return [list(order) for order in orders if [[second[i][j] for j in order] for i in order] == first]


@given(GAMES)
def test_counts_match_brute_force(margins):
    moves = range(len(margins))
    assert symmetries(margins) == len(renamings(margins, margins))
    assert fair_triples(margins) == sum(
        min(sides := (margins[i][j], margins[j][k], margins[k][i])) > 0 or max(sides) < 0
        for i, j, k in combinations(moves, 3)
    )
    assert dominators(margins) == [
        [j for j in moves if margins[j] != margins[i] and all(margins[j][k] >= margins[i][k] for k in moves)]
        for i in moves
    ]


@given(GAMES)
def test_a_shuffled_game_is_the_same_game(margins):
    other = shuffled(margins)
    assert canonical_form(margins) == canonical_form(other)
    assert renaming(margins, other) in renamings(margins, other)


@given(small_games(3, (0, 1, -1, 2)), small_games(3, (0, 1, -1, 2)))
def test_two_games_match_only_if_some_renaming_fits(first, second):
    assert renaming(first, second) in (renamings(first, second) or [None])


@pytest.mark.parametrize("size", [3, 5, 7, 101])
def test_a_circle_has_its_rotations_and_the_most_fair_triples(size):
    assert (symmetries(circle(size)), fair_triples(circle(size))) == (size, (size**3 - size) // 24)


def test_with_only_ties_every_renaming_is_a_symmetry():
    assert symmetries(game(255, lambda i, j: 0)) == factorial(255)


def test_a_chart_with_thousands_of_weights_is_matched():
    first = random_game(101, weight=any_weight)
    second = shuffled(first)
    assert reordered(second, renaming(first, second)) == reordered(first, range(101))


def test_doubling_every_weight_makes_another_game():
    assert renaming(circle(3), [[2 * margin for margin in row] for row in circle(3)]) is None


def test_a_comparison_keeps_names_that_fit():
    backwards = [[-margin for margin in row] for row in circle(3)]
    assert compare("abc", circle(3), "bca", circle(3)).mapping == {"a": "a", "b": "b", "c": "c"}
    assert compare("abc", circle(3), "xyz", circle(3)).mapping == {"a": "x", "b": "y", "c": "z"}
    assert compare("abc", circle(3), "abc", backwards).same_game
    assert not compare("ab", game(2, lambda i, j: UNIT), "abc", circle(3)).same_game
