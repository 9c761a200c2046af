from secrets import token_hex

import pytest

from tests.players import ok, refusal


def triangle(**more):
    return {"rules": [{"winner": winner, "loser": loser} for winner, loser in ("ab", "bc", "ca")], **more}


def test_resolve(api):
    assert ok(api.post("/v1/resolve", json={"a": "spock", "b": " PAPER", "rule_set_id": None})) == {
        "outcome": "b",
        "a": "Spock",
        "b": "Paper",
        "text": "Paper disproves Spock",
        "weight": 1,
    }
    assert ok(api.post("/v1/resolve", json={"rule_set": triangle(), "a": "C", "b": "a"}))["text"] == "c beats a"


def test_batch(api):
    rounds = [["well", "rock"], ["well", "paper"], ["well", "well"], ["paper", "rock"]]
    assert ok(api.post("/v1/resolve/batch", json={"rule_set_id": "well", "rounds": rounds})) == {
        "outcomes": ["a", "b", "draw", "a"],
        "score": {"a": 2, "b": 1, "draw": 1},
        "total": {"a": 2, "b": 1},
    }


def test_stored_rule_set_is_known_to_every_server(replicas):
    document = triangle(name=token_hex())
    stored, again = (api.post("/v1/rule-sets", json=document) for api in replicas)
    assert (stored.status_code, again.status_code, stored.json()["balanced"]) == (201, 200, True)
    known = ok(replicas[1].get(f"/v1/rule-sets/{stored.json()['id']}"))
    assert known == stored.json() == again.json() == ok(replicas[0].post("/v1/rule-sets", json=known["rule_set"]))
    assert known["rule_set"]["moves"][0] == {"name": "a", "aliases": [], "gesture": None}
    assert ok(replicas[1].post("/v1/resolve", json={"rule_set_id": known["id"], "a": "a", "b": "b"}))["outcome"] == "a"


def test_unbalanced_set_is_stored_and_invalid_set_is_not(api):
    assert not ok(api.post("/v1/rule-sets", json={"rules": triangle()["rules"][:1]}))["balanced"]
    reply = api.post("/v1/rule-sets", json={"rules": triangle()["rules"][:2]})
    assert refusal(reply) == (422, "invalid-rule-set")
    assert reply.json()["findings"][0]["message"] == "Nothing decides a against c"


def test_presets_are_found_by_name_and_id(api):
    listed = ok(api.get("/v1/rule-sets"))["presets"]
    assert len(listed) == 12
    known = ok(api.get("/v1/rule-sets/rpsls"))
    assert known == ok(api.get(f"/v1/rule-sets/{listed[1]['id']}"))
    assert known["rule_set"]["credit"] == "Sam Kass and Karen Bryla"
    assert api.post("/v1/rule-sets", json=known["rule_set"]).status_code == 200


@pytest.mark.parametrize(
    ("body", "status", "code", "field", "cause"),
    [
        ({"a": "rock"}, 400, "malformed", "b", "missing"),
        ({"a": "rock", "b": 3}, 400, "malformed", "b", "Expected `str`"),
        ({"a": "rock", "b": "rock", "ruleSet": {}}, 400, "malformed", "ruleSet", "unknown field"),
        ({"a": "rock", "b": "spok"}, 422, "unknown-move", "b", '"Spock"'),
        ({"a": "a", "b": "a", "rule_set_id": "chess"}, 404, "unknown-rule-set", "rule_set_id", "rps-101"),
        (
            {"a": "a", "b": "a", "rule_set_id": "rps", "rule_set": triangle()},
            422,
            "ambiguous-rules",
            "rule_set_id",
            "both",
        ),
        ({"a": "a", "b": "a", "rule_set": triangle(name="x\n")}, 400, "malformed", "rule_set.name", "one line"),
        ({"a": "a", "b": "a", "rule_set": triangle(moves=["a", " "])}, 400, "malformed", "rule_set.moves[1]", "blank"),
        (
            {"a": "a", "b": "a", "rule_set": {"rules": [{"winner": "a"}]}},
            400,
            "malformed",
            "rule_set.rules[0].loser",
            "",
        ),
        ([], 400, "malformed", None, "Expected `object`"),
    ],
)
def test_bad_request_names_its_field_and_cause(api, body, status, code, field, cause):
    reply = api.post("/v1/resolve", json=body)
    assert (*refusal(reply), reply.json()["field"]) == (status, code, field)
    assert cause in reply.json()["detail"]


@pytest.mark.parametrize(
    "body",
    [b"{", b"a=rock", b'{"a": "\xff"}', b'{"a": "\\ud800"}', b'{"\xff": 1}', b'{"x":' + b"[" * 100_000],
    ids=range(6),
)
@pytest.mark.parametrize("path", ["/v1/resolve", "/v1/verify"])
def test_body_that_is_not_json(api, path, body):
    assert refusal(api.post(path, content=body)) == (400, "malformed")


def test_no_such_route_or_method(api):
    assert refusal(api.get("/v1/nothing")) == refusal(api.get("/docs/assets/LICENSE")) == (404, "not-found")
    assert refusal(api.get("/healthz", headers={"Host": "a b"})) == (400, "malformed")
    reply = api.delete("/v1/rule-sets")
    assert (*refusal(reply), reply.headers["allow"]) == (405, "method-not-allowed", "GET, HEAD, POST")
    assert api.options("/v1/rule-sets").headers["allow"] == "GET, HEAD, POST"
