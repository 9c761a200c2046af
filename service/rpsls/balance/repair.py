"""The smallest change that makes a rule set valid and balanced, told as edits to its rules."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from rpsls.balance.budget import UNLIMITED, Budget
from rpsls.balance.flows import by_reversing, by_reweighting
from rpsls.balance.handicaps import Handicap, by_handicaps
from rpsls.balance.highs import Infeasible
from rpsls.balance.limits import Bounds, Impossible, Limits
from rpsls.balance.multipliers import CellChange, Multipliers, by_cells, changed_cells, margins_in
from rpsls.balance.obstacles import add_two, explained, newcomers, obstacle
from rpsls.balance.target import is_optimal, towards
from rpsls.rules.document import MIN_MOVES, UNIT, Margins, Move, Pair, Rule, RuleSet, assemble, margin_of
from rpsls.rules.names import Roster
from rpsls.rules.review import Review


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
    reason: Annotated[str | None, Meta(description="Why it is impossible, or what would be better.")] = None
    handicaps: Annotated[list[Handicap], Meta(description="With the method `handicap`, one for each move.")] = []
    multipliers: Multipliers | None = None
    cells: Annotated[list[CellChange], Meta(description="The multipliers that changed.")] = []


class _Mended(NamedTuple):
    margins: Margins
    minimal: bool
    handicaps: Sequence[Handicap] = ()
    multipliers: Multipliers | None = None


def repair(
    review: Review,
    budget: Budget = UNLIMITED,
    *,
    out_of: float | None = None,
    limits: Limits | None = None,
    multipliers: Multipliers | None = None,
) -> Repair:
    """`multipliers` are the chart that gave the margins. Raises `OutOfTime` if no repair is found in the budget."""
    given, roster, limits = review.rule_set, Roster(review.rule_set.moves), limits or Limits()
    claims, strays = _claims(given, roster)
    weights = {margin_of(rule.weight) for rules in claims.values() for rule in rules} - {0}
    bounds = Bounds(review, weights, out_of or given.out_of, limits)
    # A chart's few values can seldom meet a target, and handicaps would give it new ones.
    multipliers = None if limits.method or bounds.target else multipliers
    other_aim = limits.band or limits.method == "handicap" or bounds.target or multipliers
    added = [] if other_aim else newcomers(review.margins)

    met = is_optimal(review.margins, bounds.target) if bounds.target else bounds.nets.hold(review.margins)
    if review.valid and met and bounds.in_range:
        advice = add_two(roster.names[added[0]]) if added else None
        return Repair("not-needed", True, [], given, advice, multipliers=multipliers)
    if len(given.moves) < MIN_MOVES:
        return Repair("impossible", reason=f"A game needs at least {MIN_MOVES} different moves")
    try:
        mended = _capped(bounds, multipliers, budget)
    except Impossible as impossible:
        reason = explained(impossible, bounds, lambda fewer: _nearest(fewer, multipliers, budget.share(0.3)))
        return Repair("impossible", reason=reason)

    advice = None
    if idle := [move for move in added if not any(mended.margins[move])]:
        advice = add_two(roster.names[idle[0]])
        if not (other := _keeping_a_rule_of(idle[0], bounds, budget)):
            return Repair("impossible", reason=advice)
        mended = other

    margins, changes = mended.margins, [_change("remove", rule) for rule in strays]
    for i, j in combinations(range(len(margins)), 2):
        if margins[i][j] != review.margins[i][j] or (i, j) in review.undecided:
            changes += _edits(claims[i, j], _rule(roster, margins, i, j), (i, j) in review.undecided)
    verbs = {
        (roster.find(rule.winner), roster.find(rule.loser)): rule.verb
        for rules in claims.values()
        for rule in reversed(rules)
        if rule.weight
    }
    result = assemble(_distinct(roster), margins, verbs, given.name, given.credit, given.out_of and bounds.out_of)
    cells = changed_cells(roster.names, multipliers, mended.multipliers) if multipliers and mended.multipliers else []
    return Repair("found", mended.minimal, changes, result, advice, list(mended.handicaps), mended.multipliers, cells)


def _capped(bounds: Bounds, multipliers: Multipliers | None, budget: Budget) -> _Mended:
    """With no pair more lopsided than the worst was, unless the limits set another cap or leave no such repair."""
    worst = max(bounds.weights, default=0)
    if bounds.limits.max_margin is None and bounds.limits.method != "handicap" and 0 < worst < bounds.largest:
        with suppress(Impossible):
            return _nearest(bounds.but(max_margin=worst / UNIT), multipliers, budget)
    return _nearest(bounds, multipliers, budget)


def _nearest(bounds: Bounds, multipliers: Multipliers | None, budget: Budget) -> _Mended:
    if bounds.limits.method == "handicap":
        margins, handicaps = by_handicaps(bounds, budget)
        return _Mended(margins, False, handicaps)
    weight = None if multipliers else bounds.only_weight
    start, floors = bounds.room(weight)
    if bounds.target:
        return _Mended(*towards(bounds.target, bounds.names, start, floors, bounds.undecided, budget))
    try:
        if multipliers:
            chart, minimal = by_cells(multipliers, floors, bounds.nets, budget)
            mended = _Mended(margins_in(chart), minimal, multipliers=chart)
        elif weight:
            mended = _Mended(*by_reversing(start, floors, bounds.undecided, weight, budget, bounds.nets))
        else:
            mended = _Mended(*by_reweighting(start, floors, bounds.undecided, budget, bounds.nets))
    except Infeasible:
        raise Impossible(obstacle(bounds, start, floors, budget, weight or 1)) from None
    if not bounds.nets.hold(mended.margins):
        raise ArithmeticError("The repair is not balanced")
    return mended


def _keeping_a_rule_of(move: int, bounds: Bounds, budget: Budget) -> _Mended | None:
    """A repair in which the move still wins or loses, if it was given a rule and the limits allow. Not the smallest."""
    if rules := [[bounds.names[move], bounds.names[other]] for other, by in enumerate(bounds.margins[move]) if by]:
        with suppress(Impossible):
            keeping = bounds.but(keep=[*(bounds.limits.keep or ()), rules[0]])
            return _capped(keeping, None, budget)._replace(minimal=False)
    return None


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
