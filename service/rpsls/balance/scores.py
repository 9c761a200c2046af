"""Margins as win rates. In a chart out of 100, a pair that goes 60-40 has a margin of 20 and a win rate of 0.6."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain

from rpsls.problems import Problem
from rpsls.rules.document import UNIT, Margins, decimal, margin_of
from rpsls.rules.game import FIRST, SECOND, Game


class MarginOutOfRange(Problem):
    """A rule's weight is more than `out_of`."""

    status = 422
    code = "margin-out-of-range"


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
