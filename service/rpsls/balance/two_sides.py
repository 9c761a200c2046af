"""Optimal play in a game with two sides, guessed in floating point and proved in whole numbers.

Two strategies are optimal when each uses only best replies to the other. Goldman and Tucker showed that there is always
a pair in which each also uses every best reply. Such a pair is its own proof, both that it is optimal and that it uses
every move that any optimal strategy uses.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import inf
from operator import mul

from rpsls.balance.budget import UNLIMITED, Budget
from rpsls.balance.equilibrium import Mix, as_game, evened, gains, optimal_play, reduced
from rpsls.balance.highs import Column, Program, Row, Unsolved
from rpsls.rules.document import UNIT, Margins, opposite
from rpsls.rules.game import FIRST, SECOND, Game, SymmetricGame

Tables = tuple[Margins, Margins]
"""What each side's moves gain against the other's, as in `Game.payoffs`."""

Shares = tuple[Sequence[int], Sequence[int]]
"""Each side's strategy, in whole numbers."""


class SidedPlay:
    """An optimal strategy for each side. A side's `Mix` has what the other side's moves gain against it."""

    def __init__(self, tables: Tables, shares: Shares) -> None:
        self._tables, self._shares = tables, shares

    @cached_property
    def mixes(self) -> tuple[Mix, Mix]:
        return Mix(self._tables[SECOND], self._shares[FIRST]), Mix(self._tables[FIRST], self._shares[SECOND])

    @cached_property
    def value(self) -> Fraction:
        """What the first side gains a round."""
        best_reply, against = self._tables[FIRST][self._played[FIRST][0]], self._shares[SECOND]
        return Fraction(sum(map(mul, best_reply, against)), sum(against) * UNIT)

    @property
    def unique(self) -> bool:
        return all(len(played) == self._rank for played in self._played)

    def evenest(self, budget: Budget = UNLIMITED) -> tuple[Mix, Mix]:
        """For each side, of the optimal strategies that use all these moves, one whose smallest share is largest."""
        return self._evenest(FIRST, budget), self._evenest(SECOND, budget)

    def _evenest(self, side: int, budget: Budget) -> Mix:
        shares, replies = self._shares[side], self._tables[1 - side]
        if len(set(shares) - {0}) == 1 or len(self._played[side]) == self._rank:
            return self.mixes[side]
        # A strategy of these moves is optimal if the replies that are played all gain alike, and none gains more.
        # Said so, the limits keep clear of the value, which can have thousands of digits.
        played = self._played[1 - side]
        limits = [[gain - base for gain, base in zip(row, replies[played[0]], strict=True)] for row in replies]
        limits.append([-sum(column) for column in zip(*(limits[reply] for reply in played), strict=True)])
        return Mix(replies, evened(reduced(limits), shares, budget))

    @cached_property
    def _played(self) -> list[list[int]]:
        return [[move for move, share in enumerate(shares) if share] for shares in self._shares]

    @cached_property
    def _rank(self) -> int:
        """Of the payoffs among the played moves. A side that plays more moves than this has many optimal strategies."""
        from rpsls.balance.simplex import rank

        rows, columns = self._played
        return rank(_positive([[self._tables[FIRST][i][j] for j in columns] for i in rows]))


def optimal_sides(tables: Tables, budget: Budget = UNLIMITED) -> SidedPlay:
    """Uniform play if that is optimal. Raises `OutOfTime` when the budget is spent."""
    for shares in _candidates(tables[FIRST], budget):
        if shares and _proves(tables, shares):
            return SidedPlay(tables, shares)
    raise ArithmeticError("The strategies are not optimal")


def optimal_mixes(game: Game, budget: Budget = UNLIMITED) -> tuple[Mix, Mix]:
    """An optimal strategy for each side of any game."""
    if isinstance(game, SymmetricGame):
        play = optimal_play(game.margins, budget)
        return play, play
    return optimal_sides(game.payoffs, budget).mixes


def _candidates(payoffs: Margins, budget: Budget) -> Iterator[Shares | None]:
    """Strategies that may be optimal, the quickest to find first. The last always is."""
    yield [1] * len(payoffs), [1] * len(payoffs[0])
    positive = _positive(payoffs)
    yield _from_a_corner(positive, budget)
    yield _from_a_symmetric_game(positive, budget)


def _proves(tables: Tables, shares: Shares) -> bool:
    """Whether each side plays all of its best replies to the other, and nothing else."""
    for table, own, against in zip(tables, shares, shares[::-1], strict=True):
        earned = gains(table, against)
        best = max(earned)
        if not all(share > 0 if gain == best else share == 0 for share, gain in zip(own, earned, strict=True)):
            return False
    return True


def _positive(payoffs: Margins) -> list[list[int]]:
    """A game with the same optimal play, whose payoffs are above 0 and within a factor of two of each other."""
    small = reduced(payoffs)
    least, most = min(map(min, small)), max(map(max, small))
    lift = max(most - least, 1) - least
    return [[payoff + lift for payoff in row] for row in small]


def _from_a_corner(payoffs: Margins, budget: Budget) -> Shares | None:
    """The quick way, which solves most games: guess which moves are played, and make those break even exactly."""
    from flint import fmpz_mat

    height, width, largest = len(payoffs), len(payoffs[0]), max(map(max, payoffs))
    amounts = [Column(1, inf, range(width), [payoff / largest for payoff in row]) for row in payoffs]
    try:
        guess = Program(amounts, [Row(1, at_least=True)] * width).solve(budget)
    except Unsolved:
        return None
    if guess is None:
        return None
    rows, columns = ([move for move, share in enumerate(side) if share > 0] for side in (guess.values, guess.prices))
    if not rows or len(rows) != len(columns):
        return None
    block, ones = fmpz_mat([[payoffs[i][j] for j in columns] for i in rows]), fmpz_mat([[1]] * len(rows))

    def breaking_even(equations: fmpz_mat, moves: list[int], size: int) -> list[int]:
        numerators, _ = equations.solve(ones).numer_denom()  # type: ignore[attr-defined]
        solved = dict(zip(moves, map(int, numerators.entries()), strict=True))
        return [solved.get(move, 0) for move in range(size)]

    try:
        return breaking_even(block.transpose(), rows, height), breaking_even(block, columns, width)
    except ZeroDivisionError:
        return None


def _from_a_symmetric_game(payoffs: Margins, budget: Budget) -> Shares:
    """The way that always works, after Gale, Kuhn and Tucker: one larger game, whose moves are both sides' moves."""
    width, largest = len(payoffs[0]), max(map(max, payoffs))
    # The least total of the first side's shares that gains `largest` against every reply. Its prices are the second's.
    shares = optimal_play(as_game([[*row, largest] for row in opposite(payoffs)]), budget).shares
    return shares[width:-1], shares[:width]
