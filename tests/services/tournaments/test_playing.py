"""Whole tournaments, on real servers."""

import json
import os
import subprocess
import sys
from itertools import cycle

import pytest

from tests.backends import Backend
from tests.cli.commands import rpsls
from tests.deadlines import hasten
from tests.manual import example
from tests.players import ok, refusal
from tests.processes import Redis, Server, eventually
from tests.services.tournaments.cups import Cup, pairings
from tests.tournament.simulation import expected_table, shown_table

SIGNED = {"valid": True, "findings": [], "signed": True}


def verdict(cup):
    return json.loads(rpsls("verify", cup.api.base_url.join(cup.path), "--json").stdout)


def results(view):
    return [(each["a"], each["b"], *(each["result"] or {}).values()) for each in pairings(view)]


@pytest.mark.parametrize("format_", ["round-robin", "swiss", "knockout"])
def test_two_servers_make_each_match_once(replicas, threads, format_):
    cup = Cup(*replicas, players=7, format=format_)
    hosts = [Backend(api, cup.host.key) for api in replicas]
    starts = list(threads.map(lambda host: ok(host.ask("POST", f"/tournaments/{cup.id}/start")), hosts * 2))
    assert starts == [starts[0]] * 4
    list(threads.map(cup.compete, cup.tokens, cycle(["rock", "paper", "spock"])))

    view = cup.ended()
    assert (view["status"], len(view["stages"])) == ("finished", view["planned_stages"])
    assert shown_table(view) == expected_table(view)
    match_ids = sorted(match_id for each in pairings(view) for match_id in each["match_ids"])
    *endings, last = cup.host.events(len(match_ids) + 1)
    assert sorted(each["match"]["id"] for each in endings) == sorted(cup.host.matches()) == match_ids
    assert (last["type"], last["tournament"]) == ("tournament.finished", view)
    assert verdict(cup) == SIGNED


def test_matches_are_hosted_and_take_the_players_one_token(api):
    cup = Cup(api, players=1, metadata={"prize": "cake"}, rounds=3, best_of=None, max_rounds=None)
    joined = ok(cup.join())
    match = cup.start().seat("p1")["match"]
    assert (match["tournament"], match["no_show"], match["metadata"]) == (cup.id, "forfeit", {"prize": "cake"})
    assert [(seat["player"], seat["name"]) for seat in match["seats"].values()] == [
        ("p1", "Player 1"),
        (joined["player"], "Kim"),
    ]
    assert cup.look()["terms"] == {term: match[term] for term in cup.look()["terms"]} != {}
    assert ok(cup.host.ask("GET", f"/matches/{match['id']}"))["tokens"] == {"a": cup.tokens["p1"], "b": joined["token"]}
    first = cup.player("p1")
    ok(first.resign())
    assert refusal(first.rematch()) == (409, "rematch-not-allowed")
    assert cup.ended()["winner"] == joined["player"]


def test_walkover_goes_to_the_player_who_came(api, redis):
    cup = Cup(api, players=4, format="knockout").start()
    ok(cup.player("p4").move("rock"))
    for pairing in pairings(cup.look()):
        hasten(redis, match_id := pairing["match_ids"][0])
        redis.client.zadd("rpsls:schedule:{deadlines}", {f"{match_id} hastened": 0})
    view = cup.ended()
    assert results(view) == [("p1", "p4", "b", "walkover"), ("p2", "p3", "void", "expired"), ("p4", None, "a", "bye")]
    assert (view["winner"], verdict(cup)) == ("p4", SIGNED)


def test_tournament_that_nobody_comes_to_is_given_up(api):
    cup = Cup(api, players=4, start_seconds=1).start()
    view = cup.host.events(3)[-1]["tournament"]
    assert (view["status"], view["end_reason"], len(view["stages"]), view["winner"]) == ("aborted", "given-up", 1, None)
    assert verdict(cup) == SIGNED


def test_withdrawal_resigns_and_gives_later_opponents_a_walkover(api):
    cup = Cup(api, players=3).start()
    third = cup.player("p3")
    ok(third.move("rock"))
    assert ok(cup.withdraw("p3"))["version"] <= ok(cup.withdraw("p3"))["version"]
    assert third.look()["result"] == {"outcome": "a", "reason": "walkover"}
    assert cup.seat("p3")["done"]
    cup.play(p1="paper", p2="rock")
    view = cup.ended()
    assert [(each["a"], each["b"], len(each["match_ids"])) for each in pairings(view) if each["b"]] == [
        ("p2", "p3", 1),
        ("p1", "p3", 0),
        ("p1", "p2", 1),
    ]
    assert [(row["player"], row["points"], row["withdrawn"]) for row in view["standings"]] == [
        ("p1", 2, False),
        ("p2", 1, False),
        ("p3", 0, True),
    ]
    assert verdict(cup) == SIGNED


def test_draws_and_aborted_matches_are_played_again(api):
    cup = Cup(api, format="knockout").start()
    cup.play(p1="rock", p2="rock")
    ok(cup.host.ask("POST", f"/matches/{cup.seat('p1')['match']['id']}/abort"))
    cup.play(p1="rock", p2="rock")
    assert cup.seat("p2")["match"]
    assert verdict(cup) == SIGNED
    cup.play(p1="rock", p2="rock")
    view = cup.ended()
    assert (len(pairings(view)[0]["match_ids"]), view["winner"], verdict(cup)) == (4, "p1", SIGNED)


def test_abort_ends_the_matches_and_the_waits(api, threads):
    cup = Cup(api, players=3).start()
    playing, resting = cup.player("p2"), threads.submit(cup.seat, "p1")
    assert ok(cup.order("abort")) == ok(cup.order("abort")) == cup.look(wait=30)
    assert playing.look()["result"] == {"outcome": "void", "reason": "aborted"}
    assert (resting.result(10)["match"], resting.result()["done"]) == (None, True)
    assert sorted(event["type"] for event in cup.host.events(2)) == ["match.finished", "tournament.finished"]


def test_waits_end_with_the_news_that_they_are_for(replicas, threads):
    cup = Cup(*replicas, players=4, format="knockout")
    assert [cup.seat("p1", wait=0)[field] for field in ("match", "seat", "done")] == [None, None, False]
    watching, waiting = threads.submit(cup.look, after=1, wait=30), threads.submit(cup.seat, "p4")
    cup.start()
    assert (watching.result(10)["status"], waiting.result(10)["seat"]) == ("running", "b")

    cup.play(p1="rock", p4="paper")
    winner = threads.submit(cup.seat, "p4")
    assert threads.submit(cup.seat, "p1").result(10)["done"]
    assert not winner.done()
    cup.play(p2="paper", p3="rock")
    assert winner.result(10)["match"]["seats"]["a"]["player"] == "p2"


def test_matches_are_kept_as_long_as_their_tournament(api, redis):
    cup = Cup(api, players=3)
    key = f"rpsls:tournament:{{{cup.id}}}"
    assert redis.client.ttl(key) > 0
    first = f"rpsls:match:{{{cup.start().play(p2='rock', p3='paper')['id']}}}"
    cup.play(p1="rock", p3="paper")
    assert redis.client.ttl(key) == redis.client.ttl(first) == -1
    cup.play(p1="rock", p2="paper")
    eventually(lambda: redis.client.ttl(key) > 0)
    assert redis.client.pexpiretime(first) == redis.client.pexpiretime(key)


def test_large_swiss_is_paired_in_another_process(api):
    cup = Cup(api, players=90, format="swiss", stages=2).start()
    for pairing in pairings(cup.look()):
        ok(cup.player(pairing["a"]).resign())
    view = cup.until(lambda view: len(view["stages"]) == 2)
    points = {row["player"]: row["points"] for row in view["standings"]}
    gaps = [abs(points[each["a"]] - points[each["b"]]) for each in view["stages"][1]["pairings"]]
    assert sorted(gaps) == [0] * 44 + [1]


@pytest.mark.slow
def test_manuals_contest(server):
    environment = os.environ | {"RPSLS": server.url}
    # Every line of it runs, with a tenth of the 12,000 moves.
    program = [sys.executable, "-c", example("tournaments.md", "python").replace("rounds=1000", "rounds=100")]
    *table, command = subprocess.check_output(program, env=environment, text=True, timeout=600).splitlines()
    # It beats rocky every time and parrot every other time, which dice cannot undo.
    assert (len(table), table[0].split()[:2]) == (4, ["1", "counter"])
    shown = rpsls(*command.split()[1:]).stdout
    assert shown == "Valid: the standings follow from 6 signed transcripts. The winner is counter.\n"


def test_a_seat_shows_only_its_own_player(api):
    cup = Cup(api, players=64, format="knockout").start()
    view = cup.seat("p2")["tournament"]
    assert ([row["player"] for row in view["standings"]], results(view)) == (["p2"], [("p2", "p63")])
    assert len(json.dumps(view)) < 2000
    ok(cup.order("abort"))


def test_early_matches_stay_listed_and_all_expires_with_the_tournament(start):
    redis = start(Redis)
    cup = Cup(start(Server, redis_url=redis.url, keep_seconds=3).api, players=3)
    first = cup.start().play(p2="rock", p3="paper")
    # Listing a match is what clears expired ones from the lists.
    ok(cup.host.start()[0].resign())
    eventually(lambda: ok(cup.host.create()) and len(cup.host.matches(finished=True)) == 1)
    cup.play(p1="rock", p3="paper")
    assert first["id"] in cup.host.matches(player="p2")
    assert cup.look()["expires_at"] is None
    assert ok(cup.order("abort"))["expires_at"]
    eventually(lambda: all(redis.client.ttl(key) != -1 for key in redis.client.keys("rpsls:[hmt]*")))


def test_abort_needs_no_room_in_redis(start):
    redis = start(Redis)
    cup = Cup(start(Server, redis_url=redis.url).api, players=6).start()
    playing = cup.player("p1")
    # As if Redis had been too full to make it.
    unmade = f"rpsls:match:{{{pairings(cup.look())[0]['match_ids'][0]}}}"
    redis.client.delete(unmade)
    redis.client.config_set("maxmemory", 1)
    eventually(lambda: cup.host.create().status_code == 503)
    assert ok(cup.order("abort"))["status"] == "aborted"
    eventually(lambda: all(redis.client.ttl(key) > 0 for key in redis.client.keys("rpsls:[mt]*")))
    assert not redis.client.exists(unmade)
    assert playing.look()["result"] == {"outcome": "void", "reason": "aborted"}


def test_a_race_is_ranked_by_totals_and_a_resignation_loses_the_rest(api):
    duel = [{"winner": "Axe", "loser": "Bow", "weight": 70}, {"winner": "Bow", "loser": "Club", "weight": 0.1}]
    rules = {"rules": [*duel, {"winner": "Club", "loser": "Axe", "weight": 40}]}
    cup = Cup(api, players=3, rule_set=rules, first_to=100, best_of=None, max_rounds=None, rank_by="rounds").start()
    for _ in range(2):
        cup.play(p2="Axe", p3="Bow")
    cup.play(p1="Club", p3="Axe")
    ok(cup.player("p1").resign())
    cup.play(p1="Bow", p2="Club")
    ok(cup.player("p2").resign())
    view = cup.ended()
    table = [(row["player"], row["total_won"], row["total_lost"]) for row in view["standings"]]
    assert table == [("p1", 140, 100), ("p2", 100, 100), ("p3", 100, 140)]
    assert (view["max_weight"], pairings(view)[0]["total"], verdict(cup)) == (70, {"a": 140, "b": 0}, SIGNED)


def test_players_of_a_game_with_two_sides_take_turns_at_each(api):
    cup = Cup(api, format="knockout", rule_set_id="penalty", rounds=2, best_of=None, max_rounds=None).start()
    rounds = [cup.play(p1=p1, p2="Left")["last_round"] for p1 in ("Right", "Left")]
    assert [each["a"]["side"] for each in rounds] == ["Kicker", "Keeper"]
    assert (cup.ended()["winner"], verdict(cup)) == ("p1", SIGNED)
