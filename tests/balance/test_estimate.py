from itertools import count
from statistics import fmean

import pytest

from rpsls.balance.budget import Budget, OutOfTime
from rpsls.balance.estimate import estimate, estimate_chart
from rpsls.balance.results import NoGames, Record, Result, observed, tally
from rpsls.rules.review import InvalidRuleSet, TooManyMoves, review
from tests.balance.seasons import KINDS, coverage, season

CYCLE = [Result("Rush", "Wall", 600, 400), Result("Wall", "Trick", 600, 400), Result("Trick", "Rush", 600, 400)]


def by_name(found):
    return {move.name: move for move in found.moves}


def test_a_pair_is_tallied_in_either_order_and_any_case_without_mirror_games():
    played = tally([Result("Rush", "Wall", 3, 1), Result("WALL ", "rush", 2, 0, 2), Result("Rush", "rush", 9, 9)])
    assert (played.names, played.records) == (["Rush", "Wall"], {(0, 1): Record(won=4, games=8, draws=2)})


@pytest.mark.parametrize(
    ("results", "problem"),
    [
        ([], NoGames),
        ([Result("a", "a", 5, 5), Result("a", "b", 0, 0)], NoGames),
        ([Result("hub", str(n), 1, 0) for n in range(255)], TooManyMoves),
    ],
)
def test_results_that_give_no_chart_are_refused(results, problem):
    with pytest.raises(problem):
        tally(results)


def test_observed_rates_are_a_chart_out_of_100_with_one_warning_for_the_unplayed_pairs():
    seen = observed(tally([Result("a", "b", 3, 1), Result("c", "d", 1, 1)]))
    assert [(rule.winner, rule.weight) for rule in seen.rule_set.rules] == [("a", 50)]
    assert [f.message[:7] for f in seen.findings if f.code == "unplayed-pairs"] == ["4 pairs"]


def test_the_interval_is_wilsons_and_draws_narrow_it():
    assert Record(60, 100).interval() == pytest.approx((0.5178, 0.6769), abs=1e-4)
    assert Record(0, 1).interval() == pytest.approx((0, 0.7301), abs=1e-4)
    assert 0.53 < Record(60, 100, draws=60).interval()[0] < 0.56


def test_a_move_with_two_games_has_no_share():
    found = estimate(tally([Result("Rush", "Wall", 468, 432), *(Result("Trick", d, 1, 0) for d in ("Rush", "Wall"))]))
    rush, wall, trick = found.moves
    assert (trick.name, trick.games, trick.win_rate, found.games) == ("Trick", 2, 1, 902)
    assert (trick.share, trick.share_low, trick.share_high, trick.chance_played) == (None,) * 4
    assert (rush.name, rush.share + wall.share) == ("Rush", pytest.approx(1))
    # 468 of 900 is 1.2 standard deviations above even.
    assert rush.chance_played == pytest.approx(0.87, abs=0.05)
    assert found.notes == ["No share for Trick, with fewer than 30 games."]


def test_with_too_few_games_all_round_there_are_rates_and_no_shares():
    played = tally([Result("a", "b", 3, 1), Result("c", "c", 1, 1)])
    assert [(m.games, m.win_rate, m.share) for m in estimate(played).moves] == [
        (4, 0.75, None),
        (4, 0.25, None),
        (0, None, None),
    ]
    assert sum(move.share for move in estimate(played, min_games=0).moves) == pytest.approx(1, abs=1e-5)


def test_the_only_move_with_enough_games_gets_no_share():
    found = estimate(tally([Result("Rush", "Wall", 2, 18), Result("Rush", "Trick", 2, 18)]))
    assert [move.share for move in found.moves] == [None] * 3
    assert "That leaves one move, and shares need two." in found.notes


@pytest.mark.parametrize(("wins", "losses"), [(60_000, 40_000), (100, 0), (10**9, 0)])
def test_many_games_leave_little_doubt(wins, losses):
    results = [result._replace(wins=wins, losses=losses) for result in CYCLE]
    found = estimate(tally([*results, *(Result(result.a, "Junk", wins, losses) for result in CYCLE)]))
    assert [move.share for move in found.moves] == pytest.approx([1 / 3] * 3 + [0], abs=0.01)
    assert [move.dead for move in found.moves] == [False] * 3 + [True]
    assert review(found.rule_set).valid
    true = 100 * (wins - losses) / (wins + losses)
    assert [rule.weight for rule in found.rule_set.rules] == pytest.approx([true] * 6, rel=0.03)


def test_a_pair_with_few_games_leans_on_the_others():
    results = [Result(a, b, 700, 300) for a, b in ("ab", "bc", "ad", "dc")] + [Result("c", "a", 1, 0)]
    assert review(estimate(tally(results)).rule_set).game().resolve("a", "c").outcome == "a"


def test_the_seed_fixes_the_shares_and_the_order_of_the_results_does_not_move_them():
    turned = [Result(b, a, losses, wins) for a, b, wins, losses, _ in reversed(CYCLE)]
    first = estimate(tally(CYCLE), seed=7)
    assert first == estimate(tally(CYCLE), seed=7) != estimate(tally(CYCLE), seed=8)
    assert by_name(first) == by_name(estimate(tally(turned), seed=7))


def test_a_short_budget_takes_fewer_samples_and_says_so():
    def within(ticks):
        return estimate(tally(CYCLE), Budget(ticks, count().__next__))

    hurried = within(100)
    assert 20 <= hurried.samples < 100
    assert f"only {hurried.samples} of 1,000" in hurried.notes[0]
    assert (within(15).samples, within(15).moves[0].share) == (0, None)
    with pytest.raises(OutOfTime):
        within(2)


def test_a_large_game_takes_fewer_samples_whatever_the_clock():
    found = estimate(tally(season("tiers", 200, 40_000, seed=1)[1]))
    assert 100 < found.samples < 200
    assert f"rest on {found.samples} plausible charts" in found.notes[-1]


def test_a_chart_with_no_counts_takes_an_empty_pair_as_even_and_averages_one_that_does_not_add_up():
    found = estimate_chart("abc", {(0, 1): 0.6, (1, 0): 0.3, (2, 1): 0.45})
    assert [(pair.a, pair.b, pair.games, pair.win_rate) for pair in found.pairs] == [
        ("a", "b", None, 0.65),
        ("b", "c", None, 0.55),
    ]
    assert [(m.name, m.win_rate, m.share, m.share_low, m.chance_played) for m in found.moves] == [
        ("a", 0.575, 0.5, None, None),
        ("c", 0.475, 0.5, None, None),
        ("b", 0.45, 0, None, None),
    ]
    assert found.notes == [
        "Empty, and taken as even: a against c.",
        "Averaged, as the two sides do not add up: a against b.",
    ]


@pytest.mark.parametrize("kinds", [list(KINDS)[:3], list(KINDS)[3:]], ids=["as the prior has it", "otherwise"])
def test_intervals_cover_a_known_truth(kinds, monkeypatch):
    monkeypatch.setattr("rpsls.balance.estimate.SAMPLES", 200)
    cases = [(kind, size, size * games) for kind in kinds for size in (8, 14, 24) for games in (50, 200, 1500)]
    hits = coverage(season(*case, seed, draws=0.3 * (seed % 4 == 0)) for seed, case in enumerate(cases))
    seen = {what: fmean(each) for what, each in hits.items()}
    assert 0.85 <= seen["move rates"] <= 0.97
    assert 0.85 <= seen["pair rates"] <= 0.97
    assert seen["shares"] >= 0.9
    assert seen["shares above 0"] >= 0.75
    assert seen["called dead but played"] < 0.05


SERVES = [
    Result("Wide", "Wide", 6, 4),
    Result("Wide", "Tee", 9, 1),
    Result("Tee", "Wide", 8, 2),
    Result("tee", "Tee", 5, 5),
]


def test_with_two_sides_like_names_are_no_mirror_and_each_move_has_its_own_sides_rate():
    found = estimate(tally(SERVES, ["Server", "Receiver"]))
    assert (found.games, found.rule_set.payoffs, found.rule_set.out_of) == (40, [[20, 80], [60, 0]], 100)
    assert [(move.label, move.win_rate) for move in found.moves] == [
        ("Server's Wide", 0.75),
        ("Server's Tee", 0.65),
        ("Receiver's Wide", 0.3),
        ("Receiver's Tee", 0.3),
    ]
    assert all(each.win_rate_low < each.win_rate < each.win_rate_high for each in (*found.moves, *found.pairs))


def test_with_two_sides_a_pair_that_never_met_is_an_error():
    played = tally(SERVES[:3], ["Server", "Receiver"])
    assert [finding.code for finding in observed(played).findings] == ["missing-pair"]
    with pytest.raises(InvalidRuleSet, match="Server's Tee never met Receiver's Tee"):
        estimate(played)
