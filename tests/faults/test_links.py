"""A server's link to Redis is slow, narrow or stalled."""

import json
import time
from concurrent.futures import wait
from itertools import combinations
from secrets import token_hex

import pytest
from msgspec import msgpack
from msgspec.structs import replace

from rpsls.services.hosting.reminders import WRITE_MS
from rpsls.store.matches.codec import decode_match, encode_match, encode_round
from tests.backends import Backend
from tests.deadlines import hasten
from tests.faults.link import Link
from tests.faults.signs import UNAVAILABLE, answered, key_of, moment
from tests.players import Player, Table, ok, refusal
from tests.processes import Redis, Server, eventually

pytestmark = pytest.mark.slow


@pytest.fixture
def redis(start):
    return start(Redis)


@pytest.fixture
def link(start, redis):
    return start(Link, redis)


@pytest.fixture
def far(start, link):
    return start(Server, redis_url=link.url)


@pytest.fixture
def near(start, redis):
    return start(Server, redis_url=redis.url)


def test_a_turn_starts_when_it_is_saved(link, far, near):
    table = Table(near.api, far.api, turn_seconds=600)
    ok(table.a.commit("rock"))
    table.b.look()
    commitment = table.b.choose("paper")
    link.stall_at = bytes.fromhex(commitment)
    assert refusal(table.b.commit_raw(commitment)) == UNAVAILABLE
    resumed = time.time()
    link.resumed.set()
    match = eventually(lambda: (match := table.a.look())["status"] == "revealing" and match)
    assert resumed - 0.1 <= moment(match["deadline"]) - 600
    assert moment(match["expires_at"]) - moment(match["deadline"]) == pytest.approx(7 * 24 * 3600)


def test_deadlines_fire_over_a_slow_link(link, far, redis):
    link.delay = 0.2
    table = Table(far.api)
    table.lock("rock", "paper")
    ok(table.a.reveal())
    hasten(redis, table.a.match["id"], seconds=4)
    assert ok(table.a.reveal(wait=30))["result"] == {"outcome": "a", "reason": "timeout"}


def test_a_large_rule_set_crosses_a_narrow_link_once_and_moves_pass_it(link, far, near, redis, threads):
    moves = [f"m{number}".ljust(64, "x") for number in range(255)]
    rules = [{"winner": a, "loser": b, "verb": "v" * 80} for a, b in combinations(moves, 2)]
    table = Table(far.api, rounds=10_000)
    link.rate = 3_000_000
    stored = ok(far.api.post("/v1/rule-sets", json={"moves": moves, "rules": rules}))
    assert len(json.dumps(stored)) > 7_500_000

    sent = redis.client.info("stats")["total_net_output_bytes"]
    body = {"rule_set_id": stored["id"], "a": moves[0], "b": moves[1]}
    loads, number = [threads.submit(far.api.post, "/v1/resolve", json=body) for _ in range(40)], 0
    while wait(loads, 0.1).not_done:
        number += 1
        ok(table.a.move("rock", number))
        ok(table.b.move("rock", number))
    assert {ok(load.result())["outcome"] for load in loads} == {"a"}
    assert number > 1
    assert 7_500_000 < redis.client.info("stats")["total_net_output_bytes"] - sent < 15_000_000
    assert ok(near.api.get(f"/v1/rule-sets/{stored['id']}")) == stored


def test_a_quick_match_outlives_the_server_that_was_filling_it(link, far, near, threads):
    body = {"pool": token_hex()}
    first = ok(near.api.post("/v1/matches", json=body))
    link.stall_at = f"rpsls:match:{{{first['match']['id']}}}".encode()
    threads.submit(far.api.post, "/v1/matches", json=body)
    assert link.stalled.wait(30)
    far.kill()
    third = ok(near.api.post("/v1/matches", json=body))
    assert (third["match"]["id"], third["seat"]) == (first["match"]["id"], "b")


def test_an_ending_is_told_although_its_server_dies_as_it_saves_it(link, far, start, redis, threads):
    backend = Backend(far.api)
    a, b = backend.start(best_of=1)
    ok(a.move("rock"))
    link.stall_at = msgpack.encode("finished")
    threads.submit(b.move, "paper")
    assert link.stalled.wait(30)
    far.kill()
    link.resumed.set()
    backend.api = start(Server, redis_url=redis.url).api
    assert [event["match"]["result"]["outcome"] for event in backend.events(1, 60)] == ["b"]
    assert backend.matches(finished=True) == [a.match["id"]]


def test_a_hosted_match_that_reaches_redis_too_late_for_its_reminder_is_not_made(link, far, redis):
    backend = Backend(far.api)
    backend.start()
    link.stall_at = msgpack.encode("committing")
    assert refusal(backend.create()) == UNAVAILABLE
    time.sleep(WRITE_MS / 1000)
    link.resumed.set()
    ok(answered(lambda: backend.create(key="again")))
    assert len(redis.client.keys("rpsls:match:*")) == 2


def test_a_pairing_is_made_although_its_server_dies_before_making_it(link, far, near, threads):
    backend = Backend(near.api)
    ok(backend.queue("ann", stay_seconds=600))
    link.stall_at = msgpack.encode("committing")
    threads.submit(Backend(far.api, backend.key).queue, "bob")
    assert link.stalled.wait(30)
    far.kill()
    ann, bob = (Player(near.api, ok(backend.queue(player))) for player in ("ann", "bob"))
    assert backend.matches() == [ann.match["id"]] == [bob.match["id"]]


def test_a_crowd_reading_a_long_transcript_does_not_pass_for_an_outage(link, far, redis, threads):
    long = Table(far.api, rounds=10_000)
    ok(long.a.move("rock"))
    ok(long.b.move("rock"))
    match = decode_match(long.a.match["id"], redis.client.hget(key_of(long), "match"))
    earlier = dict.fromkeys(range(1, 800), encode_round(match.last_round))
    match = replace(match, round=801, last_round=replace(match.last_round, round=800))
    redis.client.hset(key_of(long), mapping={"match": encode_match(match), **earlier})

    table, number, link.rate = Table(far.api, rounds=10_000), 0, 1_000_000
    reads = [threads.submit(long.transcript) for _ in range(60)]
    while wait(reads, 0.1).not_done:
        number += 1
        ok(table.a.move("rock", number))
        ok(table.b.move("rock", number))
    assert {len(read.result()["rounds"]) for read in reads} == {800}
