"""The rule sets that are found in one file."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from rpsls.formats.read.options import NotRules, Unreadable, quoted
from rpsls.formats.read.shapes import Source
from rpsls.problems import Problem
from rpsls.rules.names import fold

MAX_SETS = 64

Found = tuple[str, Source | Problem]
"""A rule set under the name that chooses it. A refusal waits, since it matters only if its set is the one wanted."""


def attempt(find: Callable[[], Source | None], name: str = "", **more: Sequence[Any]) -> list[Found]:
    """A rule set, a refusal or nothing."""
    try:
        return [(name, extended(source, **more))] if (source := find()) else []
    except Problem as problem:
        return [(name, problem)]


def extended(source: Source, **more: Sequence[Any]) -> Source:
    """With more captions, labels, remarks or notes."""
    return replace(source, **{field: [*getattr(source, field), *values] for field, values in more.items()})


def likely(found: Sequence[Found]) -> list[Found]:
    unlikely = (isinstance(x, NotRules) or (isinstance(x, Source) and x.is_last_resort) for _, x in found)
    return [each for each, is_unlikely in zip(found, unlikely, strict=True) if not is_unlikely]


def last_resort(found: Sequence[Found]) -> list[Found]:
    """Where nothing is likely: whatever could be rules, or else the first refusal."""
    return [each for each in found if isinstance(each[1], Source)] or [*found[:1]]


def labelled(found: Sequence[Found]) -> dict[str, Source | Problem]:
    """By the distinct names that the option `set` takes."""
    if len(found) > MAX_SETS:
        raise Unreadable(f"The file holds more than {MAX_SETS} rule sets, which is the limit")
    sets: dict[str, Source | Problem] = {}
    for number, (name, result) in enumerate(found, 1):
        label = " ".join(quoted(name)[1:-1].split()) or str(number)
        sets[f"{label} {number}" if fold(label) in map(fold, sets) else label] = result
    return sets
