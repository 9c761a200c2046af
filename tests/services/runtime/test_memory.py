"""What a client makes Redis keep is counted against it, and those who keep the most are refused first."""

from itertools import combinations
from secrets import token_hex

import httpx
import pytest

from tests.backends import Backend
from tests.players import Player, Table, ok, refusal
from tests.processes import NO_TLS, Redis, Server, eventually
from tests.services.tournaments.cups import Cup

FULL = 503, "store-full"
ROOM = 400 << 10
EVERY_EVENT = ["match.started", "round.finished", "match.finished"]
PLAYERS = {"a": {"player": "ann"}, "b": {"player": "bob"}}
LIMITS = {"rate_limit": "on", "creates_per_minute": 10**6, "stores_per_minute": 10**6, "trusted_proxies": "127.0.0.1"}


@pytest.fixture
def site(start):
    """Two servers, and their Redis. It would otherwise take 24 KB to time each command that it meets."""
    redis = start(Redis, "--latency-tracking", "no")
    return redis, *(start(Server, redis_url=redis.url, **LIMITS) for _ in range(2))


def client(server, address):
    headers = {"X-Forwarded-For": address}
    return httpx.Client(base_url=server.url, headers=headers, timeout=120, trust_env=False, verify=NO_TLS)


def new_host():
    return {"X-Host-Key": token_hex(16)}


def leave_room(redis, servers):
    for server in servers:
        Table(client(server, "10.9.9.9"), best_of=1).play("rock", "paper")
    redis.client.config_set("maxmemory", redis.client.info("memory")["used_memory"] + ROOM)
    for server in servers:
        assert server.is_ready()


def charged(redis, address):
    return sum(map(int, redis.client.hvals(f"rpsls:usage:{{{address}}}")))


def rules(size=12):
    moves = [token_hex(16) for _ in range(size)]
    return {"rules": [{"winner": winner, "loser": loser} for winner, loser in combinations(moves, 2)]}


def hosted(api):
    return api.post("/v1/host/matches", json=PLAYERS | {"metadata": {"m": "\x01" * 2047}}, headers=new_host())


def place(api):
    return api.put("/v1/host/pools/lobby/players/ann", json={"stay_seconds": 3600}, headers=new_host())


def tournament(api):
    body, host = {"format": "round-robin", "players": [{"player": f"p{n}"} for n in range(4)]}, new_host()
    made = api.post("/v1/host/tournaments", json=body, headers=host)
    if made.is_error:
        return made
    return api.post(f"/v1/host/tournaments/{made.json()['tournament']['id']}/start", headers=host)


def rematch(api):
    if (opened := api.post("/v1/matches", json={"opponent": "optimal"})).is_error:
        return opened
    ok((player := Player(api, opened.json())).resign())
    return player.rematch()


def match(api):
    return api.post("/v1/matches")


def rule_set(api):
    return api.post("/v1/rule-sets", json=rules())


def until_refused(request):
    return next(reply for reply in map(request, range(5000)) if reply.is_error)


@pytest.mark.parametrize("take", [match, hosted, place, tournament, rematch, rule_set])
def test_a_client_that_takes_all_it_can_leaves_room_for_others(site, take):
    redis, first, second = site
    leave_room(redis, [first, second])
    greedy = client(first, "10.0.0.1")
    assert refusal(until_refused(lambda _: take(greedy))) == FULL

    eventually(lambda: charged(redis, "10.0.0.1") > ROOM / 8)
    memory = redis.client.info("memory")
    assert memory["used_memory"] < memory["maxmemory"]
    for server in first, second:
        assert Table(client(server, "10.0.0.2"), best_of=1).play("rock", "paper")["result"]


def test_rule_sets_that_are_sent_at_once_get_no_more_room(start, threads):
    redis = start(Redis)
    greedy = client(start(Server, redis_url=redis.url, memory_mb=1, **LIMITS), "10.0.0.1")
    replies = list(threads.map(lambda body: greedy.post("/v1/rule-sets", json=body), [rules(45) for _ in range(24)]))
    assert {refusal(reply) for reply in replies if reply.is_error} == {FULL}
    assert 0.6 * 2**20 < int(redis.client.hget("rpsls:rule-sets:{all}", "bytes")) < 0.76 * 2**20


def test_every_server_knows_what_an_ipv6_network_keeps(site):
    redis, first, second = site
    leave_room(redis, [first, second])
    redis.client.hset("rpsls:usage:{2001:db8:1::/48}", "permanent", 10 * ROOM)
    redis.client.hset("rpsls:usage:{all}", "permanent", ROOM * 3)
    for server in first, second:
        eventually(lambda server=server: match(client(server, f"2001:db8:1:{token_hex(2)}::1")).is_error)
        ok(match(client(server, "2001:db8:2::1")))


def test_a_client_that_grows_its_matches_is_stopped_and_nobody_else_is(start):
    redis = start(Redis)
    server = start(Server, redis_url=redis.url, memory_mb=1, **LIMITS)
    greedy, honest = client(server, "10.0.0.1"), client(server, "10.0.0.2")
    table = Table(greedy, honest, rounds=5)
    table.play("rock", "rock")
    body = {"a": {"player": "ann"}, "opponent": "optimal", "rounds": 10_000, "notify": EVERY_EVENT}
    made = ok(greedy.post("/v1/host/matches", json=body | {"metadata": {"m": "\x01" * 2047}}, headers=new_host()))
    grower = Player(greedy, {"match": made["match"], "seat": "a", "token": made["tokens"]["a"]})
    for name in "10.0.0.1", "all":
        redis.client.hset(f"rpsls:usage:{{{name}}}", "permanent", 850_000)

    refused = until_refused(lambda n: grower.move("rock", n + 1))
    assert (refusal(refused), refused.headers["retry-after"]) == (FULL, "1")
    assert grower.look()["round"] > 100
    assert refusal(match(greedy)) == FULL
    ok(match(honest))

    # It may still answer an opponent, who therefore neither waits for it nor wins on time.
    assert refusal(table.a.move("rock", 2)) == FULL
    ok(table.b.move("paper", 2))
    assert ok(table.a.move("rock", 2))["round"] == 3
    ok(grower.resign())


def test_one_client_cannot_fill_the_quota_of_rule_sets(start):
    server = start(Server, rule_set_quota_mb=1, **LIMITS)
    greedy = client(server, "10.0.0.1")
    assert refusal(until_refused(lambda _: rule_set(greedy))) == (409, "quota-exceeded")
    ok(rule_set(client(server, "10.0.0.2")))
    assert Table(greedy, rule_set=rules()).a.look()["status"] == "committing"


def test_a_redis_with_no_maxmemory_is_shared_by_the_setting_and_charges_lapse(start):
    redis = start(Redis)
    server = start(Server, redis_url=redis.url, memory_mb=1, keep_seconds=3, **LIMITS)
    greedy = client(server, "10.0.0.1")
    body = {"format": "knockout"}
    assert refusal(until_refused(lambda _: greedy.post("/v1/host/tournaments", json=body, headers=new_host()))) == FULL
    ok(match(client(server, "10.0.0.2")))
    eventually(lambda: greedy.post("/v1/host/tournaments", json=body, headers=new_host()).is_success)
    eventually(lambda: not redis.client.keys("rpsls:usage:*"))


@pytest.mark.parametrize("terms", [None, {}, {"notify": EVERY_EVENT}], ids=["plain", "hosted", "every event"])
@pytest.mark.parametrize("rounds", [1, 40])
def test_the_charge_is_near_what_redis_keeps(start, terms, rounds):
    redis = start(Redis)
    api, host = client(start(Server, redis_url=redis.url, **LIMITS), "10.0.0.1"), new_host()
    for number in range(matches := 10 if rounds == 1 else 2):
        if terms is None:
            table = Table(api, rounds=rounds)
            players = table.a, table.b
        else:
            body = terms | {"rounds": rounds} | {seat: {"player": f"{seat}{number}"} for seat in "ab"}
            made = ok(api.post("/v1/host/matches", json=body, headers=host))
            players = [Player(api, {"match": made["match"], "seat": s, "token": made["tokens"][s]}) for s in "ab"]
        for played in range(1, rounds + 1):
            for player in players:
                ok(player.move("rock", played))

    def endings():
        events = ok(api.get("/v1/host/events?limit=1000", headers=host))["events"]
        return sum(event["type"] == "match.finished" for event in events)

    eventually(lambda: terms is None or endings() == matches)
    keys = [*redis.client.keys("rpsls:match:*"), *redis.client.keys("rpsls:host:*")]
    kept = sum(redis.client.memory_usage(key, samples=0) for key in keys)
    eventually(lambda: charged(redis, "all") >= kept, seconds=5)
    assert charged(redis, "all") < 3 * kept


@pytest.mark.parametrize("source", ["match", "pool", "tournament"])
def test_statistics_are_charged_once_and_for_as_long_as_they_are_kept(start, source):
    redis = start(Redis)
    api = client(start(Server, redis_url=redis.url, **LIMITS), "10.0.0.1")

    def play(backend):
        if source == "match":
            players = backend.start(rounds=3)
        elif source == "pool":
            pool = token_hex(4)
            ok(backend.queue("a", pool, rounds=3))
            players = [Player(api, ok(backend.queue(each, pool, rounds=3))) for each in "ba"]
        else:
            cup = Cup(api, host=backend, best_of=None, max_rounds=None, rounds=3).start()
            players = [cup.player("p1"), cup.player("p2")]
        for number, moves in enumerate([("rock", "paper"), ("scissors", "lizard"), ("spock", "rock")], 1):
            for player, move in zip(players, moves, strict=True):
                ok(player.move(move, number))

    def charged_after_89_days():
        later = redis.client.time()[0] + 89 * 24 * 3600
        charges = redis.client.hgetall("rpsls:usage:{10.0.0.1}")
        return sum(int(size) for gone, size in charges.items() if int(gone) > later)

    for hosts in 1, 2, 3:
        backend = Backend(api)
        play(backend)
        charge = charged_after_89_days()
        play(backend)
        keys = eventually(lambda hosts=hosts: len(keys := redis.client.keys("*:stats:*")) == hosts and keys)
        assert charged_after_89_days() == charge >= sum(redis.client.memory_usage(key, samples=0) for key in keys)
