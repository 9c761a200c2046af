"""Both clients, when replies are lost, the server is busy, or Redis goes back in time."""

from email.utils import formatdate
from itertools import count
from threading import Event
from time import monotonic, time

import pytest

from rpsls.conformance.proxy import Reply
from rpsls.store.redis.scripts import key
from tests.client.friend import Friend, refused
from tests.client.mishaps import checkpoint, losing_first_replies
from tests.players import Player, Table, ok


def test_every_reply_is_lost_once(api, proxy, player):
    proxy.answer = losing_first_replies(proxy.forward)
    player.create()
    friend = Friend(proxy, player)
    proxy.answer = losing_first_replies(friend.answer)
    assert player.play("Spock")["text"] == "Spock vaporizes Rock"
    assert player.resign()["result"] == {"outcome": "b", "reason": "resigned"}

    first, again = proxy.sent("create")
    assert first == again
    assert len({request.body["commitment"] for request in proxy.sent("commitment")}) == 1
    assert ok(api.post("/v1/verify", json=ok(api.get(f"{friend.path}/transcript"))))["valid"]


BUSY = {
    **{str(status): Reply(status, b"<html>Try later") for status in (408, 429, 502, 503, 504)},
    "cut short": Reply(201, b'{"match"', {"content-length": "500"}),
}


@pytest.mark.parametrize("busy", BUSY.values(), ids=BUSY)
def test_a_passing_failure_is_retried(proxy, player, busy):
    proxy.answer = lambda request: proxy.forward(request) if len(proxy.requests) > 1 else busy
    player.create()
    assert len(proxy.sent("create")) == 2


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_is_left_to_the_caller(proxy, player, as_date):
    headers = {"retry-after": formatdate(time() + 3600, usegmt=True) if as_date else "3600"}
    proxy.answer = lambda request: Reply(429, {"code": "rate-limited", "detail": "Slow down"}, headers)
    with refused("rate-limited", "Slow down") as caught:
        player.create()
    assert (caught.value.status, len(proxy.requests)) == (429, 1)
    assert caught.value.retry_after == pytest.approx(3600, abs=60)


@pytest.mark.slow
@pytest.mark.parametrize("retry_after", ["30", "3600"])
def test_a_retry_after_that_would_outlast_the_turn_is_cut_short(proxy, player, retry_after):
    player.create(opponent="optimal")
    full = Reply(503, {"code": "store-full", "detail": "Redis is full"}, {"retry-after": retry_after})

    def answer(request):
        if request.kind == "reveal" and len(proxy.sent("reveal")) == 1:
            return full
        # The client is told that it has 4 s to reveal. It really has a minute, so that a slow machine cannot lose.
        soon = {"server_time": "2030-01-01T00:00:00Z", "deadline": "2030-01-01T00:00:04Z"}
        return proxy.forward(request).edited(lambda match: match.update(soon))

    proxy.answer, start = answer, monotonic()
    assert player.play("Spock")["round"] == 1
    assert (len(proxy.sent("reveal")), 1 <= monotonic() - start < 30) == (2, True)


def test_each_loss_and_return_of_the_connection_is_told_once(proxy, connect, language):
    player = connect(language, watch_connection=True)
    replies = [None, None, Reply(429, b""), Reply(503, {"code": "store-unavailable", "detail": "Down"})]
    proxy.answer = lambda request: replies.pop(0) if replies else proxy.forward(request)
    player.create()
    assert player.connections() == [[False, "unreachable"], [True, None], [False, "store-unavailable"], [True, None]]


@pytest.mark.slow
def test_a_connection_that_goes_silent_is_given_up_within_seconds(proxy, connect, language):
    player, asked_again = connect(language, watch_connection=True), Event()
    player.create(opponent="optimal", turn_seconds=600)

    def answer(request):
        if len(proxy.sent("move")) > 1:
            asked_again.set()
            return proxy.forward(request)
        # Without `on_connection` the client would wait for 30 s.
        return None if asked_again.wait(25) else Reply(400, b"")

    proxy.answer = answer
    assert player.play("Spock", held=True)
    assert player.connections() == [[False, "unreachable"], [True, None]]


def test_retries_end_and_the_move_stays_pending(proxy, connect, language):
    player = connect(language, retry_seconds=0.15)
    player.create()
    friend = Friend(proxy, player)
    proxy.answer = lambda request: None
    with refused("unreachable"):
        player.play("spock")
    assert player.seat("pending") == "Spock"
    with refused("move-pending"):
        player.play("Paper")

    proxy.answer = friend.answer
    assert player.play("Spock")["outcome"] == "a"
    assert player.seat("pending") is None


@pytest.mark.parametrize("lost", [1, 2])
def test_lost_rounds_are_played_again_as_they_were(redis, proxy, player, lost):
    player.create(best_of=7)
    Friend(proxy, player)
    player.play("Paper")
    go_back = checkpoint(redis, player)
    for move in ["Lizard", "Spock"][:lost]:
        player.play(move)
    before = [request.body for request in proxy.sent("reveal")]
    go_back()

    assert player.play("Rock")["round"] == lost + 2
    assert [request.body for request in proxy.sent("reveal")][:-1] == before + before[1:]
    assert [seat["score"] for seat in player.seat("match")["seats"].values()] == [lost, 1]


def test_a_round_is_not_revealed_again_under_another_commitment(redis, proxy, player):
    player.create()
    friend = Friend(proxy, player)
    go_back = checkpoint(redis, player)
    player.play("Spock")
    go_back()
    friend.move, friend.commitments = "Paper", {}

    with refused("verification-failed", "commitment for round 1 has changed"):
        player.play("Rock")
    assert len(proxy.sent("reveal")) == 1
    assert player.resign()["result"]["reason"] == "resigned"


def test_a_reveal_is_not_retried_blindly(redis, proxy, player):
    player.create()
    friend = Friend(proxy, player)
    go_back = checkpoint(redis, player)

    def answer(request):
        if request.kind != "reveal":
            return friend.answer(request)
        go_back()
        ok(friend.commit("Paper"))
        proxy.forward(proxy.sent("commitment")[0])
        return None

    proxy.answer = answer
    with refused("verification-failed", "has changed"):
        player.play("Spock")
    assert len(proxy.sent("reveal")) == 1


def test_a_lost_create_is_made_again(redis, player):
    player.create(opponent="optimal")
    match_id = player.seat("match")["id"]
    assert redis.client.delete(key("match", match_id))
    assert player.play("Rock")["round"] == 1
    assert player.seat("match")["id"] == match_id


def test_a_lost_join_is_made_again(api, redis, proxy, player):
    opened = ok(api.post("/v1/matches", json={}))
    host, name = Player(api, opened), key("match", opened["match"]["id"])
    waiting = redis.client.dump(name)
    player.join(opened["match"]["id"], opened["invite"])
    redis.client.restore(name, 60_000, waiting, replace=True)
    commitment = host.choose("Rock")

    def answer(request):
        host.commit_raw(commitment)
        host.reveal()
        return proxy.forward(request)

    proxy.answer = answer
    assert player.play("Paper")["outcome"] == "b"
    assert len(proxy.sent("join")) == 2


def test_a_match_that_is_gone_after_a_round_is_not_made_again(redis, proxy, player):
    player.create(opponent="optimal")
    player.play("Rock")
    redis.client.delete(key("match", player.seat("match")["id"]))
    with refused("unknown-match"):
        player.play("Rock")
    assert len(proxy.sent("create")) == 1


def test_watching_reconnects(api, proxy, player):
    table, numbers = Table(api), count(1)

    def answer(request):
        if "wait" in request.target:
            table.play("Spock", "Rock", next(numbers))
        return None if len(proxy.requests) == 2 else proxy.forward(request)

    proxy.answer = answer
    seen = player.spectate(table.a.match["id"])
    assert [(match["seats"]["a"]["score"], mark) for match, mark in seen] == [(0, False), (1, True), (2, True)]
