"""Both clients, when replies are lost, the server is busy, or Redis goes back in time."""

from collections import Counter
from email.utils import formatdate
from itertools import count
from time import monotonic, time

import pytest

from rpsls.store.scripts import key
from tests.client.friend import Friend, refused
from tests.client.proxy import Reply
from tests.players import Player, Table, ok


def losing_first_replies(answer):
    """Each request takes effect, and the first reply to it is lost."""
    seen = Counter()

    def lossy(request):
        reply = answer(request)
        seen[request.target] += 1
        return reply if seen[request.target] > 1 else None

    return lossy


def checkpoint(redis, player):
    """A function that puts the match back as it is now, as a failover to a replica that lags would."""
    name = key("match", player.seat("match")["id"])
    dump = redis.client.dump(name)
    return lambda: redis.client.restore(name, 60_000, dump, replace=True)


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


def test_a_lost_reply_to_a_join_does_not_lose_the_seat(api, proxy, player):
    opened = ok(api.post("/v1/matches", json={}))
    proxy.answer = losing_first_replies(proxy.forward)
    player.join(opened["match"]["id"], opened["invite"])
    assert (player.seat("side"), len(proxy.sent("join"))) == ("b", 2)


BUSY = {
    **{str(status): Reply(status, b"<html>Try later") for status in (408, 429, 502, 503, 504)},
    "cut short": Reply(201, b'{"match"', {"content-length": 500}),
}


@pytest.mark.parametrize("busy", BUSY.values(), ids=BUSY)
def test_a_passing_failure_is_retried(proxy, player, busy):
    proxy.answer = lambda request: proxy.forward(request) if len(proxy.requests) > 1 else busy
    player.create()
    assert len(proxy.sent("create")) == 2


@pytest.mark.slow
def test_retry_after_is_obeyed(proxy, player):
    times = []

    def answer(request):
        times.append(monotonic())
        return proxy.forward(request) if len(times) > 1 else Reply(503, b"", {"retry-after": 1})

    proxy.answer = answer
    player.create()
    assert times[1] - times[0] >= 1


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_is_left_to_the_caller(proxy, player, as_date):
    headers = {"retry-after": formatdate(time() + 3600, usegmt=True) if as_date else 3600}
    proxy.answer = lambda request: Reply(429, {"code": "rate-limited", "detail": "Slow down"}, headers)
    with refused("rate-limited", "Slow down") as caught:
        player.create()
    assert (caught.value.status, len(proxy.requests)) == (429, 1)
    assert caught.value.retry_after == pytest.approx(3600, abs=60)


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
    seen = player.watch(table.a.match["id"])
    assert [(match["seats"]["a"]["score"], mark) for match, mark in seen] == [(0, False), (1, True), (2, True)]
