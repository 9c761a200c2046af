"""Every stated limit, at its edge and one past it, on a server whose processes are short of memory."""

import json
from contextlib import ExitStack
from io import BytesIO
from itertools import combinations, permutations
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
import pytest

from tests.api.operations import OPERATIONS
from tests.formats.read.files import workbook
from tests.players import Table, ok, refusal
from tests.processes import RPSLS, Machine, Redis, Server, eventually
from tests.wire import Wire, measure

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("edges")]

KIB, MIB, WEEK = 2**10, 2**20, 7 * 24 * 3600
MEMORY_CAP = 512 * MIB
MALFORMED, TOO_LARGE = (400, "malformed"), (413, "too-large")
UNKNOWN = {(404, "unknown-match"), (404, "unknown-tournament")}
# One for each way in which a body is read.
CHUNKED = {"resolve", "import_file", "commit", "play"}
WITH_BODIES = [route for route in OPERATIONS if route.body]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    capped = ("bash", "-c", f'ulimit -d {MEMORY_CAP // KIB} && exec "$@"', "-")
    folder = tmp_path_factory.mktemp("capped")
    with (
        Redis(folder / "redis", machine=Machine(enter=capped)) as redis,
        Server(folder / "server", program=(*capped, RPSLS), redis_url=redis.url, body_seconds=60) as running,
    ):
        running.api.timeout = 120
        yield running
        assert Table(running.api, best_of=1).play("rock", "paper")["result"]
    assert [line for line in running.log() if line["level"] == "error"] == []


@pytest.fixture
def api(server):
    return server.api


def names(count):
    return [f"m{number}" for number in range(count)]


def duel(first="a", **more):
    return {"rules": [{"winner": first, "loser": "b", **more}]}


def in_chunks(body):
    return (body[start : start + 5000] for start in range(0, len(body), 5000))


@pytest.mark.parametrize(
    ("route", "framed"),
    [
        *(pytest.param(route, bytes, id=route.name) for route in WITH_BODIES),
        *(
            pytest.param(route, in_chunks, id=f"{route.name} in chunks")
            for route in WITH_BODIES
            if route.name in CHUNKED
        ),
    ],
)
def test_a_body_may_fill_its_limit_and_no_more(api, route, framed):
    path = route.path.format(id="unknown", n=1, pool="any", player="any")
    example, limit = route.options.example, route.max_body
    body = example.encode() if route.body is bytes else msgspec.json.encode(example)
    assert limit in (16 * KIB, 8 * MIB)
    padded = body + (b" " * KIB + b"\n") * (limit // KIB)
    headers = {"Authorization": "Bearer any", "X-Host-Key": "k" * 22}
    full, over = (
        api.request(route.method, path, content=framed(padded[:n]), headers=headers) for n in (limit, limit + 1)
    )
    assert refusal(full) in UNKNOWN if "{id}" in route.path else full.is_success, full.text[:500]
    assert refusal(over) == TOO_LARGE


@pytest.mark.parametrize(
    ("path", "body", "edge", "past"),
    [
        ("rule-sets", lambda n: {"moves": names(n), "rules": [], "unlisted": "tie"}, 255, 256),
        ("rule-sets", lambda n: duel("🦎" * n), 64, 65),
        ("rule-sets", lambda n: duel(verb="é" * n), 256, 257),
        ("rule-sets", lambda n: duel(weight=n), 1000, 1000.000001),
        ("rule-sets", lambda n: duel(weight=n), 0.000001, 0.0000009),
        ("rule-sets", lambda n: {**duel(), "moves": [{"name": "a", "aliases": names(n)}, "b"]}, 16, 17),
        ("validate", lambda n: {"rule_set": {"rules": duel()["rules"] * n}}, 255**2, 255**2 + 1),
        ("validate", lambda n: {"rule_set": {"rules": [], "ties": [["a", "b"]] * n}}, 255**2, 255**2 + 1),
        ("resolve", lambda n: {"a": "rock".ljust(n), "b": "rock"}, 256, 257),
        ("resolve/batch", lambda n: {"rounds": [["scissors", "lizard"]] * n}, 10_000, 10_001),
        ("matches", lambda n: {"best_of": n}, 1001, 1003),
        ("matches", lambda n: {"best_of": n}, 1, -1),
        ("matches", lambda n: {"max_rounds": n}, 10_000, 10_001),
        ("matches", lambda n: {"turn_seconds": n}, WEEK, WEEK + 1),
        ("matches", lambda n: {"turn_seconds": n}, 1, 0),
        ("matches", lambda n: {"start_seconds": n}, WEEK, WEEK + 1),
        ("matches", lambda n: {"start_seconds": n}, 1, 0),
        ("matches", lambda n: {"name": "🦎" * n}, 64, 65),
        ("matches", lambda n: {"pool": "🦎" * n}, 64, 65),
    ],
)
def test_a_field_may_reach_its_limit_and_no_more(api, path, body, edge, past):
    ok(api.post(f"/v1/{path}", json=body(edge)))
    refused = api.post(f"/v1/{path}", json=body(past))
    assert refusal(refused) == MALFORMED
    assert refused.json()["field"]


def test_a_game_needs_two_moves(api):
    two, one = (api.post("/v1/rule-sets", json={"moves": names(n), "rules": [], "unlisted": "tie"}) for n in (2, 1))
    ok(two)
    assert refusal(one) == (422, "invalid-rule-set")


@pytest.mark.parametrize(
    ("file", "edge"),
    [
        (lambda n: "Rock crushes Scissors.".ljust(n), 65_536),
        (lambda n: "\n" * (n - 1) + "Rock crushes Scissors.\n", 130_050),
        (lambda n: f"digraph {'{' * n} a -> b {'}' * n}", 32),
    ],
    ids=["line", "lines", "depth"],
)
def test_a_file_may_reach_its_limit_and_no_more(api, file, edge):
    ok(api.post("/v1/import", content=file(edge)))
    assert refusal(api.post("/v1/import", content=file(edge + 1))) == (422, "unreadable-file")


def test_a_workbook_that_unpacks_to_more_than_memory_is_refused(api):
    file = BytesIO(workbook(Rules=[["Winner", "Loser"], ["Ant", "Bee"], ["Bee", "Cat"]]))
    ok(api.post("/v1/import", content=file.getvalue()))
    with ZipFile(file, "a", ZIP_DEFLATED, compresslevel=1) as packed, packed.open("xl/padding.xml", "w") as padding:
        padding.writelines([b" " * MIB] * (MEMORY_CAP // MIB + 1))
    refused = api.post("/v1/import", content=file.getvalue())
    assert refusal(refused) == (422, "unreadable-file")
    assert "unpacks to more than 64 MiB" in refused.json()["detail"]


def test_moves_that_only_the_rules_name_count_too(api):
    def star(size):
        return {"rules": [{"winner": "hub", "loser": name} for name in names(size - 1)], "unlisted": "tie"}

    ok(api.post("/v1/rule-sets", json=star(255)))
    for size in (256, 60_000):
        assert refusal(api.post("/v1/rule-sets", json=star(size)))[1] == "too-many-moves"


@pytest.mark.parametrize(("edge", "past"), [(22, 21), (128, 129)])
def test_salts_and_idempotency_keys(api, edge, past):
    ok(api.post("/v1/matches", headers={"Idempotency-Key": "k" * edge}))
    assert refusal(api.post("/v1/matches", headers={"Idempotency-Key": "k" * past})) == MALFORMED
    table = Table(api)
    table.lock("rock", "rock")
    assert refusal(table.a.reveal(secret={"move": "rock", "salt": "s" * edge})) == (422, "commitment-mismatch")
    assert refusal(table.a.reveal(secret={"move": "rock", "salt": "s" * past})) == MALFORMED


def test_the_longest_wait(api):
    path = Table(api).path
    ok(api.get(path, params={"after": 0, "wait": 30}))
    for wait in (30.001, -1, "nan", "inf"):
        assert refusal(api.get(path, params={"after": 0, "wait": wait})) == MALFORMED


def test_the_largest_game_is_reported_on_drawn_and_played(api):
    moves = [name.ljust(64, "x") for name in names(255)]
    rules = [
        {"winner": a, "loser": b, "verb": "v" * 80} if hash((i, j)) % 7 < 4 else {"winner": b, "loser": a}
        for (i, a), (j, b) in combinations(enumerate(moves), 2)
    ]
    stored = {"rule_set_id": ok(api.post("/v1/rule-sets", json={"moves": moves, "rules": rules}))["id"]}
    assert ok(api.post("/v1/validate", json=stored))["valid"]
    assert api.post("/v1/export", json={**stored, "format": "svg"}).is_success
    ok(api.post("/v1/matches", json={**stored, "opponent": "adaptive"}))
    table = Table(api, best_of=1, **stored)
    table.play(*moves[:2])
    assert ok(api.post("/v1/verify", json=table.transcript()))["valid"]


def test_the_longest_transcript(api):
    table = Table(api, max_rounds=10_000)
    table.play("rock", "rock")
    transcript = table.transcript()
    assert not ok(api.post("/v1/verify", json={**transcript, "rounds": transcript["rounds"] * 10_000}))["valid"]
    assert refusal(api.post("/v1/verify", json={**transcript, "rounds": transcript["rounds"] * 10_001})) == MALFORMED


@pytest.mark.parametrize(
    ("path", "opening", "filling", "closing"),
    [
        ("resolve/batch", '{"rounds":[', '["ab","cd"],', '["a","b"]]}'),
        ("rule-sets", '{"rules":[],"moves":[', '"ab",', '"a"]}'),
        ("rule-sets", '{"name":"', " ", '"}'),
        ("resolve", '{"', "x", '":1}'),
        ("verify", '{"unknown":', "[", ""),
        ("matches", '{"best_of":', "9", "}"),
    ],
)
def test_eight_mebibytes_of_nonsense_get_a_short_refusal(api, path, opening, filling, closing):
    refused = api.post(f"/v1/{path}", content=opening + filling * ((8 * MIB - 40) // len(filling)) + closing)
    assert refusal(refused) == MALFORMED
    assert len(refused.content) < 2 * KIB


def test_a_match_goes_on_while_a_large_body_is_checked(server, threads):
    table = Table(server.api)
    body = json.dumps({"rules": [], "ties": list(permutations(names(800), 2))[:500_000]}, separators=(",", ":"))
    ok(server.api.post("/v1/import", content="Rock crushes Scissors."))
    [worker] = server.workers()
    worker.suspend()
    try:
        large = threads.submit(server.api.post, "/v1/rule-sets", content=body)
        eventually(lambda: measure(server, "rpsls_analyses") == 1)
        assert table.play("rock", "paper")["last_round"]
    finally:
        worker.resume()
    assert refusal(large.result()) == MALFORMED


def test_a_declared_length_is_refused_before_its_body_is_sent(server):
    with Wire(server) as wire:
        assert wire.ask("POST", "/v1/resolve", {"Content-Length": 2**60}).refusal() == TOO_LARGE


def test_a_chunked_body_larger_than_memory_is_not_kept(api):
    assert refusal(api.post("/v1/import", content=(b" " * MIB for _ in range(MEMORY_CAP // MIB)))) == TOO_LARGE


@pytest.mark.parametrize(
    "opening",
    [
        b"GET /",
        b"GET /healthz HTTP/1.1\r\nX-Long: ",
        b"POST /v1/resolve HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\nX-Trailer: ",
    ],
)
def test_headers_cannot_go_on_for_ever(server, opening):
    assert server.api.get("/healthz", headers={"X-Long": "a" * 63 * KIB}).is_success
    with Wire(server) as wire, pytest.raises(ConnectionError):
        wire.send(opening + b"a" * 32 * MIB)


def test_unread_replies_cannot_fill_memory(server):
    moves = [name.ljust(64, "x") for name in names(255)]
    rules = [{"winner": a, "loser": b, "verb": "v" * 80} for a, b in combinations(moves, 2)]
    path = f"/v1/rule-sets/{ok(server.api.post('/v1/rule-sets', json={'rules': rules}))['id']}"
    with ExitStack() as stack:
        wires = [stack.enter_context(Wire(server)).ask("GET", path) for _ in range(100)]
        assert {wire.socket.recv(12) for wire in wires} == {b"HTTP/1.1 200", b"HTTP/1.1 503"}
        assert refusal(server.api.get(path)) == (503, "busy")
        assert Table(server.api).play("rock", "paper")["last_round"]
    assert len(ok(eventually(lambda: (reply := server.api.get(path)).is_success and reply))["rule_set"]["moves"]) == 255


def test_unfinished_bodies_cannot_fill_memory(server):
    almost = b" " * (8 * MIB - 1)
    with ExitStack() as stack:
        wires = [stack.enter_context(Wire(server)) for _ in range(MEMORY_CAP // len(almost) + 8)]
        for wire in wires:
            wire.ask("POST", "/v1/resolve", {"Content-Length": 8 * MIB}, almost)
        assert wires[-1].refusal() == (503, "busy")
        assert Table(server.api).play("rock", "paper")["last_round"]
    eventually(lambda: server.api.post("/v1/matches", content=b"{}".ljust(8 * MIB)).is_success)
