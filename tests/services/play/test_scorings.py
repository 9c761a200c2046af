"""Races, weighted rounds and two sides, wherever a match can be played."""

import json
from datetime import datetime, timedelta
from pathlib import Path
from secrets import token_hex
from time import sleep

import pytest

import rpsls
from rpsls.client import Client
from tests.backends import Backend
from tests.players import Player, Table, ok, refusal
from tests.services.tournaments.cups import Cup

SERVE = {
    "sides": [{"name": "Server", "moves": ["Wide", "Body"]}, {"name": "Returner", "moves": ["Lean", "Stay"]}],
    "payoffs": [[-1, 3], [2, 0]],
}
FROM_1_1_0 = json.loads(Path(__file__).with_name("equal-weights-1.1.0.json").read_text())


def seated(api, **terms):
    return Player(api, ok(api.post("/v1/matches", json=terms)))


def by_seat(match, field):
    return [match["seats"][seat][field] for seat in "ab"]


def claims_of(player):
    """The receipt's, once the transcript has been verified against it."""
    transcript = player.transcript()
    assert ok(player.api.post("/v1/verify", json=transcript)) == {"valid": True, "findings": [], "signed": True}
    with Client(str(player.api.base_url)) as client:
        return client.verify_receipt(transcript["receipt"])


def test_a_race_goes_to_the_total_and_not_to_the_most_rounds(api):
    table = Table(api, rule_set_id="brawl", first_to=50)
    for number, moves in enumerate(["block strike"] * 3 + ["throw strike"] * 2, 1):
        match = table.play(*moves.split(), number)
    assert (match["best_of"], match["first_to"], match["max_rounds"]) == (None, 50, 1000)
    assert (by_seat(match, "score"), by_seat(match, "total")) == ([3, 2], [30, 50])
    claims = claims_of(table.a)
    assert (claims.result.outcome, claims.result.reason, claims.seats.b.total) == ("b", "score", 50)


def test_sides_alternate_in_a_match_and_its_rematch(api):
    table = Table(api, rule_set=SERVE, first_to=2)
    wrong = table.a.move("Lean")
    assert (refusal(wrong), wrong.json()["field"]) == ((422, "unknown-move"), "move")
    assert by_seat(table.play("wide", "stay"), "side") == ["Returner", "Server"]
    ok(table.a.move("Lean", 2))
    match = ok(table.b.move("Body", 2))
    assert match["last_round"]["text"] == "Server's Body beats Returner's Lean"
    assert (match["result"], by_seat(match, "total")) == ({"outcome": "a", "reason": "score"}, [3, 2])
    # Round 1 is long past, and its writes are still known by the sides that it had.
    assert ok(table.a.reveal(1))["version"] == match["version"]
    assert claims_of(table.a).terms.sides == "alternate"
    again = ok(table.b.rematch())["match"]
    assert (again["first_to"], by_seat(again, "side"), by_seat(again, "total")) == (2, ["Server", "Returner"], [0, 0])


@pytest.mark.parametrize(
    ("terms", "code", "field"),
    [
        ({"first_to": 5, "best_of": 3}, "invalid-terms", "first_to"),
        ({"first_to": 5, "rounds": 3}, "invalid-terms", "first_to"),
        ({"first_to": 0}, "malformed", "first_to"),
        ({"first_to": 1_000_001}, "malformed", "first_to"),
        ({"rule_set_id": "penalty"}, "weighted-rule-set", None),
        ({"rule_set_id": "penalty", "rounds": 5, "pool": "odd"}, "invalid-terms", "rounds"),
        ({"rule_set_id": "penalty", "first_to": 5, "max_rounds": 1, "pool": "odd"}, "invalid-terms", "max_rounds"),
        ({"opponent": "scripted"}, "invalid-terms", "opponent_moves"),
        ({"opponent": "optimal", "opponent_moves": ["Rock"]}, "invalid-terms", "opponent_moves"),
        ({"opponent": "scripted", "opponent_moves": ["Rock", "Spoon"]}, "unknown-move", "opponent_moves[1]"),
        # In round 2 the bot serves, and comes back to this move.
        (
            {"opponent": "scripted", "opponent_moves": ["Lean"], "rule_set": SERVE, "rounds": 2},
            "unknown-move",
            "opponent_moves[0]",
        ),
    ],
)
def test_a_refusal_names_its_place(api, terms, code, field):
    problem = api.post("/v1/matches", json=terms).json()
    assert (problem["code"], problem.get("field")) == (code, field)


UNLIKE = [{"rounds": 2}, {"rounds": 4}, {"first_to": 2}, {"first_to": 2.5}, {"first_to": 2, "max_rounds": 2}]
UNLIKE += [terms | {"sides": "fixed"} for terms in UNLIKE]


def test_a_quick_match_pairs_only_those_with_the_same_terms(api):
    pool = {"pool": token_hex(8), "rule_set_id": "penalty"}
    first, second = ([seated(api, **pool, **terms) for terms in UNLIKE] for _ in range(2))
    assert {player.seat for player in first} == {"a"}
    assert [player.path for player in second] == [player.path for player in first]


def test_a_hosts_pool_pairs_only_those_with_the_same_terms(api):
    backend, rules = Backend(api), {"rule_set_id": "penalty"}
    assert not any(ok(backend.queue(f"early{n}", **rules, **terms))["match"] for n, terms in enumerate(UNLIKE))
    for n, terms in enumerate(UNLIKE):
        match = ok(backend.queue(f"late{n}", **rules, **terms))["match"]
        assert terms.items() <= match.items()
        assert (by_seat(match, "player"), by_seat(match, "side")) == ([f"early{n}", f"late{n}"], ["Kicker", "Keeper"])
    assert refusal(backend.queue("odd", **rules, rounds=3)) == (422, "invalid-terms")


def test_the_default_round_limit_gives_each_seat_each_side_equally_often(api):
    asked = {"rule_set": SERVE | {"payoffs": [[-1, 1], [1, -1]]}, "best_of": 21}
    limits = [
        ok(api.post("/v1/matches", json=asked | more))["match"]["max_rounds"]
        for more in ({}, {"pool": token_hex(8)}, {"sides": "fixed"}, {"max_rounds": 105}, {"rule_set": None})
    ]
    assert limits == [106, 106, 105, 105, 105]
    cup = Cup(api, **asked, rule_set_id=None, max_rounds=None).start()
    assert cup.look()["terms"]["max_rounds"] == cup.seat("p1")["match"]["max_rounds"] == 106


def test_a_tournament_of_shoot_outs(api):
    cup = Cup(api, rule_set_id="penalty", first_to=50, best_of=None, max_rounds=None).start()
    left, right = cup.player("p1"), cup.player("p2")
    for number in 1, 2:
        ok(left.move("left", number))
        match = ok(right.move("right", number))
    assert match["seats"][left.seat]["total"] == 89.94
    assert (cup.ended()["winner"], cup.look()["terms"]["first_to"]) == ("p1", 50)


def test_a_seat_that_was_kept_waiting_comes_back_and_the_host_hears_of_the_next_timeout(api):
    backend = Backend(api)
    first, late = backend.start(turn_seconds=1)
    ok(first.move("rock"))
    sleep(1.1)
    match = ok(late.move("scissors"))
    assert datetime.fromisoformat(match["deadline"]) - datetime.fromisoformat(match["server_time"]) > timedelta(
        hours=23
    )
    ok(first.move("rock", 2))
    # Nobody reads the match from here on, so its reminder must have moved with its deadline.
    assert backend.events(1)[0]["match"]["result"] == {"outcome": "a", "reason": "timeout"}


def test_a_scripted_bot_goes_round_its_moves_and_starts_again_in_a_rematch(api):
    script = {"opponent": "scripted", "opponent_moves": ["stay", "WIDE"], "rule_set": SERVE, "rounds": 3}
    hosted = ok(Backend(api).create(b=None, rematch=True, **script))
    player = Player(api, {**hosted, "seat": "a", "token": hosted["tokens"]["a"]})
    rounds = [ok(player.move(move, n))["last_round"] for n, move in enumerate(["Wide", "Lean", "Body"], 1)]
    assert [played["b"]["move"] for played in rounds] == ["Stay", "Wide", "Stay"]
    assert claims_of(player).opponent == "scripted"
    assert ok(Player(api, ok(player.rematch())).move("Wide"))["last_round"]["b"]["move"] == "Stay"


def test_a_transcript_cannot_pass_a_bot_off_as_a_player(api):
    player = seated(api, opponent="scripted", opponent_moves=["Rock"], best_of=1)
    ok(player.move("Paper"))
    transcript = player.transcript()
    transcript["match"]["opponent"] = None
    assert [each["location"] for each in ok(api.post("/v1/verify", json=transcript))["findings"]] == [
        "receipt.opponent"
    ]


@pytest.mark.parametrize("opponent", ["optimal", "adaptive"])
def test_a_bot_plays_each_sides_own_equilibrium(api, opponent):
    # Each side has one move that is always best, and they are not in the same place.
    sides = [{"name": "Rows", "moves": ["r1", "r2", "r3"]}, {"name": "Columns", "moves": ["c1", "c2"]}]
    rules = {"sides": sides, "payoffs": [[0, 1], [-1, 2], [3, 4]]}
    player = seated(api, opponent=opponent, rule_set=rules, rounds=12)
    rounds = [ok(player.move(move, n))["last_round"] for n, move in enumerate(["r1", "c2"] * 6, 1)]
    assert [played["b"]["move"] for played in rounds[1::2]] == ["r3"] * 6
    assert [played["b"]["move"] for played in rounds[::2]] == ["c1"] * 6
    assert claims_of(player).opponent == opponent


def test_the_adaptive_bot_learns_a_habit_on_each_side(api):
    player = seated(api, opponent="adaptive", rule_set=SERVE, rounds=30)
    rounds = [ok(player.move(move, n))["last_round"] for n, move in enumerate(["Wide", "Lean"] * 15, 1)]
    assert [played["b"]["move"] for played in rounds[-10:]] == ["Lean", "Body"] * 5


def test_a_transcript_of_release_1_1_0_verifies_with_weights_that_are_all_a_tenth():
    verdict = rpsls.verify(FROM_1_1_0["transcript"], FROM_1_1_0["keys"])
    assert (verdict.findings, verdict.signed) == ([], True)


def test_such_a_match_in_redis_is_given_its_totals(api, redis):
    known = FROM_1_1_0["transcript"]
    ok(api.post("/v1/rule-sets", json=known["rule_set"]))
    fields = {name: json.dumps(value) for name, value in FROM_1_1_0["stored"].items()}
    redis.client.hset(f"rpsls:match:{{{known['match']['id']}}}", mapping=fields)
    player = Player(api, {"match": known["match"], "seat": "a", "token": "token-of-a"})
    assert by_seat(player.look(), "total") == [0.4, 0.1]
    assert [played["weight"] for played in player.transcript()["rounds"]] == [0.1] * 5
    assert claims_of(player).seats.a.total == 0.4
