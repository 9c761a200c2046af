"""Figures in words, for the terminal and the picture alike."""

from collections.abc import Sequence

from rpsls.balance.estimate import DEAD, DOUBTFUL
from rpsls.rules.document import Side
from rpsls.text import percent

DEAD_MEANS = f"under a {DEAD:.0%} chance of any part in optimal play"
DOUBTFUL_MEANS = f"under a {DOUBTFUL:.0%} chance of any part in optimal play"
SHARE_MEANS = "A share is a move's average part in optimal play, over the charts that these results make plausible."


def advantage(sides: Sequence[Side], value: float, out_of: float | None) -> str:
    """What optimal play is worth to the side that it favours. `value` is the first side's."""
    if not value:
        return "Under optimal play neither side gains."
    rate = f", and wins {percent((1 + abs(value) / out_of) / 2)}" if out_of and abs(value) <= out_of else ""
    return f"Under optimal play {sides[value < 0].name} gains {abs(value):.5g} a round{rate}."


def between(low: float | None, high: float | None) -> str:
    """`47.1-56.9%`."""
    return "-" if low is None or high is None else f"{100 * low:.1f}-{high:.1%}"


def chance(part: float | None) -> str:
    """`84%`. A sample shows nothing to be certain. Rounded down, so that it never crosses the limit for a dead move."""
    if part is None:
        return "-"
    return "<1%" if part < 0.01 else ">99%" if part > 0.99 else f"{int(round(100 * part, 6))}%"
