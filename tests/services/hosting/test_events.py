"""A host's feed."""

from tests.backends import Backend
from tests.players import ok, refusal

EVERYTHING = ["match.started", "round.finished", "match.finished"]


def test_an_ending_is_in_the_feed_with_its_receipt(replicas, threads):
    backend = Backend(replicas[0])
    empty = ok(backend.ask("GET", "/events"))
    held = threads.submit(Backend(replicas[1], backend.key).ask, "GET", "/events", cursor=empty["next"], wait=30)
    a, b = backend.start(best_of=1)
    ok(a.move("rock"))
    final = ok(b.move("paper"))
    [event] = ok(held.result())["events"]
    assert (event["type"], event["match"]["result"], event["tournament"]) == ("match.finished", final["result"], None)
    assert ok(a.api.post("/v1/verify", json={**a.transcript(), "receipt": event["receipt"]}))["signed"]
    assert ok(backend.ask("GET", "/events", cursor=event["id"])) == {"events": [], "next": event["id"]}


def test_timeouts_that_nobody_asks_about_are_each_told_once(replicas):
    backend = Backend(replicas[0])
    ids = [backend.start(start_seconds=1)[0].match["id"] for _ in range(20)]
    backend.events(20)
    last = backend.start(start_seconds=1)[0].match["id"]
    events = backend.events(21)
    assert sorted(event["match"]["id"] for event in events) == sorted([*ids, last])
    assert {event["match"]["result"]["reason"] for event in events} == {"expired"}
    assert len(ok(backend.ask("GET", "/events", limit=3))["events"]) == 3


def test_a_deadline_that_comes_sooner_than_the_last_is_kept(backend):
    a, b = backend.start(turn_seconds=1)
    ok(a.move("rock"))
    ok(b.commit("paper"))
    assert backend.events(1)[0]["match"]["result"] == {"outcome": "a", "reason": "timeout"}


def test_the_events_asked_for_come_in_order(backend):
    a, b = backend.start(rounds=2, notify=EVERYTHING)
    for number in 1, 2:
        backend.events(number)
        ok(a.move("rock", number))
        ok(b.move("rock", number))
    assert [(event["type"], event["match"]["round"], bool(event["receipt"])) for event in backend.events(4)] == [
        ("match.started", 1, False),
        ("round.finished", 2, False),
        ("round.finished", 2, False),
        ("match.finished", 2, True),
    ]


def test_a_cursor_must_be_one_of_ours(backend):
    for path in "/events", "/matches":
        reply = backend.ask("GET", path, cursor="$")
        assert refusal(reply) == (400, "malformed")
        assert reply.json()["detail"].startswith("cursor: Expected the `next` of an earlier reply")
