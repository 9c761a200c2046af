"""Moves in one call, seats from a token, matches of a fixed length, and rematches."""

import pytest

from tests.deadlines import hasten
from tests.players import Player, Table, ok, refusal
from tests.processes import eventually


def test_a_held_move_waits_for_the_round_and_is_shown_only_then(replicas, threads):
    table = Table(*replicas)
    held = threads.submit(table.a.move, "spock", wait=30)
    seen = eventually(lambda: (match := table.b.look())["seats"]["a"]["committed"] and match)
    assert (seen["seats"]["a"]["revealed"], seen["seats"]["a"]["commitment"]) == (False, None)
    locked = ok(table.b.commit("rock"))
    assert (locked["version"], locked["seats"]["a"]["revealed"]) == (seen["version"] + 1, True)
    assert "spock" not in str([seen, locked, table.transcript()["rounds"]]).lower()
    ok(table.b.reveal())
    played = ok(held.result())["last_round"]
    assert (played["outcome"], played["a"]["held"], played["b"]["held"]) == ("a", True, False)
    assert played["a"]["commitment"] == locked["seats"]["a"]["commitment"]
    assert ok(table.a.api.post("/v1/verify", json=table.transcript()))["valid"]


def test_a_move_can_be_sent_again_in_any_later_round(api):
    table = Table(api, rounds=5)
    assert refusal(table.a.move("spoon")) == (422, "unknown-move")
    for number in 1, 2, 3:
        ok(table.a.move("rock", number))
        match = ok(table.b.move("paper", number))
    assert ok(table.a.move(" ROCK", 1))["version"] == match["version"] == 8
    assert refusal(table.a.move("paper", 1)) == (409, "already-committed")
    assert refusal(table.a.move("paper", 5)) == (409, "wrong-phase")


def test_an_opening_can_be_handed_over_and_then_wins_unattended(api, redis):
    table = Table(api)
    ok(table.a.commit("rock"))
    assert refusal(table.a.move("rock")) == (409, "already-committed")
    assert refusal(table.a.move("paper", salt=table.a.secrets[1]["salt"])) == (422, "commitment-mismatch")
    ok(table.a.move(**table.a.secrets[1]))
    ok(table.b.commit("paper"))
    hasten(redis, table.a.match["id"])
    assert table.b.look()["result"] == {"outcome": "a", "reason": "timeout"}


def test_a_bot_answers_each_move_in_the_same_write(api):
    player = Player(api, ok(api.post("/v1/matches", json={"opponent": "adaptive", "rounds": 30})))
    for number in range(1, 31):
        match = ok(player.move("rock", number))
        assert (match["version"], match["last_round"]["round"]) == (number + 1, number)
    assert (match["rounds"], match["max_rounds"], match["best_of"]) == (30, 30, 61)
    assert match["result"]["reason"] == "round-limit"
    assert ok(api.post("/v1/verify", json=player.transcript()))["valid"]


@pytest.mark.parametrize("term", ["best_of", "max_rounds"])
def test_rounds_excludes_the_other_lengths(api, term):
    assert refusal(api.post("/v1/matches", json={"rounds": 3, term: 3})) == (422, "invalid-terms")


def test_quick_matches_meet_on_rounds(api):
    asked = [{"rounds": 1}, {"best_of": 3, "max_rounds": 3}, {"rounds": 3}, {"rounds": 1}]
    seats = [ok(api.post("/v1/matches", json={"pool": "by rounds", **terms}))["seat"] for terms in asked]
    assert seats == ["a", "a", "a", "b"]


def test_a_token_finds_its_seat(api):
    table = Table(api)
    seated = ok(api.get(f"{table.path}/seat", headers=table.b.headers))
    assert (seated["seat"], seated["token"], seated["match"]["id"]) == ("b", table.b.token, table.b.match["id"])
    assert refusal(api.get(f"{table.path}/seat", headers=Table(api).b.headers)) == (401, "wrong-token")


def finished(*apis, **terms):
    table = Table(*apis, best_of=1, **terms)
    table.play("rock", "paper")
    return table


def test_one_seat_offers_a_rematch_and_the_other_starts_it(replicas, threads):
    table = finished(*replicas, name="Alex", turn_seconds=77)
    assert refusal(replicas[0].get(f"{table.path}/rematch")) == (404, "no-rematch")
    told = threads.submit(replicas[0].get, f"{table.path}/rematch", params={"wait": 30})
    offer = ok(table.b.rematch())["match"]
    assert ok(told.result())["id"] == offer["id"]
    assert (offer["status"], offer["offered_by"], offer["rematch_of"]) == ("waiting", "b", table.a.match["id"])
    assert ok(table.b.rematch())["match"]["status"] == "waiting"

    a = Player(replicas[0], ok(table.a.rematch()))
    assert (a.seat, a.token, a.match["id"], a.match["status"]) == ("a", table.a.token, offer["id"], "committing")
    assert (a.match["turn_seconds"], a.match["seats"]["a"]["name"], a.match["seats"]["b"]["score"]) == (77, "Alex", 0)
    assert ok(a.move("rock"))["seats"]["a"]["committed"]


def test_two_seats_that_ask_at_once_get_one_rematch(replicas, threads):
    for table in [finished(*replicas) for _ in range(5)]:
        seats = [ok(reply) for reply in threads.map(Player.rematch, (table.a, table.b))]
        assert seats[0]["match"]["id"] == seats[1]["match"]["id"]
        assert Player(replicas[0], seats[0]).look()["status"] == "committing"


def test_an_offer_that_is_declined_stays_declined(api):
    table = finished(api)
    offer = ok(table.a.rematch())
    declined = ok(Player(api, {**offer, "seat": "b", "token": table.b.token}).resign())
    assert declined["result"] == {"outcome": "void", "reason": "cancelled"}
    assert ok(table.b.rematch())["match"]["result"] == declined["result"]
    assert declined["cancelled_by"] == "b"


@pytest.mark.parametrize("ender", ["a", "b"])
@pytest.mark.parametrize("offerer", ["a", "b"])
def test_an_offer_that_ended_unaccepted_can_be_made_again(api, ender, offerer):
    table = finished(api)
    offer = ok(table.a.rematch())
    seats = {each.seat: Player(api, {**offer, "seat": each.seat, "token": each.token}) for each in (table.a, table.b)}
    assert refusal(seats[offerer].rematch()) == (409, "wrong-phase")
    assert ok(seats[ender].resign())["cancelled_by"] == ender

    again = ok(seats.pop(offerer).rematch())["match"]
    assert (again["status"], again["offered_by"], again["rematch_of"]) == ("waiting", offerer, offer["match"]["id"])
    accepted = ok(seats.popitem()[1].rematch())["match"]
    assert (accepted["id"], accepted["status"], accepted["cancelled_by"]) == (again["id"], "committing", None)


def test_a_rematch_needs_an_ending_and_an_opponent(api):
    assert refusal(Table(api).a.rematch()) == (409, "wrong-phase")
    alone = Player(api, ok(api.post("/v1/matches")))
    ok(alone.resign())
    assert refusal(alone.rematch()) == (409, "wrong-phase")


def test_a_bot_accepts_at_once(api):
    player = Player(api, ok(api.post("/v1/matches", json={"opponent": "optimal", "rule_set_id": "well", "rounds": 1})))
    ok(player.move("well"))
    assert ok(Player(api, ok(player.rematch())).move("well"))["result"]["reason"] == "round-limit"
