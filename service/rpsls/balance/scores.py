"""Margins as win rates. In a chart out of 100, a pair that goes 60-40 has a margin of 20 and a win rate of 0.6."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain, permutations

from rpsls.problems import Problem
from rpsls.rules.document import UNIT, Margins, decimal, margin_of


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


def win_rates(margins: Margins, out_of: float | None) -> list[float] | None:
    """Each move's, against uniform play over the others. None if the margins do not say."""
    weights = set(chain(*margins))
    if not (max(weights) <= margin_of(out_of) if out_of else weights <= {0, UNIT, -UNIT}):
        return None
    return [float(win_rate(Fraction(sum(row), len(row) - 1), out_of or 1)) for row in margins]


def out_of_range(names: Sequence[str], margins: Margins, out_of: float | None) -> Iterator[tuple[list[str], str]]:
    """Each pair whose margin no two scores could give, and a message that says so."""
    if out_of:
        most = margin_of(out_of)
        for i, j in permutations(range(len(names)), 2):
            if margins[i][j] > most:
                rule = f"{names[i]} beats {names[j]} by {decimal(margins[i][j] / UNIT)}"
                yield [names[i], names[j]], f"{rule}, which is more than a pair out of {decimal(out_of)} allows"


def require_in_range(names: Sequence[str], margins: Margins, out_of: float | None) -> None:
    for _, message in out_of_range(names, margins, out_of):
        raise MarginOutOfRange(message, "out_of")
