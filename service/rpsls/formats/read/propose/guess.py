"""What is proposed for an option that the caller left open."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

Way = Mapping[str, Any]  # Values by option.


class Guess(NamedTuple):
    """The ways that fit equally well, best first. `message` is a question, or else what was assumed, if anything."""

    option: str
    ways: Sequence[Way]
    message: str
    is_question: bool


def assume(option: str, value: object, message: str = "") -> Guess:
    """With no message, the file's own words gave the value."""
    return Guess(option, [{option: value}], message, is_question=False)


def ask(option: str, values: Iterable[object], question: str) -> Guess:
    """A value may be a way that sets several options."""
    return Guess(option, [v if isinstance(v, dict) else {option: v} for v in values], question, is_question=True)
