"""Kinds of repair, gates and the comparing of results, which the routes and the Python functions give alike."""

import pytest
from msgspec import json

import rpsls
from tests.players import ok
from tests.services.design.test_estimates import CHART, RESULTS

TYPES = {
    "moves": ["Ember", "Moss", "Brine", "Slate"],
    "rules": [
        {"winner": winner, "loser": loser, "weight": weight}
        for winner, loser, weight in [
            ("Ember", "Moss", 1.5),
            ("Moss", "Brine", 1.5),
            ("Brine", "Ember", 1.5),
            ("Ember", "Slate", 1),
        ]
    ],
    "unlisted": "tie",
}
MULTIPLIERS = [[1, 2, 0.5, 2], [0.5, 1, 2, 1], [2, 0.5, 1, 1], [1, 1, 1, 1]]


def plain(result):
    return json.decode(json.encode(result))


@pytest.mark.parametrize(
    "asked",
    [
        {"repair": {"max_margin": 10}},
        {"repair": {"win_rate": [0.45, 0.55]}},
        {"repair": {"method": "handicap"}},
        {"gate": {"win_rate": [0.45, 0.55], "matchup": [0.35, 0.65]}},
    ],
)
def test_a_repair_and_a_gate_are_the_python_functions(api, asked):
    reply = ok(api.post("/v1/validate", json={"rule_set": CHART, "out_of": 100, **asked}))
    found = rpsls.check(CHART, out_of=100, **asked).report
    assert (reply["repair"], reply["gate"]) == (plain(found.repair), plain(found.gate))
    assert (reply["repair"]["status"], reply["gate"]["passed"]) == ("found", False)
    again = {"rule_set": reply["repair"]["rule_set"], "out_of": 100, **asked}
    assert ok(api.post("/v1/validate", json=again))["repair"]["status"] == "not-needed"


def test_multipliers_are_repaired_and_exported_as_multipliers(api):
    mended = ok(api.post("/v1/validate", json={"rule_set": TYPES, "multipliers": MULTIPLIERS}))["repair"]
    assert mended["cells"] == [{"attacker": "Ember", "defender": "Slate", "before": 2, "after": 1}]
    chart = {"rule_set": mended["rule_set"], "multipliers": mended["multipliers"]}
    assert api.post("/v1/export", json={**chart, "format": "csv"}).text.splitlines()[:2] == [
        "Row's multiplier against column,Ember,Moss,Brine,Slate",
        "Ember,1,2,0.5,1",
    ]
    drawn = api.post("/v1/export", json={"rule_set": TYPES, "multipliers": MULTIPLIERS, "format": "svg"}).text
    assert all(words in drawn for words in (">0.5×<", "Ember attacking Slate: from 2× to 1×"))


def test_results_are_gated_and_compared_as_by_the_python_functions(api):
    gate = {"matchup": [0.45, 0.55]}
    reply = ok(api.post("/v1/estimate", json={"results": RESULTS, "gate": gate}))["gate"]
    assert (reply, reply["passed"]) == (plain(rpsls.estimate(RESULTS, gate=gate).gate), False)
    later = [{**RESULTS[0], "wins": 40}, *RESULTS[1:]]
    reply = ok(api.post("/v1/estimate/compare", json={"first": RESULTS, "second": later}))
    assert [(pair["a"], pair["b"]) for pair in reply["differences"]["pairs"]] == [("Rush", "Wall")]
    files = [
        "\n".join(
            ["Deck,Opponent,Wins,Losses,Draws"]
            + [",".join(str(row.get(key, 0)) for key in ("a", "b", "wins", "losses", "draws")) for row in rows]
        ).encode()
        for rows in (RESULTS, later)
    ]
    assert reply == plain(rpsls.diff(*files))


def test_results_with_two_sides(api):
    results = [{"a": "Left", "b": "Left", "wins": 6, "losses": 4}, {"a": "Left", "b": "Right", "wins": 9, "losses": 1}]
    body = {"results": results, "sides": ["Kicker", "Keeper"]}
    moves = ok(api.post("/v1/estimate", json=body))["moves"]
    assert [(move["side"], move["win_rate"]) for move in moves] == [("Kicker", 0.75), ("Keeper", 0.4), ("Keeper", 0.1)]
    assert "Keeper's Right" in api.post("/v1/estimate/picture", json=body).text


@pytest.mark.parametrize(
    ("path", "body", "status", "code", "field"),
    [
        ("validate", {"rule_set": TYPES, "multipliers": []}, 422, "invalid-multipliers", "multipliers"),
        ("validate", {"rule_set_id": "penalty", "multipliers": [[1]]}, 422, "two-sided-rule-set", "multipliers"),
        ("validate", {"repair": {"win_rate": [0.6, 0.7]}}, 422, "invalid-repair", "repair.win_rate"),
        ("validate", {"gate": {"matchup": [0.6, 0.7]}}, 422, "invalid-gate", "gate.matchup"),
        ("validate", {"rule_set": CHART, "gate": {"matchup": [0.4, 0.6]}}, 422, "no-win-rates", "out_of"),
        ("export", {"format": "csv", "multipliers": [[1] * 5] * 5}, 422, "invalid-multipliers", "multipliers[0][1]"),
        ("estimate", {"results": RESULTS, "sides": ["One", "Two"]}, 422, "invalid-rule-set", None),
        ("estimate", {"results": RESULTS, "sides": ["One", "one"]}, 422, "invalid-rule-set", "sides"),
        ("estimate/compare", {"first": RESULTS, "second": []}, 422, "no-games", "second"),
    ],
)
def test_refusals(api, path, body, status, code, field):
    reply = api.post(f"/v1/{path}", json=body)
    assert (reply.status_code, reply.json()["code"], reply.json().get("field")) == (status, code, field)
