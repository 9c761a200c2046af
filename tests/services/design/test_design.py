from math import comb

import pytest

from tests.design.games import names
from tests.processes import Server

RPS = {"rule_set_id": "rps"}
TWO_MORE = {"moves": ["Hawking", "Velociraptor"]}


def made(api, how, **body):
    reply = api.post(f"/v1/design/{how}", json=body)
    assert reply.status_code == 200, reply.text
    return reply.json()


def every_page(fetch):
    rule_sets, offset = [], "0"
    while offset:
        page = fetch(offset)
        rule_sets, offset = rule_sets + page["rule_sets"], page["next_offset"]
    assert str(len(rule_sets)) == page["count"]
    return rule_sets


def different_and_balanced(api, rule_sets):
    stored = [api.post("/v1/rule-sets", json=rule_set).json() for rule_set in rule_sets]
    return len({each["id"] for each in stored if each["balanced"]})


@pytest.mark.parametrize(
    ("how", "body", "size"),
    [
        ("cyclic", {"moves": names(5)}, 5),
        ("cyclic", {"moves": names(41)}, 41),
        ("paley", {"moves": names(27)}, 27),
        ("paley", {"moves": names(43)}, 43),
        ("random", {"moves": names(9), "seed": 7}, 9),
        ("random", {"moves": names(41), "seed": 2**53 - 1}, 41),
        ("product", {"first": RPS, "second": {}}, 15),
        ("product", {"first": RPS, "second": {"rule_set_id": "rps-15"}}, 45),
        ("extend", {**TWO_MORE, "beats": ["paper", "lizard", "spock"]}, 7),
        ("reverse", {"cycle": ["rock", "scissors", "paper"]}, 5),
        ("reverse", {"rule_set_id": "rps-101", "cycle": ["rock", "brain", "dynamite"]}, 101),
    ],
)
def test_a_design_is_an_ordinary_balanced_rule_set(api, how, body, size):
    design = made(api, how, **body)
    stored = api.post("/v1/rule-sets", json=design["rule_set"]).json()
    assert (stored["rule_set"], stored["balanced"]) == (design["rule_set"], True)
    assert len(design["rule_set"]["moves"]) == size
    assert api.post("/v1/matches", json=design).status_code == 201


def test_the_seed_picks_the_game(api):
    first, again, other = (made(api, "random", moves=names(9), seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_extensions_come_page_by_page(api):
    ways = every_page(lambda offset: made(api, "extensions", **TWO_MORE, offset=offset, limit=7))
    assert different_and_balanced(api, ways) == len(ways) == 20
    assert made(api, "extensions", **TWO_MORE)["rule_sets"] == ways[:10]
    assert made(api, "extensions", **TWO_MORE, offset=19)["rule_sets"] == ways[19:]
    assert made(api, "extensions", **TWO_MORE, offset="9" * 80) == {"count": "20", "rule_sets": [], "next_offset": None}


def test_a_huge_count_is_exact_and_large_games_come_fewer_to_a_page(api):
    count, body = comb(102, 51), {**TWO_MORE, "rule_set_id": "rps-101"}
    assert made(api, "extensions", **body, limit=0) == {"count": str(count), "rule_sets": [], "next_offset": "0"}
    page = made(api, "extensions", **body, offset=str(count - 7), limit=100)
    assert (len(page["rule_sets"]), page["next_offset"]) == (6, str(count - 1))


@pytest.mark.parametrize(
    ("size", "rule_sets", "games"), [(4, "0", "0"), (7, "2640", "3"), (13, "9307700611292160", "1495297")]
)
def test_the_census_counts_in_decimal_strings(api, size, rule_sets, games):
    assert api.get(f"/v1/design/census/{size}").json() == {"size": size, "rule_sets": rule_sets, "games": games}


def test_the_census_lists_games_page_by_page(api):
    games = every_page(
        lambda offset: api.get("/v1/design/census/9/games", params={"offset": offset, "limit": 4}).json()
    )
    assert different_and_balanced(api, games) == len(games) == 15
    assert games[0] == made(api, "cyclic", moves=list("ABCDEFGHI"))["rule_set"]


@pytest.mark.slow
def test_requests_that_arrive_together_share_one_census(start, redis, threads):
    """With no room in the queue, a second computation would be refused as busy."""
    api = start(Server, redis_url=redis.url, work_queue=0).api
    replies = list(threads.map(lambda _: api.get("/v1/design/census/11/games?offset=1220"), range(12)))
    assert [reply.status_code for reply in replies] == [200] * 12
    assert {(reply.json()["count"], len(reply.json()["rule_sets"])) for reply in replies} == {("1223", 3)}


def test_chairs(api):
    assert api.post("/v1/resolve/chairs", json={"a": 1, "b": 2, "c": 3}).json() == {
        "outcome": "b",
        "text": "Chair 2 has both of the others within 1 place",
    }
    assert api.post("/v1/resolve/chairs", json={"a": 1, "b": 2, "c": 3, "chairs": 8}).json()["outcome"] == "draw"


@pytest.mark.parametrize(
    ("path", "body", "status", "code", "field"),
    [
        ("design/cyclic", {"moves": names(4)}, 422, "impossible-design", "moves"),
        ("design/cyclic", {"moves": names(42)}, 422, "impossible-design", "moves"),
        ("design/cyclic", {"moves": names(257)}, 400, "malformed", "moves"),
        ("design/cyclic", {"moves": ["a", "b", "A"]}, 422, "impossible-design", "moves"),
        ("design/cyclic", {"moves": names(3), "seed": 1}, 400, "malformed", "seed"),
        ("design/paley", {"moves": names(5)}, 422, "impossible-design", "moves"),
        ("design/random", {"moves": names(5)}, 400, "malformed", "seed"),
        ("design/random", {"moves": names(5), "seed": 2**53}, 400, "malformed", "seed"),
        ("design/product", {"first": RPS, "second": {"rule_set_id": "rps-101"}}, 422, "too-many-moves", None),
        (
            "design/product",
            {"first": RPS, "second": {"rule_set_id": "nope"}},
            404,
            "unknown-rule-set",
            "second.rule_set_id",
        ),
        (
            "design/product",
            {"first": {"rule_set": {"rules": []}}, "second": RPS},
            422,
            "invalid-rule-set",
            "first.rule_set",
        ),
        ("design/extend", {**TWO_MORE, "beats": ["rock", "spok"]}, 422, "unknown-move", "beats[1]"),
        ("design/extend", {"moves": ["x"], "beats": []}, 400, "malformed", "moves"),
        ("design/extensions", {**TWO_MORE, "rule_set_id": "well"}, 422, "impossible-design", None),
        ("design/extensions", {**TWO_MORE, "offset": "-1"}, 400, "malformed", "offset"),
        ("design/extensions", {**TWO_MORE, "limit": 101}, 400, "malformed", "limit"),
        ("design/reverse", {"cycle": ["rock", "paper", "scissors"]}, 422, "impossible-design", "cycle[0]"),
        ("design/reverse", {"cycle": ["rock", "paper"]}, 400, "malformed", "cycle"),
        ("design/census/17", None, 400, "malformed", "size"),
        ("design/census/1", None, 400, "malformed", "size"),
        ("design/census/13/games", None, 400, "malformed", "size"),
        ("design/census/7/games?offset=x", None, 400, "malformed", "offset"),
        ("resolve/chairs", {"a": 1, "b": 2, "c": 6}, 422, "unknown-move", "c"),
        ("resolve/chairs", {"a": 1, "b": 2, "c": 3, "chairs": 0}, 422, "wrong-chair-count", "chairs"),
    ],
)
def test_refusals_name_the_field(api, path, body, status, code, field):
    reply = api.request("POST" if body else "GET", f"/v1/{path}", json=body)
    assert (reply.status_code, reply.json()["code"], reply.json()["field"]) == (status, code, field)
