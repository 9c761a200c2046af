"""Optimal play, guessed in floating point and proved in whole numbers.

A move's slack is what it loses a round against a strategy. The game is symmetric, so a strategy is optimal when no
slack is negative, and then no move with slack has a share in any optimal strategy. Tucker showed that there is always
one in which each move has either a share or a slack. Such a strategy is its own proof, both that it is optimal and
that it uses every move that any optimal strategy uses.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import gcd, inf
from operator import mul

from rpsls.balance.budget import UNLIMITED, Budget
from rpsls.balance.highs import Column, Program, Row, Unsolved
from rpsls.rules.document import UNIT, Margins

# The tightest tolerance that HiGHS takes. A guessed value within ten times that is as good as zero.
_TOLERANCE = 1e-10
_OPTIONS = {
    "primal_feasibility_tolerance": _TOLERANCE,
    "dual_feasibility_tolerance": _TOLERANCE,
    "small_matrix_value": 1e-12,
    # Scale by the largest value. The default stalls on charts whose weights span many orders of magnitude.
    "simplex_scale_strategy": 4,
    "simplex_iteration_limit": 5000,
}


class Mix:
    """Each move's probability in a strategy, and what it gains against that strategy, by weight."""

    def __init__(self, margins: Margins, shares: Sequence[int]) -> None:
        self._margins, self.shares, self._total = margins, shares, sum(shares)
        self.probabilities = [Fraction(share, self._total) for share in shares]

    @cached_property
    def payoffs(self) -> list[Fraction]:
        return [Fraction(gain, self._total * UNIT) for gain in gains(self._margins, self.shares)]


class OptimalPlay(Mix):
    """A strategy that no move gains against, and in which each move has either a share or a slack."""

    def __init__(self, margins: Margins, shares: Sequence[int]) -> None:
        if not _proves(margins, shares):
            raise ArithmeticError("The strategy is not optimal")
        super().__init__(margins, shares)

    def evenest(self, budget: Budget = UNLIMITED) -> Mix:
        """Of the optimal strategies that use all these moves, one whose smallest share is largest."""
        if len(set(self.shares) - {0}) == 1 or self.unique:
            return self
        return Mix(self._margins, evened(reduced(self._margins), self.shares, budget))

    @cached_property
    def unique(self) -> bool:
        """Whether the played moves all break even against this one mix of them and no other."""
        played = [i for i, probability in enumerate(self.probabilities) if probability]
        among = reduced([[self._margins[i][j] for j in played] for i in played])
        # A skew-symmetric matrix has even rank. With only odd margins, it has the most that this allows.
        if len(played) % 2 == 0 or all(margin % 2 for i, row in enumerate(among) for margin in row[:i]):
            return len(played) % 2 == 1
        from flint import fmpz_mat

        return bool(fmpz_mat(among).rank() == len(played) - 1)


def optimal_play(margins: Margins, budget: Budget = UNLIMITED) -> OptimalPlay:
    """Uniform play if the game is balanced. Raises `OutOfTime` when the budget is spent."""
    if not any(map(sum, margins)):
        return OptimalPlay(margins, [1] * len(margins))
    from rpsls.balance.simplex import mixes, search

    least = reduced(margins)
    guess = [0.0] * (2 * len(margins))
    for guess in _guesses(least, budget):
        budget.check()
        for shares in mixes(least, guess):
            if _proves(least, shares):
                return OptimalPlay(margins, shares)
    return OptimalPlay(margins, search(least, guess, budget))


def evened(limits: Margins, shares: Sequence[int], budget: Budget) -> list[int]:
    """Shares of the same moves, as even as they can be while no row of `limits` gains against them.

    Give each of the moves a share of 1, and add as little as will leave no row a gain. That is a linear program,
    and Dantzig showed how to write any of those as a symmetric game, which can then be solved exactly.
    """
    even = [int(share > 0) for share in shares]
    excess, played = gains(limits, even), [i for i, share in enumerate(shares) if share]
    if max(excess) > 0:
        rows = sorted({(*(row[j] for j in played), gain) for row, gain in zip(limits, excess, strict=True)})
        *added, scale = optimal_play(as_game(rows), budget).shares[len(rows) :]
        for i, more in zip(played, added, strict=True):
            even[i] = scale + more
    return even


def as_game(rows: Margins) -> Margins:
    """The game that finds the least total of amounts for which no row is above 0. A row ends in its constant.

    Its moves are a price for each row, then each amount, and last the scale by which the others are to be divided.
    """
    cost, amounts = max(map(max, rows)), len(rows[0]) - 1
    *columns, constants = ([-value for value in column] for column in zip(*rows, strict=True))
    return [
        *([*[0] * len(rows), *row] for row in rows),
        *([*column, *[0] * amounts, -cost] for column in columns),
        [*constants, *[cost] * amounts, 0],
    ]


def reduced(margins: Margins) -> list[list[int]]:
    """The same game in the smallest whole numbers."""
    divisor = gcd(*set(chain(*margins))) or 1
    return [[margin // divisor for margin in row] for row in margins]


def gains(margins: Margins, shares: Sequence[int]) -> list[int]:
    return [sum(map(mul, row, shares)) for row in margins]


def _proves(margins: Margins, shares: Sequence[int]) -> bool:
    return all(share >= 0 >= gain and share != gain for share, gain in zip(shares, gains(margins, shares), strict=True))


def _guesses(margins: Margins, budget: Budget) -> Iterator[list[float]]:
    """Guesses at each move's share and then each move's slack, the quickest first."""
    size, largest = len(margins), max(map(max, margins))
    scaled = [[margin / largest for margin in row] for row in margins]
    for program in (_corner, _middle):
        try:
            solution = program(scaled).solve(budget, _OPTIONS)
        except Unsolved:
            # Floating point may fail on these games, and the exact search needs no guess.
            continue
        if solution:
            shares = solution.values[:size]
            guess = shares + [-sum(map(mul, row, shares)) for row in scaled]
            yield guess
            # Moves too rare for floating point to see have neither share nor slack. They may well be played.
            yield [max(share, _TOLERANCE) for share in shares] + [s * (s > 10 * _TOLERANCE) for s in guess[size:]]


def _corner(margins: Sequence[Sequence[float]]) -> Program:
    """Any optimal strategy: the one against which the best move gains least."""
    size = len(margins)
    shares = [Column(0, inf, range(size + 1), [*row, 1]) for row in margins]
    return Program([*shares, Column(1, inf, range(size), [1] * size)], [*[Row(0, at_least=True)] * size, Row(1)])


def _middle(margins: Sequence[Sequence[float]]) -> Program:
    """Of many optimal strategies, the one in which the least of any move's share plus slack is greatest."""
    size = len(margins)
    shares = [
        Column(0, inf, range(2 * size + 1), [*row, *row[:i], 1, *row[i + 1 :], 1]) for i, row in enumerate(margins)
    ]
    least = Column(-1, inf, range(size, 2 * size), [-1] * size)
    return Program([*shares, least], [*[Row(0, at_least=True)] * (2 * size), Row(1)])
