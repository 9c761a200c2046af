"""A host's own matches."""

import pytest

from rpsls.store.matches.codec import decode_match
from tests.backends import Backend
from tests.deadlines import hasten
from tests.players import Player, Table, ok, refusal
from tests.processes import Server


def test_a_match_starts_at_once_and_the_key_alone_finds_its_tokens(backend, api):
    created = backend.create(metadata={"room": "#general"}, best_of=1)
    match, tokens = created.json()["match"], created.json()["tokens"]
    assert (created.status_code, match["status"], match["no_show"]) == (201, "committing", "forfeit")
    assert (match["host"], match["metadata"]) == (ok(backend.ask("GET", ""))["id"], {"room": "#general"})
    assert [(seat["player"], seat["name"]) for seat in match["seats"].values()] == [
        ("user:1", "Alex"),
        ("user:2", None),
    ]
    assert ok(Backend(api, backend.key).ask("GET", f"/matches/{match['id']}"))["tokens"] == tokens
    a, b = (Player(api, {"match": match, "seat": seat, "token": token}) for seat, token in tokens.items())
    ok(a.move("rock"))
    assert ok(b.move("paper"))["result"] == {"outcome": "b", "reason": "score"}


def test_a_bot_has_no_token(backend):
    a, b = backend.start(b=None, opponent="optimal", rule_set_id="well")
    assert b.token is None
    assert ok(a.move("well"))["last_round"]["round"] == 1


def test_redis_holds_neither_key_nor_token(backend, redis):
    a, b = backend.start()
    record = redis.client.hget(f"rpsls:match:{{{a.match['id']}}}", "match") + b"".join(redis.client.keys())
    assert not any(secret.encode() in record for secret in (backend.key, a.token, b.token))


def test_a_retry_may_send_its_metadata_in_another_order(backend):
    first = ok(backend.create("order/18", metadata={"room": "7", "mode": "ranked"}))
    assert ok(backend.create("order/18", metadata={"mode": "ranked", "room": "7"}))["tokens"] == first["tokens"]
    assert refusal(backend.create("order/18", metadata={"room": "8"})) == (422, "idempotency-mismatch")


def test_an_idempotency_key_belongs_to_its_host(backend, api):
    first = ok(backend.create("order/17"))
    assert ok(backend.create("order/17"))["tokens"] == first["tokens"]
    assert refusal(backend.create("order/17", best_of=5)) == (422, "idempotency-mismatch")
    assert ok(Backend(api).create("order/17"))["match"]["id"] != first["match"]["id"]
    assert backend.matches() == [first["match"]["id"]]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"b": {"player": "user:1"}}, (422, "invalid-terms")),
        ({"b": None}, (422, "invalid-terms")),
        ({"opponent": "optimal"}, (422, "invalid-terms")),
        ({"b": {"player": "two words"}}, (400, "malformed")),
        ({"b": {"player": "p" * 129}}, (400, "malformed")),
        ({"metadata": dict.fromkeys("abcdefghijklmnopq", "")}, (400, "malformed")),
        ({"metadata": {"k": "é" * 1024}}, (400, "malformed")),
        ({"notify": ["match.lost"]}, (400, "malformed")),
        ({"webhook": "http://127.0.0.1:1/hook"}, (422, "webhook-not-allowed")),
    ],
)
def test_a_refusal_changes_nothing(backend, fields, expected):
    assert refusal(backend.create(**fields)) == expected
    assert backend.matches() == []


@pytest.mark.parametrize("headers", [{}, {"X-Host-Key": "short"}, {"X-Host-Key": "has spaces, and is long enough"}])
def test_a_wrong_key_is_refused(api, headers):
    for method, path in ("GET", ""), ("POST", "/matches"), ("GET", "/events"), ("PUT", "/pools/p/players/p"):
        assert refusal(api.request(method, f"/v1/host{path}", headers=headers)) == (401, "wrong-host-key")


def test_no_host_sees_or_ends_what_is_not_its_own(backend, api):
    hosted, stranger = backend.start()[0], Backend(api)
    for player in hosted, Table(api).a:
        for method, suffix in ("GET", ""), ("POST", "/abort"):
            assert refusal(stranger.ask(method, f"/matches/{player.match['id']}{suffix}")) == (404, "unknown-match")
        assert player.look()["status"] == "committing"
    ok(hosted.resign())
    backend.events(1)
    assert stranger.matches() == stranger.matches(player="user:1") == stranger.feed() == []


def test_abort(backend):
    aborted, resigned = backend.start()[0], backend.start()[0]
    for _ in range(2):
        match = ok(backend.ask("POST", f"/matches/{aborted.match['id']}/abort"))
        assert match["result"] == {"outcome": "void", "reason": "aborted"}
    ok(resigned.resign())
    assert refusal(backend.ask("POST", f"/matches/{resigned.match['id']}/abort")) == (409, "wrong-phase")


@pytest.mark.parametrize(
    ("no_show", "late", "resigning"),
    [(None, ("a", "walkover"), ("b", "walkover")), ("void", ("void", "expired"), ("void", "cancelled"))],
)
def test_a_seat_that_never_plays(backend, redis, no_show, late, resigning):
    a, _ = backend.start(no_show=no_show)
    ok(a.move("rock"))
    hasten(redis, a.match["id"])
    assert tuple(a.look()["result"].values()) == late
    assert tuple(ok(backend.start(no_show=no_show)[0].resign())["result"].values()) == resigning


def created(topology, match_id):
    """A deadline cannot stand in for this, since it also moves by the time that a slow write took."""
    key = f"rpsls:match:{{{match_id}}}"
    return decode_match(match_id, topology.primary_of(key).client.hget(key, "match")).hosting.created


def test_lists_are_newest_first_and_can_be_filtered(replicas, topology):
    backend = Backend(replicas[0])
    players = [backend.start(b={"player": f"rival{number % 2}"})[0] for number in range(7)]
    for player in players[:3]:
        ok(player.resign())
    made = {player.match["id"]: created(topology, player.match["id"]) for player in players}
    backend.api, ids = replicas[1], list(made)
    listed = backend.matches(limit=2)
    assert sorted(listed) == sorted(ids)
    assert [made[each] for each in listed] == sorted(made.values(), reverse=True) != sorted(made.values())
    assert backend.matches(player="user:1", limit=7) == listed
    assert set(backend.matches(finished=True, limit=1)) == set(ids[:3])
    assert set(backend.matches(finished=False, player="rival1")) == {ids[3], ids[5]}


def test_a_rematch_must_be_allowed_and_is_hosted_like_its_parent(backend):
    a, _ = backend.start()
    ok(a.resign())
    assert refusal(a.rematch()) == (409, "rematch-not-allowed")

    a, b = backend.start(rematch=True, metadata={"room": "7"})
    for _ in range(2):
        ok(a.resign())
        ok(b.rematch())
        a, b = Player(a.api, ok(a.rematch())), Player(b.api, ok(b.rematch()))
        hosted = ok(backend.ask("GET", f"/matches/{a.match['id']}"))
        assert hosted["tokens"] == {"a": a.token, "b": b.token}
        assert [hosted["match"][field] for field in ("status", "metadata", "no_show")] == [
            "committing",
            {"room": "7"},
            "void",
        ]
    assert a.match["id"] in backend.matches(player="user:2", finished=False)


@pytest.mark.slow
def test_a_closed_server_wants_its_key_from_a_host_and_not_for_a_hosted_rematch(start, redis):
    api = start(Server, redis_url=redis.url, api_keys="open-sesame", rate_limit="on", creates_per_minute=5).api
    assert refusal(Backend(api).ask("GET", "/events")) == (401, "wrong-api-key")
    key = {"X-API-Key": "open-sesame"}
    backend = Backend(api, **key)
    a, _ = backend.start(rematch=True)
    ok(a.resign())
    ok(a.rematch())

    alone = Player(api, ok(api.post("/v1/matches", json={"opponent": "optimal"}, headers=key)))
    ok(alone.resign())
    assert refusal(alone.rematch()) == (401, "wrong-api-key")

    for _ in range(20):
        ok(backend.queue("patient"))
    replies = [backend.queue(f"player{number}", best_of=2 * number + 5) for number in range(20)]
    assert {refusal(reply) for reply in replies if reply.is_error} == {(429, "rate-limited")}
