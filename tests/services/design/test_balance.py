import sys
from concurrent.futures import FIRST_COMPLETED, wait

import pytest
from msgspec import to_builtins

from rpsls.rules.presets import preset
from tests.balance.games import random_game, rule_set
from tests.processes import Server, eventually

BROKEN = {"rules": [{"winner": "a", "loser": "b"}, {"winner": "b", "loser": "c"}]}
LARGE = {"rule_set": to_builtins(rule_set(random_game(41)))}

# A server in which importing igraph, and so any report on a valid set, waits until the test opens a gate.
GATED = """
import pathlib, sys, time
from rpsls.cli import main

class Gate:
    def find_spec(self, name, *_):
        if name == "igraph":
            pathlib.Path("waiting").touch()
            end = time.monotonic() + 60
            while not pathlib.Path("open").exists() and time.monotonic() < end:
                time.sleep(0.01)

sys.meta_path.insert(0, Gate())
if __name__ == "__main__":
    main()
"""


@pytest.fixture
def gated(start, redis, tmp_path):
    (script := tmp_path / "gated.py").write_text(GATED)
    server = start(Server, program=(sys.executable, script), redis_url=redis.url, work_queue=1)
    yield server
    (server.folder / "open").touch()


def test_the_default_rules_are_balanced(api):
    report = api.post("/v1/validate", json={}).json()
    assert (report["id"], report["balanced"], report["repair"]["status"]) == (preset("rpsls").id, True, "not-needed")


@pytest.mark.parametrize(
    "body", [{"rule_set_id": "well"}, {"rule_set": BROKEN}, LARGE], ids=["well", "broken", "large"]
)
def test_a_repair_can_be_sent_back(api, body):
    report = api.post("/v1/validate", json=body).json()
    again = api.post("/v1/validate", json={"rule_set": report["repair"]["rule_set"]}).json()
    assert (report["balanced"], report["skipped"], again["balanced"]) == (False, [], True)
    assert report.keys() == again.keys()


def test_rules_that_name_no_move_still_get_a_report(api):
    report = api.post("/v1/validate", json={"rule_set": {"rules": []}}).json()
    assert (report["valid"], report["moves"], report["repair"]["status"]) == (False, [], "impossible")


def test_compare_gives_a_renaming_that_keeps_the_rules(api):
    names = "abcde"
    rules = [{"winner": names[i], "loser": names[(i + step) % 5]} for i in range(5) for step in (1, 2)]
    reply = api.post("/v1/compare", json={"first": {"rule_set": {"rules": rules}}, "second": {}}).json()
    outcomes = {preset("rpsls").resolve(*map(reply["mapping"].get, rule.values())).outcome for rule in rules}
    assert (reply["same_game"], outcomes) == (True, {"a"})


@pytest.mark.parametrize("other", ["fire-water", "rps-101"])
def test_compare_tells_games_apart(api, other):
    reply = api.post("/v1/compare", json={"first": {}, "second": {"rule_set_id": other}})
    assert (reply.json()["same_game"], reply.json()["mapping"]) == (False, None)


def test_strategy_names_the_best_replies(api):
    reply = api.post("/v1/strategy", json={"opponent": {"spock": 1}}).json()
    assert (reply["best_of"], reply["best_replies"]) == (3, ["Paper", "Lizard"])


def test_the_longest_match_has_an_exact_chance(api):
    body = {"opponent": {"rock": 999_999_999, "paper": 999_999_998.000001}, "best_of": 1001}
    spock = api.post("/v1/strategy", json=body).json()["moves"][4]
    assert len(spock["match_win"]) > 20_000
    assert 0.5 < spock["match_win_approx"] < 0.500001


@pytest.mark.parametrize(
    ("route", "body", "status", "code", "field"),
    [
        ("validate", {"rule_set_id": "nope"}, 404, "unknown-rule-set", "rule_set_id"),
        ("compare", {"first": {}, "second": {"rule_set": BROKEN}}, 422, "invalid-rule-set", "second.rule_set"),
        ("compare", {"first": {"rule_set_id": "nope"}, "second": {}}, 404, "unknown-rule-set", "first.rule_set_id"),
        ("strategy", {"opponent": {"spok": 1}}, 422, "unknown-move", "opponent"),
        ("strategy", {"opponent": {}}, 422, "empty-opponent", "opponent"),
        ("strategy", {"opponent": {"rock": 1e-9}}, 422, "empty-opponent", "opponent"),
        ("strategy", {"best_of": 4}, 422, "invalid-terms", "best_of"),
        ("strategy", {"best_of": 1003}, 400, "malformed", "best_of"),
    ],
)
def test_a_refusal_names_its_field(api, route, body, status, code, field):
    reply = api.post(f"/v1/{route}", json=body)
    assert (reply.status_code, reply.json()["code"], reply.json()["field"]) == (status, code, field)


@pytest.mark.slow
def test_a_spent_budget_skips_analyses(start, redis):
    api = start(Server, redis_url=redis.url, work_seconds=1e-9).api
    report = api.post("/v1/validate", json=LARGE).json()
    assert report["skipped"] == ["symmetries", "equilibrium", "repair"]
    assert (report["valid"], report["playable"], report["tie_probability"]) == (True, None, "1/41")
    assert api.post("/v1/strategy", json={}).json()["code"] == "over-budget"


def test_matches_go_on_during_analyses_and_a_full_queue_refuses_more(gated, threads):
    api, waiting = gated.api, gated.folder / "waiting"
    heavy = [threads.submit(api.post, "/v1/validate", json=LARGE) for _ in range(3)]
    (refused,), accepted = wait(heavy, return_when=FIRST_COMPLETED)
    assert (refused.result().status_code, refused.result().json()["code"]) == (503, "busy")
    assert refused.result().headers["retry-after"]
    eventually(waiting.exists)

    # A small set does not queue. It reaches the import in the server's own process.
    waiting.unlink()
    accepted.add(threads.submit(api.post, "/v1/validate", json={}))
    eventually(waiting.exists)

    assert api.post("/v1/matches", json={}).status_code == 201
    assert not any(request.done() for request in accepted)
    (gated.folder / "open").touch()
    assert [request.result().json()["skipped"] for request in accepted] == [[], [], []]
