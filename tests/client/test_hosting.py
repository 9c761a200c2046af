"""Both clients, as a host and as the players of its tournaments."""

import json
from base64 import urlsafe_b64encode
from datetime import UTC, datetime, timedelta

import pytest
from standardwebhooks import Webhook

from rpsls.client import ClientError
from rpsls.conformance.edits import of_match
from tests.client.drivers import Python
from tests.client.friend import refused
from tests.client.mishaps import losing_first_replies
from tests.players import ok

DUEL = {"a": {"player": "alex"}, "b": {"player": "sam@chat", "name": "Sam"}, "best_of": 1}


@pytest.fixture
def backend(connect, language):
    return connect(language, secure=True)


def decide(backend, match_id, winner, loser):
    for token, move in (winner, "Spock"), (loser, "Rock"):
        backend.sit(match_id, token)
        backend.submit(move, held=True)


def finish(backend):
    hosted = backend.host.create_match(body=DUEL)
    decide(backend, hosted["match"]["id"], hosted["tokens"]["a"], hosted["tokens"]["b"])
    return hosted["match"]["id"]


def test_erasing_a_player(proxy, backend):
    match_id = finish(backend)
    proxy.answer = losing_first_replies(proxy.forward)
    assert backend.host.erase_player("sam@chat") is None
    seats = backend.host.match(match_id)["match"]["seats"]
    assert [(seat["player"], seat["name"]) for seat in seats.values()] == [("alex", None), ("#erased", None)]


def test_a_hosts_matches(proxy, backend):
    host, proxy.answer = backend.host, losing_first_replies(proxy.forward)
    first = host.create_match(body=DUEL | {"metadata": {"room": "7"}})
    proxy.answer = proxy.forward
    second = host.create_match(body={"a": {"player": "alex"}, "opponent": "optimal"}, key="order-1")
    assert (
        host.create_match(body={"a": {"player": "alex"}, "opponent": "optimal"}, key="order-1")["tokens"]
        == second["tokens"]
    )
    assert (first["match"]["host"], first["match"]["metadata"]) == (host.id(), {"room": "7"})
    assert host.match(first["match"]["id"])["tokens"] == first["tokens"]
    assert host.abort(second["match"]["id"])["result"] == {"outcome": "void", "reason": "aborted"}

    def in_pages_of_one(request):
        request.target += "&limit=1" if "?" in request.target else "?limit=1"
        return proxy.forward(request)

    proxy.answer = in_pages_of_one
    tokens = [first["tokens"], second["tokens"]]
    assert [hosted["tokens"] for hosted in host.matches()] in (tokens, tokens[::-1])
    assert [hosted["tokens"] for hosted in host.matches(player="sam@chat")] == tokens[:1]
    assert [hosted["tokens"] for hosted in host.matches(finished=False)] == tokens[:1]
    assert [hosted["tokens"] for hosted in host.matches(finished=True)] == tokens[1:]


def test_statistics(backend):
    finish(backend)
    backend.host.events(take=1)
    found = backend.host.stats(days=2)
    assert (found["matches"], found["days"], [move["picks"] for move in found["moves"]]) == (1, 2, [1, 0, 0, 0, 1])
    rules = "rule_set_id" if isinstance(backend, Python) else "ruleSetId"
    assert len(backend.host.stats(**{rules: "rps"})["moves"]) == 3


def test_a_webhook_that_the_stock_library_signs_is_checked(proxy, backend):
    identity = {}

    def overhear(request):
        reply = proxy.forward(request)
        identity.update(reply.body)
        return reply

    proxy.answer = overhear
    backend.host.id()
    proxy.answer = proxy.forward
    finish(backend)
    [event] = backend.host.events(take=1)
    body, now = json.dumps(event | {"receipt": "é🦎"}, ensure_ascii=False), datetime.now(UTC)
    ours, other = Webhook(identity["webhook_secret"]), Webhook(b"another host's")

    def headers(*signers, time=now):
        signatures = " ".join(["v1a,AAAA", *(signer.sign(event["id"], time, body) for signer in signers)])
        return {
            "Webhook-Id": event["id"],
            "webhook-timestamp": str(int(time.timestamp())),
            "webhook-signature": signatures,
        }

    assert backend.host.verify_webhook(body, headers(other, ours)) == json.loads(body)
    for wrong in (
        (body + " ", headers(ours)),
        (body, headers(other)),
        (body, headers(ours) | {"Webhook-Id": "1-0"}),
        (body, headers(ours) | {"webhook-signature": "v1,é"}),
        (body, headers(ours, time=now - timedelta(minutes=6))),
        (body, {}),
        (json.loads(body), headers(ours)),
    ):
        with pytest.raises(ClientError, match="webhook") as refusal:
            backend.host.verify_webhook(*wrong)
        assert refusal.value.code == "verification-failed"


def test_a_pool(proxy, backend):
    host = backend.host
    assert host.queue("eu|ranked", "gone", body={"rating": 1500}) == {"match": None, "seat": None, "token": None}
    assert host.leave("eu|ranked", "gone")["match"] is None

    def pairing_on_the_second_request(request):
        if len(proxy.sent("alex")) == 2:
            ok(
                proxy.api.put(
                    request.path.replace("alex", "sam"), json={}, headers={"X-Host-Key": request.headers["x-host-key"]}
                )
            )
        request.target = request.path
        return proxy.forward(request)

    proxy.answer = pairing_on_the_second_request
    placed = host.queue("eu|ranked", "alex", body={"stay_seconds": 40}, wait=60)
    assert {seat["player"] for seat in placed["match"]["seats"].values()} == {"alex", "sam"}
    assert host.leave("eu|ranked", "alex")["token"] == placed["token"]


def test_events_are_followed_through_lost_replies_and_resumed_from_a_cursor(proxy, backend):
    first = finish(backend)
    proxy.answer = losing_first_replies(proxy.forward)
    (event,) = backend.host.events(take=1, save="keep_cursor")
    assert (event["type"], event["match"]["id"]) == ("match.finished", first)

    proxy.answer = proxy.forward
    assert backend.host.events(wait=False, save="keep_cursor") == [event]
    second = finish(backend)
    (event,) = backend.host.events(cursor=backend.cursors[-1], take=1)
    assert backend.host.verify_receipt(event["receipt"])["sub"] == second


def test_a_cursor_that_has_missed_events_ends_the_stream_with_an_error(backend, redis):
    finish(backend)
    finish(backend)
    earlier, later = backend.host.events(take=2)
    redis.client.delete(f"rpsls:match:{{{later['match']['id']}}}")
    with refused("cursor-expired"):
        backend.host.events(cursor=earlier["id"], take=1)


def test_a_cursor_is_not_saved_past_an_event_that_was_not_dealt_with(backend):
    match_id = finish(backend)
    backend.host.events(take=1, save="keep_cursor")
    (again,) = backend.host.events(cursor=next(reversed(backend.cursors), None), wait=False)
    assert again["match"]["id"] == match_id


def test_receipts(api, proxy, connect, language, backend):
    match_id = finish(backend)
    receipt, keys = backend.client.receipt(match_id), ok(api.get("/.well-known/jwks.json"))
    claims = backend.host.verify_receipt(receipt)
    assert (claims["sub"], claims["result"]["outcome"], claims["seats"]["a"]["player"]) == (match_id, "a", "alex")
    assert backend.client.verify_receipt(receipt) == backend.client.verify_receipt(receipt, keys=keys) == claims
    assert backend.client.verify_receipt(f"{receipt}\n") == claims
    assert len(proxy.sent("jwks.json")) == 1

    def encoded(part):
        return urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=")

    header, payload, signature = receipt.split(".")
    swapped = encoded(claims | {"result": {"outcome": "b", "reason": "score"}})
    unsigned = encoded({"alg": "none", "kid": keys["keys"][0]["kid"]})
    for forged in f"{header}.{swapped}.{signature}", f"{unsigned}.{swapped}.", f"{header}.{payload}.AAAA", "text":
        with refused("verification-failed"):
            backend.host.verify_receipt(forged)
    with refused("verification-failed", "known key"):
        backend.host.verify_receipt(receipt, keys={"keys": []})
    with refused("malformed", "not a JSON Web Key Set"):
        backend.host.verify_receipt(receipt, keys=keys["keys"][0])
    with refused("verification-failed", "and not for"):
        connect(language, secure=True).host.verify_receipt(receipt)


@pytest.mark.parametrize("result", [{"outcome": "b", "reason": "walkover"}, {"outcome": "void", "reason": "aborted"}])
def test_only_a_hosted_match_can_end_as_one(proxy, player, result):
    player.create(opponent="optimal")
    proxy.answer = lambda request: proxy.forward(request).edited(of_match(lambda match: match.update(result=result)))
    with refused("verification-failed", "does not follow"):
        player.resign()


def test_a_tournament(backend):
    host, client = backend.host, backend.client
    players = [{"player": "alex"}, {"player": "sam"}, {"player": "kim"}]
    opened = host.create_tournament(body={"format": "knockout", "players": players, "best_of": 1})
    cup, tokens = opened["tournament"]["id"], opened["tokens"]
    guest, leaver, pest = (client.join_tournament(cup, opened["invite"], name=name) for name in ("Lee", "Pat", "Jo"))
    assert host.remove_player(cup, pest["player"])["departed"][0]["left"] == "removed"
    assert len(client.withdraw(cup, leaver["token"])["standings"]) == 4
    assert client.tournament_seat(cup, guest["token"])["match"] is None
    assert host.start_tournament(cup)["status"] == client.tournament(cup)["status"] == "running"

    for winner, loser in (
        (guest["token"], tokens["alex"]),
        (tokens["sam"], tokens["kim"]),
        (guest["token"], tokens["sam"]),
    ):
        decide(backend, client.tournament_seat(cup, winner, wait=60)["match"]["id"], winner, loser)
        # One who is out has nothing to wait for.
        assert client.tournament_seat(cup, loser, wait=3600)["match"] is None
    assert client.watch_tournament(cup)[-1]["winner"] == host.tournament(cup)["tournament"]["winner"] == guest["player"]


def test_aborting_a_tournament(backend):
    cup = backend.host.create_tournament(body={"format": "swiss"})["tournament"]["id"]
    assert backend.host.abort_tournament(cup)["status"] == "aborted"
    assert [seen["status"] for seen in backend.client.watch_tournament(cup)] == ["aborted"]
