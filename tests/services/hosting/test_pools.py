"""A host's pools."""

import random
from collections import Counter
from itertools import takewhile

import pytest

from tests.backends import Backend
from tests.players import Player, ok, refusal
from tests.processes import Redis, Server, eventually
from tests.wire import measure

WAITING = {"match": None, "seat": None, "token": None}


def players(placement):
    return placement["match"] and [seat["player"] for seat in placement["match"]["seats"].values()]


def test_two_are_paired_and_a_double_tap_is_one_place(replicas):
    one = Backend(replicas[0])
    other = Backend(replicas[1], one.key)
    assert ok(one.queue("ann", name='A "n" n')) == ok(other.queue("ann", name='A "n" n')) == WAITING
    bob, ann = ok(other.queue("bob", turn_seconds=60)), ok(one.queue("ann"))
    assert (players(ann), ann["seat"], bob["seat"]) == (["ann", "bob"], "a", "b")
    assert (ann["match"]["start_seconds"], ann["match"]["seats"]["a"]["name"]) == (60, 'A "n" n')
    ok(Player(replicas[1], ann).move("rock"))
    assert ok(Player(replicas[0], bob).move("paper"))["last_round"]["outcome"] == "b"
    assert one.matches() == [ann["match"]["id"]]


def test_a_held_request_hears_of_its_pairing(backend, server, threads):
    eventually(lambda: measure(server, "rpsls_watchers") == 0)
    held = threads.submit(backend.queue, "ann", wait=30)
    eventually(lambda: measure(server, "rpsls_watchers") == 1)
    bob = ok(backend.queue("bob"))
    assert ok(held.result(10))["match"]["id"] == bob["match"]["id"]


def test_a_player_keeps_their_match_until_they_ask_for_the_one_after(backend, api):
    ok(backend.queue("ann"))
    bob = Player(api, ok(backend.queue("bob")))
    ok(bob.resign())
    first = bob.match["id"]
    assert ok(backend.queue("bob"))["match"]["result"]["reason"] == "walkover"
    assert backend.leave("ann")["match"]["id"] == first
    assert ok(backend.queue("bob", after=first)) == WAITING
    second = ok(backend.queue("cy"))["match"]["id"]
    assert ok(backend.queue("bob", after=first))["match"]["id"] == second


def test_a_player_whose_match_has_expired_waits_again(backend, redis):
    ok(backend.queue("ann"))
    redis.client.delete(f"rpsls:match:{{{ok(backend.queue('bob'))['match']['id']}}}")
    assert backend.leave("ann") == ok(backend.queue("bob")) == WAITING
    assert players(ok(backend.queue("ann"))) == ["bob", "ann"]


def test_one_who_has_left_or_gone_is_not_paired(backend, redis):
    ok(backend.queue("ann"))
    assert backend.leave("ann") == backend.leave("nobody") == WAITING
    assert ok(backend.queue("gone-by-now", stay_seconds=1)) == WAITING
    eventually(lambda: not redis.client.keys("*:pool:*:player:gone-by-now"))
    assert ok(backend.queue("cy")) == WAITING


def test_only_the_same_host_pool_rules_terms_and_hosting_meet(backend, api):
    wishes = [{}, {"pool": "casual"}, {"rule_set_id": "rps"}, {"rounds": 3}, {"no_show": "void"}, {"rematch": True}]
    assert all(ok(backend.queue(f"p{number}", **wish)) == WAITING for number, wish in enumerate(wishes))
    assert ok(Backend(api).queue("other")) == WAITING
    assert players(ok(backend.queue("p2", rounds=3))) == ["p2", "p3"]
    assert ok(backend.queue("late", rule_set_id="rps")) == WAITING


def test_a_range_needs_a_rating(backend):
    assert refusal(backend.queue("ann", rating_range=50)) == (422, "invalid-terms")
    assert refusal(backend.queue("ann", metadata={})) == (400, "malformed")


@pytest.mark.parametrize("seed", range(3))
def test_each_is_paired_with_the_longest_waiting_who_suits(backend, seed):
    def accepts(one, other):
        reach = one["rating_range"]
        return reach is None or (other["rating"] is not None and abs(one["rating"] - other["rating"]) <= reach)

    chance, waiting, pairs = random.Random(seed), {}, 0
    for number in range(120):
        name = chance.choice(list(waiting)) if waiting and chance.random() < 0.3 else f"p{number}"
        rating = chance.choice([None, -(10**6), 10**6, *(chance.randrange(-400, 400) / 2 for _ in range(12))])
        reach = None if rating is None else chance.choice([None, 0, 0.5, 1, 3, 4, 7, 8, 30, 100, 2 * 10**6])
        waiting[name] = wish = {"rating": rating, "rating_range": reach}
        suited = (each for each, theirs in waiting.items() if accepts(wish, theirs) and accepts(theirs, wish))
        rival = next((each for each in suited if each != name), None)
        expected = rival and [each for each in waiting if each in (name, rival)]
        assert players(ok(backend.queue(name, stay_seconds=600, **wish))) == expected
        pairs += bool(rival)
        waiting = {each: theirs for each, theirs in waiting.items() if each not in (expected or ())}
    assert 20 < pairs < 60


def test_racing_and_repeated_requests_pair_everybody_once(replicas, threads):
    key, names = Backend(None).key, [f"p{number}" for number in range(20)]
    list(threads.map(lambda r: ok(Backend(r[0], key).queue(r[1])), [(api, name) for name in names for api in replicas]))
    backend = Backend(replicas[0], key)
    seats = Counter(ok(backend.queue(name))["match"]["id"] for name in names)
    assert set(seats.values()) == {2}
    assert sorted(backend.matches()) == sorted(seats)


def test_a_place_lasts_as_long_as_its_match_and_no_longer(backend, api, redis):
    week = 7 * 24 * 3600
    ok(backend.queue("by-mail-1", turn_seconds=week))
    player = Player(api, ok(backend.queue("by-mail-2", turn_seconds=week)))
    places = redis.client.keys("*:pool:*:player:by-mail-?")
    assert [redis.client.ttl(place) > 200 * week for place in places] == [True, True]
    ok(player.resign())
    eventually(lambda: all(round(redis.client.ttl(place) / week) == 1 for place in places))


def test_a_queue_forgets_those_who_have_gone(backend, redis):
    ok(backend.queue("stays", rating=0, rating_range=0))
    ok(backend.queue("gone-unseen", rating=500, rating_range=0, stay_seconds=1))
    eventually(lambda: not redis.client.keys("*:pool:*:player:gone-unseen"))
    ok(backend.queue("stays", rating=0, rating_range=0))
    queues = redis.client.keys(f"*{ok(backend.ask('GET', ''))['id']}*:queue:*")
    assert [redis.client.zrange(queue, 0, -1) for queue in queues] == [[b"stays"], [b"stays"]]


def test_scripts_touch_only_the_keys_that_they_declare(start):
    redis = start(Redis)
    backend = Backend(start(Server, redis_url=redis.url, keep_seconds=1).api)
    with redis.client.monitor() as monitor:
        ok(backend.queue("ann", best_of=5))
        ok(backend.queue("ann"))
        ok(Player(backend.api, ok(backend.queue("bob"))).resign())
        ok(backend.queue("cy"))
        backend.leave("cy")
        eventually(lambda: backend.matches() == [])
        backend.start()
        assert redis.client.keys("*:matches:player:ann:*") == []
        redis.client.echo("enough")
        commands = [
            each["command"].split()
            for each in takewhile(lambda each: "enough" not in each["command"], monitor.listen())
        ]
    touched = 0
    for name, *words in commands:
        if name.startswith("EVAL"):
            declared = set(words)
        elif words and words[0].startswith("rpsls:host:"):
            assert words[0] in declared
            touched += 1
    assert touched > 50
