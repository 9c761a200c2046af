"""Margins as win rates. In a chart out of 100, a pair that goes 60-40 has a margin of 20 and a win rate of 0.6."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain
from typing import Annotated, NamedTuple

from msgspec import Meta

from rpsls.problems import Problem
from rpsls.rules.document import UNIT, Margins, decimal, margin_of
from rpsls.rules.game import FIRST, SECOND, Game

Rates = Annotated[list[Annotated[float, Meta(ge=0, le=1)]], Meta(min_length=2, max_length=2)]
"""A `Band` as it is sent."""


class Band(NamedTuple):
    """Win rates from 0 to 1, both ends included."""

    low: float
    high: float

    @property
    def holds_even(self) -> bool:
        return self.low <= 0.5 <= self.high

    def misses(self, least: float, most: float) -> bool:
        """Whether all of the rates between these are outside."""
        return round(most - self.low, 11) < 0 or round(least - self.high, 11) > 0

    def margins(self, out_of: float, pairs: int = 1) -> tuple[int, int]:
        """The least and the most that the margins of so many pairs may add up to."""
        low, high = (int((2 * Fraction(repr(rate)) - 1) * margin_of(out_of) * pairs) for rate in self)
        return low, high

    def __str__(self) -> str:
        return f"{100 * self.low:g}-{100 * self.high:g}%"


class MarginOutOfRange(Problem):
    """A rule's weight is more than `out_of`."""

    status = 422
    code = "margin-out-of-range"


class NoWinRates(Problem):
    """A band of win rates was given for weights that have no `out_of`."""

    status = 422
    code = "no-win-rates"


def win_rate(margin: Fraction | int, out_of: float) -> Fraction:
    return (1 + Fraction(margin, margin_of(out_of))) / 2


def score(margin: int, out_of: float) -> str:
    """The side's score, in full: half of an odd margin has a seventh decimal."""
    return f"{(margin_of(out_of) + margin) / (2 * UNIT):.7f}".rstrip("0").rstrip(".")


def scoreline(margin: int, out_of: float) -> str:
    """`60-40`."""
    return f"{score(margin, out_of)}-{score(-margin, out_of)}"


def rounded(margin: int, out_of: float) -> int:
    """So that a score out of 100 has one decimal, unless that would make a tie of a win."""
    return 2 * round(margin // 2, 4 - len(str(margin_of(out_of)))) or margin


def win_rates(margins: Margins, out_of: float | None, *, two_sided: bool = False) -> list[float] | None:
    """Each move's, against uniform play over the other moves or the other side. None if the margins do not say."""
    weights = set(map(abs, chain(*margins)))
    if not (max(weights) <= margin_of(out_of) if out_of else weights <= {0, UNIT}):
        return None
    opponents = len(margins[0]) if two_sided else len(margins) - 1
    return [float(win_rate(Fraction(sum(row), opponents), out_of or 1)) for row in margins]


def scale(margins: Margins, out_of: float | None) -> float:
    """What a pair's two scores add up to, for whatever needs win rates. In a game of plain wins it is 1."""
    if not out_of and not set(chain(*margins)) <= {0, UNIT, -UNIT}:
        raise NoWinRates("These weights give no win rates. Say what a pair's two scores add up to", "out_of")
    return out_of or 1


def out_of_range(
    names: Sequence[str], margins: Margins, out_of: float | None, opponents: Sequence[str] | None = None
) -> Iterator[tuple[list[str], str]]:
    """Each win whose margin no two scores could give, and a message that says so. `opponents` are another side's."""
    if out_of:
        most = margin_of(out_of)
        for name, row in zip(names, margins, strict=True):
            for opponent, margin in zip(opponents or names, row, strict=True):
                if margin > most:
                    rule = f"{name} beats {opponent} by {decimal(margin / UNIT)}"
                    yield [name, opponent], f"{rule}, which is more than a pair out of {decimal(out_of)} allows"


def require_in_range(game: Game, out_of: float | None) -> None:
    for side in FIRST, SECOND:
        for _, message in out_of_range(game.labels(side), game.payoffs[side], out_of, game.labels(1 - side)):
            raise MarginOutOfRange(message, "out_of")
