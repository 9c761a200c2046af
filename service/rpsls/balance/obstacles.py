"""Why a game cannot be repaired: the moves that stand in the way, and the limits that hold them there."""

from collections.abc import Callable
from contextlib import suppress
from itertools import product

from rpsls.balance.budget import Budget, OutOfTime
from rpsls.balance.flows import bottleneck
from rpsls.balance.limits import Bounds, Impossible
from rpsls.rules.document import UNIT, Margins, decimal
from rpsls.text import abridged, listed


def explained(impossible: Impossible, bounds: Bounds, attempt: Callable[[Bounds], object]) -> str:
    """The reason, with the limits that are to blame. A limit is not, if the attempt fails without it too."""
    reason = str(impossible)
    for name in bounds.limits.given:
        fewer = bounds.but(**{name: None})
        try:
            with suppress(OutOfTime):
                attempt(fewer)
        except Impossible as still:
            bounds, reason = fewer, str(still)
    if not (named := list(bounds.limits.given.values())):
        return reason
    if bounds.limits.band:
        named.append(f"win_rate ({bounds.limits.band})")
    return f"{reason}. The {'limits in the way are' if named[1:] else 'limit in the way is'} {listed(named)}"


def obstacle(bounds: Bounds, start: Margins, floors: Margins, budget: Budget, step: int = 1) -> str:
    """The moves that cannot reach the aim alone, or else a group that cannot together. Margins move by `step`."""
    names, moves = bounds.names, set(range(len(bounds.names)))
    low, high = (step * end for end in bounds.nets.in_steps(step))
    aim = f"come within {bounds.limits.band}" if bounds.limits.band else "break even"

    def lead(group: set[int]) -> int:
        return sum(floors[i][j] for i, j in product(group, moves - group))

    def excess(group: set[int]) -> int:
        return max(lead(group) - high * len(group), lead(moves - group) + low * len(group))

    def told(group: set[int]) -> str:
        gained = lead(group)
        least = decimal(max(gained, lead(moves - group)) / UNIT)
        return f"would still be {'ahead' if gained > 0 else 'behind'} by at least {least}"

    if alone := sorted((move for move in moves if excess({move}) > 0), key=lambda move: -excess({move})):
        who = abridged([names[move] for move in alone], "other move")
        return f"{who} cannot {aim}: within these limits {names[alone[0]]} {told({alone[0]})} overall"
    # Seen from the other side of each pair, a shortfall is a surplus.
    losses, ceilings = (list(zip(*table, strict=True)) for table in (start, floors))
    stuck = bottleneck(start, floors, high, budget) or bottleneck(losses, ceilings, -low, budget)
    if not stuck:
        return f"No choice of the chart's own values lets every move {aim}"
    few = min((group for group in (stuck, moves - stuck) if excess(group) > 0), key=len)
    who = abridged([names[move] for move in sorted(few)], "other move")
    return f"{who} cannot all {aim}: within these limits they {told(few)} against the rest"


def newcomers(margins: Margins) -> list[int]:
    """The moves without which the game is balanced and has no ties. While the rest stay so, such a move must tie."""
    nets = [sum(row) for row in margins]
    return [
        new
        for new in range(len(margins) if len(margins) > 3 else 0)
        if all(net == row[new] for net, row in zip(nets, margins, strict=True) if row is not margins[new])
        and all(row.count(0) == 1 + (not row[new]) for row in margins if row is not margins[new])
    ]


def add_two(name: str) -> str:
    return (
        f"The game is balanced without {name} and has no ties, so {name} fits in only by tying with every move, "
        "or by changing the others' rules. Add two moves in place of one"
    )
