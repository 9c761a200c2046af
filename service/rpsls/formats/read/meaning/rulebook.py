"""What one part of a file says of its moves, where it says it, and what had to be assumed or left out."""

from collections.abc import Iterable
from itertools import islice
from math import comb
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rpsls.balance.results import Tally, observed
from rpsls.formats.read.meaning.moves import Moves, checked
from rpsls.formats.read.meaning.vocabulary import LOSS, TIE, WIN, hints_at_losses
from rpsls.formats.read.options import Ambiguous, Assumption, Choices, Options, Unreadable, quoted, some
from rpsls.formats.read.syntax.parts import MAX_COLUMNS, Text
from rpsls.rules.document import MAX_PAIRS, MAX_WEIGHT, UNIT, RuleDraft, RuleSetDraft, decimal
from rpsls.rules.findings import Finding, Findings
from rpsls.rules.review import Origins, Review, review
from rpsls.text import MAX_NAME

# In the games that everyone knows, each of these beats the next.
_WELL_KNOWN = (("rock", "scissors", "paper", "rock"), ("grass", "water", "fire"))


class Statement(Struct, gc=False):
    """A win for `first`, or a tie."""

    first: str
    second: str
    tie: bool
    verb: str | None
    weight: float | None
    place: str


class Rulebook:
    """Every reader fills one of these, with statements or else with a tally."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.moves = Moves()
        self.statements: list[Statement] = []
        self.tally: Tally | None = None
        self.rates: dict[tuple[str, str], float] = {}
        self.out_of: float | None = None
        self.name: str | None = None
        self.credit: str | None = None
        self.unlisted: Literal["error", "tie"] | None = None
        self.how = ""
        self.notes: list[str] = []
        self.findings = Findings()
        self.assumed: dict[str, Assumption] = {}
        self.choices: Choices = {}
        self.direction_is_named = self.says_rules = False
        self.hints_at_games = 0
        self._unanswered: dict[tuple[str, str, int], Statement] = {}
        self._said = 0
        self._used_direction = False
        self._doubt: str | None = None

    def add(self, move: str, side: int, opponent: Text, verb: str | None = None, weight: float | None = None) -> None:
        """Note how a move does against an opponent. To hear the same from the opponent is no repetition."""
        self._said += 1
        if self._said > MAX_PAIRS:
            raise Unreadable(f"The file has more than {MAX_PAIRS:,} rules, which is the limit")
        other, place = self.moves.mention(opponent), opponent.place
        verb = checked(opponent.saying(verb), "verb") if verb else None
        if weight is not None and not 1 / UNIT <= weight <= MAX_WEIGHT:
            raise Unreadable(f"The weight at {place} is {weight:g}, and must be from 0.000001 to {MAX_WEIGHT}")
        echo = self._unanswered.pop((other, move, -side), None)
        if echo and (weight is None or echo.weight in (None, weight)):
            echo.verb, echo.weight = echo.verb or verb, echo.weight or weight
            return
        first, second = (other, move) if side == LOSS else (move, other)
        self.statements.append(Statement(first, second, side == TIE, verb, weight, place))
        self._unanswered[move, other, side] = self.statements[-1]

    def expect_both_sides(self) -> None:
        """Warn of each win that only one of its two moves lists."""
        for (move, other, side), said in self._unanswered.items():
            if side != TIE and move != other and self.moves.find(other):
                message = f"{said.first} beats {said.second} in the lists of {move}, but not in those of {other}"
                self.findings.warning("one-sided-rule", message, [said.first, said.second], said.place)

    def consider(self, *captions: str, names_rows: bool = False) -> None:
        """Take note of titles, keys and corners, which may put the usual direction in doubt."""
        for text in captions:
            if hints_at_losses(text, names_rows=names_rows):
                self._doubt = f"The file says {quoted(text)}: does a move beat those given with it, or lose to them?"

    def direction(self, assumption: str, *, question: str | None = None, usual: int = WIN) -> int:
        """The side of whatever comes first, where no word gives it. With a question, there is no convention either."""
        self._used_direction = True
        if self.options.direction:
            return LOSS if self.options.direction == "loses-to" else WIN
        if question := question or (self._doubt if usual == WIN else None):
            raise Ambiguous(f'{question} Set direction to "beats" or "loses-to".', "direction")
        if not self.direction_is_named:
            self.assume("direction", "beats" if usual == WIN else "loses-to", assumption)
        return usual

    def assume(self, option: str, value: str, message: str) -> None:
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

    def read_as(self) -> str:
        """How the file was taken, with a rule that a designer will know at a glance to be right or backwards."""
        example = ""
        if said := min(self.statements, key=lambda said: said.tie, default=None):
            by = f" by {decimal(said.weight)}" if said.weight not in (None, 1) else ""
            verb = "ties with" if said.tie else "beats"
            example = f": for example, {said.first} {verb} {said.second}{by} ({said.place})"
        unused = self.options.direction and not self._used_direction
        notes = [*self.notes, "The option direction was not used, since words give it." if unused else ""]
        return " ".join([f"Read as {self.how}{example}.", *filter(None, notes)])

    def review(self) -> Review:
        if self.tally:
            seen = observed(self.tally)
            return replace(seen, findings=Findings([*self.findings.in_order(), *seen.findings]).in_order())
        wins, ties = [s for s in self.statements if not s.tie], [s for s in self.statements if s.tie]
        self._doubt_direction({(said.first, said.second) for said in wins})
        draft = RuleSetDraft(
            name=self.name,
            credit=self.credit,
            moves=self.moves.drafts,
            rules=[RuleDraft(said.first, said.second, said.verb, said.weight) for said in wins],
            ties=[[said.first, said.second] for said in ties],
            unlisted=self.options.unlisted or self.unlisted,
        )
        places = {"moves": self.moves.places, "rules": [s.place for s in wins], "ties": [s.place for s in ties]}
        result = review(draft, Origins(places, self.findings.in_order()))
        if self.rates:
            return replace(result, findings=list(map(_with_way_round, result.findings)))
        self._refuse_nonsense(result)
        return result

    def _doubt_direction(self, wins: set[tuple[str, str]]) -> None:
        for chain in _WELL_KNOWN if self._used_direction and not self.options.direction else ():
            names = [self.moves.find(word) or word for word in chain]
            if all(pair in wins and pair[::-1] not in wins for pair in zip(names[1:], names, strict=False)):
                winner, loser = (word.title() for word in (chain[1::-1] if chain[3:] else chain[:0:-1]))
                message = f'Read this way, {winner} beats {loser}. If that is backwards, set direction to "loses-to"'
                self.findings.warning("doubtful-direction", message, dict.fromkeys(names))

    def _refuse_nonsense(self, result: Review) -> None:
        """A few mistakes are findings. A reading that is mostly mistakes has taken the file for what it is not."""
        pairs, said = comb(len(result.rule_set.moves), 2), len(self.statements)
        for code, most, seen, option in (
            ("unknown-move", max(said / 2, 10), "names are not among its moves", "format"),
            ("duplicate-move", max(pairs**0.5, 10), "moves are listed twice", "columns"),
            ("contradiction", max(pairs / 2, 10), "pairs contradict themselves", "codes"),
            ("missing-pair", max(pairs * 0.8, 300) if said else pairs, "pairs are not decided", "unlisted"),
        ):
            found = [finding for finding in result.findings if finding.code == code]
            if (count := sum(finding.count for finding in found)) > most:
                detail = f"Read as {self.how}, {count:,} {seen}. The first: {found[0].message}. Set {option} to go on."
                raise Unreadable(detail, option, self.choices)


def _with_way_round(finding: Finding) -> Finding:
    advice = {
        "missing-pair": '. Set unlisted to "tie" to take it as even',
        "contradiction": '. The two cells do not add up. Set scale to "multiplier" to take their difference',
    }
    return replace(finding, message=finding.message + advice.get(finding.code, "")) if finding.moves else finding
