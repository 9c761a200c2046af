"""Reversing a cycle of wins, which changes the game and leaves every move's wins and losses as they were."""

from collections.abc import Sequence
from itertools import pairwise

from rpsls.design.moves import ImpossibleDesign
from rpsls.rules.document import RuleSet, assemble
from rpsls.rules.game import SymmetricGame


def reverse_cycle(game: SymmetricGame, names: Sequence[str]) -> RuleSet:
    """Each named move beats the next, and the last beats the first. A reversed rule loses its verb."""
    cycle: list[int] = []
    for index, name in enumerate(names):
        if (move := game.roster.find(name, field := f"cycle[{index}]")) in cycle:
            raise ImpossibleDesign(f"{game.names[move]} is in the cycle twice: name each move once", field)
        cycle.append(move)

    margin = game.margins[cycle[0]][cycle[1]]
    margins = [list(row) for row in game.margins]
    for index, (i, j) in enumerate(pairwise([*cycle, cycle[0]])):
        winner, loser, field = game.names[i], game.names[j], f"cycle[{index}]"
        if margins[i][j] <= 0:
            raise ImpossibleDesign(f"This is not a cycle: {winner} does not beat {loser}", field)
        if margins[i][j] != margin:
            detail = f"{winner} beats {loser} by another weight than the first rule's, which would shift the balance"
            raise ImpossibleDesign(detail, field)
        margins[i][j], margins[j][i] = -margin, margin
    return assemble(game.rule_set.moves, margins, game.verbs, credit=game.rule_set.credit, out_of=game.rule_set.out_of)
