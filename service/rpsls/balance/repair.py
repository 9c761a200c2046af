"""The smallest change that makes a rule set valid and balanced, told as edits to its rules."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from rpsls.balance.budget import UNLIMITED, Budget
from rpsls.balance.flows import Nearest, bottleneck, by_reversing, by_reweighting
from rpsls.balance.highs import Infeasible
from rpsls.balance.limits import Bounds, Impossible, Limits
from rpsls.balance.target import is_optimal, towards
from rpsls.rules.document import MIN_MOVES, UNIT, Margins, Move, Pair, Rule, RuleSet, assemble, decimal, margin_of
from rpsls.rules.names import Roster
from rpsls.rules.review import Review
from rpsls.text import abridged


class Change(Struct, frozen=True, gc=False):
    """One edit. It names the rule as it ends up, or for `remove` the rule that goes. A tie has a weight of 0."""

    op: Annotated[str, Meta(description="The kind of edit.", examples=["reverse", "add", "remove", "tie", "reweight"])]
    winner: str
    loser: str
    weight: float


class Repair(Struct, frozen=True):
    """The changes that balance a rule set, and the result. `minimal` is true when no smaller repair can exist."""

    status: Literal["not-needed", "found", "impossible", "skipped"]
    minimal: bool = False
    changes: list[Change] = []
    rule_set: RuleSet | None = None
    reason: Annotated[str | None, Meta(description="Why it is impossible, with the moves concerned.")] = None


def repair(
    review: Review, budget: Budget = UNLIMITED, *, out_of: float | None = None, limits: Limits | None = None
) -> Repair:
    """Raises `OutOfTime` if the budget is spent before any repair is found."""
    given, roster = review.rule_set, Roster(review.rule_set.moves)
    bounds = Bounds(review, out_of, limits or Limits())
    met = is_optimal(review.margins, bounds.target) if bounds.target else review.balanced
    if review.valid and met and bounds.in_range:
        return Repair("not-needed", True, [], given)
    if len(given.moves) < MIN_MOVES:
        return Repair("impossible", reason=f"A game needs at least {MIN_MOVES} different moves")

    claims, strays = _claims(given, roster)
    weights = {margin_of(rule.weight) for rules in claims.values() for rule in rules} - {0}
    try:
        margins, minimal = _nearest(bounds, weights, budget)
    except Impossible as impossible:
        return Repair("impossible", reason=str(impossible))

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


def _nearest(bounds: Bounds, weights: set[int], budget: Budget) -> Nearest:
    weight = bounds.only_weight(weights)
    start, floors = bounds.room(weight)
    if bounds.target:
        return towards(bounds.target, bounds.names, start, floors, bounds.undecided, budget)
    try:
        if weight:
            found = by_reversing(start, floors, bounds.undecided, weight, budget)
        else:
            found = by_reweighting(start, floors, bounds.undecided, budget)
    except Infeasible:
        raise Impossible(_obstacle(bounds.names, floors, bottleneck(start, floors, budget))) from None
    if any(map(sum, found.margins)):
        raise ArithmeticError("The repair is not balanced")
    return found


def _obstacle(names: list[str], floors: Margins, ahead: set[int]) -> str:
    """Why the game cannot be balanced: the moves that cannot break even alone, or else a group that cannot together."""
    moves = set(range(len(names)))

    def lead(group: set[int]) -> int:
        return sum(floors[i][j] for i, j in product(group, moves - group))

    def told(group: set[int]) -> str:
        gained = lead(group)
        return f"must {'gain' if gained > 0 else 'give up'} at least {decimal(max(gained, lead(moves - group)) / UNIT)}"

    leads = {move: max(lead({move}), lead(moves - {move})) for move in moves}
    if alone := sorted((move for move in moves if leads[move] > 0), key=lambda move: -leads[move]):
        who = abridged([names[move] for move in alone], "other move")
        return f"{who} cannot break even: within these limits {names[alone[0]]} {told({alone[0]})} overall"
    few = min(ahead, moves - ahead, key=len)
    who = abridged([names[move] for move in sorted(few)], "other move")
    return f"{who} cannot all break even: within these limits they {told(few)} against the rest"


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
