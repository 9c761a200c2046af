"""Adding two moves to a balanced game so that it stays balanced."""

from collections.abc import Collection, Sequence
from math import comb

from rpsls.design.moves import ImpossibleDesign, enrol
from rpsls.rules.document import RuleSet, assemble, margin_of
from rpsls.rules.game import SymmetricGame
from rpsls.rules.names import Roster
from rpsls.text import counted


class Extensions:
    """Every way to add two named moves.

    Each old move must beat one new move and lose to the other, so what the first new move beats settles the rest.
    """

    def __init__(self, game: SymmetricGame, names: Sequence[str]) -> None:
        if not game.balanced:
            name = next(name for name, row in zip(game.names, game.margins, strict=True) if sum(row))
            raise ImpossibleDesign(f"Only a balanced game can be extended, and {name}'s wins and losses differ")
        self.game = game
        self.moves = enrol(names, "moves", game.rule_set.moves)
        self.first = old = len(game.names)
        self.second = old + 1
        # The first new move beats half of these. An even number of old moves splits evenly, so the new two then tie.
        self.rivals = [*range(old), self.second] if old % 2 else list(range(old))
        self.wins = len(self.rivals) // 2
        self.count = comb(len(self.rivals), self.wins)

    def at(self, index: int) -> RuleSet:
        """One way, counting from 0 in dictionary order of what the first new move beats."""
        beaten: set[int] = set()
        for passed, rival in enumerate(self.rivals, 1):
            if len(beaten) == self.wins:
                break
            ways_with_rival = comb(len(self.rivals) - passed, self.wins - len(beaten) - 1)
            if index < ways_with_rival:
                beaten.add(rival)
            else:
                index -= ways_with_rival
        return self._build(beaten)

    def beating(self, names: Sequence[str]) -> RuleSet:
        """The way in which the first new move beats just these."""
        roster = Roster(self.moves)
        first = roster.names[self.first]
        beaten = set()
        for index, name in enumerate(names):
            if (move := roster.find(name, field := f"beats[{index}]")) not in self.rivals:
                why = "itself" if move == self.first else f"{roster.names[move]}: in an even game the new moves tie"
                raise ImpossibleDesign(f"{first} cannot beat {why}", field)
            beaten.add(move)
        if len(beaten) != self.wins:
            detail = f"To keep the balance {first} must beat {counted(self.wins, 'different move')}, not {len(beaten)}"
            raise ImpossibleDesign(detail, "beats")
        return self._build(beaten)

    def _build(self, beaten: Collection[int]) -> RuleSet:
        rule_set = self.game.rule_set
        # The lightest weight in use, so that equal weights stay equal and the game can still be played in a match.
        margin = margin_of(min((rule.weight for rule in rule_set.rules), default=None))
        gains = [margin if move in beaten else -margin for move in range(self.first)]
        between = -sum(gains)
        margins = [[*row, -gain, gain] for row, gain in zip(self.game.margins, gains, strict=True)]
        margins += [[*gains, 0, between], [*(-gain for gain in gains), -between, 0]]
        return assemble(self.moves, margins, self.game.verbs, credit=rule_set.credit, out_of=rule_set.out_of)
