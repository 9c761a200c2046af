"""What a file says of its moves, and where it says it. Every reader fills one of these."""

from collections.abc import Iterable
from typing import Any, Literal, get_args

from msgspec import Struct, ValidationError, convert
from rapidfuzz import fuzz, process

from rpsls.formats.read.nodes import Text
from rpsls.formats.read.options import Ambiguous, Options, Unreadable
from rpsls.formats.read.words import LOSS, TIE, WIN, hints_at_losses, loose, quoted, some
from rpsls.rules.document import MAX_MOVES, MAX_PAIRS, MAX_WEIGHT, UNIT, MoveDraft, RuleDraft, RuleSetDraft, decimal
from rpsls.rules.findings import Findings
from rpsls.rules.names import fold
from rpsls.rules.review import Origins, Review, TooManyMoves, review
from rpsls.text import MAX_NAME, Name, Phrase

_MAX_PHRASE = get_args(Phrase)[1].max_length
_CLASSIC_REVERSED = {("scissors", "rock"), ("rock", "paper"), ("paper", "scissors")}


class _Claim(Struct, gc=False):
    """A win for `first`, or a tie."""

    first: str
    second: str
    tie: bool
    verb: str | None
    weight: float | None
    place: str


class Claims:
    """Until a move is declared, any name that is mentioned is a move. After that, it is a finding."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.name: str | None = None
        self.credit: str | None = None
        self.unlisted: Literal["error", "tie"] | None = None
        self.findings = Findings()
        self.how = ""
        self.notes: list[str] = []
        self.declared = False
        self._moves: list[tuple[MoveDraft, str]] = []
        self._names: dict[str, str] = {}
        self._loose_names: dict[str, str | None] = {}
        self._claims: list[_Claim] = []
        self._unanswered: dict[tuple[str, str, int], _Claim] = {}
        self._checked: set[tuple[str, str]] = set()
        self._said = 0
        self._used_direction = False
        self._doubt: str | None = None

    def declare(self, name: Text, aliases: Iterable[str] = (), gesture: str | None = None) -> None:
        """Add a move from the file's own list of them."""
        self.declared = True
        self._enrol(name, list(aliases), gesture)

    def mention(self, name: Text) -> str:
        """The move with this name, in its first spelling."""
        known = self.find(name.text) if self.declared else self._exactly(name.text)
        if known is None:
            self.check(name.text, "name", name.place)
            if not self.declared:
                self._enrol(name, [], None)
        return known or name.text

    def nickname(self, nickname: str, name: str) -> None:
        """Let an id stand for a move."""
        self._names.setdefault(fold(nickname), name)

    def find(self, name: str) -> str | None:
        return self._exactly(name) or self._loose_names.get(loose(name))

    def resembles_a_move(self, name: str) -> bool:
        return process.extractOne(fold(name), self._names.keys(), scorer=fuzz.ratio, score_cutoff=75) is not None

    def add(
        self, subject: str, side: int, opponent: Text, verb: str | None = None, weight: float | None = None
    ) -> None:
        """Note how the subject does against an opponent. To hear the same from the opponent is no repetition."""
        self._said += 1
        if self._said > MAX_PAIRS:
            raise Unreadable(f"The file has more than {MAX_PAIRS:,} rules, which is the limit")
        other, place = self.mention(opponent), opponent.place
        if verb:
            self.check(verb, "verb", place)
        if weight is not None and not 1 / UNIT <= weight <= MAX_WEIGHT:
            raise Unreadable(f"The weight at {place} is {weight:g}, and must be from 0.000001 to {MAX_WEIGHT}")

        echo = self._unanswered.pop((other, subject, -side), None)
        if echo and (weight is None or echo.weight in (None, weight)):
            echo.verb, echo.weight = echo.verb or verb, echo.weight or weight
            return
        first, second = (other, subject) if side == LOSS else (subject, other)
        self._claims.append(_Claim(first, second, side == TIE, verb or None, weight, place))
        self._unanswered[subject, other, side] = self._claims[-1]

    def expect_both_sides(self) -> None:
        """Warn of each win that only one of its two moves lists."""
        for (subject, other, side), claim in self._unanswered.items():
            if side != TIE and subject != other and self.find(other):
                message = f"{claim.first} beats {claim.second} in the lists of {subject}, but not in those of {other}"
                self.findings.warning("one-sided-rule", message, [claim.first, claim.second], claim.place)

    def check(self, text: str, kind: Literal["name", "verb", "gesture", "credit"], place: str) -> str:
        """Hold a file's text to the limits of a request."""
        if (text, kind) not in self._checked:
            try:
                convert(text, Name if kind == "name" else Phrase)
            except ValidationError:
                most = MAX_NAME if kind == "name" else _MAX_PHRASE
                raise Unreadable(
                    f"The {kind} {quoted(text)} at {place} must be one line of 1 to {most} characters, "
                    "with no control characters"
                ) from None
            self._checked.add((text, kind))
        return text

    def consider(self, text: str, *, names_rows: bool = True) -> None:
        """Take note of a key, title or corner, which may put the usual direction in doubt."""
        if hints_at_losses(text, names_rows=names_rows):
            self._doubt = f"The file says {quoted(text)}: does each row, key or tail beat what follows, or lose to it?"

    def reconsider(self, comments: Iterable[str]) -> None:
        """Ask after all, if convention gave the direction and a comment puts it in doubt."""
        if self._used_direction:
            for comment in comments:
                self.consider(comment, names_rows=False)
            self.direction()

    def direction(self, question: str | None = None) -> int:
        """The side of whatever comes first, where no word gives it. With a question, there is no convention either."""
        if (question := question or self._doubt) and self.options.direction is None:
            raise Ambiguous(f'{question} Set direction to "beats" or "loses-to".', "direction")
        self._used_direction = True
        return LOSS if self.options.direction == "loses-to" else WIN

    def ignore(self, what: str, names: Iterable[str]) -> None:
        if ignored := some(filter(None, names)):
            self.notes.append(f"Ignored {what}: {ignored}.")

    def review(self) -> Review:
        wins, ties = [c for c in self._claims if not c.tie], [c for c in self._claims if c.tie]
        self._doubt_direction(wins)
        draft = RuleSetDraft(
            name=self.name,
            credit=self.credit,
            moves=[move for move, _ in self._moves],
            rules=[RuleDraft(claim.first, claim.second, claim.verb, claim.weight) for claim in wins],
            ties=[[claim.first, claim.second] for claim in ties],
            unlisted=self.options.unlisted or self.unlisted,
        )
        places = {
            "moves": [place for _, place in self._moves],
            "rules": [claim.place for claim in wins],
            "ties": [claim.place for claim in ties],
        }
        return review(draft, Origins(places, self.findings.in_order()))

    def read_as(self) -> str:
        """How the file was taken, with a rule that a designer will know at a glance to be right or backwards."""
        example = ""
        if claim := min(self._claims, key=lambda claim: claim.tie, default=None):
            by = f" by {decimal(claim.weight)}" if claim.weight not in (None, 1) else ""
            verb = "ties with" if claim.tie else "beats"
            example = f": for example, {claim.first} {verb} {claim.second}{by} ({claim.place})"
        unused = self.options.direction and not self._used_direction
        notes = [*self.notes, "The option direction was not used, since words give it." if unused else ""]
        return " ".join([f"Read as {self.how}{example}.", *filter(None, notes)])

    def _exactly(self, name: str) -> str | None:
        return self._names.get(name) or self._names.get(fold(name))

    def _enrol(self, name: Text, aliases: list[str], gesture: str | None) -> None:
        if len(self._moves) == MAX_MOVES:
            raise TooManyMoves(f"The file names more than {MAX_MOVES} moves, which is the limit (at {name.place})")
        fields: dict[str, Any] = {"name": name.text, "aliases": aliases, "gesture": gesture}
        for spelling in (name.text, *aliases):
            self.check(spelling, "name", name.place)
            self._names[spelling] = first = self._names.setdefault(fold(spelling), name.text)
            if bare := loose(spelling):
                self._loose_names[bare] = first if self._loose_names.get(bare, first) == first else None
        if gesture:
            self.check(gesture, "gesture", name.place)
        try:
            self._moves.append((convert(fields, MoveDraft), name.place))
        except ValidationError as error:
            raise Unreadable(f"The move {quoted(name.text)} at {name.place} cannot be used: {error}") from None

    def _doubt_direction(self, wins: list[_Claim]) -> None:
        if self._used_direction and not self.options.direction:
            classic = {name: word for word, _ in _CLASSIC_REVERSED if (name := self.find(word))}
            pairs = {(classic[c.first], classic[c.second]) for c in wins if c.first in classic and c.second in classic}
            if pairs == _CLASSIC_REVERSED:
                message = 'Read this way, Scissors beats Rock. If that is backwards, set direction to "loses-to"'
                self.findings.warning("doubtful-direction", message, classic)
