"""What one part of a file says of its moves, where it says it, and what had to be assumed or left out."""

from collections.abc import Iterable
from itertools import islice
from typing import Literal, NamedTuple

from msgspec import Struct, field

from rpsls.balance.results import Tally
from rpsls.formats.read.meaning.moves import Moves, checked
from rpsls.formats.read.meaning.numbers import number_of
from rpsls.formats.read.meaning.vocabulary import LOSS, TIE, WIN, hints_at_losses
from rpsls.formats.read.options import Ambiguous, Assumption, Choices, Options, Unreadable, quoted, some
from rpsls.formats.read.syntax.parts import MAX_COLUMNS, limit
from rpsls.rules.document import MAX_PAIRS, MAX_WEIGHT, UNIT
from rpsls.rules.findings import Findings
from rpsls.text import MAX_NAME


class Matchup(NamedTuple):
    """What every shape of file comes down to: a move, an opponent, and what is written beside them."""

    move: str
    opponent: str
    place: str
    text: str = ""  # An outcome, a phrase, a number or a record, whose meaning is still to be found.
    weight: str = ""
    verb: str = ""  # Given as such, so that it says nothing of who wins.
    games: str = ""  # How many games a row of a log stands for.

    @property
    def pair(self) -> tuple[str, str]:
        return self.move, self.opponent


class Statement(Struct, gc=False):
    """A win for `first`, or a tie."""

    first: str
    second: str
    tie: bool
    verb: str | None
    weight: float | None
    place: str


class Rulebook(Struct, eq=False):
    """Every reader fills one of these, with statements or else with a tally."""

    options: Options
    moves: Moves = field(default_factory=Moves)
    statements: list[Statement] = []
    unanswered: dict[tuple[str, str, int], Statement] = {}  # Those that the opponent has not repeated.
    tally: Tally | None = None
    rates: dict[tuple[str, str], float] = {}
    out_of: float | None = None
    name: str | None = None
    credit: str | None = None
    unlisted: Literal["error", "tie"] | None = None
    # What the reply says of the reading.
    how: str = ""
    notes: list[str] = []
    findings: Findings = field(default_factory=Findings)
    assumed: dict[str, Assumption] = {}
    choices: Choices = {}
    used: set[str] = set()  # The options that bear on this file.
    # What the file's headings and captions tell.
    doubt: str | None = None
    direction_is_named: bool = False
    says_rules: bool = False
    hints_at_games: int = 0

    def add(self, matchup: Matchup, side: int, verb: str | None = None, weight: float | None = None) -> None:
        """Note how a move does against an opponent. To hear the same from the opponent is no repetition."""
        limit(len(self.statements) + 1, MAX_PAIRS, "rules")
        place, verb = matchup.place, matchup.verb or verb
        move, other = self.moves.mention(matchup.move, place), self.moves.mention(matchup.opponent, place)
        verb = checked(verb, place, "verb") if verb else None
        if matchup.weight and side != TIE:
            if (number := number_of(matchup.weight)) is None:
                raise Unreadable(f"The weight {quoted(matchup.weight)} at {place} is not a number")
            weight = float(number)
        if weight is not None and not 1 / UNIT <= weight <= MAX_WEIGHT:
            raise Unreadable(f"The weight at {place} is {weight:g}, and must be from 0.000001 to {MAX_WEIGHT}")
        echo = self.unanswered.pop((other, move, -side), None)
        if echo and (weight is None or echo.weight in (None, weight)):
            echo.verb, echo.weight = echo.verb or verb, echo.weight or weight
        else:
            first, second = (other, move) if side == LOSS else (move, other)
            self.statements.append(Statement(first, second, side == TIE, verb, weight, place))
            self.unanswered[move, other, side] = self.statements[-1]

    def expect_both_sides(self) -> None:
        """Warn of each win that only one of its two moves lists."""
        for (move, other, side), said in self.unanswered.items():
            if side != TIE and move != other and self.moves.find(other):
                message = f"{said.first} beats {said.second} in the lists of {move}, but not in those of {other}"
                self.findings.warning("one-sided-rule", message, [said.first, said.second], said.place)

    def named(self, matchups: Iterable[Matchup]) -> list[Matchup]:
        """With each name in its move's first spelling."""
        mention = self.moves.mention
        return [Matchup(mention(a, place), mention(b, place), place, *rest) for a, b, place, *rest in matchups]

    def consider(self, *captions: str, names_rows: bool = False) -> None:
        """Take note of titles, keys and corners, which may put the usual direction in doubt."""
        for text in captions:
            if hints_at_losses(text, names_rows=names_rows):
                self.doubt = f"The file says {quoted(text)}: does a move beat those given with it, or lose to them?"

    def direction(self, assumption: str, *, question: str | None = None, usual: int = WIN) -> int:
        """The side of whatever comes first, where no word gives it. With a question, there is no convention either."""
        self.used.add("direction")
        if self.options.direction:
            return LOSS if self.options.direction == "loses-to" else WIN
        if question := question or (self.doubt if usual == WIN else None):
            raise Ambiguous(f'{question} Set direction to "beats" or "loses-to".', "direction")
        if not self.direction_is_named:
            self.assume("direction", "beats" if usual == WIN else "loses-to", assumption)
        return usual

    def assume(self, option: str, value: str, message: str) -> None:
        self.used.add(option)
        if getattr(self.options, option) is None and option not in self.assumed:
            self.assumed[option] = Assumption(option, value, message)

    def offer(self, option: str, texts: Iterable[str]) -> Choices:
        """Keep what the file has for an option to choose among."""
        short = (text for text in dict.fromkeys(texts) if 0 < len(text) <= 4 * MAX_NAME and text.isprintable())
        self.choices[option] = list(islice(short, MAX_NAME if option == "codes" else MAX_COLUMNS))
        return self.choices

    def ignore(self, what: str, names: Iterable[str]) -> None:
        if ignored := some(filter(None, names), most=32):
            self.notes.append(f"Ignored {what}: {ignored}.")
