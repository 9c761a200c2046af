"""Optimal play, guessed in floating point and proved in whole numbers.

A move's slack is what it loses a round against a strategy. The game is symmetric, so a strategy is optimal when no
slack is negative, and then no move with slack has a share in any optimal strategy. Tucker showed that there is always
one in which each move has either a share or a slack. Such a strategy is its own proof, both that it is optimal and
that it uses every move that any optimal strategy uses.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import gcd, inf
from operator import mul

from rpsls.balance.budget import UNLIMITED, Budget
from rpsls.balance.highs import Column, Program, Row
from rpsls.rules.document import UNIT, Margins


class OptimalPlay:
    """A strategy that no move gains against, and what each move gains against it, in weights."""

    def __init__(self, margins: Margins, shares: Sequence[int]) -> None:
        gains, total = _gains(margins, shares), sum(shares)
        if not _proves(shares, gains):
            raise ArithmeticError("The strategy is not optimal")
        self._margins = margins
        self.probabilities = [Fraction(share, total) for share in shares]
        self.payoffs = [Fraction(gain, total * UNIT) for gain in gains]

    @cached_property
    def unique(self) -> bool:
        """Whether the played moves all break even against this one mix of them and no other."""
        played = [i for i, probability in enumerate(self.probabilities) if probability]
        among = _reduced([[self._margins[i][j] for j in played] for i in played])
        # A skew-symmetric matrix has even rank. With only odd margins, it has the most that this allows.
        if len(played) % 2 == 0 or all(margin % 2 for i, row in enumerate(among) for margin in row[:i]):
            return len(played) % 2 == 1
        from flint import fmpz_mat

        return bool(fmpz_mat(among).rank() == len(played) - 1)


def optimal_play(margins: Margins, budget: Budget = UNLIMITED) -> OptimalPlay:
    """Uniform play if the game is balanced. Raises `OutOfTime` when the budget is spent."""
    if not any(map(sum, margins)):
        return OptimalPlay(margins, [1] * len(margins))
    from rpsls.balance.simplex import search

    reduced = _reduced(margins)
    guess = _guess(reduced, budget)
    return OptimalPlay(margins, _confirm(reduced, guess) or search(reduced, guess, budget))


def _reduced(margins: Margins) -> list[list[int]]:
    """The same game in the smallest whole numbers."""
    divisor = gcd(*set(chain(*margins))) or 1
    return [[margin // divisor for margin in row] for row in margins]


def _gains(margins: Margins, shares: Sequence[int]) -> list[int]:
    return [sum(map(mul, row, shares)) for row in margins]


def _proves(shares: Sequence[int], gains: Sequence[int]) -> bool:
    return all(share >= 0 >= gain and share != gain for share, gain in zip(shares, gains, strict=True))


def _guess(margins: Margins, budget: Budget) -> list[float]:
    """Roughly each move's share in optimal play, then each move's slack."""
    size, scale = len(margins), max(map(max, margins))
    columns = [Column(0, inf, range(size + 1), [*(margin / scale for margin in row), 1]) for row in margins]
    columns.append(Column(1, inf, range(size), [1] * size))
    solution = Program(columns, [*[Row(0, at_least=True)] * size, Row(1)]).solve(budget, **OPT)
    shares = solution.values[:size] if solution else [0.0] * size
    return shares + [-sum(map(mul, row, shares)) / scale for row in margins]


def _confirm(margins: Margins, guess: Sequence[float]) -> list[int] | None:
    """The shares at which the guessed moves all break even, if there is one such mix and it proves itself."""
    from flint import fmpz_mat

    size = len(margins)
    played = [i for i in range(size) if guess[i] > guess[size + i]]
    echelon, denominator, rank = fmpz_mat([[margins[i][j] for j in played] for i in played]).rref()
    if rank != len(played) - 1:
        return None
    shares = [0] * size
    for row, move in enumerate(played):
        shares[move] = abs(int(echelon[row, rank] if row < rank else denominator))
    return shares if _proves(shares, _gains(margins, shares)) else None


OPT = {}
