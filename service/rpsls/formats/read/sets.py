"""Choosing among the rule sets of one file."""

from collections.abc import Iterable

from rpsls.formats.read.claims import Claims
from rpsls.formats.read.options import Ambiguous, Options, Unreadable
from rpsls.formats.read.words import quoted, some
from rpsls.problems import Problem
from rpsls.rules.names import fold

MAX_SETS = 64

Found = tuple[str, Claims | Problem]
"""A rule set under the name that chooses it. A refusal waits, since it matters only if its set is the one wanted."""


def choose(found: Iterable[Found], options: Options) -> Claims | None:
    sets: dict[str, Claims | Problem] = {}
    for number, (name, result) in enumerate(found, 1):
        if number > MAX_SETS:
            raise Unreadable(f"The file holds more than {MAX_SETS} rule sets, which is the limit")
        label = " ".join(quoted(name)[1:-1].split()) or str(number)
        sets[f"{label} {number}" if fold(label) in map(fold, sets) else label] = result
    if not sets:
        return None

    wanted = [name for name in sets if options.set is None or fold(name) == fold(options.set)]
    if len(wanted) != 1:
        cause = f"no rule set {quoted(options.set)}" if options.set else f"{len(sets)} rule sets"
        raise Ambiguous(f"The file holds {cause}. Give set as {some(sets, 'or', MAX_SETS)}.", "set")
    chosen = sets[wanted[0]]
    if isinstance(chosen, Problem):
        raise chosen
    if len(sets) > 1:
        chosen.notes.insert(0, f"This is the set {quoted(wanted[0])}.")
    return chosen
