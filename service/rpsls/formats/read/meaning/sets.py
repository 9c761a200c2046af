"""Choosing among the rule sets of one file."""

from collections.abc import Callable, Sequence

from rpsls.formats.read.meaning.rulebook import Rulebook
from rpsls.formats.read.options import Ambiguous, NotRules, Options, Unreadable, quoted, some
from rpsls.problems import Problem
from rpsls.rules.names import fold

MAX_SETS = 64

Found = tuple[str, Rulebook | Problem]
"""A rule set under the name that chooses it. A refusal waits, since it matters only if its set is the one wanted."""


def attempt(read: Callable[[Rulebook], bool], options: Options, captions: Sequence[str], name: str = "") -> list[Found]:
    """What a reader finds: a rule set, a refusal or nothing."""
    book = Rulebook(options)
    book.consider(*captions)
    try:
        return [(name, book)] if read(book) else []
    except Problem as problem:
        return [(name, problem)]


def likely(found: Sequence[Found]) -> list[Found]:
    return [(name, result) for name, result in found if not isinstance(result, NotRules)]


def choose(found: Sequence[Found], options: Options) -> Rulebook:
    if len(found) > MAX_SETS:
        raise Unreadable(f"The file holds more than {MAX_SETS} rule sets, which is the limit")
    sets: dict[str, Rulebook | Problem] = {}
    for number, (name, result) in enumerate(found, 1):
        label = " ".join(quoted(name)[1:-1].split()) or str(number)
        sets[f"{label} {number}" if fold(label) in map(fold, sets) else label] = result
    only = [name for name, _ in found] == [""]
    wanted = [name for name in sets if not options.set or only or fold(name) == fold(options.set)]
    if len(wanted) != 1:
        cause = f"no rule set {quoted(options.set)}" if options.set else f"{len(sets)} rule sets"
        raise Ambiguous(f"The file holds {cause}. Give set as {some(sets, 'or', MAX_SETS)}.", "set", {"set": [*sets]})
    if isinstance(chosen := sets[wanted[0]], Problem):
        raise chosen
    if len(sets) > 1:
        chosen.notes.insert(0, f"This is the set {quoted(wanted[0])}.")
        chosen.offer("set", sets)
    return chosen
