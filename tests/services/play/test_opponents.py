"""Quick match and bots."""

from collections import Counter, defaultdict
from secrets import token_hex

import pytest

from tests.deadlines import hasten
from tests.players import Player, ok, refusal
from tests.processes import eventually


@pytest.fixture
def pool():
    return token_hex()


def enter(api, pool, key=None, **terms):
    return ok(api.post("/v1/matches", json={"pool": pool, **terms}, headers={"Idempotency-Key": key} if key else {}))


def test_second_player_takes_the_waiting_match(replicas, pool):
    first, second = enter(replicas[0], pool, name="A"), enter(replicas[1], pool, name="B", best_of=3)
    assert (first["seat"], first["invite"], second["seat"], second["invite"]) == ("a", None, "b", None)
    assert second["match"]["id"] == first["match"]["id"]
    assert [seat["name"] for seat in second["match"]["seats"].values()] == ["A", "B"]
    ok(Player(replicas[1], first).commit("rock"))
    assert ok(Player(replicas[0], second).commit("rock"))["status"] == "revealing"


def test_only_the_same_pool_rules_and_terms_meet(replicas, pool):
    differences = [
        {},
        {"best_of": 5},
        {"rule_set_id": "rps"},
        {"turn_seconds": 9},
        {"start_seconds": 9},
        {"max_rounds": 9},
    ]
    assert {enter(replicas[0], pool, **terms)["seat"] for terms in differences} == {"a"}
    assert enter(replicas[0], pool[1:])["seat"] == "a"


def test_quick_match_cannot_be_joined_by_its_id(api, pool):
    path = f"/v1/matches/{enter(api, pool)['match']['id']}/join"
    assert refusal(api.post(path, json={"invite": "None"})) == (403, "wrong-invite")
    assert refusal(api.post(path, json={"invite": ""})) == (400, "malformed")


def test_cancelled_and_expired_matches_are_passed_over(replicas, topology, pool):
    ok(Player(replicas[0], enter(replicas[0], pool)).resign())
    expiring = enter(replicas[1], pool)
    assert expiring["seat"] == "a"
    hasten(topology, expiring["match"]["id"])
    eventually(lambda: Player(replicas[1], expiring).look()["result"])
    fresh = enter(replicas[0], pool)
    assert (fresh["seat"], fresh["match"]["status"]) == ("a", "waiting")


def test_racing_and_repeated_requests_seat_everybody_once(replicas, pool, threads):
    keys = [token_hex(16) for _ in range(20)]
    requests = [(api, key) for key in keys for api in replicas]
    places = defaultdict(set)
    for (_, key), seated in zip(requests, threads.map(lambda r: enter(r[0], pool, r[1]), requests), strict=True):
        places[key].add((seated["match"]["id"], seated["seat"], seated["token"]))
    assert {len(place) for place in places.values()} == {1}
    seats = {(match_id, seat) for ((match_id, seat, _),) in places.values()}
    assert len(seats) == 20
    assert set(Counter(match_id for match_id, _ in seats).values()) == {2}


def test_key_of_a_seated_player_cannot_take_another_seat(api, pool):
    key = token_hex(16)
    enter(api, pool)
    assert enter(api, pool, key)["seat"] == "b"
    reply = api.post("/v1/matches", json={"pool": pool[1:]}, headers={"Idempotency-Key": key})
    assert refusal(reply) == (422, "idempotency-mismatch")


def against(apis, moves, **terms):
    """The transcript of a match with a bot, in which the player changes server every round."""
    opened = ok(apis[0].post("/v1/matches", json={"best_of": 1001, **terms}))
    player, match = Player(apis[0], opened), opened["match"]
    for number, move in enumerate(moves, 1):
        assert (match["seats"]["b"]["committed"], match["seats"]["b"]["commitment"]) == (True, None)
        player.api = apis[number % len(apis)]
        locked = ok(player.commit(move, number))
        assert (locked["version"], locked["round"]) == (match["version"] + 1, number)
        match = ok(player.reveal(number))
        assert match["last_round"]["b"]["commitment"] == locked["seats"]["b"]["commitment"]
    transcript = ok(apis[0].get(f"{player.path}/transcript"))
    assert ok(apis[0].post("/v1/verify", json=transcript))["valid"]
    return transcript


def test_optimal_bot_never_plays_a_dead_move(replicas):
    transcript = against(replicas, ["well"] * 60, opponent="optimal", rule_set_id="well")
    assert {played["b"]["move"] for played in transcript["rounds"]} == {"Paper", "Scissors", "Well"}


def test_adaptive_bot_learns_a_cycle(api):
    seats = against([api], ["rock", "paper", "scissors", "lizard", "spock"] * 20, opponent="adaptive")["match"]["seats"]
    assert seats["b"]["score"] > seats["a"]["score"] + 30


@pytest.mark.parametrize("opponent", ["optimal", "adaptive"])
@pytest.mark.parametrize("size", [2, 50])
def test_bots_play_any_rules(api, opponent, size):
    rules = {"moves": [f"m{n}" for n in range(size)], "rules": [{"winner": "m0", "loser": "m1"}], "unlisted": "tie"}
    transcript = against([api], ["m0"] * 3, opponent=opponent, rule_set=rules)
    assert transcript["match"]["seats"]["a"]["score"] == 0
    assert transcript["match"]["opponent"] == opponent
