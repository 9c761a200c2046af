"""Whether a game is good enough to ship."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from rpsls.balance.estimate import Estimate
from rpsls.balance.report import Report
from rpsls.problems import Malformed
from rpsls.text import abridged, counted, percent

Requirement = Literal["valid", "playable", "balanced"]


class Band(NamedTuple):
    """Win rates in percent, both ends included."""

    low: float
    high: float

    def misses(self, least: float, most: float) -> bool:
        """Whether all of the rates between these, from 0 to 1, are outside."""
        return round(100 * most, 9) < self.low or round(100 * least, 9) > self.high

    def __str__(self) -> str:
        return f"{self.low:g}-{self.high:g}%"


class Gate:
    """A game must be balanced unless something else is asked. A band that is given alone takes the place of that."""

    def __init__(self, require: Requirement | None = None, band: Band | None = None) -> None:
        self.require, self.band = require or ("valid" if band else "balanced"), band

    def failures(self, report: Report, estimate: Estimate | None) -> list[str]:
        counted_games = estimate if estimate and estimate.games is not None else None
        if not report.valid:
            return ["the game is not valid"]
        failures = list(self._unmet(report, sampled=counted_games is not None))
        if self.band:
            failures += _sampled(counted_games, self.band) if counted_games else _exact(report, self.band)
        return failures

    def _unmet(self, report: Report, *, sampled: bool) -> Iterator[str]:
        advice = " at the observed win rates (to allow for chance, use --win-rate alone)" if sampled else ""
        if self.require == "balanced" and not report.balanced:
            yield f"the game is not balanced{advice}"
        if self.require == "playable" and not report.playable:
            dead = abridged([move.label for move in report.moves if move.probability == "0"], "other move")
            yield f"optimal play never uses {dead}{advice}" if dead else "optimal play was not worked out in time"

    def __str__(self) -> str:
        return f"the game is {self.require}" + (
            f", and no move is shown to be outside {self.band}" if self.band else ""
        )


def _exact(report: Report, band: Band) -> Iterator[str]:
    for move in report.moves:
        if move.win_rate is None:
            raise Malformed("These weights give no win rates. Say what a pair's two scores add up to", "out_of")
        if band.misses(move.win_rate, move.win_rate):
            yield f"{move.label} wins {100 * move.win_rate:.6g}%, which is outside {band}"


def _sampled(estimate: Estimate, band: Band) -> Iterator[str]:
    for move in estimate.moves:
        low, high = move.win_rate_low, move.win_rate_high
        if low is not None and high is not None and band.misses(low, high):
            record = f"{move.name} wins {percent(move.win_rate)} of {counted(move.games or 0, 'game')}"
            yield f"{record}, and all of its interval, {percent(low)} to {percent(high)}, is outside {band}"
