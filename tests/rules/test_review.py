from hashlib import sha256
from itertools import combinations

import pytest
import rfc8785
from hypothesis import given
from hypothesis import strategies as st
from msgspec import convert

from rpsls.rules.document import RuleSetDraft
from rpsls.rules.game import Batch
from rpsls.rules.names import UnknownMove
from rpsls.rules.presets import preset
from rpsls.rules.review import InvalidRuleSet, TooManyMoves, review


def reviewed(*rules, **more):
    """Each rule is a winner and a loser, such as "ab", and perhaps a weight."""
    rules = [dict(zip(("winner", "loser", "weight"), rule, strict=False)) for rule in rules]
    return review(convert({"rules": rules, **more}, RuleSetDraft))


def found(result, severity="error"):
    return [(f.code, f.moves, f.location) for f in result.findings if f.severity == severity]


def test_every_mistake_is_told_at_once():
    result = reviewed("ab", "ba", "cc", ("a", "cats"), "bc", moves=["a", "b", "c", " A ", "cat"], ties=[["b", "cat"]])
    assert found(result) == [
        ("duplicate-move", ("a",), "moves[3]"),
        ("contradiction", ("b", "a"), "rules[1]"),
        ("self-win", ("c",), "rules[2]"),
        ("unknown-move", ("cats",), "rules[3]"),
        ("missing-pair", ("a", "c"), None),
        ("missing-pair", ("a", "cat"), None),
        ("missing-pair", ("c", "cat"), None),
    ]
    assert result.findings[1].message == "b beats a, but a beats b (rules[0])"
    assert result.findings[3].message == '"cats" is not a move; the nearest is "cat"'
    with pytest.raises(InvalidRuleSet, match=r"7 errors. The first, at moves\[3\]: "):
        result.game()


def test_imbalance_is_told_in_a_designers_words():
    messages = [finding.message for finding in review(preset("well").rule_set).findings]
    assert "Well beats 2 moves and loses to 1" in messages
    assert "4 moves cannot be balanced without ties: add or drop one" in messages


def test_even_game_with_ties_can_be_balanced():
    result = reviewed("ab", "bc", "cd", "da", unlisted="tie")
    assert (result.balanced, result.findings, result.rule_set.ties) == (True, [], [["a", "c"], ["b", "d"]])


def test_balance_is_by_weight_and_exact():
    # In floats, 0.1 + 0.2 is not 0.3.
    rules = ("a", "b", 0.1), ("a", "c", 0.2), ("b", "d", 0.1), ("c", "d", 0.2)
    assert reviewed(*rules, ("d", "a", 0.3000004), unlisted="tie").balanced
    lopsided = reviewed(*rules, ("d", "a", 0.300001), unlisted="tie")
    assert lopsided.findings[0].message == "a beats 2 moves and loses to 1, gaining 0.3 and giving up 0.300001"


@pytest.mark.parametrize("second", [{"rules": [("a", "b", 2)]}, {"rules": ["ba"]}, {"ties": [["B", "a"]]}])
def test_pair_decided_in_two_ways(second):
    result = reviewed("ab", *second.get("rules", ()), ties=second.get("ties"))
    assert [code for code, *_ in found(result)] == ["contradiction"]
    assert found(review(result.rule_set))[0][0] == "contradiction"


def test_pair_decided_twice_in_the_same_way_is_only_a_warning():
    result = reviewed("ab", "bc", "ca", "AB")
    assert (result.balanced, found(result, "warning")) == (True, [("repeated-rule", ("a", "b"), "rules[3]")])
    assert result.game().id == reviewed("ab", "bc", "ca").game().id


def test_alias_may_not_name_another_move():
    assert found(reviewed("ab", moves=["a", {"name": "b", "aliases": ["A"]}])) == [
        ("duplicate-move", ("a",), "moves[1]")
    ]


def test_too_few_and_too_many_moves():
    assert found(reviewed()) == [("too-few-moves", (), None)]
    assert reviewed(*((f"m{n}", "m254") for n in range(254)), unlisted="tie").valid
    with pytest.raises(TooManyMoves):
        reviewed(*((f"m{n}", "m255") for n in range(255)))


def test_long_run_of_findings_is_cut_and_counted():
    findings = reviewed(moves=[f"m{n}" for n in range(21)]).findings
    assert (len(findings), sum(finding.count for finding in findings)) == (101, 210)
    assert findings[-1].message == "110 more like this, 210 in all"


@pytest.mark.parametrize("typed", ["STRASSE", " straße\n", "Ｓｔｒａßｅ", "rue e\u0301troite"])
def test_moves_are_found_however_they_are_typed(typed):
    game = reviewed(("straße", "b"), moves=[{"name": "Straße", "aliases": ["Rue Étroite"]}, "b"]).game()
    assert game.resolve(typed, "B").text == "Straße beats b"


def test_unknown_move_in_a_batch_names_its_round():
    with pytest.raises(UnknownMove, match='nearest is "Scissors"') as raised:
        preset("rps").resolve_batch(Batch([["rock", "paper"], ["rock", "scisors"]]))
    assert raised.value.field == "rounds[1]"


def test_id_ignores_how_the_document_was_spelled():
    plain = reviewed("ab", "bc", unlisted="tie").game().id
    spelled = reviewed(
        ("B", "c", 1), "ab", moves=[{"name": "a", "aliases": []}, "b", "c"], ties=[["c", "a"]], name=None
    )
    assert spelled.game().id == plain
    for change in (
        {"moves": list("cba")},
        {"name": "N"},
        {"credit": "C"},
        {"moves": [{"name": "a", "gesture": "G"}, "b", "c"]},
    ):
        assert reviewed("ab", "bc", unlisted="tie", **change).game().id != plain


TEXT = st.text(st.characters(exclude_categories=["C", "Z"]), min_size=1, max_size=4)


@given(
    st.lists(TEXT, min_size=4, max_size=4), st.lists(st.integers(0, 10**9) | st.just(0), min_size=6, max_size=6), TEXT
)
def test_id_is_the_hash_of_rfc_8785_json(words, millionths, verb):
    names = [f"{number}:{word}" for number, word in enumerate(words)]
    pairs = list(zip(combinations(names, 2), millionths, strict=True))
    normal = {
        "moves": [{"name": name} for name in names],
        "rules": [
            {"winner": a, "loser": b, "verb": verb} | ({"weight": n / 10**6} if n != 10**6 else {})
            for (a, b), n in pairs
            if n
        ],
    } | ({"ties": [list(pair) for pair, n in pairs if not n]} if 0 in millionths else {})
    assert review(convert(normal, RuleSetDraft)).game().id == sha256(rfc8785.dumps(normal)).hexdigest()
