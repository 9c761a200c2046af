"""All that can be said of a rule set's validity and balance."""

from collections.abc import Callable
from fractions import Fraction
from typing import Annotated, TypeVar

from msgspec import Meta, Struct

from rpsls.balance.budget import UNLIMITED, Budget, OutOfTime
from rpsls.balance.equilibrium import OptimalPlay, optimal_play
from rpsls.balance.exact import Exact, spelled
from rpsls.balance.repair import Repair, repair
from rpsls.balance.structure import dominators, fair_triples, symmetries
from rpsls.rules.document import UNIT, RuleSet
from rpsls.rules.findings import Finding, Findings
from rpsls.rules.identity import identify
from rpsls.rules.review import Review
from rpsls.text import counted, listed

T = TypeVar("T")

# A finding names this many better moves. `dominated_by` has them all.
_NAMED = 3


class MoveReport(Struct, frozen=True, kw_only=True):
    """How one move fares. A missing or contradicted pair is in none of its lists."""

    name: str
    beats: list[str]
    loses_to: list[str]
    ties: list[str]
    net: Annotated[float, Meta(description="Wins minus losses, by weight.")]
    probability: Annotated[Exact | None, Meta(description="The move's share in optimal play.")]
    probability_approx: float | None
    payoff_vs_optimal: Annotated[Exact | None, Meta(description="What it gains a round against optimal play.")]
    dominated_by: Annotated[list[str] | None, Meta(description="Moves that never do worse and sometimes do better.")]


class Report(Struct, frozen=True, kw_only=True):
    """A rule set's mistakes, its balance and its repair. A figure is null if the set is invalid or it was skipped."""

    id: Annotated[str | None, Meta(description="The rule set's id, if it is valid.")]
    valid: Annotated[bool, Meta(description="Every pair of moves is decided exactly once.")]
    balanced: Annotated[bool, Meta(description="Valid, and each move's wins equal its losses, by weight.")]
    findings: list[Finding]
    rule_set: RuleSet
    moves: list[MoveReport]
    playable: Annotated[bool | None, Meta(description="Every move has a share in optimal play.")]
    unique_equilibrium: Annotated[bool | None, Meta(description="There is only one optimal strategy.")]
    imbalance: Annotated[Exact | None, Meta(description="What the best move gains a round against uniform play.")]
    tie_probability: Annotated[Exact | None, Meta(description="How often uniform play draws.")]
    fair_triples: Annotated[int | None, Meta(description="How many sets of three moves form a cycle.")]
    symmetries: Annotated[str | None, Meta(description="How many renamings keep the rules, in decimal digits.")]
    repair: Repair
    skipped: Annotated[list[str], Meta(description="What ran out of time: `symmetries`, `equilibrium`, `repair`.")]


def report(review: Review, budget: Budget = UNLIMITED) -> Report:
    margins, valid, size = review.margins, review.valid, len(review.margins)
    skipped = []

    def attempt(name: str, analysis: Callable[[], T]) -> T | None:
        try:
            return analysis()
        except OutOfTime:
            skipped.append(name)
            return None

    renamings = attempt("symmetries", lambda: symmetries(margins, budget)) if valid else None
    play = attempt("equilibrium", lambda: optimal_play(margins, budget.share(0.7))) if valid else None
    mended = attempt("repair", lambda: repair(review, budget)) or Repair("skipped")
    better = dominators(margins) if valid else None
    moves = [_move(review, position, play, better) for position in range(size)]
    return Report(
        id=identify(review.rule_set) if valid else None,
        valid=valid,
        balanced=review.balanced,
        findings=_findings(review, moves),
        rule_set=review.rule_set,
        moves=moves,
        playable=all(play.probabilities) if play else None,
        unique_equilibrium=play.unique if play else None,
        imbalance=spelled(Fraction(max(map(sum, margins)), size * UNIT)) if valid else None,
        tie_probability=spelled(Fraction(sum(row.count(0) for row in margins), size**2)) if valid else None,
        fair_triples=fair_triples(margins) if valid else None,
        symmetries=str(renamings) if renamings else None,
        repair=mended,
        skipped=skipped,
    )


def _move(review: Review, i: int, play: OptimalPlay | None, better: list[list[int]] | None) -> MoveReport:
    names, row = [move.name for move in review.rule_set.moves], review.margins[i]
    level = [j for j, margin in enumerate(row) if not margin and j != i]
    return MoveReport(
        name=names[i],
        beats=[name for name, margin in zip(names, row, strict=True) if margin > 0],
        loses_to=[name for name, margin in zip(names, row, strict=True) if margin < 0],
        ties=[names[j] for j in level if (min(i, j), max(i, j)) not in review.undecided],
        net=sum(row) / UNIT,
        probability=spelled(play.probabilities[i]) if play else None,
        probability_approx=float(play.probabilities[i]) if play else None,
        payoff_vs_optimal=spelled(play.payoffs[i]) if play else None,
        dominated_by=[names[j] for j in better[i]] if better else None,
    )


def _findings(review: Review, moves: list[MoveReport]) -> list[Finding]:
    findings = Findings(review.findings)
    for move in moves:
        if better := move.dominated_by:
            named = better if len(better) <= _NAMED else [*better[:_NAMED], counted(len(better) - _NAMED, "other move")]
            message = f"{move.name} never does better than {listed(named, 'or')}, and sometimes does worse"
            findings.warning("dominated-move", message, [move.name, *better[:_NAMED]])
    for move in moves:
        if move.probability == "0":
            findings.warning("dead-move", f"{move.name} is never used in optimal play", [move.name])
    return findings.in_order()
