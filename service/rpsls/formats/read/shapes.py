"""The shapes that a file's rules come in. `propose` finds them and `apply` reads them, and neither changes one."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from msgspec import Struct

from rpsls.formats.read.language.numbers import number_of
from rpsls.formats.read.moves import Named
from rpsls.formats.read.options import Format, Options, Unreadable, quoted
from rpsls.formats.read.syntax.parts import Graph, Node, Row, Text
from rpsls.rules.document import MAX_WEIGHT, UNIT
from rpsls.rules.findings import Finding

OUTCOMES = {1: "win", 0: "draw", -1: "lose"}
_CORNER_MARK = re.compile(r" ?\\ ?| ?/ ?| vs?\.? | against ")

Columns = Mapping[str, Sequence[Node]]
Aside = tuple[str, Node]  # A move, and a value beside it that was passed over. It may be a note that holds a rule.


class Matchup(NamedTuple):
    """What every shape comes down to: a move, an opponent, and what is written beside them."""

    move: str
    opponent: str
    place: str
    text: str = ""  # An outcome, a phrase, a number or a record.
    weight: str = ""
    verb: str = ""
    games: str = ""  # How many games a row of a log stands for.
    stated: bool = False  # Words said who wins, so `direction` has no bearing.

    @property
    def pair(self) -> tuple[str, str]:
        return self.move, self.opponent

    def decided(self, side: int | None, verb: str | None = None) -> "Matchup":
        """With the outcome that words gave. Where none did, it is a win that `direction` may turn."""
        outcome = OUTCOMES[1 if side is None else side]
        move, opponent, place, _, weight, given_verb, games, _ = self
        return Matchup(move, opponent, place, outcome, weight, given_verb or verb or "", games, side is not None)


class Chart(Struct, frozen=True):
    """Each row starts with its move. `opponents` has the move of each column that holds results."""

    corner: str
    rows: Sequence[Row]
    opponents: Mapping[int, str]
    has_verbs: bool = False  # As we write them, after a winner's result and a colon.


class Pairs(Struct, frozen=True):
    """Records that each name two moves: a rule, a pair's figures, or one game of a log."""

    columns: Columns


class Lists(Struct, frozen=True):
    """Each move's opponents, under each key that lists them. A key's side is None if its words do not give one."""

    entries: Mapping[str, Sequence[Matchup]]
    sides: Mapping[str, int | None]
    damage: Mapping[str, tuple[str, str]] = {}  # For lists of attacks, each key's multiplier, and "dealt" or "taken".
    stakes: Sequence[str] = ()  # The keys of numbers that stand beside a move and its only opponent.


class Sentences(Struct, frozen=True):
    """Each rule's text is its verb."""

    rules: Sequence[Matchup]


Shape = Chart | Pairs | Lists | Graph | Sentences


class Source(Struct, frozen=True):
    """One rule set of a file, and what the file says around it. With a full set of options, it is a reading."""

    shape: Shape
    format: Format = "json"
    says: Options = Options()  # What the file settles by itself, as our own exports do.
    moves: Sequence[Named] = ()  # With none, any name that is mentioned is a move.
    second_moves: Sequence[Named] = ()  # Those of the columns, where they are not the rows'.
    side_names: tuple[str, str] | None = None
    ties: Sequence[Matchup] = ()
    name: str | None = None
    credit: str | None = None
    out_of: float | None = None
    # Evidence for guesses.
    labels: Sequence[str] = ()  # Keys and corners, which may name the rows.
    captions: Sequence[str] = ()  # Titles and comments.
    question: str = ""  # To be asked if no convention says who wins.
    is_last_resort: bool = False  # Any list of names or table of numbers has this shape.
    # What is outside the shape.
    remarks: Sequence[Text] = ()  # Other lines, which may hold rules.
    asides: Sequence[Aside] = ()
    other_rules: Sequence[Matchup] = ()  # Those of a README's blocks that were passed over.
    notes: Sequence[str] = ()
    findings: Sequence[Finding] = ()


def texts_of(cells: Iterable[Matchup]) -> Counter[str]:
    """How often each text comes, but for the blank."""
    return Counter(filter(None, map(itemgetter(3), cells)))


def sides_in(corner: str) -> tuple[str, str] | None:
    """The two names of `Attacker \\ Defender`."""
    first, *rest = (name.strip(" ↓→") for name in _CORNER_MARK.split(corner))
    return (first, rest[0]) if len(rest) == 1 and first and rest[0] else None


def out_of(text: str, place: str) -> float | None:
    """What a file says that a pair's two scores add up to."""
    if text and not 1 / UNIT <= float(number_of(text) or 0) <= MAX_WEIGHT:
        raise Unreadable(f"The total {quoted(text)} at {place} must be a number from 0.000001 to {MAX_WEIGHT}")
    return float(number_of(text) or 0) or None
