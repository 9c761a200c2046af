"""Repairs by one buff or nerf for each move, checked by applying the handicaps afresh."""

from itertools import permutations
from math import exp

import pytest

from rpsls.balance.limits import Limits
from rpsls.balance.repair import repair
from rpsls.balance.scores import score, win_rates
from rpsls.rules.document import UNIT
from rpsls.rules.review import review
from tests.balance.games import random_game, reviewed
from tests.balance.test_limits import TIERS, chart


def handicapped(given, out_of=100, **limits):
    """The handicaps and the new margins, once it is seen that nothing but the handicaps changed any pair."""
    found = repair(given, out_of=out_of, limits=Limits(method="handicap", **limits))
    buffs, margins = [handicap.change for handicap in found.handicaps], review(found.rule_set).margins
    for i, j in permutations(range(len(buffs)), 2):
        old, edge = given.margins[i][j] / UNIT, buffs[i] - buffs[j]
        if out_of:
            won, lost = (out_of + old) * exp(edge), out_of - old
        assert margins[i][j] / UNIT == pytest.approx(
            out_of * (won - lost) / (won + lost) if out_of else old + edge, abs=0.02
        )
    return buffs, margins


@pytest.mark.parametrize("out_of", [100, None])
@pytest.mark.parametrize(("size", "worst"), [(2, 30), (5, 98), (16, 60), (60, 100)])
def test_every_move_ends_even(size, worst, out_of):
    given = reviewed(random_game(size, size, weight=lambda random: random.randint(1, worst) * UNIT))
    buffs, margins = handicapped(given, out_of)
    assert not any(map(sum, margins))
    assert sum(buffs) == pytest.approx(0, abs=1e-6)


def test_with_a_band_only_the_moves_at_its_edges_get_a_handicap():
    buffs, margins = handicapped(TIERS, win_rate=[0.45, 0.55])
    assert 0 in buffs
    for buff, rate in zip(buffs, win_rates(margins, 100), strict=True):
        assert 0.45 <= rate <= 0.55
        assert not buff or rate == pytest.approx(0.45 if buff > 0 else 0.55, abs=1e-6)


@pytest.mark.parametrize("limits", [{}, {"win_rate": [0.45, 0.55]}])
def test_scores_out_of_100_are_written_with_two_decimals(limits):
    margins = handicapped(TIERS, **limits)[1]
    assert max(len(score(margin, 100).partition(".")[2]) for row in margins for margin in row) == 2


def test_a_pair_with_no_handicap_keeps_all_its_decimals():
    weights = iter([33.333, 90, 1.111, 20, 5.555, 7.777])
    given = reviewed(random_game(4, 1, weight=lambda _: round(next(weights) * UNIT)))
    buffs, margins = handicapped(given, win_rate=[0.4, 0.6])
    untouched = [(i, j) for i, j in permutations(range(4), 2) if buffs[i] == buffs[j]]
    assert untouched
    assert all(margins[i][j] == given.margins[i][j] for i, j in untouched)


def test_a_chart_that_only_endless_handicaps_would_level_comes_within_the_tolerance():
    assert win_rates(handicapped(chart((100, 50), (50,)))[1], 100) == pytest.approx([0.5] * 3, abs=0.0001)


@pytest.mark.parametrize(
    ("given", "limits", "words"),
    [
        (chart((100, 100), (60,)), {}, "No handicap changes a pair that one move always wins"),
        (TIERS, {"keep": [["Rush", "Wall"]], "max_margin": 90}, "Wall against Rush from 30-70 to 4"),
        (TIERS, {"max_change": 5, "max_margin": 90}, "The limit in the way is max_change (5)"),
    ],
)
def test_handicaps_that_cannot_be_given_say_why(given, limits, words):
    found = repair(given, out_of=100, limits=Limits(method="handicap", **limits))
    assert (found.status, found.handicaps) == ("impossible", [])
    assert words in found.reason
