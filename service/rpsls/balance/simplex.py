"""The simplex method in exact fractions, for games where floating point guesses wrong or there are several answers.

The variables are each move's share, then each move's slack. Optimal strategies, at any scale, are the cone in which
none is negative. Each pass finds a ray of the cone that lifts a variable of some unsettled move. That settles the move:
its other variable is zero in the whole cone, and this one may from then on go negative, since adding enough of the
earlier rays makes up for it.
"""

from collections.abc import Sequence
from math import gcd

from flint import fmpq, fmpz, fmpz_mat, nmod_mat

from rpsls.balance.budget import Budget
from rpsls.rules.document import Margins

_PRIME = 2**61 - 1
STEPS = []


def search(margins: Margins, guess: Sequence[float], budget: Budget) -> list[int]:
    """Shares that leave each move a share or a slack. A good guess at the variables saves steps; any will do."""
    size = len(margins)
    basis = _Basis(margins, guess)
    point = [0] * (2 * size)
    # A move's two variables are `size` apart, so `v - size` indexes the other one.
    while unsettled := [v for v in range(2 * size) if not point[v] and not point[v - size]]:
        ray = _ray(basis, unsettled, [v for v in range(2 * size) if point[v - size]], budget)
        enough = max([-step // value + 1 for step, value in zip(ray, point, strict=True) if step < 0], default=1)
        point = [step + enough * value for step, value in zip(ray, point, strict=True)]
        divisor = gcd(*point)
        point = [value // divisor for value in point]
    return point[:size]


def _ray(basis: "_Basis", unsettled: Sequence[int], pinned: Sequence[int], budget: Budget) -> list[int]:
    """A direction in which some unsettled variable rises, and no unsettled or pinned one falls."""
    # At the cone's tip every step has length zero, so the walls are moved out. That leaves the rays as they are.
    room = {v: fmpq(int(v in basis.dependent)) for v in (*unsettled, *pinned)}
    length = fmpq(0)
    steps = 0
    while True:
        budget.check()
        steps += 1
        rates = basis.rates(unsettled)
        rising = [v for v in basis.order if v in rates and rates[v] > 0 and v not in pinned]
        # The steepest rise while there is progress, and Bland's rule, which cannot cycle, while there is none.
        entering = max(rising, key=rates.__getitem__) if length else rising[0]
        direction = basis.direction(entering)
        walls = [(room[v] / -direction[v], at, v) for at, v in enumerate(basis.order) if v in room and direction[v] < 0]
        if not walls:
            STEPS.append(steps)
            return [int(step) for step in direction]
        length, _, leaving = min(walls)
        room = {v: left + length * direction[v] for v, left in room.items()}
        basis.exchange(entering, leaving)


class _Basis:
    """Half the variables, which follow from the others. Each step solves afresh, so that none takes long."""

    def __init__(self, margins: Margins, guess: Sequence[float]) -> None:
        self.margins, self.matrix, self.size = margins, fmpz_mat(margins), len(margins)
        size = self.size
        self.order = sorted(range(2 * size), key=lambda v: -guess[v])
        # Elimination picks the earliest columns that are independent, and what is so modulo a prime is so.
        equations = [[row[v] if v < size else int(v - size == i) for v in self.order] for i, row in enumerate(margins)]
        echelon = nmod_mat(fmpz_mat(equations), _PRIME).rref()[0]
        self.dependent = {next(v for at, v in enumerate(self.order[i:], i) if echelon[i, at]) for i in range(size)}
        self._cut()

    def exchange(self, entering: int, leaving: int) -> None:
        self.dependent ^= {entering, leaving}
        self._cut()

    def _cut(self) -> None:
        self.played = [i for i in range(self.size) if i in self.dependent]
        self.tight = [i for i in range(self.size) if i + self.size not in self.dependent]
        self.block = fmpz_mat([[self.margins[i][j] for j in self.played] for i in self.tight])

    def direction(self, entering: int) -> list[fmpz]:
        """How every variable moves as this one rises and the other independent ones stay at zero."""
        pull = [
            -self.margins[i][entering] if entering < self.size else -(i + self.size == entering) for i in self.tight
        ]
        shares, scale = self._solve(self.block, pull, self.played)
        if entering < self.size:
            shares[entering] = scale
        return shares + self._times([-share for share in shares])

    def rates(self, lifted: Sequence[int]) -> dict[int, fmpz]:
        """In proportion, how the sum of these variables moves as each independent variable rises."""
        counted = [int(v in lifted) for v in range(2 * self.size)]
        by_share = [own + gain for own, gain in zip(counted, self._times(counted[self.size :]), strict=False)]
        prices, scale = self._solve(self.block.transpose(), [by_share[i] for i in self.played], self.tight)
        rates = [scale * own + gain for own, gain in zip(by_share, self._times(prices), strict=True)]
        return {v: rate for v, rate in enumerate(rates + [-price for price in prices]) if v not in self.dependent}

    def _solve(self, block: fmpz_mat, totals: Sequence[int | fmpz], moves: Sequence[int]) -> tuple[list[fmpz], fmpz]:
        """The solution for these moves and zero for the others, in whole numbers, and the scale that made it whole."""
        numerators, scale = block.solve(fmpz_mat(len(totals), 1, totals)).numer_denom()
        solution = dict(zip(moves, numerators.entries(), strict=True))
        return [solution.get(i, fmpz(0)) for i in range(self.size)], scale

    def _times(self, values: Sequence[int | fmpz]) -> list[fmpz]:
        return (self.matrix * fmpz_mat(self.size, 1, values)).entries()
