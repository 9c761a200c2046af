"""Whether a game is good enough to ship."""

from collections.abc import Iterator
from itertools import chain, combinations, product
from math import erfc, sqrt
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from rpsls.balance.limits import Limits
from rpsls.balance.scores import Band, Rates, require_in_range, scale, scoreline
from rpsls.problems import Problem
from rpsls.rules.document import UNIT
from rpsls.rules.game import FIRST, SECOND, Game
from rpsls.rules.names import label
from rpsls.rules.review import AnyReview, Review
from rpsls.text import abridged, counted, percent

if TYPE_CHECKING:
    from rpsls.balance.estimate import Estimate, MoveEstimate, PairEstimate
    from rpsls.balance.report import Report

Requirement = Literal["valid", "playable", "balanced"]

FAIR = Band(0.45, 0.55)
"""What results are held to, if nothing else is asked."""

# Among a hundred even pairs, a few go 6-0 by luck. So a pair fails only if the chance is no more than this that
# any of them would be so lopsided, were they all even.
_FALSE_ALARM = 0.1
# Past this many failing pairs, one more line counts the rest.
_MOST_PAIRS = 20


class InvalidGate(Problem):
    """No game could pass the gate."""

    status = 422
    code = "invalid-gate"


class GateResult(Struct, frozen=True):
    """Whether a game passed its gate."""

    passed: bool
    requirement: Annotated[str, Meta(description="What was asked, as a clause that is true of a game that passes.")]
    failures: Annotated[list[str], Meta(description="A clause for each way in which it did not.")]


class Bands(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The win rates that a game must keep within. Results fail only where a whole interval is outside."""

    win_rate: Annotated[Rates, Meta(description="For every move, such as [0.45, 0.55].")] | None = None
    matchup: Annotated[Rates, Meta(description="For both moves of every pair, such as [0.35, 0.65].")] | None = None

    def __post_init__(self) -> None:
        for name, rates in ("win_rate", self.win_rate), ("matchup", self.matchup):
            if rates and not Band(*rates).holds_even:
                raise InvalidGate("A band needs an end on each side of 0.5", f"gate.{name}")

    def on_results(self, estimate: "Estimate") -> GateResult:
        bands = self if self.win_rate or self.matchup else Bands(win_rate=list(FAIR))
        failures = bands._shown_by(estimate)
        return GateResult(not failures, ", and ".join(bands._clauses()), failures)

    def _clauses(self) -> Iterator[str]:
        for what, rates in ("move", self.win_rate), ("pair", self.matchup):
            if rates:
                yield f"no {what} is shown to be outside {Band(*rates)}"

    def _shown_by(self, estimate: "Estimate") -> list[str]:
        moves, pairs = [], []
        if self.win_rate:
            band = Band(*self.win_rate)
            moves = [f"{move.label} wins {_record(move, band)}" for move in estimate.moves if outside(move, band)]
        if self.matchup:
            band = Band(*self.matchup)
            first, second = estimate.moves[0].side, estimate.moves[-1].side
            uneven = [pair for pair in estimate.pairs if _luck(pair) * len(estimate.pairs) <= _FALSE_ALARM]
            for pair in sorted(uneven, key=lambda pair: -abs(pair.win_rate - 0.5)):
                for a, b, seen in (
                    (label(first, pair.a), label(second, pair.b), pair),
                    (label(second, pair.b), label(first, pair.a), pair.turned),
                ):
                    if outside(seen, band):
                        pairs.append(f"against {b}, {a} wins {_record(seen, band)}")
                        break
        return moves + _shortened(pairs)


class Gate(Bands, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What a game must be. With nothing asked, rules must be balanced, and results show no move outside 45-55%."""

    require: Annotated[Requirement, Meta(description="Default: valid if a band is given.")] | None = None

    def limits(self, review: AnyReview, out_of: float | None, given: Limits | None) -> Limits | None:
        """The limits on a repair that passes this gate and changes no more than that takes."""
        if not isinstance(review, Review) or not (self.win_rate or self.matchup):
            return given
        limits = given or Limits()
        if self.matchup and limits.max_margin is None:
            low, high = Band(*self.matchup).margins(scale(review.margins, out_of))
            if (cap := min(-low, high)) < max(chain(*review.margins), default=0):
                limits = replace(limits, max_margin=cap / UNIT)
        if self.require in (None, "valid") and limits.win_rate is None and limits.target is None:
            # Handicaps change no pair by itself, so only a band for the moves gives them less to do.
            limits = replace(limits, win_rate=self.win_rate or (None if limits.method == "handicap" else [0, 1]))
        return limits

    def judge(self, report: "Report", out_of: float | None, results: "Estimate | None" = None) -> GateResult:
        """`results` are the games from which the report's win rates were observed."""
        if self == Gate():
            asked = Gate(win_rate=list(FAIR)) if results else Gate(require="balanced")
            return asked.judge(report, out_of, results)
        requirement = ", and ".join([f"the game is {self.require or 'valid'}", *self._clauses()])
        if not report.valid:
            return GateResult(False, requirement, ["the game is not valid"])
        failures = list(self._unmet(report, " at the observed win rates" if results else ""))
        failures += self._shown_by(results) if results else self._exactly(report, out_of)
        return GateResult(not failures, requirement, failures)

    def _unmet(self, report: "Report", caveat: str) -> Iterator[str]:
        if self.require == "balanced" and not report.balanced:
            yield f"the game is not balanced{caveat}"
        if self.require == "playable" and not report.playable:
            dead = abridged([move.label for move in report.moves if move.probability == "0"], "other move")
            yield f"optimal play never uses {dead}{caveat}" if dead else "optimal play was not worked out in time"

    def _exactly(self, report: "Report", out_of: float | None) -> list[str]:
        if not (self.win_rate or self.matchup):
            return []
        game, failures = Game.of(report.rule_set), []
        require_in_range(game, out_of)
        whole = scale(game.payoffs[FIRST], out_of)
        if self.win_rate:
            band = Band(*self.win_rate)
            failures = [
                f"{move.label} wins {100 * move.win_rate:.6g}%, which is outside {band}"
                for move in report.moves
                if move.win_rate is not None and band.misses(move.win_rate, move.win_rate)
            ]
        return failures + (_shortened(list(_lopsided(game, whole, Band(*self.matchup)))) if self.matchup else [])


def outside(seen: "MoveEstimate | PairEstimate", band: Band) -> bool:
    """Whether all of the interval is."""
    low, high = seen.win_rate_low, seen.win_rate_high
    return low is not None and high is not None and band.misses(low, high)


def _luck(pair: "PairEstimate") -> float:
    """The chance that an even pair has a record at least so lopsided."""
    games = pair.games or 1
    return erfc((abs(2 * pair.win_rate - 1) * games - 1) / sqrt(2 * games))


def _record(seen: "MoveEstimate | PairEstimate", band: Band) -> str:
    record = f"{percent(seen.win_rate)} of {counted(seen.games or 0, 'game')}"
    interval = f"{percent(seen.win_rate_low)} to {percent(seen.win_rate_high)}"
    return f"{record}, and all of its interval, {interval}, is outside {band}"


def _lopsided(game: Game, out_of: float, band: Band) -> Iterator[str]:
    """The worst first."""
    ours, theirs, margins = game.labels(FIRST), game.labels(SECOND), game.payoffs[FIRST]
    rows = range(len(ours))
    pairs = product(rows, range(len(theirs))) if game.rule_set.sides else combinations(rows, 2)
    low, high = band.margins(out_of)
    beyond = [(i, j) for i, j in pairs if abs(margins[i][j]) > min(-low, high)]
    for i, j in sorted(beyond, key=lambda pair: -abs(margins[pair[0]][pair[1]])):
        yield f"{ours[i]} against {theirs[j]} goes {scoreline(margins[i][j], out_of)}, which is outside {band}"


def _shortened(pairs: list[str]) -> list[str]:
    rest = len(pairs) - _MOST_PAIRS
    return [*pairs[:_MOST_PAIRS], f"the same goes for {counted(rest, 'more pair')}"] if rest > 0 else pairs
