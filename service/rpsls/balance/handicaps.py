"""A repair by one buff or nerf for each move, which is how most games are patched.

A pair's log-odds, or with no scale its margin, move by the difference of its two handicaps. The moves' nets are then
the gradient of a convex function of the handicaps, so even play is that function's minimum. A band adds a charge on
each handicap's size, which leaves a move alone unless it would end outside, and then brings it just to the edge.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations
from math import gcd
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, Struct

from rpsls.balance.budget import Budget, OutOfTime
from rpsls.balance.flows import EVEN, Nets, by_reweighting
from rpsls.balance.highs import Infeasible
from rpsls.balance.limits import Bounds, Impossible
from rpsls.balance.scores import rounded, scoreline
from rpsls.rules.document import UNIT, Margins, decimal, margin_of
from rpsls.text import abridged

if TYPE_CHECKING:
    from rpsls.balance.posterior import Array

# A typical chart takes some tens of steps. Only one with pairs near certainty takes them all.
_STEPS = 2000
_SETTLED = 1e-13
# A hundredth of a point of win rate, as a part of the largest margin.
_TOLERANCE = 0.0002


class Handicap(Struct, frozen=True):
    """A buff, or if it is negative a nerf."""

    name: str
    change: Annotated[float, Meta(description="Added to the move's log-odds, or with no `out_of` to its margins.")]


def by_handicaps(bounds: Bounds, budget: Budget) -> tuple[Margins, list[Handicap]]:
    """The aim decides the handicaps, so limits can only refuse them. Raises `Impossible`, or `OutOfTime`."""
    import numpy as np

    names, size, whole = bounds.names, len(bounds.names), margin_of(bounds.out_of)
    # Margins that are moved freely have no win rates, so there is no band to stop at.
    nets = bounds.nets if bounds.out_of else EVEN
    given = np.array(bounds.margins) / whole
    with np.errstate(divide="ignore"):
        odds = 2 * np.arctanh(given.clip(-1, 1)) if bounds.out_of else given

    def chart(handicaps: "Array") -> "Array":
        moved: Array = odds + handicaps[:, None] - handicaps
        return np.tanh(moved / 2) if bounds.out_of else moved

    # Accelerated proximal gradient descent (FISTA), which drops its momentum whenever that overshoots.
    stride, handicaps, ahead, run = (2 if bounds.out_of else 1) / size, np.zeros(size), np.zeros(size), 0
    for _ in range(_STEPS):
        budget.check()
        free = ahead - stride * chart(ahead).sum(axis=1)
        last, handicaps = handicaps, free - free.clip(-stride * nets.high / whole, -stride * nets.low / whole)
        if np.abs(handicaps - ahead).max() < _SETTLED:
            break
        run = 0 if (ahead - handicaps) @ (handicaps - last) > 0 else run + 1
        ahead = handicaps + run / (run + 3) * (handicaps - last)

    exact, slack = chart(handicaps) * whole, round(_TOLERANCE * whole * (size - 1))
    margins = _rounded(exact, bounds, nets, budget)
    if not Nets(nets.low - slack, nets.high + slack).hold(margins):
        stuck = [name for name, row in zip(names, odds, strict=True) if np.isinf(row).any()]
        if not stuck:
            raise OutOfTime
        who = abridged(stuck, "other move")
        raise Impossible(f"No handicap changes a pair that one move always wins, and too many are so among {who}")
    for reason in _broken_limits(bounds, margins):
        raise Impossible(reason)
    return margins, [Handicap(name, round(float(h), 8) + 0.0) for name, h in zip(names, handicaps, strict=True)]


def _rounded(exact: "Array", bounds: Bounds, nets: Nets, budget: Budget) -> Margins:
    """Each margin up or down by less than a step, so that the nets come out exactly where they can.

    A step gives a score out of 100 two decimals. It is finer only if a pair that stays as it was has more.
    """
    import numpy as np

    given = np.array(bounds.margins)
    largest = margin_of(bounds.out_of) if bounds.out_of else int(given.max())
    step = 2 * 10 ** (digits - 5) if (digits := len(str(largest))) >= 5 else 1
    step = gcd(step, largest if bounds.out_of else 0, *given[abs(exact - given) < 0.5].tolist())
    exact = exact / step
    upper = np.triu(exact.round()).astype(int)
    steps: Margins = (upper - upper.T).tolist()
    # A margin that is whole but for the error of floating point stays as it is.
    floors = np.floor(exact + 0.01 / step).astype(int).tolist()
    with suppress(Infeasible):
        steps = by_reweighting(steps, floors, frozenset(), budget, nets.in_steps(step)).margins
    return [[step * count for count in row] for row in steps]


def _broken_limits(bounds: Bounds, margins: Margins) -> Iterator[str]:
    floors = bounds.room()[1]
    for i, j in permutations(range(len(margins)), 2):
        if margins[i][j] < floors[i][j]:
            before, after = (
                scoreline(rounded(table[j][i], bounds.out_of), bounds.out_of)
                if bounds.out_of
                else decimal(table[j][i] / UNIT)
                for table in (bounds.margins, margins)
            )
            yield f"The handicaps would take {bounds.names[j]} against {bounds.names[i]} from {before} to {after}"
