import json
import time
from collections import Counter
from contextlib import ExitStack
from itertools import count
from secrets import token_hex

import httpx
import pytest

from rpsls.problems import Malformed
from rpsls.services.runtime.wait_limits import PER_SEAT
from rpsls.settings import Settings
from tests.players import Table, ok, refusal
from tests.processes import Redis, Server, eventually
from tests.wire import Wire, measure

LIMITED = (429, "rate-limited")
CROWDED = (429, "too-many-watchers")
# Allowances this small take many seconds to grow by one, so none does during a test.
STRICT = {
    "rate_limit": "on",
    "creates_per_minute": 3,
    "stores_per_minute": 2,
    "analyses_per_minute": 1,
    "watchers_per_client": 2,
    "max_watchers": 3,
}
REFILL_SECONDS = 60 / STRICT["creates_per_minute"]
_numbers = count(1)


@pytest.fixture(scope="module")
def pair(tmp_path_factory, redis):
    """Two servers that take the tests for their proxy."""
    folder, settings = tmp_path_factory.mktemp("pair"), {"redis_url": redis.url, "trusted_proxies": "127.0.0.0/8"}
    with Server(folder / "a", **settings, **STRICT) as first, Server(folder / "b", **settings, **STRICT) as second:
        yield first, second
    assert "traceback" not in first.output().lower()


@pytest.fixture
def strict(pair):
    yield pair[0]
    watching(pair[0], 0)


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    """A server that trusts no proxy, and is closed to strangers."""
    closed = {"api_keys": "red, green,blue", "cors_origins": "https://game.example,https://*.play.example"}
    limits = {"rate_limit": "on", "creates_per_minute": 3, "analyses_per_minute": 1, "rule_set_quota_mb": 1}
    folder = tmp_path_factory.mktemp("private")
    with (
        Redis(folder / "redis") as redis,
        Server(folder / "server", redis_url=redis.url, **closed, **limits) as running,
    ):
        yield running


def somebody():
    return {"X-Forwarded-For": f"192.0.2.{next(_numbers)}"}


def create(server, headers, **body):
    return server.api.post("/v1/matches", json=body, headers=headers)


def new_rules(moves=3):
    names = [f"{number} {token_hex(12)}" for number in range(moves)]
    return {"moves": names, "rules": [], "unlisted": "tie"}


def table_of(server, client):
    return Table(httpx.Client(base_url=server.url, headers=client, timeout=60, trust_env=False))


def watching(server, number, seconds=10):
    eventually(lambda: measure(server, "rpsls_watchers") == number, seconds)


def test_racing_requests_to_two_servers_share_one_allowance(pair, threads):
    client, began = somebody(), time.monotonic()
    statuses = Counter(threads.map(lambda number: create(pair[number % 2], client).status_code, range(40)))
    assert statuses.keys() == {201, 429}
    assert 3 <= statuses[201] <= 3 + (time.monotonic() - began) // REFILL_SECONDS
    ok(create(pair[0], somebody()))


def test_a_refusal_says_when_to_come_back_and_costs_nothing(strict):
    client, began = somebody(), time.monotonic()
    refused = [reply for _ in range(10) if (reply := create(strict, client)).is_error]
    assert set(map(refusal, refused)) == {LIMITED}
    soonest = REFILL_SECONDS - (time.monotonic() - began)
    assert all(soonest <= int(reply.headers["retry-after"]) <= REFILL_SECONDS for reply in refused)


@pytest.mark.slow
def test_waiting_as_told_is_enough(start):
    server = start(Server, redis_url=start(Redis).url, rate_limit="on", creates_per_minute=30)
    refused = next(reply for _ in range(10_000) if (reply := create(server, {})).is_error)
    time.sleep(int(refused.headers["retry-after"]))
    ok(create(server, {}))


def test_rules_sent_with_a_match_count_as_stored(strict):
    client = somebody()
    ok(strict.api.post("/v1/rule-sets", json=new_rules(), headers=client))
    ok(create(strict, client, rule_set=new_rules()))
    assert refusal(strict.api.post("/v1/rule-sets", json=new_rules(), headers=client)) == LIMITED
    assert refusal(create(strict, client, rule_set=new_rules())) == LIMITED
    ok(create(strict, client))


def test_a_large_body_with_large_rules_is_one_heavy_analysis(strict):
    def resolve(moves, padding):
        rules = new_rules(moves)
        body = json.dumps({"rule_set": rules, "a": rules["moves"][0], "b": rules["moves"][1]})
        return strict.api.post("/v1/resolve", content=body.ljust(padding), headers=client)

    client = somebody()
    ok(resolve(60, 2**18 + 1))
    assert refusal(resolve(60, 0)) == refusal(resolve(3, 2**18 + 1)) == LIMITED
    ok(resolve(40, 2**18))


@pytest.mark.parametrize(
    ("first", "second", "shared"),
    [
        ("198.51.100.1", "203.0.113.9, 198.51.100.1", True),
        ("198.51.100.2", "198.51.100.2, 127.0.0.5", True),
        ("198.51.100.3", "::ffff:198.51.100.3", True),
        ("::ffff:198.51.100.4", "::ffff:198.51.100.5", False),
        ("2001:db8:0:1::1", "2001:db8:0:1:ffff::2", True),
        ("2001:db8:0:2::1", "2001:db8:0:3::1", False),
    ],
)
def test_a_client_is_the_last_address_that_is_not_a_proxy(strict, first, second, shared):
    for _ in range(3):
        ok(create(strict, {"X-Forwarded-For": first}))
    assert create(strict, {"X-Forwarded-For": second}).status_code == (429 if shared else 201)


def test_forwarded_addresses_are_not_believed_by_default(private):
    replies = [create(private, {"X-API-Key": "wrong", **somebody()}) for _ in range(2)]
    ids = {reply.headers["x-request-id"] for reply in replies}
    lines = eventually(lambda: [line for line in private.log() if line.get("request_id") in ids])
    assert {line["client"] for line in lines} == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TRUSTED_PROXIES", "proxy.example"),
        ("TRUSTED_PROXIES", "127.0.0.1/8"),
        ("CORS_ORIGINS", "https://game.example/"),
        ("CORS_ORIGINS", "game.example"),
    ],
)
def test_a_setting_that_could_match_nothing_is_refused(name, value):
    with pytest.raises(Malformed, match=f"RPSLS_{name}: .*{value}"):
        Settings.read({f"RPSLS_{name}": value})


@pytest.mark.parametrize("way", ["/events", "?wait=30"])
def test_spectators_are_capped_and_give_their_places_back(strict, way):
    path, greedy, other = table_of(strict, somebody()).path + way, somebody(), somebody()
    with ExitStack() as crowd:
        for _ in range(2):
            crowd.enter_context(Wire(strict)).ask("GET", path, greedy)
        watching(strict, 2)
        refused = strict.api.get(path, headers=greedy)
        assert refusal(refused) == CROWDED
        assert int(refused.headers["retry-after"]) >= 1
        crowd.enter_context(Wire(strict)).ask("GET", path, other)
        watching(strict, 3)
        assert refusal(strict.api.get(path, headers=other)) == CROWDED
    watching(strict, 0)
    ok(strict.api.get(path.removesuffix(way), params={"wait": 0.01}, headers=greedy))


def test_a_crowd_at_a_players_own_address_takes_nothing_from_them(strict, threads):
    client = somebody()
    table = table_of(strict, client)
    assert refusal([create(strict, client) for _ in range(3)][-1]) == LIMITED
    with ExitStack() as crowd:
        for spectator in (client, client, somebody()):
            crowd.enter_context(Wire(strict)).ask("GET", f"{table.path}/events", spectator)
        for _ in range(PER_SEAT):
            crowd.enter_context(Wire(strict)).ask("GET", f"{table.path}/events", table.b.headers)
        watching(strict, 3 + PER_SEAT)
        assert refusal(strict.api.get(f"{table.path}/events", headers=table.b.headers)) == CROWDED

        held = threads.submit(table.a.commit, "rock", wait=30)
        watching(strict, 4 + PER_SEAT)
        ok(table.b.commit("paper"))
        assert ok(held.result())["status"] == "revealing"
        # Seat b has no place left to wait in, and its write counts all the same.
        assert ok(table.b.reveal(wait=30))["status"] == "revealing"
        assert ok(table.a.reveal())["last_round"]["text"] == "Paper covers Rock"


def test_a_seat_waits_for_a_rematch_in_its_own_place(strict):
    table = table_of(strict, somebody())
    with ExitStack() as crowd:
        for _ in range(STRICT["max_watchers"]):
            crowd.enter_context(Wire(strict)).ask("GET", f"{table.path}/rematch?wait=30", somebody())
        watching(strict, STRICT["max_watchers"])
        path = f"{table.path}/rematch?wait=0.01"
        assert refusal(strict.api.get(path, headers={"Authorization": "Bearer wrong"})) == CROWDED
        assert refusal(strict.api.get(path, headers=table.a.headers)) == (404, "no-rematch")


def test_a_player_who_hangs_up_keeps_the_write_and_frees_the_place(strict):
    table = table_of(strict, somebody())
    body = json.dumps({"commitment": table.a.choose("rock")}).encode()
    with Wire(strict) as wire:
        headers = {**table.a.headers, "Content-Length": len(body)}
        wire.ask("PUT", f"{table.path}/rounds/1/commitment?wait=30", headers, body)
        watching(strict, 1)
    watching(strict, 0)
    assert table.b.look()["seats"]["a"]["committed"]


@pytest.mark.parametrize("headers", [{}, {"X-API-Key": ""}, {"X-API-Key": "re"}, {"Authorization": "Bearer red"}])
def test_creating_and_storing_need_a_key(private, headers):
    assert refusal(create(private, headers)) == (401, "wrong-api-key")
    assert refusal(private.api.post("/v1/rule-sets", json=new_rules(), headers=headers)) == (401, "wrong-api-key")


def test_playing_needs_no_key_and_each_key_has_its_own_allowance(private):
    with httpx.Client(base_url=private.url, headers={"X-API-Key": "red"}, timeout=60, trust_env=False) as host:
        table = Table(host, private.api, best_of=1)
    table.a.api = private.api
    assert table.play("rock", "lizard")["result"]["outcome"] == "a"
    assert [create(private, {"X-API-Key": "red"}).status_code for _ in range(3)] == [201, 201, 429]
    ok(create(private, {"X-API-Key": "green"}))


def test_the_quota_refuses_new_rule_sets_and_keeps_the_old(private):
    def store(rules):
        return private.api.post("/v1/rule-sets", json=rules, headers=key)

    key, drafts = {"X-API-Key": "blue"}, [new_rules(40) for _ in range(30)]
    replies = [store(rules) for rules in drafts]
    kept = [reply for reply in replies if reply.status_code == 201]
    # One client may fill three quarters of it.
    assert 0.7 * 2**20 < sum(len(reply.content) for reply in kept) < 0.76 * 2**20
    assert refusal(replies[-1]) == (409, "quota-exceeded")
    ok(create(private, key, rule_set=drafts[-1]))
    assert store(drafts[0]).status_code == 200
    ok(create(private, key, rule_set=drafts[0]))


@pytest.mark.slow
def test_heavy_work_needs_no_redis_and_its_queue_is_bounded(start, threads):
    redis = start(Redis)
    server = start(Server, redis_url=redis.url, rate_limit="on", work_queue=1)
    redis.kill()
    body = {"rule_set": new_rules(255), "format": "csv"}
    replies = list(threads.map(lambda _: server.api.post("/v1/export", json=body), range(12)))
    assert sum(reply.is_success for reply in replies) >= 2
    assert {refusal(reply) for reply in replies if reply.is_error} == {(503, "busy")}
    assert measure(server, "rpsls_analyses") == 0


def preflight(api, origin):
    asked = {"Access-Control-Request-Method": "PUT", "Access-Control-Request-Headers": "authorization,idempotency-key"}
    return api.options("/v1/matches/any/rounds/1/commitment", headers={"Origin": origin, **asked})


def test_any_page_may_call_by_default_and_read_a_refusal(api):
    allowed = preflight(api, "https://any.example").headers
    assert allowed["access-control-allow-origin"] == "*"
    assert "PUT" in allowed["access-control-allow-methods"]
    assert {"authorization", "idempotency-key"} <= set(allowed["access-control-allow-headers"].split(", "))
    for path in ("/choices", "/nothing", "/v1/matches/unknown", f"{Table(api).path}/events"):
        with api.stream("GET", path, headers={"Origin": "https://any.example"}) as reply:
            assert reply.headers["access-control-allow-origin"] == "*"
            assert {"Retry-After", "X-Request-ID"} <= set(reply.headers["access-control-expose-headers"].split(", "))


@pytest.mark.parametrize(
    ("origin", "allowed"),
    [
        ("https://game.example", True),
        ("https://eu.play.example", True),
        ("http://game.example", False),
        ("https://game.example.other.example", False),
        ("https://display.example", False),
        ("null", False),
    ],
)
def test_origins_can_be_narrowed(private, origin, allowed):
    for reply in (preflight(private.api, origin), private.api.get("/choices", headers={"Origin": origin})):
        assert reply.headers.get("access-control-allow-origin") == (origin if allowed else None)
