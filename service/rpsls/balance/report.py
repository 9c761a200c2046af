"""All that can be said of a rule set's validity and balance."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import Annotated, TypeVar

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from rpsls.balance.budget import UNLIMITED, Budget, OutOfTime
from rpsls.balance.equilibrium import Mix, optimal_play
from rpsls.balance.exact import Exact, roughly, spelled
from rpsls.balance.gate import Gate, GateResult
from rpsls.balance.limits import Limits
from rpsls.balance.multipliers import Multipliers, require_chart_of
from rpsls.balance.near_misses import misses
from rpsls.balance.obstacles import add_two
from rpsls.balance.repair import Repair, repair
from rpsls.balance.scores import out_of_range, win_rates
from rpsls.balance.structure import dominators, fair_triples, symmetries
from rpsls.balance.two_sides import optimal_sides
from rpsls.rules.document import UNIT, RuleSet
from rpsls.rules.findings import Finding, Findings
from rpsls.rules.game import FIRST, SECOND, TwoSidedGame, TwoSidedRuleSet
from rpsls.rules.identity import identify
from rpsls.rules.names import Roster, label
from rpsls.rules.review import AnyReview, Review, TwoSidedReview
from rpsls.text import abridged

T = TypeVar("T")

# A finding names this many better moves. `dominated_by` has them all.
_NAMED = 3
# Working out by how much dead moves miss is not worth more than this.
_MISS_SECONDS = 1


class MoveReport(Struct, frozen=True, kw_only=True):
    """How one move fares. A missing or contradicted pair is in none of its lists."""

    name: str
    side: Annotated[str | None, Meta(description="Its side's name. Null in a game of one chart.")] = None
    beats: list[str]
    loses_to: list[str]
    ties: list[str]
    net: Annotated[float, Meta(description="Wins minus losses, by weight.")]
    win_rate: Annotated[
        float | None, Meta(description="Against uniform play over the other moves. A weighted set needs `out_of`.")
    ]
    probability: Annotated[Exact | None, Meta(description="The move's share in optimal play.")]
    probability_approx: float | None
    payoff_vs_optimal: Annotated[
        Exact | None, Meta(description="What it gains a round against optimal play, less the value for its side.")
    ]
    dominated_by: Annotated[list[str] | None, Meta(description="Moves that never do worse and sometimes do better.")]

    @property
    def label(self) -> str:
        return label(self.side, self.name)


class Report(Struct, frozen=True, kw_only=True):
    """A rule set's mistakes, its balance and its repair. A figure is null if the set is invalid or it was skipped."""

    id: Annotated[str | None, Meta(description="The rule set's id, if it is valid.")] = None
    valid: Annotated[bool, Meta(description="Every pair of moves is decided exactly once.")]
    balanced: Annotated[bool, Meta(description="Valid, and each move's wins equal its losses, by weight.")]
    findings: list[Finding]
    rule_set: RuleSet
    moves: list[MoveReport]
    value: Annotated[Exact | None, Meta(description="What the first side gains a round under optimal play.")] = None
    value_approx: float | None = None
    playable: Annotated[bool | None, Meta(description="Every move has a share in optimal play.")] = None
    unique_equilibrium: Annotated[bool | None, Meta(description="There is only one optimal strategy.")] = None
    imbalance: Annotated[Exact | None, Meta(description="What the best move gains a round against uniform play.")] = (
        None
    )
    tie_probability: Annotated[Exact | None, Meta(description="How often uniform play draws.")] = None
    fair_triples: Annotated[int | None, Meta(description="How many sets of three moves form a cycle.")] = None
    symmetries: Annotated[str | None, Meta(description="How many renamings keep the rules, in decimal digits.")] = None
    repair: Repair = field(default_factory=lambda: Repair("skipped"))
    gate: Annotated[GateResult | None, Meta(description="Whether the game is good enough to ship.")] = None
    skipped: Annotated[
        list[str], Meta(description="What ran out of time, such as `symmetries`, `equilibrium` or `repair`.")
    ]


def report(
    review: AnyReview,
    budget: Budget = UNLIMITED,
    *,
    out_of: float | None = None,
    limits: Limits | None = None,
    multipliers: Multipliers | None = None,
    gate: Gate | None = None,
) -> Report:
    """`out_of` takes the place of the rule set's own. The repair keeps to `limits`, and aims to pass the `gate`."""
    out_of, gate = out_of or review.rule_set.out_of, gate or Gate()
    if multipliers is not None:
        require_chart_of(review, multipliers)
    if isinstance(review, TwoSidedReview):
        if limits and limits != Limits():
            raise TwoSidedRuleSet.refusing("A repair", "repair")
        found = _of_two_sides(review, budget, out_of)
    else:
        found = _of_one_chart(review, budget, out_of, gate.limits(review, out_of, limits), multipliers)
    return replace(found, gate=gate.judge(found, out_of))


def _of_one_chart(
    review: Review, budget: Budget, out_of: float | None, limits: Limits | None, multipliers: Multipliers | None
) -> Report:
    margins, valid, size = review.margins, review.valid, len(review.margins)
    # Before any work is done, since a name in the limits may be unknown.
    target = limits.resolved(Roster(review.rule_set.moves))[1] if limits else None
    skipped: list[str] = []
    renamings = _attempt(skipped, "symmetries", lambda: symmetries(margins, budget)) if valid else None
    play = _attempt(skipped, "equilibrium", lambda: optimal_play(margins, budget.share(0.7))) if valid else None
    mending = partial(repair, review, budget, out_of=out_of, limits=limits, multipliers=multipliers)
    mended = _attempt(skipped, "repair", mending) or Repair("skipped")
    mix = play and (_attempt(skipped, "evenest-strategy", lambda: play.evenest(budget.share(0.5))) or play)
    rates = win_rates(margins, out_of) if valid else None
    better = dominators(margins) if valid else None
    moves = [_move(review, position, mix, better, rates[position] if rates else None) for position in range(size)]
    findings = _findings(review, mended, out_of, target)
    missed = misses(margins, play, budget.share(0.5, most=_MISS_SECONDS), unique=play.unique) if play else {}
    _warn_of_weak_moves(moves, missed, findings, unique=bool(play and play.unique))
    return Report(
        id=identify(review.rule_set) if valid else None,
        valid=valid,
        balanced=review.balanced,
        findings=findings.in_order(),
        rule_set=review.rule_set,
        moves=moves,
        value="0" if valid else None,
        value_approx=0.0 if valid else None,
        playable=all(play.probabilities) if play else None,
        unique_equilibrium=play.unique if play else None,
        imbalance=spelled(Fraction(max(map(sum, margins)), size * UNIT)) if valid else None,
        tie_probability=spelled(Fraction(sum(row.count(0) for row in margins), size**2)) if valid else None,
        fair_triples=fair_triples(margins) if valid else None,
        symmetries=str(renamings) if renamings else None,
        repair=mended,
        skipped=skipped,
    )


def _of_two_sides(review: TwoSidedReview, budget: Budget, out_of: float | None) -> Report:
    """Repair, cycles and symmetries have no meaning here. An invalid rule set has only its findings."""
    if not review.valid:
        return Report(
            valid=False, balanced=False, findings=review.findings, rule_set=review.rule_set, moves=[], skipped=[]
        )
    game, findings = review.game(), Findings(review.findings)
    skipped: list[str] = []
    play = _attempt(skipped, "equilibrium", lambda: optimal_sides(game.payoffs, budget.share(0.8)))
    mixes = None
    if play:
        mixes = _attempt(skipped, "evenest-strategy", lambda: play.evenest(budget.share(0.7))) or play.mixes
    moves = [move for side in (FIRST, SECOND) for move in _moves_of_side(game, side, mixes, out_of)]
    for side in FIRST, SECOND:
        for _, message in out_of_range(game.labels(side), game.payoffs[side], out_of, game.labels(1 - side)):
            findings.warning("margin-out-of-range", message)
    missed: dict[int, float] = {}
    if play:
        for side, first in (FIRST, 0), (SECOND, len(game.payoffs[FIRST])):
            time = budget.share(0.4, most=_MISS_SECONDS)
            found = misses(game.payoffs[side], play.mixes[1 - side], time, unique=play.unique)
            missed |= {first + move: miss for move, miss in found.items()}
    _warn_of_weak_moves(moves, missed, findings, unique=bool(play and play.unique))
    cells = list(chain(*game.payoffs[FIRST]))
    return Report(
        id=game.id,
        valid=True,
        balanced=game.balanced,
        findings=findings.in_order(),
        rule_set=game.rule_set,
        moves=moves,
        value=spelled(play.value) if play else None,
        value_approx=float(play.value) if play else None,
        playable=all(move.probability != "0" for move in moves) if play else None,
        unique_equilibrium=play.unique if play else None,
        imbalance=spelled(max(Fraction(sum(row), len(row) * UNIT) for row in chain(*game.payoffs))),
        tie_probability=spelled(Fraction(cells.count(0), len(cells))),
        skipped=skipped,
    )


def _attempt(skipped: list[str], name: str, analysis: Callable[[], T]) -> T | None:
    try:
        return analysis()
    except OutOfTime:
        skipped.append(name)
        return None


def _moves_of_side(
    game: TwoSidedGame, side: int, mixes: tuple[Mix, Mix] | None, out_of: float | None
) -> Iterator[MoveReport]:
    names, opponents, table = game.rosters[side].names, game.rosters[1 - side].names, game.payoffs[side]
    rates, better = win_rates(table, out_of, two_sided=True), dominators(table)
    value = max(mixes[1 - side].payoffs) if mixes else 0
    for i, row in enumerate(table):
        yield MoveReport(
            name=names[i],
            side=game.side_names[side],
            beats=[name for name, payoff in zip(opponents, row, strict=True) if payoff > 0],
            loses_to=[name for name, payoff in zip(opponents, row, strict=True) if payoff < 0],
            ties=[name for name, payoff in zip(opponents, row, strict=True) if not payoff],
            net=sum(row) / UNIT,
            win_rate=rates[i] if rates else None,
            probability=spelled(mixes[side].probabilities[i]) if mixes else None,
            probability_approx=float(mixes[side].probabilities[i]) if mixes else None,
            payoff_vs_optimal=spelled(mixes[1 - side].payoffs[i] - value) if mixes else None,
            dominated_by=[names[j] for j in better[i]],
        )


def _move(review: Review, i: int, play: Mix | None, better: list[list[int]] | None, rate: float | None) -> MoveReport:
    names, row = [move.name for move in review.rule_set.moves], review.margins[i]
    level = [j for j, margin in enumerate(row) if not margin and j != i]
    return MoveReport(
        name=names[i],
        beats=[name for name, margin in zip(names, row, strict=True) if margin > 0],
        loses_to=[name for name, margin in zip(names, row, strict=True) if margin < 0],
        ties=[names[j] for j in level if (min(i, j), max(i, j)) not in review.undecided],
        net=sum(row) / UNIT,
        win_rate=rate,
        probability=spelled(play.probabilities[i]) if play else None,
        probability_approx=float(play.probabilities[i]) if play else None,
        payoff_vs_optimal=spelled(play.payoffs[i]) if play else None,
        dominated_by=[names[j] for j in better[i]] if better else None,
    )


def _findings(review: Review, mended: Repair, out_of: float | None, target: list[int] | None) -> Findings:
    findings, names = Findings(review.findings), [move.name for move in review.rule_set.moves]
    for pair, message in out_of_range(names, review.margins, out_of):
        findings.warning("margin-out-of-range", message, pair)
    for name, row in zip(names, review.margins, strict=True):
        if review.valid and review.rule_set.rules and not any(row):
            findings.warning("idle-move", f"{name} ties with every move, so playing it decides nothing", [name])
        elif mended.status == "impossible" and mended.reason == add_two(name):
            findings.warning(
                "idle-move", f"{name} could only tie with every move, if the game is to be balanced", [name]
            )
    if target and (used := sum(map(bool, target))) % 2 == 0:
        message = f"The target uses an even number of moves ({used}), so other mixes of them are optimal too"
        findings.warning("even-target", message)
    return findings


def _warn_of_weak_moves(moves: list[MoveReport], missed: dict[int, float], findings: Findings, *, unique: bool) -> None:
    for move in moves:
        if better := move.dominated_by:
            named = abridged(better, "other move", _NAMED, "or")
            message = f"{move.label} never does better than {named}, and sometimes does worse"
            findings.warning("dominated-move", message, [move.name, *better[:_NAMED]])
    for position, move in enumerate(moves):
        if move.probability == "0":
            message = f"{move.label} is never used in optimal play"
            if position in missed:
                message += f": it misses by a margin of {roughly(missed[position])}{'' if unique else ' at most'}"
            findings.warning("dead-move", message, [move.name])
