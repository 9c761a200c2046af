import re
import subprocess
import sys
from fractions import Fraction
from itertools import count
from time import process_time

import pytest
from msgspec import convert
from msgspec.structs import asdict

from rpsls.balance.budget import Budget
from rpsls.balance.equilibrium import optimal_play
from rpsls.balance.exact import spelled
from rpsls.balance.report import report
from rpsls.rules.document import UNIT, RuleSetDraft
from rpsls.rules.presets import preset
from rpsls.rules.review import review
from tests.balance.cases import CASES, margins_of
from tests.balance.games import any_weight, game, ladder, random_game, reviewed
from tests.balance.test_repair import CYCLE, written

FIGURES = ("playable", "unique_equilibrium", "imbalance", "tie_probability", "fair_triples", "symmetries")


def figures(found):
    return [getattr(found, name) for name in FIGURES]


def test_a_balanced_game():
    found = report(review(preset("rpsls").rule_set))
    assert (found.id, found.balanced, found.findings, found.skipped) == (preset("rpsls").id, True, [], [])
    assert figures(found) == [True, True, "0", "1/5", 5, "5"]
    assert {(move.probability, move.probability_approx, move.net) for move in found.moves} == {("1/5", 0.2, 0)}


def test_the_well_makes_rock_useless():
    found = report(review(preset("well").rule_set))
    assert figures(found) == [False, True, "1/4", "1/4", 2, "1"]
    assert asdict(found.moves[0]) == {
        "name": "Rock",
        "side": None,
        "beats": ["Scissors"],
        "loses_to": ["Paper", "Well"],
        "ties": [],
        "net": -1,
        "win_rate": 1 / 3,
        "probability": "0",
        "probability_approx": 0,
        "payoff_vs_optimal": "-1/3",
        "dominated_by": ["Well"],
    }
    assert [(finding.code, finding.message) for finding in found.findings[-2:]] == [
        ("dominated-move", "Rock never does better than Well, and sometimes does worse"),
        ("dead-move", "Rock is never used in optimal play: it misses by a margin of 0.333"),
    ]


def test_a_chart_is_measured_by_weight():
    found = report(reviewed(game(3, lambda i, j: {(0, 1): 500_000, (1, 2): 1, (0, 2): 0}[i, j])))
    assert [move.net for move in found.moves] == [0.5, -0.499999, -0.000001]
    assert (found.imbalance, found.tie_probability, found.moves[0].ties) == ("1/6", "5/9", ["m2"])


def test_an_invalid_set_has_no_figures_but_has_a_repair():
    draft = {"rules": [{"winner": "a", "loser": "b"}, {"winner": "b", "loser": "c"}]}
    found = report(review(convert(draft, RuleSetDraft)))
    assert (found.id, found.valid, found.skipped, found.repair.status) == (None, False, [], "found")
    assert set(figures(found)) == {None}
    assert (found.moves[0].ties, found.moves[0].probability, found.moves[0].dominated_by) == ([], None, None)


def test_long_runs_of_findings_are_cut_and_counted():
    findings = report(reviewed(game(121, lambda i, j: UNIT))).findings
    for code in ("unbalanced-move", "dominated-move", "dead-move"):
        assert [finding.count for finding in findings if finding.code == code] == [1] * 100 + [20]


def test_a_spent_budget_leaves_nulls_and_the_rest_of_the_report():
    found = report(review(preset("well").rule_set), Budget(0, lambda: 0))
    assert (found.skipped, found.repair.status) == (["symmetries", "equilibrium", "repair"], "skipped")
    assert figures(found) == [None, None, "1/4", "1/4", 2, None]
    assert (found.moves[0].probability, found.moves[0].dominated_by) == (None, ["Well"])
    assert "dead-move" not in {finding.code for finding in found.findings}


def test_whenever_the_budget_ends_a_figure_is_right_or_null():
    given = reviewed(margins_of(CASES["six-with-three-dead"]))
    whole, seen = report(given), set()
    for seconds in range(20):
        found = report(given, Budget(seconds, count().__next__))
        seen.add(tuple(found.skipped))
        assert all(figure in (None, right) for figure, right in zip(figures(found), figures(whole), strict=True))
        assert (found.moves == whole.moves) != ("equilibrium" in found.skipped)
        assert (found.repair.status == "skipped") == ("repair" in found.skipped)
        assert not found.repair.minimal or len(found.repair.changes) == len(whole.repair.changes)
    assert {(), ("repair",), ("equilibrium", "repair")} <= seen


def test_a_hard_equilibrium_leaves_time_for_the_repair():
    found = report(reviewed(random_game(41, ties=0.85, weight=any_weight)), Budget(20, count().__next__))
    assert (found.skipped, found.repair.status) == (["equilibrium"], "found")


def test_a_fraction_may_have_any_number_of_digits():
    assert spelled(Fraction(-1, 10**5000)) == "-1/1" + "0" * 5000


def test_numeric_libraries_are_imported_only_when_needed():
    script = """if True:
        import sys, rpsls.api.app
        from rpsls.balance.equilibrium import optimal_play
        from rpsls.balance.report import report
        from rpsls.rules.presets import preset
        from rpsls.rules.review import review

        for step in (
            lambda: optimal_play(preset("rps-101").margins).unique,
            lambda: report(review(preset("rpsls").rule_set)),
            lambda: report(review(preset("well").rule_set)),
        ):
            step()
            print(*sorted({"flint", "highspy", "igraph", "numpy"} & set(sys.modules)))
    """
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert output.splitlines() == ["", "igraph numpy", "flint highspy igraph numpy"]


LARGEST = {
    "random": lambda: random_game(255),
    "even": lambda: random_game(254),
    "ladder": lambda: ladder(255),
    "pecking-order": lambda: game(254, lambda i, j: UNIT),
    "half-ties": lambda: random_game(255, ties=0.5),
    "all-ties": lambda: game(255, lambda i, j: 0),
    "every-weight": lambda: random_game(255, weight=any_weight),
}


@pytest.mark.slow
@pytest.mark.parametrize("make", LARGEST.values(), ids=LARGEST)
def test_the_largest_games_get_a_whole_report(make):
    found = report(reviewed(make()), Budget(60, process_time))
    assert found.skipped == []
    assert sum(Fraction(move.probability) for move in found.moves) == 1
    assert review(found.repair.rule_set).balanced


@pytest.mark.parametrize("seed", range(12))
def test_a_dead_move_comes_alive_with_just_the_margin_that_it_misses_by(seed):
    margins = random_game(7, seed, ties=0.5)
    found = report(reviewed(margins))
    for finding in (finding for finding in found.findings if finding.code == "dead-move"):
        dead, miss = int(finding.moves[0][1:]), float(re.search(r"margin of ([\d.]+)", finding.message)[1])
        for part, alive in (0.99, False), (1.01, True):
            buff = round(part * miss * UNIT)
            buffed = game(7, lambda i, j: margins[i][j] + buff * ((i == dead) - (j == dead)))  # noqa: B023
            assert bool(optimal_play(buffed).probabilities[dead]) == alive


@pytest.mark.parametrize("unlisted", ["tie", "error"])
def test_a_fourth_move_that_ties_or_could_only_tie_with_everything_is_idle(unlisted):
    found = report(written(*CYCLE, moves=list("abcd"), unlisted=unlisted))
    assert [finding.moves for finding in found.findings if finding.code == "idle-move"] == [("d",)]
    assert "Add two moves" in found.repair.reason
