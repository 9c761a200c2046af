"""The nearest balanced margins.

To lower one move's margin against another is to pass some of its surplus to the other, so balancing a game is a
flow of least cost. A change to an undecided pair costs nothing, since that pair has to be settled anyway.
"""

from collections.abc import Collection, Sequence, Set
from contextlib import suppress
from itertools import permutations
from math import ceil
from typing import NamedTuple

from rpsls.balance.budget import Budget, OutOfTime
from rpsls.balance.highs import Column, Options, Program, Row, Solution
from rpsls.rules.document import MAX_WEIGHT, UNIT, Margins, Pair

# A change to a decided pair. A cost of 1 only picks among equal repairs: one for each move cannot add up to this.
_CHANGE = 1024
# By default HiGHS calls a solution optimal when it is within 0.01% of the bound.
_OPTIONS: Options = {"mip_rel_gap": 0}


class Balanced(NamedTuple):
    """Balanced margins, and whether it is proved that none are nearer."""

    margins: Margins
    minimal: bool


def by_reweighting(margins: Margins, undecided: Set[Pair], budget: Budget) -> Balanced:
    """With the smallest total change of margins."""
    pairs = list(permutations(range(len(margins)), 2))
    free = undecided | {(j, i) for i, j in undecided}
    columns = [
        Column(1 if (i, j) in free else _CHANGE, margins[i][j] + MAX_WEIGHT * UNIT, (i, j), (1, -1)) for i, j in pairs
    ]
    flows, minimal = _flow(Program(columns, [Row(sum(row)) for row in margins]), budget)
    return Balanced(_lowered(margins, dict(zip(pairs, flows, strict=True))), minimal)


def by_reversing(margins: Margins, undecided: Set[Pair], weight: int, budget: Budget) -> Balanced:
    """With the fewest reversals, or if those cannot do it, the fewest reversals and new ties. All wins weigh alike."""
    # An undecided pair starts as a win for its earlier move, which is free to change.
    signs = _lowered([[margin // weight for margin in row] for row in margins], dict.fromkeys(undecided, -1))
    signs, minimal = _Wins(signs, undecided, budget).balance()
    return Balanced([[sign * weight for sign in row] for row in signs], minimal)


class _Wins:
    """A game of wins (1), losses (-1) and ties. Reversals move a net score by two, so an odd one needs a new tie."""

    def __init__(self, signs: Margins, undecided: Set[Pair], budget: Budget) -> None:
        self.signs, self.undecided, self.budget = signs, undecided, budget
        self.wins = [(i, j) for i, j in permutations(range(len(signs)), 2) if signs[i][j] > 0]
        self.odd = [sum(row) % 2 for row in signs]

    def balance(self) -> Balanced:
        if not any(self.odd):
            return self._with_ties(())
        tieable = sorted(self.undecided) if self._evening(self.undecided) else self.wins

        # Choosing the ties is an integer program, but rounding its relaxation often meets the relaxation's bound.
        relaxed = self._program(tieable, strict=False)
        estimate = _solved(relaxed, self.budget)
        fewest = ceil((relaxed.floor(estimate.prices) - len(self.signs)) / _CHANGE)
        best = self._rounded(tieable, estimate)
        with suppress(OutOfTime):
            if self._changes(best) > fewest:
                strict = self._program(tieable, strict=True)
                if found := strict.solve(self.budget.share(0.5), _OPTIONS, whole=True):
                    best = min(self._rounded(tieable, found), best, key=self._changes)
                    fewest = strict.cost(found.rounded) // _CHANGE if found.optimal else fewest
        return Balanced(best, self._changes(best) <= fewest)

    def _program(self, tieable: Sequence[Pair], *, strict: bool) -> Program:
        """A column for each tie, then for each reversal. Rows level each score and give each odd one a tie.

        A row for each win keeps it from being both tied and reversed. Those are slow, so only `strict` has them.
        """
        size = len(self.signs)
        once = {win: (row,) for row, win in enumerate(tieable if strict else (), 2 * size)}

        def column(win: Pair, cost: int, rows: tuple[int, ...], coefficients: tuple[int, ...]) -> Column:
            own = once.get(win, ())
            return Column(self._cost(win) + cost, 1, rows + own, coefficients + (-1,) * len(own))

        ties = [column((i, j), int(not strict), (i, j, size + i, size + j), (1, -1, 1, 1)) for i, j in tieable]
        reversals = [column(win, 0, win, (2, -2)) for win in self.wins]
        rows = [Row(sum(row)) for row in self.signs] + [Row(odd, at_least=True) for odd in self.odd]
        return Program(ties + reversals, rows + [Row(-1, at_least=True)] * len(once))

    def _rounded(self, tieable: Sequence[Pair], solution: Solution) -> Margins:
        """A balanced game whose new ties follow the solution's as far as they can."""
        likeliest = sorted(range(len(tieable)), key=lambda k: -solution.values[k])
        return self._with_ties(self._evening([tieable[k] for k in likeliest])).margins

    def _evening(self, pairs: Collection[Pair]) -> list[Pair]:
        """Those of the pairs, preferring early ones, whose ties would make every score even. Empty if none would."""
        # Elimination modulo 2, on bit sets of moves and of the pairs that change just those moves' parity.
        basis: dict[int, tuple[int, frozenset[Pair]]] = {}

        def reduce(moves: int, ties: frozenset[Pair]) -> tuple[int, frozenset[Pair]]:
            while step := basis.get(moves.bit_length()):
                moves, ties = moves ^ step[0], ties ^ step[1]
            return moves, ties

        left, chosen = sum(odd << move for move, odd in enumerate(self.odd)), frozenset[Pair]()
        for i, j in pairs:
            moves, ties = reduce(1 << i | 1 << j, frozenset({(i, j)}))
            if moves:
                basis[moves.bit_length()] = moves, ties
                left, chosen = reduce(left, chosen)
                if not left:
                    return sorted(chosen)
        return []

    def _with_ties(self, ties: Collection[Pair]) -> Balanced:
        """Balanced by these ties and the fewest reversals."""
        signs = _lowered(self.signs, dict.fromkeys(ties, 1))
        wins = [(i, j) for i, j in self.wins if signs[i][j]]
        columns = [Column(self._cost(win), 1, win, (1, -1)) for win in wins]
        flows, minimal = _flow(Program(columns, [Row(sum(row) // 2) for row in signs]), self.budget)
        return Balanced(_lowered(signs, {win: 2 * flow for win, flow in zip(wins, flows, strict=True)}), minimal)

    def _cost(self, win: Pair) -> int:
        return 0 if win in self.undecided else _CHANGE

    def _changes(self, signs: Margins) -> int:
        return sum(signs[i][j] < 1 for i, j in self.wins if (i, j) not in self.undecided)


def _flow(network: Program, budget: Budget) -> tuple[list[int], bool]:
    """The cheapest flow, which is in whole numbers, and whether its prices prove it the cheapest."""
    if not any(row.total for row in network.rows):
        return [0] * len(network.columns), True
    solution = _solved(network, budget)
    return solution.rounded, network.cost(solution.rounded) < network.floor(solution.prices) + 1


def _solved(program: Program, budget: Budget) -> Solution:
    solution = program.solve(budget)
    # These programs always have a solution, so only the clock can have stopped the search.
    if not solution or not solution.optimal:
        raise OutOfTime
    return solution


def _lowered(margins: Margins, amounts: dict[Pair, int]) -> Margins:
    lowered = [list(row) for row in margins]
    for (i, j), amount in amounts.items():
        lowered[i][j] -= amount
        lowered[j][i] += amount
    return lowered
