"""Results, units and limits on a repair, as the routes take them."""

import pytest
from msgspec import to_builtins

import rpsls
from tests.players import ok

RESULTS = [
    {"a": "Rush", "b": "Wall", "wins": 120, "losses": 80},
    {"a": "Wall", "b": "Trick", "wins": 28, "losses": 12},
    {"a": "Trick", "b": "Rush", "wins": 45, "losses": 30, "draws": 5},
    {"a": "wall", "b": "rush", "wins": 1},
]
RULES = [("Rush", "Wall", 20), ("Wall", "Trick", 40), ("Trick", "Rush", 2)]
CHART = {"rules": [{"winner": a, "loser": b, "weight": weight, "verb": "outlasts"} for a, b, weight in RULES]}


def test_an_estimate_is_the_python_functions_and_its_chart_suits_other_routes(api):
    reply = api.post("/v1/estimate", json={"results": RESULTS, "min_games": 130, "seed": 3})
    found = rpsls.estimate(RESULTS, min_games=130, seed=3)
    assert ok(reply)["moves"] == to_builtins(found.moves)
    assert (found.games, found.samples, found.moves[-1].name, found.moves[-1].share) == (321, 1000, "Trick", None)
    assert ok(api.post("/v1/validate", json={"rule_set": reply.json()["rule_set"], "out_of": 100}))["valid"]
    drawn = api.post("/v1/estimate/picture", json={"results": RESULTS, "min_games": 130, "seed": 3})
    assert (drawn.headers["content-type"].partition(";")[0], drawn.text) == ("image/svg+xml", rpsls.draw(found))


@pytest.mark.parametrize(
    ("path", "body", "status", "code", "field"),
    [
        ("estimate", {"results": [*RESULTS, {"a": "x", "b": "y", "wins": -1}]}, 400, "malformed", "results[4].wins"),
        ("estimate", {"results": []}, 422, "no-games", "results"),
        ("validate", {"repair": {"keep": [["Rock", "Wel"]]}}, 422, "unknown-move", "repair.keep[0]"),
        ("validate", {"repair": {"target": {}}}, 422, "invalid-repair", "repair.target"),
        ("validate", {"out_of": 0}, 400, "malformed", "out_of"),
        ("strategy", {"rule_set": CHART, "out_of": 10}, 422, "margin-out-of-range", "out_of"),
        ("export", {"rule_set": CHART, "out_of": 10, "format": "csv"}, 422, "margin-out-of-range", "out_of"),
    ],
)
def test_a_refusal_names_what_is_wrong(api, path, body, status, code, field):
    reply = api.post(f"/v1/{path}", json=body)
    assert (reply.status_code, reply.json()["code"], reply.json()["field"]) == (status, code, field)


def test_validate_gives_win_rates_and_repairs_within_limits(api):
    def validate(**fields):
        return ok(api.post("/v1/validate", json={"rule_set": CHART, **fields}))

    assert [move["win_rate"] for move in validate()["moves"]] == [None] * 3
    kept = validate(out_of=100, repair={"keep": [["Trick", "Wall"]]})
    assert [move["win_rate"] for move in kept["moves"]] == [0.545, 0.55, 0.405]
    assert [rule["weight"] for rule in kept["repair"]["rule_set"]["rules"]] == [40] * 3
    stuck = validate(repair={"max_change": 5})["repair"]
    assert stuck["status"] == "impossible"
    assert stuck["reason"].startswith("Trick, Wall and Rush cannot break even")
    assert "Trick would still be behind by at least 28" in stuck["reason"]


def test_a_margin_past_out_of_is_a_finding_that_the_repair_mends(api):
    found = ok(api.post("/v1/validate", json={"rule_set": CHART, "out_of": 10}))
    assert [f["moves"] for f in found["findings"] if f["code"] == "margin-out-of-range"] == [
        ["Rush", "Wall"],
        ["Wall", "Trick"],
    ]
    assert [rule["weight"] for rule in found["repair"]["rule_set"]["rules"]] == [10] * 3


def test_strategy_takes_51_49_as_a_chance(api):
    body = {"rule_set": CHART, "opponent": {"Rush": 1}, "out_of": 100}
    assert [(m["win"], m["draw"], m["match_win"]) for m in ok(api.post("/v1/strategy", json=body))["moves"]] == [
        ("1/2", "0", "1/2"),
        ("2/5", "0", "44/125"),
        ("51/100", "0", "257499/500000"),
    ]


def test_export_writes_a_chart_in_its_units_with_its_verbs(api):
    written = api.post("/v1/export", json={"rule_set": CHART, "format": "csv", "out_of": 100, "verbs": True}).text
    assert written.splitlines()[:2] == [
        "Row's score out of 100 against column,Rush,Wall,Trick",
        "Rush,50,60: outlasts,49",
    ]
    preset = api.get("/v1/rule-sets/rps/export", params={"format": "markdown", "out_of": 10, "verbs": True}).text
    assert "| Rock | 5 | 4.5 | 5.5: crushes |" in preset
