"""The nearest balanced margins.

To lower one move's margin against another is to pass some of its surplus to the other, so balancing a game is a
flow of least cost. A change to an undecided pair costs nothing, since that pair has to be settled anyway.
"""

from collections.abc import Collection, Sequence, Set
from itertools import permutations
from math import ceil
from typing import NamedTuple

from rpsls.balance.budget import Budget, OutOfTime
from rpsls.balance.highs import Column, Program, Row, Solution
from rpsls.rules.document import MAX_WEIGHT, UNIT, Margins, Pair

# What a change costs beside the 1 that only settles between equally small repairs. There are under 255 of those.
_CHANGE = 1024


class Balanced(NamedTuple):
    """Balanced margins, and whether it is proved that none are nearer."""

    margins: Margins
    minimal: bool


def by_reweighting(margins: Margins, undecided: Set[Pair], budget: Budget) -> Balanced:
    """With the smallest total change of margins."""
    pairs = list(permutations(range(len(margins)), 2))
    columns = [
        Column(
            1 if (i, j) in undecided or (j, i) in undecided else _CHANGE,
            margins[i][j] + MAX_WEIGHT * UNIT,
            (i, j),
            (1, -1),
        )
        for i, j in pairs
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

        relaxed = self._program(tieable, exclusive=False)
        estimate = _solved(relaxed, self.budget)
        fewest = ceil((relaxed.floor(estimate.prices) - len(self.signs)) / _CHANGE)
        best = self._rounded(tieable, estimate)
        if self._changes(best) <= fewest:
            return Balanced(best, True)
        try:
            if found := self._program(tieable, exclusive=True).solve(self.budget.share(0.5), whole=True):
                best = min(self._rounded(tieable, found), best, key=self._changes)
                return Balanced(best, found.optimal or self._changes(best) <= fewest)
        except OutOfTime:
            pass
        return Balanced(best, False)

    def _program(self, tieable: Sequence[Pair], *, exclusive: bool) -> Program:
        """A column for each tie, then for each reversal. If not `exclusive`, a win may get both: a quick bound."""
        size = len(self.signs)
        rows = [Row(sum(row)) for row in self.signs] + [Row(odd, at_least=True) for odd in self.odd]
        ties = {
            (i, j): Column(self._cost((i, j)) + (not exclusive), 1, [i, j, size + i, size + j], [1, -1, 1, 1])
            for i, j in tieable
        }
        reversals = {win: Column(self._cost(win), 1, list(win), [2, -2]) for win in self.wins}
        for win in tieable if exclusive else ():
            for column in (ties[win], reversals[win]):
                column.rows.append(len(rows))
                column.coefficients.append(-1)
            rows.append(Row(-1, at_least=True))
        return Program([*ties.values(), *reversals.values()], rows)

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
    flows = [round(value) for value in solution.values]
    cost = sum(flow * column.cost for flow, column in zip(flows, network.columns, strict=True))
    return flows, cost < network.floor(solution.prices) + 1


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
