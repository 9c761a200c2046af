"""An estimate's figures in words, for the terminal and the picture alike."""

from rpsls.balance.estimate import DEAD, DOUBTFUL

DEAD_MEANS = f"under a {DEAD:.0%} chance of any part in optimal play"
DOUBTFUL_MEANS = f"under a {DOUBTFUL:.0%} chance of any part in optimal play"
SHARE_MEANS = "A share is a move's average part in optimal play, over the charts that these results make plausible."


def between(low: float | None, high: float | None) -> str:
    """`47.1-56.9%`."""
    return "-" if low is None or high is None else f"{100 * low:.1f}-{high:.1%}"


def chance(part: float | None) -> str:
    """`84%`. A sample shows nothing to be certain. Rounded down, so that it never crosses the limit for a dead move."""
    if part is None:
        return "-"
    return "<1%" if part < 0.01 else ">99%" if part > 0.99 else f"{int(round(100 * part, 6))}%"
