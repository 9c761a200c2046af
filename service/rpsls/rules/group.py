"""A throw by a whole group at once: how each player fares against the rest, and who stays in."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Annotated

from msgspec import Meta, Struct

from rpsls.rules.document import UNIT, Margins
from rpsls.rules.game import SymmetricGame


class GroupPlayer(Struct, frozen=True, gc=False):
    """How one player's move fares against everybody else's."""

    player: str
    move: str
    wins: int
    losses: int
    net: Annotated[float, Meta(description="Wins minus losses, by weight.")]


class GroupResolution(Struct, frozen=True):
    """Every player, and those who stay in, in the order sent."""

    players: list[GroupPlayer]
    survivors: Annotated[
        list[str], Meta(description="Their move beats back, directly or through others, every move that beats it.")
    ]


def resolve_group(game: SymmetricGame, throws: Mapping[str, str]) -> GroupResolution:
    moves = {player: game.roster.find(move, f"throws.{player}") for player, move in throws.items()}
    thrown = Counter(moves.values())

    def record(move: int) -> tuple[int, int, float]:
        met = [(game.margins[move][other], times) for other, times in thrown.items()]
        wins, losses = sum(n for margin, n in met if margin > 0), sum(n for margin, n in met if margin < 0)
        return wins, losses, sum(margin * n for margin, n in met) / UNIT

    records, top = {move: record(move) for move in thrown}, _top_cycles(game.margins, thrown)
    players = [GroupPlayer(player, game.names[move], *records[move]) for player, move in moves.items()]
    return GroupResolution(players, [player for player, move in moves.items() if move in top])


def _top_cycles(margins: Margins, moves: Collection[int]) -> set[int]:
    """The moves that have a chain of wins back to every move that has one to them: the Schwartz set."""
    # Warshall's closure, with a bit for each move that a chain reaches.
    reach = {i: sum(1 << j for j in moves if margins[i][j] > 0) for i in moves}
    for through in moves:
        for i in moves:
            if reach[i] >> through & 1:
                reach[i] |= reach[through]
    return {i for i in moves if all(reach[i] >> j & 1 for j in moves if reach[j] >> i & 1)}
