"""A seat that either client saved opens in both, wherever the first one stopped."""

import json
from itertools import count
from pathlib import Path

import pytest

from rpsls.conformance.proxy import Reply
from tests.client.drivers import JavaScript, Python
from tests.client.friend import Friend, refused
from tests.players import ok

# Never edit this file: it is a seat in format 1, with the replies that it then got. A new format adds another.
FIXTURE = Path(__file__).with_name("seat-format-1.json")

ACROSS = [
    pytest.param(writer, reader, id=f"{writer.__name__}-{reader.__name__}", marks=marks)
    for writer in (Python, JavaScript)
    for reader in (Python, JavaScript)
    for marks in [[pytest.mark.slow] if JavaScript in (writer, reader) else []]
]


def crash(*_):
    raise OSError("The disk is full")


@pytest.mark.parametrize(("writer", "reader"), ACROSS)
@pytest.mark.parametrize("kind", ["commitment", "reveal"])
@pytest.mark.parametrize("arrived", [False, True])
def test_resuming_in_mid_round(proxy, connect, writer, reader, kind, arrived):
    first, second = connect(writer, retry_seconds=0), connect(reader)
    first.create()
    friend = Friend(proxy, first)
    first.play("Paper")

    def answer(request):
        reply = friend.answer(request) if arrived or request.kind != kind else None
        return None if request.kind == kind else reply

    proxy.answer = answer
    with refused("unreachable"):
        first.play("Spock")

    proxy.answer = friend.answer
    second.resume(first.saved)
    if not (arrived and kind == "reveal"):
        assert second.seat("pending") == "Spock"
        second.play("Spock")
    match = second.seat("match")
    assert (match["last_round"]["text"], match["result"]["outcome"]) == ("Spock vaporizes Rock", "a")


@pytest.mark.parametrize(("writer", "reader"), ACROSS)
@pytest.mark.parametrize("joins", [False, True])
def test_resuming_a_request_that_was_never_answered(api, proxy, connect, writer, reader, joins):
    first, second, replies = connect(writer, retry_seconds=0), connect(reader), []
    opened = ok(api.post("/v1/matches", json={}))
    proxy.answer = lambda request: replies.append(proxy.forward(request))
    with refused("unreachable"):
        first.join(opened["match"]["id"], opened["invite"]) if joins else first.create(name="Ünï", best_of=5)

    proxy.answer = proxy.forward
    second.resume(first.saved)
    assert second.saved["held"]["token"] == replies[0].body["token"]


def test_each_secret_is_saved_before_it_is_needed(proxy, player):
    saves = {}

    def noting(answer):
        return lambda request: saves.setdefault(request.kind, player.saved) and answer(request)

    proxy.answer = noting(proxy.forward)
    player.create()
    proxy.answer = noting(Friend(proxy, player).answer)
    played = player.play("Spock")
    assert saves["create"]["request"]["key"] == proxy.sent("create")[0].headers["idempotency-key"]
    assert saves["commitment"]["turns"][0]["salt"] == played["a"]["salt"]
    assert saves["reveal"]["turns"][0]["opponent_commitment"] == played["b"]["commitment"]


@pytest.mark.parametrize(("good_saves", "kind"), [(0, "commitment"), (1, "reveal")])
def test_nothing_is_sent_until_a_save_succeeds(proxy, player, good_saves, kind):
    player.create(opponent="optimal")
    saves = count()
    player.on_save = lambda saved: next(saves) < good_saves or crash()
    for _ in range(2):
        with pytest.raises(OSError, match="disk is full"):
            player.play("Spock")
    assert not proxy.sent(kind)
    del player.on_save
    assert player.play("Spock")["a"]["move"] == "Spock"


def test_a_round_that_a_failed_save_kept_from_the_caller_is_reported_later(player):
    player.create(opponent="optimal")
    player.submit("Spock")
    player.on_save = crash
    with pytest.raises(OSError, match="disk is full"):
        player.catch_up()
    del player.on_save
    assert [played["round"] for played in player.catch_up()] == [1]


def test_an_old_copy_of_a_seat_is_refused(player):
    player.create(opponent="optimal")
    old = player.saved
    player.play("Rock")
    with refused("verification-failed", "no record of round 1"):
        player.resume(old)


@pytest.mark.parametrize("changes", [{"format": 3}, {"turns": None}, {"held": None}, {"held": {"terms": {}}}])
def test_what_is_no_saved_seat_is_refused(proxy, player, changes):
    with refused("unreadable-seat"):
        player.resume(json.loads(FIXTURE.read_text())["saved"] | changes)
    assert not proxy.requests


def test_a_seat_in_format_1_still_opens(api, proxy, player):
    fixture = json.loads(FIXTURE.read_text())
    # Fields that the match has gained since are filled in from a match of today's.
    today = ok(api.post("/v1/matches", json={}))["match"]
    replies = {kind: Reply(200, today | match) for kind, match in fixture["replies"].items()}
    for match in (reply.body for reply in replies.values()):
        match["last_round"]["weight"] = 1
        for seat in "ab":
            match["last_round"][seat]["side"] = None
            match["seats"][seat] |= {"total": match["seats"][seat]["score"], "side": None}
    proxy.answer = lambda request: replies.get(request.kind) or proxy.forward(request)

    player.resume(fixture["saved"])
    upgraded = fixture["saved"] | {"server": proxy.url, "format": 2}
    upgraded["held"]["terms"] |= {"rounds": None, "first_to": None, "sides": "alternate"}
    upgraded["turns"][0]["total"] = upgraded["turns"][0]["score"]
    assert player.saved == upgraded
    assert player.play(player.seat("pending"))["text"] == "Spock vaporizes Rock"
    assert player.seat("match")["result"] == {"outcome": "a", "reason": "score"}
