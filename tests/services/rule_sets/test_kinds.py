"""Weights, a chart's own scale, two sides and groups, on every route that takes rules outside a match."""

from hashlib import sha256
from secrets import token_hex

import pytest
import rfc8785

from tests.players import ok, refusal

SIDES = [
    {"name": "Attacker", "moves": ["Low", {"name": "Throw", "aliases": ["Grab"]}]},
    {"name": "Defender", "moves": ["Block", "Jump", "Low"]},
]
MIX_UP = {"sides": SIDES, "payoffs": [[-0.1, 25, 0], [12.5, -30, 0.000001]]}
SIX_FOUR = {"out_of": 10, "rules": [{"winner": w, "loser": lo, "weight": 2} for w, lo in ("ab", "bc", "ca")]}
PENALTY, RPS = {"rule_set_id": "penalty"}, {"rule_set_id": "rps"}


def post(api, route, **body):
    return api.post(f"/v1/{route}", json=body)


@pytest.mark.parametrize(
    ("a", "b", "outcome", "text", "weight"),
    [
        ("grab", "BLOCK", "a", "Attacker's Throw beats Defender's Block", 12.5),
        ("throw", "jump", "b", "Defender's Jump beats Attacker's Throw", 30),
        ("low", "low", "draw", "Attacker's Low draws with Defender's Low", 0),
    ],
)
def test_a_plays_the_first_side(api, a, b, outcome, text, weight):
    found = ok(post(api, "resolve", rule_set=MIX_UP, a=a, b=b))
    assert (found["outcome"], found["text"], found["weight"]) == (outcome, text, weight)


def test_totals_are_exact(api):
    rounds = [["low", "block"]] * 3 + [["throw", "low"], ["low", "low"], ["low", "jump"]]
    found = ok(post(api, "resolve/batch", rule_set=MIX_UP, rounds=rounds))
    assert (found["score"], found["total"]) == ({"a": 2, "b": 3, "draw": 1}, {"a": 25.000001, "b": 0.3})


@pytest.mark.parametrize(
    ("route", "body", "field", "detail"),
    [
        ("resolve", {"a": "jump", "b": "jump"}, "a", '"jump" is a move of Defender, and not of Attacker'),
        ("resolve", {"a": "low", "b": "jmp"}, "b", '"jmp" is not a move of Defender; the nearest is "Jump"'),
        ("resolve/batch", {"rounds": [["low", "low"], ["low", "grab"]]}, "rounds[1]", "a move of Attacker, and not"),
        ("strategy", {"side": "defender", "opponent": {"block": 1}}, "opponent", "a move of Defender, and not"),
    ],
)
def test_a_move_must_be_of_its_own_side(api, route, body, field, detail):
    reply = post(api, route, rule_set=MIX_UP, **body)
    assert (*refusal(reply), reply.json()["field"]) == (422, "unknown-move", field)
    assert detail in reply.json()["detail"]


def test_two_sides_are_stored_under_the_hash_of_their_normal_form(replicas):
    document = {"name": token_hex(), "out_of": 100, **MIX_UP}
    stored = ok(replicas[0].post("/v1/rule-sets", json=document))
    sides = [side | {"moves": [{"name": m} if isinstance(m, str) else m for m in side["moves"]]} for side in SIDES]
    assert stored["id"] == sha256(rfc8785.dumps(document | {"sides": sides})).hexdigest()
    assert ok(replicas[1].get(f"/v1/rule-sets/{stored['id']}")) == stored
    assert ok(replicas[1].post("/v1/rule-sets", json=stored["rule_set"])) == stored
    assert ok(post(replicas[1], "resolve", rule_set_id=stored["id"], a="low", b="jump"))["weight"] == 25


@pytest.mark.parametrize(
    ("change", "code", "location"),
    [
        ({"payoffs": [[1, 2, 3], [1, 2]]}, "payoffs-shape", "payoffs[1]"),
        ({"payoffs": [[1, 2, 3]]}, "payoffs-shape", "payoffs"),
        ({"payoffs": None}, "payoffs-shape", "payoffs"),
        ({"sides": None}, "too-few-moves", "sides"),
        ({"rules": SIX_FOUR["rules"]}, "rules-and-sides", "rules"),
        ({"moves": ["a", "b"]}, "rules-and-sides", "moves"),
        ({"sides": [SIDES[0], SIDES[1] | {"name": " attacker"}]}, "duplicate-side", "sides[1]"),
        ({"sides": [SIDES[0], SIDES[1] | {"moves": ["x", "y", "X"]}]}, "duplicate-move", "sides[1].moves[2]"),
    ],
)
def test_a_mistake_is_named_with_its_place(api, change, code, location):
    draft = MIX_UP | change
    report = ok(post(api, "validate", rule_set=draft))
    assert [(finding["code"], finding["location"]) for finding in report["findings"]] == [(code, location)]
    assert (report["valid"], report["id"], report["value"]) == (False, None, None)
    for reply in api.post("/v1/rule-sets", json=draft), post(api, "export", rule_set=draft, format="svg"):
        assert (*refusal(reply), reply.json()["findings"]) == (422, "invalid-rule-set", report["findings"])
        assert f"at {location}: " in reply.json()["detail"]


@pytest.mark.parametrize(
    ("change", "field"), [({"payoffs": [[1, 1001]]}, "payoffs[0][1]"), ({"sides": SIDES[:1]}, "sides")]
)
def test_what_is_past_a_limit_is_malformed(api, change, field):
    reply = api.post("/v1/rule-sets", json=MIX_UP | change)
    assert (*refusal(reply), reply.json()["field"]) == (400, "malformed", field)


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("design/extend", {**PENALTY, "moves": ["x", "y"], "beats": ["left"]}),
        ("design/extensions", {**PENALTY, "moves": ["x", "y"]}),
        ("design/reverse", {**PENALTY, "cycle": ["left", "right", "left"]}),
        ("design/product", {"first": RPS, "second": PENALTY}),
        ("compare", {"first": PENALTY, "second": RPS}),
        ("validate", {**PENALTY, "repair": {"reversals": False}}),
        ("export", {**PENALTY, "format": "dot"}),
        ("export", {**PENALTY, "format": "sentences"}),
        ("resolve/group", {**PENALTY, "throws": {"ann": "left", "bob": "right"}}),
    ],
)
def test_what_has_no_meaning_for_two_sides_is_refused(api, route, body):
    assert refusal(post(api, route, **body)) == (422, "two-sided-rule-set")


def test_either_side_is_advised(api):
    kicker = ok(post(api, "strategy", **PENALTY, opponent={"left": 1}))
    keeper = ok(post(api, "strategy", **PENALTY, opponent={"left": 1}, side="KEEPER"))
    assert (kicker["side"], kicker["best_replies"], kicker["moves"][1]["win"]) == ("Kicker", ["Right"], "9291/10000")
    assert (keeper["side"], keeper["best_replies"], keeper["moves"][0]["win"]) == ("Keeper", ["Left"], "417/1000")
    for rules in PENALTY, RPS:
        assert refusal(post(api, "strategy", **rules, side="Referee")) == (422, "unknown-side")


def test_one_chart_has_no_side_and_a_value_of_zero(api):
    found = ok(post(api, "validate", rule_set_id="brawl"))
    assert (found["value"], found["value_approx"]) == ("0", 0)
    assert [(move["side"], move["probability"]) for move in found["moves"]] == [
        (None, share) for share in ("3/10", "1/5", "1/2")
    ]


@pytest.mark.parametrize(("asked", "win", "row"), [(None, "3/5", "a,5,6,4"), (100, "51/100", "a,50,51,49")])
def test_a_stored_chart_keeps_its_scale_unless_a_request_has_its_own(api, asked, win, row):
    stored = ok(api.post("/v1/rule-sets", json=SIX_FOUR))
    assert stored["id"] != ok(api.post("/v1/rule-sets", json=SIX_FOUR | {"out_of": None}))["id"]
    body, scale = {"rule_set_id": stored["id"], "out_of": asked}, asked or 10
    assert ok(post(api, "validate", **body))["moves"][0]["win_rate"] == 0.5
    assert ok(post(api, "strategy", **body, opponent={"b": 1}))["moves"][0]["win"] == win
    for to, part in {
        "csv": row,
        "markdown": row.replace(",", " | "),
        "json": f'"out_of": {scale},',
        "yaml": f"out_of: {scale}\n",
        "sentences": f"Scores are out of {scale}.",
        "dot": f'out_of="{scale}"',
        "svg": "-".join(row.split(",")[2:]),
    }.items():
        assert part in post(api, "export", **body, format=to).text


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("extend", {"rule_set": SIX_FOUR, "moves": ["x", "y"], "beats": ["a", "b"]}),
        ("reverse", {"rule_set": SIX_FOUR, "cycle": ["a", "b", "c"]}),
        ("product", {"first": {"rule_set": SIX_FOUR}, "second": {"rule_set": SIX_FOUR}}),
    ],
)
def test_a_design_keeps_its_scale(api, route, body):
    assert ok(post(api, f"design/{route}", **body))["rule_set"]["out_of"] == 10


def test_a_group_is_answered_in_the_order_sent(api):
    assert ok(
        post(api, "resolve/group", rule_set_id="brawl", throws={"zed": "throw", "al": "STRIKE", "bo": "throw"})
    ) == {
        "players": [
            {"player": "zed", "move": "Throw", "wins": 0, "losses": 1, "net": -25},
            {"player": "al", "move": "Strike", "wins": 2, "losses": 0, "net": 50},
            {"player": "bo", "move": "Throw", "wins": 0, "losses": 1, "net": -25},
        ],
        "survivors": ["al"],
    }


@pytest.mark.parametrize(
    ("player", "expected"),
    [("x" * 65, "`str` of length <= 64"), ("a\nb", "one line of text, not blank and with no control characters")],
)
def test_a_bad_name_of_a_player_is_refused_at_throws(api, player, expected):
    problem = post(api, "resolve/group", throws={"al": "rock", player: "rock"}).json()
    assert (problem["field"], problem["detail"]) == ("throws", f"throws: Expected {expected}, as a key")


def test_a_group_has_2_to_1000_players_with_known_moves(api):
    def throw(players, **more):
        return post(api, "resolve/group", throws={f"p{n}": "rock" for n in range(players)} | more)

    assert len(ok(throw(1000))["survivors"]) == 1000
    assert refusal(throw(1)) == refusal(throw(1001)) == (400, "malformed")
    reply = throw(2, cy="spok")
    assert (*refusal(reply), reply.json()["field"]) == (422, "unknown-move", "throws.cy")
