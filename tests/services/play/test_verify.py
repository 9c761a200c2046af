from copy import deepcopy
from functools import reduce
from operator import getitem

import pytest

from tests.players import Table, ok


@pytest.fixture(scope="module")
def transcript(api):
    table = Table(api)
    for number, moves in enumerate([(" ROCK", "rock"), ("paper", "spock"), ("lizard", "paper")], 1):
        table.play(*moves, number)
    return table.transcript()


def verdict(api, transcript, path, value):
    *parents, last = [int(part) if part.isdigit() else part for part in path.split(".")]
    # With no receipt to give it away.
    forged = deepcopy(transcript) | {"receipt": None}
    holder = reduce(getitem, parents, forged)
    holder[last] = value(holder[last]) if callable(value) else value
    return ok(api.post("/v1/verify", json=forged))


@pytest.mark.parametrize(
    ("path", "value", "code"),
    [
        ("rule_set.rules.0.verb", "smashes", "rule-set-mismatch"),
        ("rule_set.rules.0.weight", 2, "weighted-rule-set"),
        ("rule_set.rules", lambda rules: rules[1:], "invalid-rule-set"),
        ("match.id", "another", "commitment-mismatch"),
        ("rounds.0.a.move_as_sent", "rock", "commitment-mismatch"),
        ("rounds.0.b.salt", "s" * 22, "commitment-mismatch"),
        ("rounds.1.a.commitment", "0" * 64, "commitment-mismatch"),
        ("rounds.0.a.move_as_sent", "spoon", "unknown-move"),
        ("rounds.0.a.move", "Paper", "round-mismatch"),
        ("rounds.1.outcome", "b", "round-mismatch"),
        ("rounds.1.text", "Paper eats Spock", "round-mismatch"),
        ("rounds", lambda rounds: rounds[1:], "round-mismatch"),
        ("match.best_of", 1, "round-mismatch"),
        ("rounds", lambda rounds: rounds[:-1], "result-mismatch"),
        ("match.best_of", 5, "result-mismatch"),
        ("match.best_of", 2, "invalid-terms"),
        ("match.result.outcome", "b", "result-mismatch"),
        ("match.result.reason", "timeout", "result-mismatch"),
        ("match.result", None, "result-mismatch"),
        ("match.status", "committing", "result-mismatch"),
        ("match.round", 4, "result-mismatch"),
        ("match.seats.b.score", 1, "result-mismatch"),
        ("match.seats.b.commitment", "0" * 64, "result-mismatch"),
        ("match.last_round.a.move", "Rock", "result-mismatch"),
    ],
)
def test_forgery_is_found(api, transcript, path, value, code):
    found = verdict(api, transcript, path, value)
    assert not found["valid"]
    assert code in {finding["code"] for finding in found["findings"]}


@pytest.mark.parametrize(
    "path", ["later", "match.later", "rule_set.later", "rule_set.moves.0.later", "rounds.0.a.later"]
)
def test_unknown_fields_are_ignored(api, transcript, path):
    assert verdict(api, transcript, path, {"any": "thing"}) == {"valid": True, "findings": [], "signed": False}


def test_timeout_goes_only_to_the_seat_that_acted(api):
    table = Table(api)
    table.lock("rock", "paper")
    ok(table.a.reveal())
    ok(table.b.resign())
    for outcome, valid in ("a", True), ("b", False), ("void", False):
        result = {"outcome": outcome, "reason": "timeout"}
        assert verdict(api, table.transcript(), "match.result", result)["valid"] is valid


@pytest.mark.slow
def test_long_transcript_is_whole(api):
    table = Table(api, max_rounds=503)
    for number in range(1, 504):
        match = table.play("rock", "rock", number)
    assert match["result"] == {"outcome": "draw", "reason": "round-limit"}
    transcript = table.transcript()
    assert [played["round"] for played in transcript["rounds"]] == list(range(1, 504))
    assert ok(api.post("/v1/verify", json=transcript))["valid"]


def test_fixed_rounds_with_held_moves(api):
    table = Table(api, rounds=2)
    for number in 1, 2:
        ok(table.a.commit("rock", number))
        ok(api.put(f"{table.path}/rounds/{number}/move", json={"move": "paper"}, headers=table.b.headers))
        ok(table.a.reveal(number))
    transcript = table.transcript()
    assert ok(api.post("/v1/verify", json=transcript)) == {"valid": True, "findings": [], "signed": True}
    for path, value, code in [
        ("match.rounds", 3, "invalid-terms"),
        ("match.rounds", None, "invalid-terms"),
        ("match.best_of", 3, "invalid-terms"),
        ("match.result.reason", "score", "result-mismatch"),
        ("match.last_round.b.held", False, "result-mismatch"),
    ]:
        assert [finding["code"] for finding in verdict(api, transcript, path, value)["findings"]] == [code]


@pytest.mark.parametrize(
    ("hosting", "possible"),
    [
        ({}, {"void expired", "void cancelled"}),
        ({"host": "h", "no_show": "void"}, {"void expired", "void cancelled", "void aborted"}),
        ({"host": "h", "no_show": "forfeit"}, {"a walkover", "b walkover", "void aborted"}),
    ],
)
def test_endings_before_both_have_committed(api, hosting, possible):
    table = Table(api)
    ok(table.a.commit("rock"))
    ok(table.b.resign())
    transcript = table.transcript()
    transcript["match"] |= hosting
    reasons = "expired", "cancelled", "walkover", "aborted", "timeout", "resigned"
    results = [{"outcome": outcome, "reason": reason} for outcome in ("a", "b", "void") for reason in reasons]
    valid = [result for result in results if verdict(api, transcript, "match.result", result)["valid"]]
    assert {" ".join(result.values()) for result in valid} == possible
