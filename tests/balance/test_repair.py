from collections import Counter
from itertools import combinations, product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from msgspec import convert, json

from rpsls.balance.highs import Program
from rpsls.balance.limits import Limits
from rpsls.balance.repair import Change, repair
from rpsls.rules.document import UNIT, RuleSetDraft
from rpsls.rules.presets import preset
from rpsls.rules.review import review
from tests.balance.cases import CASES, margins_of
from tests.balance.games import any_weight, game, random_game, reviewed


def written(*rules, **fields):
    rules = [dict(zip(("winner", "loser", "weight", "verb"), rule, strict=False)) for rule in rules]
    return review(convert({"rules": rules, **fields}, RuleSetDraft))


def claims(rule_set):
    rules = [(rule.winner, rule.loser, rule.weight) for rule in rule_set.rules]
    return rules + [(*sorted(tie), 0) for tie in rule_set.ties]


def mended(given):
    """The repair, once it is seen that its rule set is balanced when sent back, and that its changes lead there."""
    found = repair(given)
    assert review(json.decode(json.encode(found.rule_set), type=RuleSetDraft)).balanced
    pairs = {}
    for claim in claims(given.rule_set):
        pairs.setdefault(frozenset(claim[:2]), set()).add(claim)
    for change in found.changes:
        names = change.winner, change.loser
        claim = (*(names if change.weight else sorted(names)), change.weight)
        if change.op == "remove":
            pairs[frozenset(names)].remove(claim)
        else:
            pairs[frozenset(names)] = {claim}
    assert set().union(*pairs.values()) == set(claims(found.rule_set))
    return found


def advises_two(found):
    return "Add two moves" in (found.reason or "")


def ops(found):
    return Counter(change.op for change in found.changes)


@st.composite
def drafts(draw, most, weights):
    """Each pair has no claim, one, or two that contradict each other."""
    moves = "abcdef"[: draw(st.integers(2, most))]
    rules, ties = [], []
    for first, second in combinations(moves, 2):
        choices = [(first, second, 0), *((*pair, w) for pair in ((first, second), (second, first)) for w in weights)]
        for claim in draw(st.permutations(choices))[: draw(st.sampled_from([1, 1, 1, 1, 1, 0, 2]))]:
            rules.append(claim) if claim[2] else ties.append(claim[:2])
    return written(*rules, moves=list(moves), ties=ties)


def least(given, choices, cost):
    """The lowest cost over the decided pairs of any balanced choice of margins."""
    size = len(given.margins)
    best = {(0,) * size: 0}
    for i, j in combinations(range(size), 2):
        old, after = None if (i, j) in given.undecided else given.margins[i][j], {}
        for (nets, spent), new in product(best.items(), choices(old)):
            nets = tuple(net + new * ((move == i) - (move == j)) for move, net in enumerate(nets))
            spent += 0 if old is None else cost(old, new)
            if j < size - 1 or not nets[i]:
                after[nets] = min(spent, after.get(nets, spent))
        best = after
    return best.get((0,) * size)


def spent_on(given, found, cost):
    new = review(found.rule_set).margins
    pairs = set(combinations(range(len(new)), 2)) - given.undecided
    return sum(cost(given.margins[i][j], new[i][j]) for i, j in pairs)


@settings(max_examples=80)
@given(drafts(6, [1]))
def test_equal_weights_get_the_fewest_changes(given):
    assume(not advises_two(repair(given)))
    found, anything = mended(given), (UNIT, 0, -UNIT)
    fewest = least(given, lambda old: anything if old is None else {old, -old}, int.__ne__)
    if fewest is None:
        fewest = least(given, lambda old: (0,) if old == 0 else anything, int.__ne__)
    else:
        assert spent_on(given, found, lambda old, new: old and not new) == 0
    assert spent_on(given, found, lambda old, new: new and not old) == 0
    assert (spent_on(given, found, int.__ne__), found.minimal) == (fewest, True)


@settings(max_examples=40)
@given(drafts(4, [0.000001, 0.000002]).filter(lambda given: len({r.weight for r in given.rule_set.rules}) > 1))
def test_a_chart_gets_the_smallest_total_change(given):
    assume(not advises_two(repair(given)))
    found, distance = mended(given), lambda old, new: abs(old - new)
    assert (spent_on(given, found, distance), found.minimal) == (least(given, lambda _: range(-2, 3), distance), True)
    assert max(map(max, review(found.rule_set).margins)) <= 2


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if "fewest_reversals" in case])
def test_known_fewest_reversals(name):
    found = mended(reviewed(margins_of(CASES[name])))
    assert (ops(found), found.minimal) == ({"reverse": CASES[name]["fewest_reversals"]}, True)


def test_a_repair_keeps_the_words_of_what_it_leaves_alone():
    well = preset("well").rule_set
    found = mended(review(well))
    assert ops(found) == {"tie": 2}
    assert set(found.rule_set.rules) < set(well.rules)
    assert (found.rule_set.name, found.rule_set.moves) == (well.name, well.moves)


def test_a_balanced_set_is_its_own_repair():
    found = repair(review(preset("rpsls").rule_set))
    assert (found.status, found.changes, found.rule_set) == ("not-needed", [], preset("rpsls").rule_set)


def test_two_moves_can_only_tie():
    assert mended(written(("a", "b"))).changes == [Change("tie", "a", "b", 0)]


@pytest.mark.parametrize("rules", [[], [("a", "a")]])
def test_fewer_than_two_moves_cannot_be_repaired(rules):
    found = repair(written(*rules))
    assert (found.status, found.minimal, found.rule_set) == ("impossible", False, None)


def test_a_missing_pair_gets_the_weight_of_the_others():
    assert mended(written(("a", "b", 2), ("b", "c", 2))).changes == [Change("add", "c", "a", 2)]


def test_a_contradiction_loses_its_wrong_half():
    found = mended(written(("a", "b"), ("b", "c"), ("a", "c", 1, "cuts"), ("c", "a", 1, "covers")))
    assert found.changes == [Change("remove", "a", "c", 1)]
    assert found.rule_set.rules[-1].verb == "covers"


def test_rules_and_names_that_make_no_sense_are_dropped():
    moves = ["a", "b", {"name": "c", "aliases": ["A", "see"]}, "B"]
    found = mended(written(("a", "b"), ("b", "c"), ("c", "a"), ("a", "a", 5), ("a", "z"), moves=moves))
    assert found.changes == [Change("remove", "a", "a", 5), Change("remove", "a", "z", 1)]
    assert [(move.name, move.aliases) for move in found.rule_set.moves] == [("a", ()), ("b", ()), ("c", ("see",))]


@pytest.mark.parametrize(("size", "ties"), [(7, 0), (8, 4)])
def test_with_no_rules_at_all_as_few_pairs_tie_as_can(size, ties):
    assert len(mended(written(moves=list("abcdefgh"[:size]))).rule_set.ties) == ties


def test_no_weight_is_pushed_past_the_limit():
    mended(reviewed(game(9, lambda i, j: 1000 * UNIT - i)))


def test_a_chart_of_every_weight_is_balanced_to_the_millionth():
    margins = random_game(60, weight=any_weight)
    given = reviewed(margins)
    assert spent_on(given, mended(given), lambda old, new: abs(old - new)) == sum(abs(sum(row)) for row in margins) // 2


def test_a_repair_is_not_called_minimal_without_proof(monkeypatch):
    given = reviewed(random_game(50, seed=1, ties=0.7))
    proved, solve = mended(given), Program.solve
    monkeypatch.setattr(Program, "solve", lambda *args, whole=False: None if whole else solve(*args))
    hurried = mended(given)
    assert (proved.minimal, hurried.minimal) == (True, False)
    assert len(proved.changes) < len(hurried.changes)


CYCLE = ("a", "b"), ("b", "c"), ("c", "a")


@pytest.mark.parametrize("rules", [CYCLE, [(*rule, 20) for rule in CYCLE]])
def test_a_fourth_move_is_not_repaired_by_tying_with_everything(rules):
    found = repair(written(*rules, moves=list("abcd")))
    assert (found.status, found.rule_set, advises_two(found)) == ("impossible", None, True)
    assert "balanced without d" in found.reason
    idle = repair(written(*rules, moves=list("abcd"), unlisted="tie"))
    assert (idle.status, advises_two(idle)) == ("not-needed", True)


@pytest.mark.parametrize("signs", list(product((1, -1), repeat=3)))
def test_a_fourth_move_that_was_given_rules_keeps_some(signs):
    added = [("d", old)[::sign] for old, sign in zip("abc", signs, strict=True)]
    assert all(map(any, review(mended(written(*CYCLE, *added)).rule_set).margins))
    assert repair(written(*CYCLE, *added), limits=Limits(keep=list(map(list, CYCLE)))).status == "impossible"
