"""Chairs, a game for three: each player picks one of 3n+2 chairs round a table."""

from typing import Literal

from msgspec import Struct

from rpsls.problems import Problem
from rpsls.rules.names import UnknownMove
from rpsls.text import counted

MIN_CHAIRS = 5

Player = Literal["a", "b", "c"]


class WrongChairCount(Problem):
    """The number of chairs is not 3n+2."""

    status = 422
    code = "wrong-chair-count"


class ChairsResolution(Struct, frozen=True):
    """Who won a round of chairs, and why."""

    outcome: Literal[Player, "draw"]
    text: str


def resolve_chairs(chairs: int, a: int, b: int, c: int) -> ChairsResolution:
    """The winner has neither or both of the others within n places. Chairs are numbered from 1."""
    reach, spare = divmod(chairs, 3)
    if spare != 2 or chairs < MIN_CHAIRS:
        raise WrongChairCount(f"A table has 3n+2 chairs, such as 5, 8 or 11, not {chairs}", "chairs")
    picks: dict[Player, int] = {"a": a, "b": b, "c": c}
    for player, chair in picks.items():
        if not 1 <= chair <= chairs:
            raise UnknownMove(f"There is no chair {chair}: they are numbered from 1 to {chairs}", player)
    if len({a, b, c}) < len(picks):
        return ChairsResolution("draw", f"Chair {sorted(picks.values())[1]} was picked more than once")

    within = f"within {counted(reach, 'place')}"
    near = {
        player: sum(reach >= min((chair - other) % chairs, (other - chair) % chairs) > 0 for other in picks.values())
        for player, chair in picks.items()
    }
    winners = [player for player in picks if near[player] != 1]
    if len(winners) > 1:
        return ChairsResolution("draw", f"All three are {within} of each other")
    [winner] = winners
    return ChairsResolution(
        winner, f"Chair {picks[winner]} has {'both' if near[winner] else 'neither'} of the others {within}"
    )
