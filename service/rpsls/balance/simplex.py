"""Optimal play in exact arithmetic: straight from a good guess, or by the simplex method from a poor one.

The variables are each move's share, then each move's slack, and a guess has a value for each. Optimal strategies, at
any scale, are the cone in which no variable is negative. Importing this module imports FLINT.
"""

from collections.abc import Collection, Iterator, Sequence
from math import gcd

from flint import fmpq, fmpz, fmpz_mat, nmod_mat

from rpsls.balance.budget import Budget
from rpsls.rules.document import Margins

_PRIME = 2**61 - 1


def mixes(margins: Margins, guess: Sequence[float]) -> Iterator[list[int]]:
    """Shares near the guess at which the moves that it plays all break even, the simplest first."""
    size = len(margins)
    played = sorted((i for i in range(size) if guess[i] > max(guess[size + i], 0)), key=lambda i: guess[i])
    bound = [played[at] for at in _independent([[margins[i][j] for j in played] for i in played])]
    free = [i for i in played if i not in bound]
    block = fmpz_mat([[margins[i][j] for j in bound] for i in bound])
    # One free share only sets the scale. Several are taken from the guess, ever more finely.
    for parts in (1, 12, 2**30) if len(free) > 1 else (1,):
        chosen = {i: round(parts * guess[i] / guess[free[0]]) for i in free}
        solved, scale = _solve(block, [-sum(margins[i][j] * chosen[j] for j in free) for i in bound], bound, size)
        yield [int(share + scale * chosen.get(i, 0)) for i, share in enumerate(solved)]


def search(margins: Margins, guess: Sequence[float], budget: Budget) -> list[int]:
    """Shares that leave each move a share or a slack. A good guess saves steps, but any will do.

    Each pass finds a ray that lifts a variable of some unsettled move. That settles the move: its other variable is
    zero in the whole cone, and this one may from then on fall, since enough of the earlier rays makes up for it.
    """
    size, basis = len(margins), _Basis(margins, guess)
    point = [0] * (2 * size)
    # A move's two variables are `size` apart, so `v - size` indexes the other one.
    while unsettled := {v for v in range(2 * size) if not point[v] and not point[v - size]}:
        ray = _ray(basis, unsettled, {v for v in range(2 * size) if point[v - size]}, budget)
        enough = max([-step // value + 1 for step, value in zip(ray, point, strict=True) if step < 0], default=1)
        point = [step + enough * value for step, value in zip(ray, point, strict=True)]
        divisor = gcd(*point)
        point = [value // divisor for value in point]
    return point[:size]


def _ray(basis: "_Basis", unsettled: Collection[int], pinned: Collection[int], budget: Budget) -> list[int]:
    """A direction in which some unsettled variable rises, and no unsettled or pinned one falls."""
    # At the cone's tip every step has length zero, so the walls are moved out. That leaves the rays as they are.
    room = {v: fmpq(int(v in basis.dependent)) for v in (*unsettled, *pinned)}
    length = fmpq(0)
    while True:
        budget.check()
        rates = basis.rates(unsettled)
        rising = [v for v in basis.order if v in rates and rates[v] > 0 and v not in pinned]
        # The steepest rise while there is progress, and Bland's rule, which cannot cycle, while there is none.
        entering = max(rising, key=rates.__getitem__) if length else rising[0]
        direction = basis.direction(entering)
        walls = [(room[v] / -direction[v], v) for v in basis.order if v in room and direction[v] < 0]
        if not walls:
            return [int(step) for step in direction]
        length, leaving = min(walls, key=lambda wall: wall[0])
        room = {v: left + length * direction[v] for v, left in room.items()}
        basis.exchange({entering, leaving})


class _Basis:
    """Half the variables, which depend on the others. Each step solves afresh, so that no single one takes long."""

    def __init__(self, margins: Margins, guess: Sequence[float]) -> None:
        size = self.size = len(margins)
        self.margins, self.matrix, self.largest = margins, fmpz_mat(margins), max(map(max, margins))
        self.order = sorted(range(2 * size), key=lambda v: -guess[v])
        equations = [[row[v] if v < size else int(v - size == i) for v in self.order] for i, row in enumerate(margins)]
        self.dependent: set[int] = set()
        self.exchange({self.order[at] for at in _independent(equations)})

    def exchange(self, variables: set[int]) -> None:
        self.dependent ^= variables
        self.played = [i for i in range(self.size) if i in self.dependent]
        self.tight = [i for i in range(self.size) if i + self.size not in self.dependent]
        self.block = fmpz_mat([[self.margins[i][j] for j in self.played] for i in self.tight])

    def direction(self, entering: int) -> list[fmpz]:
        """How every variable moves as this one rises and the other independent ones stay where they are."""
        is_share = entering < self.size
        pull = [-self.margins[i][entering] if is_share else -(i + self.size == entering) for i in self.tight]
        shares, scale = _solve(self.block, pull, self.played, self.size)
        if is_share:
            shares[entering] = scale
        return shares + [-gain for gain in self._gains(shares)]

    def rates(self, lifted: Collection[int]) -> dict[int, fmpz]:
        """In proportion, how the sum of these variables moves as each independent variable rises."""
        slacks = self._gains([int(i + self.size in lifted) for i in range(self.size)])
        direct = [int(i in lifted) + gain for i, gain in enumerate(slacks)]
        prices, scale = _solve(self.block.transpose(), [direct[i] for i in self.played], self.tight, self.size)
        rates = [scale * rate + gain for rate, gain in zip(direct, self._gains(prices), strict=True)]
        # Slacks are in margins, so a step in one that compares with a step in a share is as long as a margin.
        rates += [-price * self.largest for price in prices]
        return {v: rate for v, rate in enumerate(rates) if v not in self.dependent}

    def _gains(self, shares: Sequence[int | fmpz]) -> list[fmpz]:
        return (self.matrix * fmpz_mat(self.size, 1, shares)).entries()


def rank(rows: Margins) -> int:
    """Full rank modulo a prime is full rank, and is much quicker to show."""
    full = min(len(rows), len(rows[0]))
    return full if len(_independent(rows)) == full else int(fmpz_mat(rows).rank())


def _independent(rows: Margins) -> list[int]:
    """The earliest columns that are independent modulo a prime, and so are independent."""
    echelon, found = nmod_mat(fmpz_mat(rows), _PRIME).rref()
    columns = iter(range(echelon.ncols()))
    return [next(column for column in columns if echelon[row, column]) for row in range(found)]


def _solve(block: fmpz_mat, totals: Sequence[int | fmpz], moves: Sequence[int], size: int) -> tuple[list[fmpz], fmpz]:
    """The solution for these moves and zero for the others, in whole numbers, and the scale that made it whole."""
    numerators, scale = block.solve(fmpz_mat(len(totals), 1, totals)).numer_denom()  # type: ignore[attr-defined]
    solution = dict(zip(moves, numerators.entries(), strict=True))
    return [solution.get(i, fmpz(0)) for i in range(size)], scale
