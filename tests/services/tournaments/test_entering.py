"""Opening a tournament and signing up for it, and the requests that must change nothing."""

from secrets import token_hex

import pytest

from tests.backends import Backend
from tests.players import ok, refusal
from tests.processes import Redis, Server, eventually
from tests.services.tournaments.cups import Cup


def listed(count):
    return [{"player": f"p{seed}"} for seed in range(count)]


@pytest.mark.parametrize(
    ("fields", "status", "field"),
    [
        ({"players": [{"player": "ann"}, {"player": "bob"}, {"player": "ann", "name": "Ann"}]}, 422, "players"),
        ({"players": listed(257)}, 422, "players"),
        ({"format": "round-robin", "players": listed(65)}, 422, "players"),
        ({"format": "knockout", "stages": 2}, 422, "stages"),
        ({"rank_by": "rounds"}, 422, "rank_by"),
        ({"no_show": "void"}, 422, "no_show"),
        ({"rematch": True}, 422, "rematch"),
        ({"rule_set_id": "penalty", "rounds": 2, "sides": "fixed"}, 422, "sides"),
        ({"rule_set_id": "penalty", "rounds": 3}, 422, "rounds"),
        ({"best_of": 2}, 422, "best_of"),
        ({"webhook": "http://127.0.0.1:1/"}, 422, "webhook"),
        ({"stages": 21}, 400, "stages"),
        ({"format": "ladder"}, 400, "format"),
    ],
)
def test_refused_request_opens_nothing(api, fields, status, field):
    host, key = Backend(api), {"Idempotency-Key": "cup"}
    reply = host.ask("POST", "/tournaments", {"format": "swiss"} | fields, key)
    assert (refusal(reply)[0], reply.json()["field"]) == (status, field)
    assert ok(host.ask("POST", "/tournaments", {"format": "swiss"}, key))["tournament"]["version"] == 1


def test_opening_again_gives_the_same_tournament(api):
    host, body, key = Backend(api), {"format": "swiss", "players": listed(3)}, {"Idempotency-Key": "cup"}
    first = ok(host.ask("POST", "/tournaments", body, key))
    assert ok(host.ask("POST", "/tournaments", body, key)) == first
    assert ok(host.ask("GET", f"/tournaments/{first['tournament']['id']}")) == first
    assert refusal(host.ask("POST", "/tournaments", body | {"stages": 1}, key)) == (422, "idempotency-mismatch")
    assert ok(Backend(api).ask("POST", "/tournaments", body, key))["tournament"]["id"] != first["tournament"]["id"]


def test_joining(api):
    cup, key = Cup(api, players=0), token_hex(16)
    kim = ok(cup.join("Kim", key))
    assert refusal(cup.order("start")) == (409, "too-few-players")
    assert refusal(cup.join("Sam", key)) == (422, "idempotency-mismatch")
    assert refusal(cup.join(invite="guess")) == (403, "wrong-invite")
    assert ok(cup.join("Kim", key)) == kim

    sam, leaver = ok(cup.join("Sam")), ok(cup.join("Lee"))
    assert ok(cup.withdraw(leaver["token"])) == ok(cup.withdraw(leaver["token"]))
    hosted = ok(cup.host.ask("GET", f"/tournaments/{cup.id}"))
    assert hosted["tokens"] == {each["player"]: each["token"] for each in (kim, sam)}

    started = cup.start().look()
    assert [row["name"] for row in started["standings"]] == ["Kim", "Sam"]
    assert refusal(cup.join("Late")) == (409, "wrong-phase")
    assert ok(cup.join("Kim", key)) == kim | {"tournament": started}


def test_last_places_go_to_as_many_as_there_are(replicas, threads):
    cup = Cup(*replicas, players=61)
    replies = list(threads.map(lambda api: api.post(f"{cup.path}/join", json={"invite": cup.invite}), replicas * 4))
    assert [refusal(reply) for reply in replies if not reply.is_success] == [(409, "tournament-full")] * 5
    assert len(cup.look()["standings"]) == 64


def test_only_its_host_and_its_players_can_act(api):
    cup, stranger = Cup(api), Backend(api)
    for method, action in ("GET", ""), ("POST", "/start"), ("POST", "/abort"):
        assert refusal(stranger.ask(method, f"/tournaments/{cup.id}{action}")) == (404, "unknown-tournament")
        assert refusal(api.request(method, f"/v1/host/tournaments/{cup.id}{action}")) == (401, "wrong-host-key")
    assert refusal(cup.withdraw(Cup(api).tokens["p1"])) == (401, "wrong-token")
    assert refusal(api.get(f"{cup.path}/seat")) == (401, "wrong-token")
    assert refusal(api.get("/v1/tournaments/nothing")) == (404, "unknown-tournament")
    assert cup.look()["version"] == 1


def test_secrets_are_neither_shown_nor_stored(server, redis):
    cup = Cup(server.api)
    joined = ok(cup.join())
    shown = str(cup.start().seat(joined["token"])) + server.output()
    record = redis.client.hget(f"rpsls:tournament:{{{cup.id}}}", "tournament").decode()
    for secret in cup.host.key, cup.invite, joined["token"], *cup.tokens.values():
        assert secret not in shown + record
    assert record.partition('"nonce":"')[2][:32] not in shown


def test_start_spends_a_create_for_each_match_and_may_overdraw(start):
    server = start(Server, redis_url=start(Redis).url, rate_limit="on", creates_per_minute=2, api_keys="key")
    assert refusal(Backend(server.api).ask("POST", "/tournaments", {"format": "swiss"})) == (401, "wrong-api-key")
    cup = Cup(server.api, players=19, host=Backend(server.api, **{"X-API-Key": "key"}))
    ok(cup.join())
    cup.start().start()
    refused = cup.host.create()
    # 190 matches, at 30 seconds each.
    assert 185 * 30 < int(refused.headers["retry-after"]) <= 190 * 30
    assert refusal(refused) == (429, "rate-limited")


def test_starts_that_come_at_once_are_charged_once(start, threads):
    url = start(Redis).url
    servers = [start(Server, redis_url=url, rate_limit="on", creates_per_minute=2) for _ in range(2)]
    cup = Cup(servers[0].api, players=6)
    hosts = [Backend(server.api, cup.host.key) for server in servers] * 3
    starts = list(threads.map(lambda host: ok(host.ask("POST", f"/tournaments/{cup.id}/start")), hosts))
    assert starts == [starts[0]] * 6
    assert 10 * 30 < int(cup.host.create().headers["retry-after"]) <= 15 * 30

    match_id = cup.seat("p1")["match"]["id"]
    assert refusal(cup.host.ask("POST", f"/matches/{match_id}/abort")) == (429, "rate-limited")
    assert ok(cup.order("abort"))["end_reason"] == "stopped"


def test_opening_again_may_give_the_metadata_in_another_order(api):
    host = Backend(api)

    def create(**metadata):
        return host.ask("POST", "/tournaments", {"format": "swiss", "metadata": metadata}, {"Idempotency-Key": "cup"})

    assert ok(create(b="1", a="2")) == ok(create(a="2", b="1"))
    assert refusal(create(a="2")) == refusal(create(a="1", b="2")) == (422, "idempotency-mismatch")


@pytest.mark.parametrize(("terms", "seconds"), [({}, 300), ({"turn_seconds": 900}, 900), ({"start_seconds": 5}, 5)])
def test_players_have_five_minutes_or_a_turn_to_come(api, terms, seconds):
    assert Cup(api, **terms).look()["terms"]["start_seconds"] == seconds


def test_host_removes_players_before_and_after_the_start(api):
    cup = Cup(api, players=4)
    assert refusal(cup.remove("p9")) == (404, "unknown-player")
    assert refusal(Backend(api).ask("DELETE", f"/tournaments/{cup.id}/players/p1")) == (404, "unknown-tournament")
    assert ok(cup.remove("p1")) == ok(cup.remove("p1")) == ok(cup.withdraw("p1"))
    found = cup.seat("p1")
    assert found["done"]
    assert found["tournament"]["departed"] == [{"player": "p1", "name": "Player 1", "joined": 1, "left": "removed"}]

    playing = cup.start().player("p3")
    ok(cup.remove("p4"))
    assert playing.look()["result"] == {"outcome": "a", "reason": "walkover"}
    last = ok(cup.withdraw("p4"))["standings"][-1]
    assert (last["player"], last["joined"], last["withdrawn"], last["left"]) == ("p4", 4, True, "removed")


def test_one_that_is_left_open_expires_and_its_host_is_told(start):
    redis = start(Redis)
    cup = Cup(start(Server, redis_url=redis.url, keep_seconds=4).api)
    [event] = cup.host.events(1)
    assert (event["type"], event["tournament"]["end_reason"]) == ("tournament.finished", "expired")
    eventually(lambda: cup.api.get(cup.path).status_code == 404)
    assert not redis.client.exists("rpsls:schedule:{tournaments}")
