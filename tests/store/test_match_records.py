"""What a match keeps in Redis."""

from uuid import uuid4

import pytest

from tests.backends import Backend
from tests.contract.records import copy_of, restore
from tests.players import Player, Table, ok
from tests.processes import Redis, Server


def key_of(player):
    return f"rpsls:match:{{{player.match['id']}}}"


def bytes_kept(redis, player):
    assert redis.client.keys(f"{key_of(player)}*") == [key_of(player).encode()]
    return redis.client.memory_usage(key_of(player), samples=0)


@pytest.fixture(params=["hashed", "in one call"])
def finished(request, api):
    """A finished match of two rounds, and each write that it took."""
    opened = ok(api.post("/v1/matches", json={"name": "Alexandra Petrova"}))
    a = Player(api, opened)
    b = Player(api, ok(api.post(f"{a.path}/join", json={"invite": opened["invite"], "name": "Samuel Okonkwo"})))
    writes = []
    for number, moves in enumerate([("scissors", "LIZARD"), ("spock", "scissors")], 1):
        turns = list(zip((a, b), moves, strict=True))
        if request.param == "hashed":
            writes += [(player.commit_raw, player.choose(move, number), number) for player, move in turns]
            writes += [(player.reveal, number) for player, _ in turns]
        else:
            writes += [(player.move, move, number) for player, move in turns]
    replies = [ok(write(*arguments)) for write, *arguments in writes]
    assert replies[-1]["result"] == {"outcome": "a", "reason": "score"}
    return a, writes, replies


def test_a_finished_match_of_two_rounds_takes_800_bytes_or_less(finished, redis):
    a, _, _ = finished
    a.look(wait=1)
    assert bytes_kept(redis, a) <= 800


def test_a_finished_match_gives_the_rounds_and_replies_that_it_gave_in_play(finished):
    a, writes, replies = finished
    shown = {reply["last_round"]["round"]: reply["last_round"] for reply in replies if reply["last_round"]}
    transcript = a.transcript()
    assert transcript["rounds"] == [shown[1], shown[2]]
    verdict = ok(a.api.post("/v1/verify", json=transcript))
    assert (verdict["valid"], verdict["signed"]) == (True, True)
    for write, *arguments in writes:
        assert ok(write(*arguments)) | {"server_time": None} == replies[-1] | {"server_time": None}


def test_a_finished_hosted_match_takes_800_bytes_or_less(api, redis):
    a, b = Backend(api).start(a={"player": str(uuid4())}, b={"player": "user:2"})
    for number in 1, 2:
        ok(a.move("rock", number))
        ok(b.move("lizard", number))
    assert bytes_kept(redis, a) <= 800


@pytest.mark.parametrize("salt", ["0a" * 16, "0A" * 16, "0" * 23, "-_" * 64])
def test_a_salt_comes_back_as_it_was_sent(api, salt):
    a = Player(api, ok(api.post("/v1/matches", json={"opponent": "optimal", "rounds": 2})))
    for number in 1, 2:
        ok(a.move("rock", number, salt))
    assert [played["a"]["salt"] for played in a.transcript()["rounds"]] == [salt, salt]


def test_a_bot_forgets_its_opponent_once_the_match_is_over(api, redis):
    a = Player(api, ok(api.post("/v1/matches", json={"opponent": "adaptive", "rounds": 2})))
    for number in 1, 2:
        ok(a.move("rock", number))
    assert bytes_kept(redis, a) <= 800


def test_a_frozen_copy_of_redis_gives_the_same_match(start):
    redis = start(Redis)
    table = Table(start(Server, redis_url=redis.url).api, rounds=2)
    table.play("rock", "paper")
    table.play("rock", "rock", 2)
    before, copy = table.transcript(), copy_of(redis.client)
    redis.client.delete(key_of(table.a))
    restore(redis.client, {"time": copy["time"] - 5000, "keys": {key_of(table.a): copy["keys"][key_of(table.a)]}})
    after = table.transcript()
    assert (after["rounds"], after["match"]["finished_at"]) == (before["rounds"], before["match"]["finished_at"])
