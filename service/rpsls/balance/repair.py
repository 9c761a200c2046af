"""The smallest change that makes a rule set valid and balanced, told as edits to its rules."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from rpsls.balance.budget import UNLIMITED, Budget
from rpsls.balance.flows import by_reversing, by_reweighting
from rpsls.rules.document import MIN_MOVES, UNIT, Margins, Move, Pair, Rule, RuleSet, assemble, margin_of
from rpsls.rules.names import Roster
from rpsls.rules.review import Review


class Change(Struct, frozen=True, gc=False):
    """One edit. It names the rule as it ends up, or for `remove` the rule that goes. A tie has a weight of 0."""

    op: Annotated[str, Meta(description="`reverse`, `add`, `remove`, `tie` or `reweight`.")]
    winner: str
    loser: str
    weight: float


class Repair(Struct, frozen=True):
    """The changes that balance a rule set, and the result. `minimal` is true when no smaller repair can exist."""

    status: Literal["not-needed", "found", "impossible", "skipped"]
    minimal: bool = False
    changes: list[Change] = []
    rule_set: RuleSet | None = None


def repair(review: Review, budget: Budget = UNLIMITED) -> Repair:
    """Raises `OutOfTime` if the budget is spent before any repair is found."""
    given = review.rule_set
    if review.balanced:
        return Repair("not-needed", True, [], given)
    if len(given.moves) < MIN_MOVES:
        return Repair("impossible")

    roster = Roster(given.moves)
    claims, strays = _claims(given, roster)
    weights = {margin_of(rule.weight) for rules in claims.values() for rule in rules} - {0}
    if len(weights) > 1:
        margins, minimal = by_reweighting(review.margins, review.undecided, budget)
    else:
        margins, minimal = by_reversing(review.margins, review.undecided, min(weights, default=UNIT), budget)
    if any(map(sum, margins)):
        raise ArithmeticError("The repair is not balanced")

    changes = [_change("remove", rule) for rule in strays]
    for i, j in combinations(range(len(margins)), 2):
        if margins[i][j] != review.margins[i][j] or (i, j) in review.undecided:
            changes += _edits(claims[i, j], _rule(roster, margins, i, j), (i, j) in review.undecided)
    verbs = {
        (roster.find(rule.winner), roster.find(rule.loser)): rule.verb
        for rules in claims.values()
        for rule in reversed(rules)
        if rule.weight
    }
    return Repair("found", minimal, changes, assemble(_distinct(roster), margins, verbs, given.name, given.credit))


def _claims(given: RuleSet, roster: Roster) -> tuple[dict[Pair, list[Rule]], list[Rule]]:
    """What is said of each pair, a tie as a rule with no weight; and the rules that are about no pair of moves."""
    claims: dict[Pair, list[Rule]] = defaultdict(list)
    strays = []
    for rule in (*given.rules, *(Rule(first, second, weight=0) for first, second in given.ties)):
        i, j = roster.get(rule.winner), roster.get(rule.loser)
        if i is None or j is None or i == j:
            strays.append(rule)
        else:
            i, j = (i, j) if rule.weight else sorted((i, j))
            claims[min(i, j), max(i, j)].append(Rule(roster.names[i], roster.names[j], rule.verb, rule.weight))
    return claims, strays


def _rule(roster: Roster, margins: Margins, i: int, j: int) -> Rule:
    winner, loser = (j, i) if margins[i][j] < 0 else (i, j)
    return Rule(roster.names[winner], roster.names[loser], weight=margins[winner][loser] / UNIT)


def _edits(claims: list[Rule], rule: Rule, undecided: bool) -> Iterator[Change]:
    """What turns the claims about one pair into this rule."""
    if undecided:
        wrong = [claim for claim in claims if replace(claim, verb=rule.verb) != rule]
        yield from (_change("remove", claim) for claim in wrong)
        if len(wrong) == len(claims):
            yield _change("add" if rule.weight else "tie", rule)
    elif not rule.weight:
        yield _change("tie", replace(claims[0], weight=0))
    elif not claims[0].weight:
        yield _change("add", rule)
    else:
        yield _change("reweight" if claims[0].winner == rule.winner else "reverse", rule)


def _change(op: str, rule: Rule) -> Change:
    return Change(op, rule.winner, rule.loser, float(rule.weight))


def _distinct(roster: Roster) -> list[Move]:
    """The moves, without the aliases that an earlier move has taken."""
    return [
        replace(move, aliases=tuple(alias for alias in move.aliases if roster.find(alias) == position))
        for position, move in enumerate(roster.moves)
    ]
