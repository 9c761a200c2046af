"""Weights and two sides, and the calls that need no match, in both clients."""

import pytest

from rpsls.client import Client
from tests.client.friend import refused

SERVE = {
    "sides": [{"name": "Server", "moves": ["Wide", "Body"]}, {"name": "Returner", "moves": ["Lean", "Stay"]}],
    "payoffs": [[-1, 3], [2, 0]],
}
TENTHS = {"rules": [{"winner": "High", "loser": "Low", "weight": 0.1}]}


def against(*moves):
    return {"opponent": "scripted", "opponent_moves": moves}


def test_a_seats_moves_follow_its_side(player):
    player.create(rule_set=SERVE, rounds=2, **against("Stay", "Wide"))
    assert (player.seat("side_name"), player.seat("moves")) == ("Server", ["Wide", "Body"])
    with refused("unknown-move", "of Server"):
        player.play("Lean")
    assert player.play("wide")["weight"] == 3
    player.resume(player.saved)
    assert (player.seat("side_name"), player.seat("moves")) == ("Returner", ["Lean", "Stay"])
    assert player.play("lean", held=True)["text"] == "Returner's Lean beats Server's Wide"
    assert player.seat("match")["seats"]["a"]["total"] == 4


def test_ten_wins_of_a_tenth_reach_one(player):
    player.create(rule_set=TENTHS, first_to=0.7 + 0.1 + 0.2, **against("Low"))
    for _ in range(10):
        player.play("High")
    assert player.seat("match")["result"] == {"outcome": "a", "reason": "score"}


def test_a_seat_in_format_1_is_given_its_rounds_and_totals(player):
    player.create(rule_set=TENTHS, rounds=4, **against("Low"))
    for _ in range(3):
        player.play("High")
    saved = player.saved | {"format": 1}
    for term in "rounds", "first_to", "sides":
        del saved["held"]["terms"][term]
    for turn in saved["turns"]:
        del turn["total"]
    player.resume(saved)
    player.play("High")
    assert player.seat("match")["seats"]["a"]["total"] == 0.4


@pytest.mark.parametrize("changes", [{"first_to": 3}, {"sides": "fixed"}])
def test_a_race_and_its_sides_cannot_change(proxy, player, changes):
    player.create(rule_set=SERVE, first_to=10, **against("Stay", "Wide"))
    proxy.answer = lambda request: proxy.forward(request).edited(lambda match: match.update(changes))
    with refused("verification-failed", "changed"):
        player.play("Wide")


def test_a_race_cannot_end_before_both_have_had_the_first_side(proxy, player):
    def end_early(match):
        if match["last_round"]:
            match |= {"status": "finished", "round": 1, "result": {"outcome": "a", "reason": "score"}}
            match["seats"]["a"]["side"], match["seats"]["b"]["side"] = "Server", "Returner"

    player.create(rule_set=SERVE, first_to=3, **against("Stay", "Wide"))
    proxy.answer = lambda request: proxy.forward(request).edited(end_early)
    with refused("verification-failed", "cannot be in round 1"):
        player.play("Wide")


def test_resolving_and_storing(player):
    rules = {"rule_set_id": player.client.store_rule_set(SERVE)["id"]}
    assert player.client.resolve("body", "lean", body=rules)["weight"] == 2
    assert player.client.resolve_group({"ann": "rock", "bo": "spock", "cy": "spock"})["survivors"] == ["bo", "cy"]
    with refused("invalid-rule-set"):
        player.client.store_rule_set(SERVE | {"payoffs": [[1]]})


def test_a_report_is_read_by_attribute(server):
    with Client(server.url) as client:
        assert [move.probability for move in client.validate(SERVE).moves] == ["1/3", "2/3", "1/2", "1/2"]
        assert client.validate(rule_set_id="rps").balanced
        assert not client.validate({"moves": ["x", "y"], "rules": []}).valid
