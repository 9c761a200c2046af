"""What a feed keeps in Redis, and what its readers are told once some of it has expired."""

import re
from secrets import token_hex

import pytest
from msgspec.structs import replace

from rpsls.store.matches.codec import decode_match, encode_match
from tests.backends import Backend
from tests.deadlines import hasten
from tests.players import ok, refusal
from tests.processes import Redis, Server, eventually

EVERYTHING = ["match.started", "round.finished", "match.finished"]
# Each of these characters takes six bytes in JSON.
LARGEST_METADATA = {"m": "\x01" * 2047}
EXPIRED = 410, "cursor-expired"


def match_key(match_id):
    return f"rpsls:match:{{{match_id}}}"


def feed_key(backend):
    return f"rpsls:host:{{{ok(backend.ask('GET', ''))['id']}}}:events"


def end_matches(backend, count, **fields):
    """The whole feed, once these endings are in it."""
    before = len(backend.feed())
    for _ in range(count):
        ok(backend.start(**fields)[0].resign())
    return backend.events(before + count)


def told_of(backend, cursor):
    return ok(backend.ask("GET", "/events", cursor=cursor))["events"]


def way_on(reply):
    assert refusal(reply) == EXPIRED
    return re.search(r"use the cursor (\S+)", reply.json()["detail"])[1]


def test_a_move_with_its_event_keeps_under_a_kilobyte_whatever_the_metadata(backend, redis):
    a, _ = backend.start(b=None, opponent="optimal", rounds=100, notify=EVERYTHING, metadata=LARGEST_METADATA)
    cursor, host_keys = backend.events(1)[0]["id"], feed_key(backend).removesuffix("events") + "*"

    def kept():
        keys = [match_key(a.match["id"]), *redis.client.keys(host_keys)]
        return sum(redis.client.memory_usage(key, samples=0) for key in keys)

    before = kept()
    for number in range(1, 41):
        ok(a.move("rock", number))
        [event] = ok(backend.ask("GET", "/events", cursor=cursor, wait=30))["events"]
        cursor = event["id"]
    assert event["match"]["metadata"] == LARGEST_METADATA
    assert (kept() - before) / 40 < 1000


def test_an_event_shows_the_match_as_it_was_then(backend):
    a, b = backend.start(rounds=3, notify=EVERYTHING, metadata={"room": "7"})
    then = [a.look()]
    for number, moves in enumerate([("rock", "paper"), ("spock", "spock"), ("lizard", "paper")], 1):
        backend.events(number)
        ok(a.move(moves[0], number))
        then.append(ok(b.move(moves[1], number)))
    events, timeless = backend.events(5), {"server_time": None}
    assert [event["match"] | timeless for event in events] == [view | timeless for view in [*then, then[-1]]]
    assert backend.feed() == events


def test_a_receipt_stays_the_same_under_a_new_signing_key(start):
    redis = start(Redis)
    backend = Backend(start(Server, redis_url=redis.url).api)
    events = end_matches(backend, 1)
    assert redis.client.delete("rpsls:signing-key:{service}")
    assert backend.feed() == events


def test_only_the_match_holds_its_players_and_metadata(backend, redis):
    secret = token_hex(8)
    player = {"player": f"id-{secret}", "name": f"name-{secret}"}
    [event] = end_matches(backend, 1, a=player, metadata={"note": secret})
    assert secret not in str(redis.client.xrange(feed_key(backend)))

    match_id = event["match"]["id"]
    match = decode_match(match_id, redis.client.hget(match_key(match_id), "match"))
    seats = match.seats.setting("a", replace(match.seats.a, name=None, player=None))
    rewritten = replace(match, seats=seats, hosting=replace(match.hosting, metadata=()))
    redis.client.hset(match_key(match_id), "match", encode_match(rewritten))
    [event] = backend.feed()
    assert secret not in str(event)
    transcript = ok(backend.api.get(f"/v1/matches/{match_id}/transcript"))
    verdict = ok(backend.api.post("/v1/verify", json=transcript | {"receipt": event["receipt"]}))
    assert (verdict["valid"], verdict["signed"]) == (True, True)


@pytest.mark.parametrize("seconds_late", [0, 60])
def test_a_match_is_kept_for_as_long_as_its_last_event(backend, redis, seconds_late):
    a, _ = backend.start()
    hasten(redis, a.match["id"], -seconds_late)
    assert a.look()["result"]
    redis.client.zadd("rpsls:schedule:{deadlines}", {a.match["id"]: 0})
    [event] = backend.events(1)
    expiry = int(event["id"].partition("-")[0]) + 7 * 24 * 3600 * 1000
    eventually(lambda: redis.client.pexpiretime(match_key(event["match"]["id"])) >= expiry)


def test_a_page_ends_early_once_its_events_are_large(backend):
    end_matches(backend, 12, metadata=LARGEST_METADATA)
    reply = backend.ask("GET", "/events")
    assert len(ok(reply)["events"]) < 12
    assert 256 << 10 <= len(reply.content) < 300 << 10


def test_a_long_page_is_whole(backend):
    events = end_matches(backend, 105)
    assert ok(backend.ask("GET", "/events", limit=1000))["events"] == events


def test_an_event_whose_match_is_lost_is_never_skipped_in_silence(backend, redis):
    first, lost, last = end_matches(backend, 3)
    redis.client.delete(match_key(lost["match"]["id"]))
    assert ok(backend.ask("GET", "/events")) == {"events": [first], "next": first["id"]}
    assert told_of(backend, way_on(backend.ask("GET", "/events", cursor=first["id"]))) == [last]


@pytest.mark.parametrize("how", ["too old", "trimmed", "dropped with the stream", "dropped, and the stream made again"])
def test_a_cursor_is_refused_only_if_it_has_missed_something(start, how):
    redis = start(Redis)
    server = start(Server, redis_url=redis.url)
    backend = Backend(server.api)
    first, last = (event["id"] for event in end_matches(backend, 2))
    if how.startswith("dropped"):
        redis.client.delete(feed_key(backend))
    else:
        server.stop()
        server = start(Server, redis_url=redis.url, keep_seconds=3)
        backend.api = server.api
        eventually(lambda: ok(backend.ask("GET", "/events")) == {"events": [], "next": last})
    if how == "trimmed":
        ok(backend.start()[0].resign())
        eventually(lambda: not redis.client.xrange(feed_key(backend), last, last))
        server.stop()
        backend.api = start(Server, redis_url=redis.url).api
    elif how.endswith("again"):
        end_matches(backend, 1)

    for missed in first, "0-0":
        assert refusal(backend.ask("GET", "/events", cursor=missed, wait=30)) == EXPIRED
    if how != "trimmed":
        assert way_on(backend.ask("GET", "/events", cursor=first)) == last
        assert told_of(backend, last) == backend.feed()
        assert len(backend.feed()) == how.endswith("again")


def test_a_cursor_that_is_older_than_the_feed_remembers_is_refused(backend):
    assert told_of(backend, way_on(backend.ask("GET", "/events", cursor="1000-0"))) == []
    assert told_of(backend, "0-0") == []
