"""Constraints on text that comes in, and the phrasing of text that goes out."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

MAX_NAME = 64


def matching(pattern: str, meaning: str) -> Meta:
    """Constrain a whole string. The meaning rides in a regex comment, so that a refusal can quote it."""
    # Python's `$` would let a trailing newline through.
    return Meta(pattern=rf"(?#{meaning})^{pattern}\Z")


# Control characters cannot be written in XML, and a terminal would obey them.
_CONTROL = r"\x00-\x1f\x7f-\x9f\ufffe\uffff"
_SPACE = r" \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_ONE_LINE = matching(
    f"[{_SPACE}]*[^{_SPACE}{_CONTROL}][^{_CONTROL}]*", "one line of text, not blank and with no control characters"
)

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME), _ONE_LINE]
Phrase = Annotated[str, Meta(min_length=1, max_length=256), _ONE_LINE]


def counted(number: int, noun: str) -> str:
    """`1 move`, `2 moves`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Sequence[str], last: str = "and") -> str:
    """`Rock, Paper and Scissors`."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def abridged(words: Sequence[str], noun: str, most: int = 8, last: str = "and") -> str:
    """`Rock, Paper and 3 other moves`."""
    return listed(words if len(words) <= most else [*words[:most], counted(len(words) - most, noun)], last)


def percent(part: float | None) -> str:
    """`52.4%`. Only none and all are shown as `0%` and `100%`."""
    if part is None:
        return "-"
    if part in (0, 1):
        return f"{part:.0%}"
    return "<0.1%" if part < 0.0005 else ">99.9%" if part >= 0.9995 else f"{part:.1%}"
