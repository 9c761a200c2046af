"""This tree and release 1.0.0 serve one Redis together, as they do in the middle of an upgrade."""

from secrets import token_hex

import pytest

from tests.backends import Backend
from tests.deadlines import hasten
from tests.faults.signs import UNAVAILABLE, stream
from tests.players import Player, Table, ok, refusal
from tests.processes import Server, eventually

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("rolling-upgrade")]


@pytest.fixture(scope="module")
def old(tmp_path_factory, redis, first_release):
    with Server(tmp_path_factory.mktemp("old"), program=first_release.rpsls, redis_url=redis.url) as running:
        yield running
    assert "traceback" not in running.output().lower()


@pytest.fixture(params=["old first", "new first"])
def servers(request, old, server):
    return (old, server) if request.param == "old first" else (server, old)


@pytest.fixture
def apis(servers):
    return [each.api for each in servers]


def own_rules():
    return {"name": token_hex(), "rules": [{"winner": w, "loser": loser} for w, loser in ("ab", "bc", "ca")]}


def assert_all_verify(apis, path):
    for source in apis:
        transcript = ok(source.get(f"{path}/transcript"))
        assert [ok(judge.post("/v1/verify", json=transcript))["findings"] for judge in apis] == [[], []]


def test_the_old_server_runs_the_released_code(old):
    assert "/v1/matches/{id}/receipt" not in ok(old.api.get("/openapi.json"))["paths"]
    assert ok(old.api.get("/openapi.json"))["info"]["version"] == "1.0.0"


def test_a_match_goes_back_and_forth(apis):
    table = Table(*apis)
    for number, moves in enumerate([("rock", "rock"), ("spock", "rock"), ("paper", "scissors"), ("rock", "lizard")], 1):
        match = table.play(*moves, number)
        table.a.api, table.b.api = table.b.api, table.a.api
    assert (match["result"], match["version"]) == ({"outcome": "a", "reason": "score"}, 18)
    assert ok(table.a.reveal(1))["version"] == ok(table.b.reveal(1))["version"] == 18
    assert_all_verify(apis, table.path)


def test_each_wakes_the_requests_that_the_other_holds(servers, apis, threads):
    table = Table(*apis, best_of=1)
    with stream(servers[0], table) as events:
        held = threads.submit(table.a.commit, "rock", wait=30)
        eventually(lambda: table.b.look()["seats"]["a"]["committed"])
        ok(table.b.commit("paper"))
        # Unwoken, it would read again by itself after 15 seconds.
        assert ok(held.result(12))["status"] == "revealing"
        ok(table.b.resign())
        *_, last = events
    assert last["result"] == {"outcome": "a", "reason": "resigned"}


def test_a_deadline_set_by_one_is_enforced_by_the_other(apis, redis):
    table = Table(*apis)
    table.lock("rock", "paper")
    ok(table.b.reveal())
    hasten(redis, table.a.match["id"])
    assert table.a.look()["result"] == table.b.look()["result"] == {"outcome": "b", "reason": "timeout"}
    assert_all_verify(apis, table.path)


@pytest.mark.parametrize("body", [{}, {"best_of": 5, "name": "A"}, {"opponent": "optimal"}], ids=str)
def test_a_create_repeated_at_the_other_gives_the_same_seat(apis, body):
    key = {"Idempotency-Key": token_hex(16)}
    first, again = (ok(api.post("/v1/matches", json=body, headers=key)) for api in apis)
    assert (first["match"]["id"], first["token"], first["invite"]) == (
        again["match"]["id"], again["token"], again["invite"]
    )  # fmt: skip
    assert refusal(apis[1].post("/v1/matches", json={"name": "B"}, headers=key)) == (422, "idempotency-mismatch")


def test_quick_match_pairs_players_across_releases(apis):
    body, keys = {"pool": token_hex(), "best_of": 1}, [{"Idempotency-Key": token_hex(16)} for _ in apis]

    def enter(order):
        return [
            Player(api, ok(api.post("/v1/matches", json=body, headers=key)))
            for api, key in zip(order, keys, strict=True)
        ]

    a, b = enter(apis)
    assert (a.seat, b.seat, a.path) == ("a", "b", b.path)
    assert [again.token for again in enter(apis[::-1])] == [a.token, b.token]
    for step in a.commit("rock"), b.commit("paper"), a.reveal():
        ok(step)
    assert ok(b.reveal())["result"] == {"outcome": "b", "reason": "score"}


@pytest.mark.parametrize("opponent", ["optimal", "adaptive"])
@pytest.mark.parametrize("rules", ["preset", "own"])
def test_a_bot_plays_on_at_the_other(apis, opponent, rules):
    named, move = ({"rule_set_id": "well"}, "well") if rules == "preset" else ({"rule_set": own_rules()}, "a")
    player = Player(apis[0], ok(apis[0].post("/v1/matches", json={"opponent": opponent, "best_of": 101, **named})))
    for number in range(1, 9):
        player.api = apis[number % 2]
        ok(player.commit(move, number))
        player.api = apis[number // 2 % 2]
        assert ok(player.reveal(number))["last_round"]["round"] == number
    assert_all_verify(apis, player.path)


@pytest.mark.parametrize("sent", ["stored", "with the match"])
def test_rules_kept_by_one_are_played_at_the_other(apis, sent):
    rules = own_rules()
    named = {"rule_set": rules}
    if sent == "stored":
        named = {"rule_set_id": ok(apis[0].post("/v1/rule-sets", json=rules))["id"]}
    table = Table(*apis, best_of=1, **named)
    assert table.play("a", "b")["result"] == {"outcome": "a", "reason": "score"}
    rule_set_id = table.a.match["rule_set_id"]
    first, second = (ok(api.get(f"/v1/rule-sets/{rule_set_id}"))["rule_set"] for api in apis)
    assert first == second
    assert ok(apis[1].post("/v1/rule-sets", json=rules))["id"] == rule_set_id


def with_a_held_move(api):
    table = Table(api)
    ok(table.a.move("rock"))
    return table.b


def after_a_held_move(api):
    table = Table(api)
    for player in table.a, table.b:
        ok(player.move("rock"))
    return table.b


def of_fixed_length(api):
    return Table(api, rounds=2).b


def hosted(api):
    return Backend(api).start()[1]


def rematch(api):
    table = Table(api, best_of=1)
    table.play("rock", "paper")
    offered = ok(api.post(f"{table.path}/rematch", headers=table.a.headers))
    ok(api.post(f"{table.path}/rematch", headers=table.b.headers))
    return Player(api, offered)


@pytest.mark.parametrize("start_match", [with_a_held_move, after_a_held_move, of_fixed_length, hosted, rematch])
def test_a_match_that_uses_anything_new_is_refused_by_the_old_and_left_alone(api, old, redis, start_match):
    player = start_match(api)
    key, number = f"rpsls:match:{{{player.match['id']}}}", player.look()["round"]

    def assert_refused():
        stored, player.api = redis.client.hgetall(key), old.api
        reads = [old.api.get(player.path + path) for path in ("", "/transcript", "/events")]
        writes = [player.commit("rock", number), player.reveal(number), player.resign()]
        assert {refusal(reply) for reply in reads + writes} == {UNAVAILABLE}
        assert redis.client.hget(key, "match") == stored[b"match"]
        player.api = api

    assert_refused()
    ok(player.commit("paper", number))
    assert ok(player.resign())["result"]
    assert_refused()


def test_an_old_server_does_not_write_over_a_held_move_from_its_memory(api, old):
    table = Table(old.api, best_of=1)
    table.a.api = api
    ok(table.a.move("rock"))
    commitment = table.b.choose("paper")
    assert refusal(table.b.commit_raw(commitment)) == UNAVAILABLE
    table.b.api = api
    ok(table.b.commit_raw(commitment))
    assert ok(table.b.reveal())["result"] == {"outcome": "b", "reason": "score"}


def test_a_match_from_the_old_server_stays_readable_there_after_its_rematch(api, old):
    table = Table(old.api, best_of=1)
    final = table.play("rock", "paper")
    for player in table.a, table.b:
        ok(api.post(f"{table.path}/rematch", headers=player.headers))
    assert table.a.look() | {"server_time": None} == final | {"server_time": None}
