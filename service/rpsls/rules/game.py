"""A valid rule set, ready to resolve rounds."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Annotated, Literal

from msgspec import Meta, Struct

from rpsls.rules.document import Margins, Pair, RuleSet, margin_of
from rpsls.rules.identity import identify
from rpsls.rules.names import Roster, UnknownMove

Outcome = Literal["a", "b", "draw"]

# Longer than a name, because spaces and decomposed accents still find the move.
TypedMove = Annotated[str, Meta(min_length=1, max_length=256, description="A move's name or alias, in any case.")]


class Resolution(Struct, frozen=True, gc=False):
    """Who won a round, with both moves in the designer's spelling."""

    outcome: Outcome
    a: str
    b: str
    text: str


class Score(Struct, frozen=True):
    """How many rounds ended each way."""

    a: int
    b: int
    draw: int


class Batch:
    """Rounds, each as a's move and b's, and every spelling of a move in them."""

    def __init__(self, rounds: Sequence[Sequence[str]]) -> None:
        self.rounds, self.spellings = rounds, set(chain.from_iterable(rounds))


class BatchResolution(Struct, frozen=True):
    """Who won each round, in the order sent."""

    outcomes: list[Outcome]
    score: Score


class Game:
    """Made from a normal form, which `review` and `assemble` give. It checks nothing itself."""

    def __init__(self, rule_set: RuleSet) -> None:
        self.rule_set = rule_set
        self.roster = Roster(rule_set.moves)
        self.names = self.roster.names
        self.verbs: dict[Pair, str] = {}
        margins = [[0] * len(self.names) for _ in self.names]
        for rule in rule_set.rules:
            winner, loser = self.roster.find(rule.winner), self.roster.find(rule.loser)
            self.verbs[winner, loser] = rule.verb
            margins[winner][loser] = margin_of(rule.weight)
            margins[loser][winner] = -margins[winner][loser]
        self.margins: Margins = margins

    @cached_property
    def id(self) -> str:
        return identify(self.rule_set)

    @cached_property
    def balanced(self) -> bool:
        return not any(map(sum, self.margins))

    @cached_property
    def weighted(self) -> bool:
        return len({rule.weight for rule in self.rule_set.rules}) > 1

    def resolve(self, a: str, b: str) -> Resolution:
        i, j = self.roster.find(a, "a"), self.roster.find(b, "b")
        a, b = self.names[i], self.names[j]
        if self.margins[i][j] > 0:
            return Resolution("a", a, b, f"{a} {self.verbs[i, j]} {b}")
        if self.margins[i][j] < 0:
            return Resolution("b", a, b, f"{b} {self.verbs[j, i]} {a}")
        return Resolution("draw", a, b, f"{a} draws with {b}")

    def resolve_batch(self, batch: Batch) -> BatchResolution:
        positions = {name: position for name in batch.spellings if (position := self.roster.get(name)) is not None}
        outcomes: list[Outcome] = []
        try:
            for a, b in batch.rounds:
                margin = self.margins[positions[a]][positions[b]]
                outcomes.append("a" if margin > 0 else "b" if margin else "draw")
        except KeyError as unknown:
            raise UnknownMove(self.roster.explain_unknown(*unknown.args), f"rounds[{len(outcomes)}]") from None
        return BatchResolution(outcomes, Score(outcomes.count("a"), outcomes.count("b"), outcomes.count("draw")))
