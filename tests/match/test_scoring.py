"""Scorings, by the vectors that the JavaScript client is held to as well, and the terms that choose one."""

import json
from importlib.resources import files

import pytest
from msgspec import convert, to_builtins

from rpsls.match.refusals import InvalidTerms, WeightedRuleSet
from rpsls.match.scoring import Scoreline
from rpsls.match.terms import StatedTerms, Terms
from rpsls.rules.document import UNIT
from rpsls.rules.presets import preset

VECTORS = json.loads(files("rpsls").joinpath("web/scorings.json").read_bytes())["cases"]
EACH_KIND = [{}, {"best_of": 5}, {"rounds": 1}, {"first_to": 0.3}, {"first_to": 9, "max_rounds": 4, "sides": "fixed"}]


@pytest.mark.parametrize("case", VECTORS, ids=[case["about"] for case in VECTORS])
def test_vectors(case):
    terms = Terms.of(convert(case["terms"] | {"turn_seconds": 1, "start_seconds": 1}, StatedTerms))
    game, scoreline = preset("penalty" if case["two_sided"] else "rps"), Scoreline()
    for played in case["rounds"]:
        assert terms.result(scoreline, game) is None
        scoreline = scoreline.after(played["outcome"], played["weight"])
    assert to_builtins(scoreline.score) == case["score"]
    assert {seat: scoreline.total[seat] / UNIT for seat in "ab"} == case["total"]
    assert to_builtins(terms.result(scoreline, game)) == case["result"]


@pytest.mark.parametrize("asked", EACH_KIND)
def test_terms_are_read_back_from_how_they_are_stated(asked):
    terms = Terms.agreed(**asked)
    assert Terms.of(terms.stated) == terms
    assert asked.items() <= to_builtins(terms.stated).items()
    assert (terms.stated.best_of is None) == (terms.stated.first_to is not None)


@pytest.mark.parametrize(("asked", "kept"), [(0.1 + 0.2, 0.3), (1e-9, 1e-6), (10**6, 10**6)])
def test_first_to_has_six_decimals_and_stays_above_zero(asked, kept):
    assert Terms.agreed(first_to=asked).stated.first_to == kept


@pytest.mark.parametrize(
    ("stated", "field"),
    [
        (StatedTerms(None, 1, 1, 100), "best_of"),
        (StatedTerms(3, 1, 1, 100, first_to=2), "first_to"),
        (StatedTerms(7, 1, 1, 3, rounds=3, first_to=2), "first_to"),
        (StatedTerms(3, 1, 1, 3, rounds=3), "rounds"),
        (StatedTerms(1003, 1, 1, 2000), "best_of"),
    ],
)
def test_what_no_terms_would_state_is_refused(stated, field):
    with pytest.raises(InvalidTerms) as refusal:
        Terms.of(stated)
    assert refusal.value.field == field


@pytest.mark.parametrize("rules", ["brawl", "penalty"])
def test_only_best_of_refuses_unequal_weights(rules):
    Terms.agreed(rounds=1).require_playable(preset(rules))
    Terms.agreed(first_to=1).require_playable(preset(rules))
    with pytest.raises(WeightedRuleSet, match="first_to or rounds"):
        Terms.agreed().require_playable(preset(rules))
