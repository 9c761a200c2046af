"""A host's feed, and its webhooks."""

import threading
import time
from itertools import takewhile
from secrets import token_hex

import pytest

from rpsls.jobs.webhooks import TIMEOUT_SECONDS
from tests.backends import Backend, Receiver
from tests.players import ok, refusal
from tests.processes import Redis, Server, eventually
from tests.services.tournaments.cups import Cup
from tests.wire import measure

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


@pytest.fixture(scope="module")
def receiver():
    with Receiver() as running:
        yield running


@pytest.fixture(scope="module")
def sender(tmp_path_factory, receiver):
    """On a Redis of its own, since every server on one shares its webhooks."""
    folder = tmp_path_factory.mktemp("sender")
    with (
        Redis(folder / "redis") as redis,
        Server(folder / "server", redis_url=redis.url, webhook_origins=receiver.origin) as server,
    ):
        yield server
    assert "secret" not in server.output()
    assert "traceback" not in server.output()


def end_a_match(backend, webhook):
    a, _ = backend.start(webhook=webhook)
    assert "secret" not in a.resign().text


def test_a_webhook_is_tried_until_it_takes_the_event_and_no_redirect_is_followed(sender, receiver):
    backend, path = Backend(sender.api), f"/hook?secret={token_hex(4)}"
    receiver.answers[path] = iter([500, 307, 200]).__next__
    before = measure(sender, "rpsls_webhooks_total", outcome="delivered")
    end_a_match(backend, receiver.origin + path)
    eventually(lambda: measure(sender, "rpsls_webhooks_total", outcome="delivered") > before)
    assert receiver.got(path) == 3 * backend.feed()
    assert receiver.got("/elsewhere") == []


def test_a_tournaments_ending_goes_to_its_webhook(sender, receiver):
    cup = Cup(sender.api, webhook=f"{receiver.origin}/cup-secret").start()
    cup.play(p1="rock", p2="paper")
    posts = eventually(lambda: len(posts := receiver.got("/cup-secret")) >= 2 and posts)
    told = {event["type"]: event for event in posts}
    assert told.keys() == {"match.finished", "tournament.finished"}
    assert told["tournament.finished"]["tournament"]["winner"] == "p2"
    assert "secret" not in str(cup.look())


def test_a_slow_receiver_holds_up_no_other(sender, receiver):
    backend, release = Backend(sender.api), threading.Event()
    receiver.answers["/slow-secret"] = lambda: release.wait(60) and 204
    for _ in range(40):
        end_a_match(backend, f"{receiver.origin}/slow-secret")
    end_a_match(backend, f"{receiver.origin}/quick-secret")
    eventually(lambda: receiver.got("/quick-secret"))
    release.set()
    eventually(lambda: len({event["id"] for event in receiver.got("/slow-secret")}) == 40, 60)


@pytest.mark.parametrize(
    "url", ["{}0/", "{}@localhost:1/", "{}.localhost/", "x{}", "", "http://[", "http://\x00", "http://xn--/", "/hook"]
)
def test_only_a_listed_origin_is_allowed(sender, receiver, url):
    assert refusal(Backend(sender.api).create(webhook=url.format(receiver.origin))) == (422, "webhook-not-allowed")


def test_events_that_await_a_retry_are_not_scheduled_again_with_each_new_one(start, receiver):
    redis = start(Redis)
    backend = Backend(start(Server, redis_url=redis.url, webhook_origins=receiver.origin).api)
    receiver.answers["/down"] = lambda: 500
    a, _ = backend.start(b=None, opponent="optimal", rounds=9, notify=EVERYTHING, webhook=f"{receiver.origin}/down")

    def tried():
        return {event["id"] for event in receiver.got("/down")}

    for number in range(1, 5):
        eventually(lambda number=number: len(tried()) == number)
        ok(a.move("rock", number))
    eventually(lambda: len(tried()) == 5)
    with redis.client.monitor() as commands:
        ok(a.move("rock", 5))
        eventually(lambda: len(tried()) == 6)
        redis.client.echo("enough")
        seen = takewhile(lambda command: "enough" not in command, (each["command"] for each in commands.listen()))
        scheduled = {command.split()[-1] for command in seen if command.startswith("ZADD") and " NX " in command}
    assert scheduled == {backend.feed()[-1]["id"]}


def test_a_slow_receiver_with_a_url_for_each_match_is_still_one_receiver(start, receiver):
    release = threading.Event()
    with Receiver() as slow:
        origins = f"{slow.origin},{receiver.origin}"
        sender = start(Server, redis_url=start(Redis).url, webhook_origins=origins)
        backend = Backend(sender.api)
        first_timeout = time.monotonic() + TIMEOUT_SECONDS
        for number in range(110):
            slow.answers[f"/{number}"] = lambda: release.wait(60) and 204
            end_a_match(backend, f"{slow.origin}/{number}")
        end_a_match(backend, f"{receiver.origin}/other")
        eventually(lambda: receiver.got("/other"))
        assert len(slow.posts) <= 100 or time.monotonic() > first_timeout
        release.set()
        eventually(lambda: len({path for path, _ in slow.posts}) == 110, 60)
