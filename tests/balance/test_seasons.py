"""Comparing and gating results, on simulated seasons whose truth is known."""

from itertools import combinations
from statistics import fmean

import numpy as np
import pytest

from rpsls.balance.estimate import estimate
from rpsls.balance.gate import Bands
from rpsls.balance.results import Result, tally
from rpsls.balance.seasons import compare_results
from rpsls.rules.presets import preset
from tests.balance.seasons import KINDS, changes, level_chart, passes, season, with_move, with_pair


@pytest.mark.parametrize("draws", [0, 0.3])
def test_two_samples_of_one_chart_show_no_change_nine_times_in_ten(draws):
    random, alarms = np.random.default_rng(0), []
    for kind in KINDS:
        for seed, games in enumerate([100, 1000, 20_000] * 8):
            rates = season(kind, 10, 0, seed)[0]
            alarms.append(any(changes(rates, rates, games, random, draws=draws)))
    assert fmean(alarms) < 0.1


def test_a_real_change_to_a_move_or_a_pair_is_caught():
    random = np.random.default_rng(1)
    rates = level_chart(random, 8)
    moves = [changes(rates, with_move(rates, 12), 4000, random, unevenness=0)[0] for _ in range(20)]
    pairs = [changes(rates, with_pair(rates, 80), 4000, random, unevenness=0)[1] for _ in range(20)]
    assert fmean("0" in found for found in moves) >= 0.9
    assert fmean({"0", "1"} in found for found in pairs) >= 0.8


@pytest.mark.parametrize(
    ("bands", "fair", "unfair"),
    [({}, (with_move, 3), (with_move, 12)), ({"matchup": [0.35, 0.65]}, (with_pair, 60), (with_pair, 80))],
)
def test_a_gate_passes_a_fair_game_and_fails_an_unfair_one(bands, fair, unfair):
    random = np.random.default_rng(2)
    passed = [
        fmean(passes(change(level_chart(random, 8), by), 4000, random, **bands) for _ in range(20))
        for change, by in (fair, unfair)
    ]
    assert passed[0] >= 0.9
    assert passed[1] <= 0.1


def test_among_many_pairs_a_lucky_streak_passes_and_a_real_blowout_does_not():
    others = [Result(str(i), str(j), 10, 10) for i, j in combinations(range(16), 2) if j > 1]
    records = (estimate(tally([Result("0", "1", *won), *others]), min_games=10**9) for won in ((8, 0), (66, 18)))
    assert [Bands(matchup=[0.35, 0.65]).on_results(found).passed for found in records] == [True, False]


def test_a_change_of_popularity_is_no_change_to_the_game():
    before = [Result("a", "b", 900, 100), Result("a", "c", 10, 90)]
    after = [Result("B", "A", 10, 90), Result("C", "A", 900, 100)]
    found = compare_results(tally(before), tally(after))
    assert (found.same_game, found.mapping) == (True, {"a": "A", "b": "B", "c": "C"})
    assert [(move.change, move.changed) for move in found.differences.moves] == [(0, False)] * 3


def test_an_interval_is_that_of_a_difference_of_two_rates():
    found = compare_results(tally([Result("a", "b", 450, 550)]), tally([Result("a", "b", 550, 450)]))
    move = found.differences.moves[0]
    reach = 1.645 * (2 * 0.25 / 1000) ** 0.5
    assert (move.change_low, move.change_high) == pytest.approx((0.1 - reach, 0.1 + reach), abs=0.0001)


def test_sides_are_matched_by_name_and_a_chart_is_taken_as_exact():
    saves = [("Left", "Left", 42), ("Right", "Left", 5), ("Left", "Right", 7), ("Right", "Right", 60)]
    seen = tally([Result(a, b, wins, 100 - wins) for a, b, wins in saves], ["Keeper", "Kicker"])
    found = compare_results(preset("penalty"), seen).differences
    assert [(pair.a, pair.b, round(pair.before), pair.after) for pair in found.pairs] == [("Right", "Right", -40, 20)]
    assert {(move.side, move.name) for move in found.moves if move.changed} == {
        ("Keeper", "Right"),
        ("Kicker", "Right"),
    }
