"""Lists of rule sets that are too long for one reply."""

from collections.abc import Callable
from typing import Annotated

from msgspec import Meta, Struct

from rpsls.rules.document import MAX_PAIRS, RuleSet
from rpsls.text import matching

DEFAULT_LIMIT = 10

# Counts outgrow the numbers that JSON parsers keep exact. The largest, of extensions to 255 moves, has 76 digits.
Digits = Annotated[str, matching("[0-9]{1,80}", "a whole number in decimal digits")]
Limit = Annotated[int, Meta(ge=0, le=100, description="The most rule sets to give. Large ones come fewer to a page.")]


class Page(Struct, frozen=True):
    """Some of `count` rule sets. `next_offset` is the `offset` of the next page, and null on the last."""

    count: Digits
    rule_sets: list[RuleSet]
    next_offset: Digits | None


def span(count: int, offset: int, limit: int, size: int) -> range:
    """Which rule sets of `size` moves a page holds. It is never larger than the largest game."""
    return range(offset, min(offset + min(limit, MAX_PAIRS // size**2), count))


def page(count: int, indexes: range, rule_set_at: Callable[[int], RuleSet]) -> Page:
    return Page(str(count), list(map(rule_set_at, indexes)), str(indexes.stop) if indexes.stop < count else None)
