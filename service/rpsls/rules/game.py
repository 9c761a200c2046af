"""A valid rule set, ready to resolve rounds."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Annotated, Literal

from msgspec import Meta, Struct

from rpsls.problems import Problem
from rpsls.rules.document import UNIT, Margins, Pair, RuleSet, margin_of, opposite
from rpsls.rules.identity import identify
from rpsls.rules.names import Roster, UnknownMove, label

Outcome = Literal["a", "b", "draw"]

# Longer than a name, because spaces and decomposed accents still find the move.
TypedMove = Annotated[str, Meta(min_length=1, max_length=256, description="A move's name or alias, in any case.")]


# A side is known by its position.
FIRST, SECOND = 0, 1


class TwoSidedRuleSet(Problem):
    """This has no meaning for a rule set with two sides."""

    status = 422
    code = "two-sided-rule-set"

    @classmethod
    def refusing(cls, purpose: str, field: str | None = None) -> "TwoSidedRuleSet":
        return cls(f"{purpose} needs a game of one chart, and this game has two sides", field)


class Resolution(Struct, frozen=True, gc=False):
    """Who won a round, with both moves in the designer's spelling."""

    outcome: Outcome
    a: str
    b: str
    text: str
    weight: Annotated[float, Meta(description="What the winner gains, and 0 for a draw.")]


class Score(Struct, frozen=True):
    """How many rounds ended each way."""

    a: int
    b: int
    draw: int


class Total(Struct, frozen=True):
    """The sum of the weights that each player won."""

    a: float
    b: float


class Batch:
    """Rounds, each as a's move and b's, and every spelling of a move in them."""

    def __init__(self, rounds: Sequence[Sequence[str]]) -> None:
        self.rounds, self.spellings = rounds, set(chain.from_iterable(rounds))


class BatchResolution(Struct, frozen=True):
    """Who won each round, in the order sent."""

    outcomes: list[Outcome]
    score: Score
    total: Total


class Game(ABC):
    """Which moves a side has, and what a pair of moves pays. Play asks nothing more.

    It is made from a normal form, which `review` and `assemble` give, and checks nothing itself.
    """

    rule_set: RuleSet
    rosters: tuple[Roster, Roster]
    payoffs: tuple[Margins, Margins]
    """`payoffs[side][mine][theirs]` is what that side gains, in millionths."""
    side_names: tuple[str, str] | tuple[None, None] = (None, None)

    @staticmethod
    def of(rule_set: RuleSet) -> "Game":
        return TwoSidedGame(rule_set) if rule_set.sides else SymmetricGame(rule_set)

    @cached_property
    def id(self) -> str:
        return identify(self.rule_set)

    @cached_property
    def balanced(self) -> bool:
        return not any(map(sum, chain(*self.payoffs)))

    @cached_property
    def weighted(self) -> bool:
        return len(set(map(abs, chain(*self.payoffs[FIRST]))) - {0}) > 1

    @property
    def size(self) -> int:
        """How many moves the larger side has."""
        return max(map(len, self.payoffs))

    @abstractmethod
    def symmetric(self, purpose: str, field: str | None = None) -> "SymmetricGame":
        """This game, for a purpose that has no meaning for two sides. Raises `TwoSidedRuleSet` if it has two."""

    def labels(self, side: int) -> list[str]:
        return [label(self.side_names[side], name) for name in self.rosters[side].names]

    def find(self, side: int, name: str, field: str | None = None) -> int:
        position = self.rosters[side].get(name)
        if position is None:
            raise UnknownMove(self.explain_unknown(side, name), field)
        return position

    def explain_unknown(self, side: int, name: str) -> str:
        return self.rosters[side].explain_unknown(name)

    def resolve(self, a: str, b: str, a_side: int = FIRST) -> Resolution:
        b_side = 1 - a_side
        i, j = self.find(a_side, a, "a"), self.find(b_side, b, "b")
        a, b, gain = self.rosters[a_side].names[i], self.rosters[b_side].names[j], self.payoffs[a_side][i][j]
        if gain < 0:
            return Resolution("b", a, b, self._sentence(b_side, j, i), -gain / UNIT)
        return Resolution("a" if gain else "draw", a, b, self._sentence(a_side, i, j), gain / UNIT)

    def resolve_batch(self, batch: Batch) -> BatchResolution:
        """`a` has the first side."""
        rows, columns = (
            {name: position for name in batch.spellings if (position := roster.get(name)) is not None}
            for roster in self.rosters
        )
        payoffs = self.payoffs[FIRST]
        try:
            gains = [payoffs[rows[a]][columns[b]] for a, b in batch.rounds]
        except KeyError:
            at, (a, b) = next(
                (at, moves) for at, moves in enumerate(batch.rounds) if moves[0] not in rows or moves[1] not in columns
            )
            why = self.explain_unknown(SECOND, b) if a in rows else self.explain_unknown(FIRST, a)
            raise UnknownMove(why, f"rounds[{at}]") from None
        # Rounds have few different gains, so each is judged once.
        outcome_of: dict[int, Outcome] = {}
        score, total = Counter[Outcome](), Counter[Outcome]()
        for gain, rounds in Counter(gains).items():
            outcome = outcome_of[gain] = "a" if gain > 0 else "b" if gain else "draw"
            score[outcome] += rounds
            total[outcome] += rounds * abs(gain)
        return BatchResolution(
            list(map(outcome_of.__getitem__, gains)),
            Score(score["a"], score["b"], score["draw"]),
            Total(total["a"] / UNIT, total["b"] / UNIT),
        )

    @abstractmethod
    def _sentence(self, side: int, mine: int, theirs: int) -> str:
        """How this side's move beats the other's, or draws with it."""


class SymmetricGame(Game):
    """A game of one chart. Both players have the same moves and stakes, so its margins are skew-symmetric."""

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
        self.rosters, self.payoffs = (self.roster, self.roster), (margins, margins)

    def symmetric(self, purpose: str, field: str | None = None) -> "SymmetricGame":
        return self

    def _sentence(self, side: int, mine: int, theirs: int) -> str:
        return f"{self.names[mine]} {self.verbs.get((mine, theirs), 'draws with')} {self.names[theirs]}"


class TwoSidedGame(Game):
    """A game whose two players have different moves, or different stakes."""

    side_names: tuple[str, str]

    def __init__(self, rule_set: RuleSet) -> None:
        first, second = rule_set.sides or []
        # A normal form's payoffs have six decimals, so plain rounding is exact.
        payoffs = [[round(payoff * UNIT) for payoff in row] for row in rule_set.payoffs or ()]
        self.rule_set, self.side_names = rule_set, (first.name, second.name)
        self.rosters, self.payoffs = (Roster(first.moves), Roster(second.moves)), (payoffs, opposite(payoffs))

    def symmetric(self, purpose: str, field: str | None = None) -> "SymmetricGame":
        raise TwoSidedRuleSet.refusing(purpose, field)

    def explain_unknown(self, side: int, name: str) -> str:
        mine, theirs = self.side_names[side], self.side_names[1 - side]
        if self.rosters[1 - side].get(name) is not None:
            return f'"{name}" is a move of {theirs}, and not of {mine}'
        return self.rosters[side].explain_unknown(name, f"a move of {mine}")

    def _sentence(self, side: int, mine: int, theirs: int) -> str:
        verb = "beats" if self.payoffs[side][mine][theirs] else "draws with"
        move, other = self.rosters[side].names[mine], self.rosters[1 - side].names[theirs]
        return f"{label(self.side_names[side], move)} {verb} {label(self.side_names[1 - side], other)}"
