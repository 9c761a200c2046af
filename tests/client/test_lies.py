"""Lies beyond those of the conformance run, told to both clients. The client plays Spock, and its friend Rock."""

from hashlib import sha256
from time import monotonic

import pytest
from msgspec.structs import replace

from rpsls.conformance.proxy import Reply
from rpsls.rules import presets
from rpsls.rules.document import Rule
from rpsls.rules.identity import identify
from tests.client.drivers import Python, plain
from tests.client.friend import Friend, refused

OTHER_HASH = "0" * 64


def setting(**changes):
    """`seats__a__score=1` sets that field of a reply."""

    def lie(body):
        for path, value in changes.items():
            *parents, name = path.split("__")
            part = body
            for parent in parents:
                part = part[int(parent) if parent.isdigit() else parent]
            part[name] = value

    return lie


def ending(outcome, reason, **changes):
    return setting(status="finished", result={"outcome": outcome, "reason": reason}, **changes)


def forging(seat, move, outcome, text):
    """A round that is flawless in itself, with one seat's move and commitment replaced."""

    def lie(match):
        salt = "s" * 22
        hashed = sha256(f"rpsls-v1:{match['id']}:{match['rule_set_id']}:1:{seat}:{salt}:{move}".encode()).hexdigest()
        play = {"move": move, "move_as_sent": move, "salt": salt, "commitment": hashed}
        match["last_round"] |= {seat: play, "outcome": outcome, "text": text}
        match["seats"]["a"]["score"], match["seats"]["b"]["score"] = 0, 1

    return lie


PAPER = {"last_round__b__move": "Paper", "last_round__outcome": "b", "last_round__text": "Paper disproves Spock"}

# The lie, the request whose reply tells it (and in which round), and what the client says.
LIES = {
    "the other seat": (setting(seat="b"), "create", "wrong seat"),
    "rules that are not pinned": (setting(match__rule_set_id="rpsls"), "create", "not named by their hash"),
    "another verb": (setting(rule_set__rules__0__verb="tickles"), "rules", "do not match their id"),
    "an added alias": (setting(rule_set__moves__0__aliases=["Spock"]), "rules", "do not match their id"),
    "other rules in mid-match": (setting(rule_set_id=OTHER_HASH), "commitment 1", "changed"),
    "another match": (setting(id="another"), "commitment 1", "changed"),
    "a hidden commitment": (setting(seats__b__commitment=None), "commitment 1", "lacks the opponent's"),
    "our commitment replaced": (setting(seats__a__commitment=OTHER_HASH), "commitment 1", "lacks this seat's"),
    "a commitment that is swapped later": (
        setting(seats__b__commitment=OTHER_HASH),
        "commitment 1",
        "another commitment for seat b",
    ),
    "a head start": (setting(seats__b__score=1), "commitment 1", "b's score should be 0"),
    "a skipped round": (setting(round=2), "commitment 1", "cannot be in round 2"),
    "a win with no rounds": (ending("b", "score"), "commitment 1", "result does not follow"),
    "a timeout for the seat that did not act": (ending("b", "timeout"), "commitment 1", "result does not follow"),
    "a match under way that expires": (ending("void", "expired"), "commitment 1", "result does not follow"),
    "a resignation that draws": (ending("draw", "resigned"), "commitment 1", "result does not follow"),
    "an end with no result": (setting(status="finished"), "commitment 1", "exactly when"),
    "our move replaced": (
        forging("a", "Lizard", "b", "Rock crushes Lizard"),
        "reveal 1",
        "another commitment for seat a",
    ),
    "a move that does not open its commitment": (
        setting(last_round__b__move_as_sent="Paper", **PAPER),
        "reveal 1",
        "do not hash",
    ),
    "the wrong sentence": (setting(last_round__text="Rock crushes Spock"), "reveal 1", "should read"),
    "a point withheld": (setting(seats__a__score=0), "reveal 1", "a's score should be 1"),
    "a round that was not played": (setting(last_round__round=2, round=3), "reveal 1", "no record of round 2"),
    "an early win": (ending("a", "score"), "reveal 1", "result does not follow"),
    "a win made void": (ending("void", "timeout"), "reveal 2", "result does not follow"),
    "a won match that goes on": (setting(status="committing", result=None, round=3), "reveal 2", "cannot be in"),
}


def play_through(proxy, player, lie, when):
    friend = None

    def answer(request):
        reply = friend.answer(request) if friend else proxy.forward(request)
        if when == (f"{request.kind} {request.round}" if request.method == "PUT" else request.kind):
            lie(reply.body)
        return reply

    proxy.answer = answer
    player.create(best_of=3)
    friend = Friend(proxy, player)
    proxy.answer = answer
    return [player.play("Spock"), player.play("Spock")]


@pytest.mark.parametrize(("lie", "when", "detail"), LIES.values(), ids=LIES)
def test_a_lie_is_caught(proxy, player, lie, when, detail):
    with refused("verification-failed", detail):
        play_through(proxy, player, lie, when)
    rounds = [request.round for request in proxy.sent("reveal")]
    assert len(rounds) == len(set(rounds))
    if "lacks" in detail:
        assert not rounds


@pytest.mark.parametrize("in_a_list", [False, True])
def test_a_move_cannot_be_hidden_in_the_salt(proxy, player, in_a_list):
    player.create(rule_set={"rules": [{"winner": "Warp", "loser": "Time:Warp"}]})
    friend = Friend(proxy, player, "Time:Warp")

    def answer(request):
        reply = friend.answer(request)
        if played := reply.body["last_round"]:
            salt = played["b"]["salt"] + ":Time"
            played["b"] |= {"salt": [salt] if in_a_list else salt, "move": "Warp", "move_as_sent": "Warp"}
            played |= {"outcome": "draw", "text": "Warp draws with Warp"}
            reply.body["seats"]["a"]["score"] = 0
        return reply

    proxy.answer = answer
    # Python's decoder refuses the list, where JavaScript would hash it as text.
    with refused("bad-reply" if in_a_list and isinstance(player, Python) else "verification-failed"):
        player.play("Warp")


def test_rules_that_were_asked_for_by_id_cannot_be_swapped(api, proxy, player):
    def answer(request):
        request.body["rule_set_id"] = "well"
        return proxy.forward(request)

    proxy.answer = answer
    with refused("verification-failed", "another rule_set_id"):
        player.create(rule_set_id=api.get("/v1/rule-sets/rps").json()["id"])


@pytest.mark.parametrize("loser", ["Rock", "Paper"])
def test_rules_that_favour_a_seat_are_refused_even_under_their_true_id(proxy, player, loser):
    honest = presets.preset("rps").rule_set
    rigged = replace(honest, rules=[*honest.rules, Rule("Rock", loser)])

    def answer(request):
        if request.kind == "rules":
            return Reply(200, {"id": identify(rigged), "rule_set": plain(rigged), "balanced": False})
        reply = proxy.forward(request)
        reply.body["match"]["rule_set_id"] = identify(rigged)
        return reply

    proxy.answer = answer
    with refused("verification-failed", "not valid"):
        player.create()


@pytest.mark.parametrize("reply", [Reply(200, b"<html>Sign in"), Reply(200, {}), Reply(404, b"\xff"), Reply(200, b"7")])
def test_a_server_that_is_not_rpsls(proxy, player, reply):
    proxy.answer = lambda request: reply
    with refused("bad-reply"):
        player.create()


@pytest.mark.parametrize(("lie", "verified"), [(setting(), True), (setting(**PAPER), False)])
def test_a_spectator_verifies_a_round(proxy, player, lie, verified):
    player.create(best_of=1)
    Friend(proxy, player)
    player.play("Spock")

    def answer(request):
        reply = proxy.forward(request)
        lie(reply.body)
        return reply

    proxy.answer = answer
    assert [mark for _, mark in player.spectate(player.seat("match")["id"])] == [verified]


def test_a_key_that_the_server_withdraws_is_trusted_for_five_minutes_at_most(proxy, connect, language, monkeypatch):
    player = connect(language, secure=True)
    player.create(opponent="optimal")
    receipt = player.client.receipt(player.resign()["id"])
    claims = player.client.verify_receipt(receipt)
    proxy.answer = lambda _: Reply(200, {"keys": []})
    assert player.client.verify_receipt(receipt) == claims
    if language is Python:
        monkeypatch.setattr("rpsls.client.core.client.monotonic", lambda: monotonic() + 300)
    else:
        player.age(300)
    with refused("verification-failed", "not signed by"):
        player.client.verify_receipt(receipt)
