"""The protocol over HTTP, with each seat on its own server."""

from secrets import token_hex

import pytest

from tests.deadlines import hasten
from tests.players import Player, Table, ok, refusal

TRIANGLE = {"rules": [{"winner": w, "loser": loser} for w, loser in ("ab", "bc", "ca")]}


@pytest.fixture
def table(replicas):
    return Table(*replicas)


def test_worked_match(table):
    rounds = [("lizard", "lizard"), ("spock", "rock"), ("paper", "scissors"), ("rock", "lizard")]
    for number, (a, b) in enumerate(rounds, 1):
        match = table.play(a, b, number)

    assert match["result"] == {"outcome": "a", "reason": "score"}
    assert (match["seats"]["a"]["score"], match["seats"]["b"]["score"], match["round"]) == (2, 1, 4)
    assert (match["status"], match["version"], match["deadline"]) == ("finished", 18, None)
    transcript = table.transcript()
    assert [played["text"] for played in transcript["rounds"]] == [
        "Lizard draws with Lizard",
        "Spock vaporizes Rock",
        "Scissors cuts Paper",
        "Rock crushes Lizard",
    ]
    assert ok(table.b.api.post("/v1/verify", json=transcript)) == {"valid": True, "findings": [], "signed": True}


def test_defaults(replicas):
    match = ok(replicas[0].post("/v1/matches"))["match"]
    terms = [match[term] for term in ("best_of", "turn_seconds", "start_seconds", "max_rounds", "status", "version")]
    assert terms == [3, 60, 86400, 100, "waiting", 1]
    assert ok(replicas[0].post("/v1/matches", json={"best_of": 101, "name": None}))["match"]["max_rounds"] == 505


def test_whole_number_may_be_written_with_a_point(api):
    assert ok(api.post("/v1/matches", content='{"best_of": 5.0, "max_rounds": 1e1}'))["match"]["max_rounds"] == 10


def test_rules_sent_in_full_can_be_read_before_joining(replicas):
    match = ok(replicas[0].post("/v1/matches", json={"rule_set": {**TRIANGLE, "name": token_hex()}}))["match"]
    known = ok(replicas[1].get(f"/v1/rule-sets/{match['rule_set_id']}"))
    assert [move["name"] for move in known["rule_set"]["moves"]] == ["a", "b", "c"]


def test_nothing_shows_until_both_have_acted(table):
    commitment = table.a.choose("Spock")
    ok(table.a.commit_raw(commitment.upper()))
    assert commitment not in str(table.b.look())
    assert ok(table.b.commit("rock"))["seats"]["a"]["commitment"] == commitment

    ok(table.a.reveal())
    for shown in (table.a.look(), table.b.look(), table.transcript()["match"], table.transcript()["rounds"]):
        assert "spock" not in str(shown).lower()
        assert table.a.secrets[1]["salt"] not in str(shown)


def test_copied_commitment_cannot_be_opened(table):
    commitment = table.a.choose("spock")
    ok(table.a.commit_raw(commitment))
    ok(table.b.commit_raw(commitment))
    ok(table.a.reveal())
    assert refusal(table.b.reveal(secret=table.a.secrets[1])) == (422, "commitment-mismatch")


def test_commitment_from_another_round_or_match_cannot_be_opened(table, replicas):
    old = table.play("rock", "rock")["last_round"]["a"]["commitment"]
    for target, number in (table, 2), (Table(*replicas), 1):
        ok(target.a.commit_raw(old, number))
        ok(target.b.commit("paper", number))
        assert refusal(target.a.reveal(number, table.a.secrets[1])) == (422, "commitment-mismatch")


def test_reveal_of_no_move_is_not_an_action(table):
    before = table.lock("spok", "rock")
    reply = table.a.reveal()
    assert refusal(reply) == (422, "unknown-move")
    assert "Spock" in reply.json()["detail"]
    assert table.b.look()["version"] == before["version"]


def test_accepted_writes_can_be_sent_again_for_ever(table):
    first = table.play("rock", "paper")["last_round"]["a"]["commitment"]
    table.play("rock", "rock", 2)
    final = ok(table.a.resign())
    assert final["result"] == {"outcome": "b", "reason": "resigned"}
    for again in table.a.commit_raw(first), table.a.reveal(1), table.b.reveal(2), table.a.resign():
        assert ok(again)["version"] == final["version"]
    assert refusal(table.a.commit("spock", 1)) == (409, "already-committed")
    assert refusal(table.b.resign()) == refusal(table.b.commit("rock", 3)) == (409, "wrong-phase")


def test_refusal_never_rests_on_what_a_server_remembers(table):
    ok(table.a.commit("rock"))
    ok(table.b.commit("paper"))
    # a's server last saw the match with one commitment in.
    assert ok(table.a.reveal())["seats"]["a"]["revealed"]


def test_each_secret_does_only_its_own_job(table, replicas):
    for wrong in table.invite, table.a.match["id"], Table(*replicas).a.token, "":
        table.b.headers = {"Authorization": f"Bearer {wrong}".strip()}
        assert refusal(table.b.commit("rock")) == refusal(table.b.resign()) == (401, "wrong-token")
    opened = ok(replicas[0].post("/v1/matches"))
    join = f"/v1/matches/{opened['match']['id']}/join"
    assert refusal(replicas[1].post(join, json={"invite": opened["token"]})) == (403, "wrong-invite")
    assert refusal(replicas[1].get(f"/v1/matches/{opened['token']}")) == (404, "unknown-match")


def test_racing_joins_have_one_winner(replicas, threads):
    opened = ok(replicas[0].post("/v1/matches"))
    path = f"/v1/matches/{opened['match']['id']}"

    def join(n):
        return replicas[n % 2].post(f"{path}/join", json={"invite": opened["invite"], "name": str(n)})

    replies = list(threads.map(join, range(16)))
    (winner,) = [n for n, reply in enumerate(replies) if reply.is_success]
    assert {refusal(reply) for reply in replies if reply.is_error} == {(409, "seat-taken")}
    match = ok(replicas[0].get(path))
    assert (match["seats"]["b"]["name"], match["version"]) == (str(winner), 2)


def test_racing_commitments_have_one_winner(table, replicas, threads):
    twins = [Player(replicas[n % 2], {"match": table.a.match, "seat": "a", "token": table.a.token}) for n in range(16)]
    replies = list(threads.map(lambda twin: twin.commit("rock"), twins))
    (winner,) = [twin for twin, reply in zip(twins, replies, strict=True) if reply.is_success]
    assert {refusal(reply) for reply in replies if reply.is_error} == {(409, "already-committed")}
    assert ok(table.b.commit("rock"))["version"] == 4
    ok(winner.reveal())


def test_withheld_reveal_loses_and_discloses_nothing(table, topology):
    table.lock("rock", "paper")
    ok(table.a.reveal())
    hasten(topology, table.a.match["id"], seconds=0.3)
    match = ok(table.a.reveal(wait=30))
    assert match["result"] == {"outcome": "a", "reason": "timeout"}
    assert refusal(table.b.reveal()) == (409, "wrong-phase")
    assert table.a.secrets[1]["salt"] not in str(table.transcript())
    assert ok(table.b.api.post("/v1/verify", json=table.transcript()))["valid"]


def test_nobody_loses_before_both_have_committed(replicas, topology):
    expired, cancelled = Table(*replicas), Table(*replicas)
    ok(cancelled.a.commit("rock"))
    assert ok(cancelled.b.resign())["result"] == {"outcome": "void", "reason": "cancelled"}
    ok(expired.a.commit("rock"))
    hasten(topology, expired.a.match["id"])
    assert expired.a.look()["result"] == {"outcome": "void", "reason": "expired"}


def test_same_key_gives_the_same_match(replicas, threads):
    key = {"Idempotency-Key": token_hex(16)}
    first, *again = threads.map(lambda api: ok(api.post("/v1/matches", json={"name": "A"}, headers=key)), replicas * 3)
    assert {(o["match"]["id"], o["token"], o["invite"]) for o in again} == {
        (first["match"]["id"], first["token"], first["invite"])
    }
    other = replicas[1].post("/v1/matches", json={"name": "B"}, headers=key)
    assert refusal(other) == (422, "idempotency-mismatch")

    join, body = f"/v1/matches/{first['match']['id']}/join", {"invite": first["invite"]}
    joined, rejoined = (ok(api.post(join, json=body, headers=key)) for api in replicas)
    assert joined["token"] == rejoined["token"] != first["token"]
    assert refusal(replicas[0].post(join, json={**body, "name": "B"}, headers=key)) == (422, "idempotency-mismatch")
    assert refusal(replicas[0].post(join, json=body, headers={"Idempotency-Key": "short"})) == (400, "malformed")
    assert ok(replicas[0].post("/v1/matches", json={"name": "A"}, headers=key))["match"]["version"] == 2


@pytest.mark.parametrize(
    ("terms", "status", "code", "field"),
    [
        ({"best_of": 4}, 422, "invalid-terms", "best_of"),
        ({"best_of": 1003}, 400, "malformed", "best_of"),
        ({"best_of": "3"}, 400, "malformed", "best_of"),
        ({"best_of": 3.5}, 400, "malformed", "best_of"),
        ({"best_of": 3.0, "turn_seconds": "9"}, 400, "malformed", "turn_seconds"),
        ({"best_of": 1e300}, 400, "malformed", "best_of"),
        ({"bestOf": 5}, 400, "malformed", "bestOf"),
        ({"best_of": 5, "max_rounds": 4}, 422, "invalid-terms", "max_rounds"),
        ({"turn_seconds": 0}, 400, "malformed", "turn_seconds"),
        ({"start_seconds": 604801}, 400, "malformed", "start_seconds"),
        ({"name": "\x1b[2J"}, 400, "malformed", "name"),
        ({"pool": "p", "opponent": "optimal"}, 422, "invalid-terms", "pool"),
        ({"rule_set_id": "0" * 64}, 404, "unknown-rule-set", "rule_set_id"),
        ({"rule_set": {"rules": TRIANGLE["rules"][:2]}}, 422, "invalid-rule-set", None),
        (
            {"rule_set": {"rules": [*TRIANGLE["rules"][:2], {"winner": "c", "loser": "a", "weight": 2}]}},
            422,
            "weighted-rule-set",
            None,
        ),
    ],
)
def test_bad_terms(api, terms, status, code, field):
    reply = api.post("/v1/matches", json=terms)
    assert (*refusal(reply), reply.json()["field"]) == (status, code, field)
