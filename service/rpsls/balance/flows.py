"""The nearest balanced margins.

To lower one move's margin against another is to pass some of its surplus to the other, so balancing a game is a
flow of least cost. A change to an undecided pair costs nothing, since that pair has to be settled anyway.
"""

from collections import Counter
from collections.abc import Collection, Sequence, Set
from contextlib import suppress
from itertools import pairwise, permutations
from math import ceil, inf
from statistics import median_low
from typing import NamedTuple

from rpsls.balance.budget import Budget, OutOfTime
from rpsls.balance.highs import Column, Infeasible, Program, Row, Solution, SolverOptions
from rpsls.rules.document import Margins, Pair

# A change to a decided pair. Costs up to 3 only pick among equal repairs: one for each move cannot add up to this.
_CHANGE = 1024
# By default HiGHS calls a solution optimal when it is within 0.01% of the bound.
_OPTIONS: SolverOptions = {"mip_rel_gap": 0}


class Nearest(NamedTuple):
    """Repaired margins, and whether it is proved that none are nearer."""

    margins: Margins
    minimal: bool


class Nets(NamedTuple):
    """The range in which each move's margins are to add up. It holds 0, and by default nothing else."""

    low: int = 0
    high: int = 0

    def hold(self, margins: Margins) -> bool:
        return all(self.low <= sum(row) <= self.high for row in margins)

    def in_steps(self, step: int) -> "Nets":
        return Nets(-(-self.low // step), self.high // step)

    def columns(self, size: int, cost: int) -> list[Column]:
        """What each move may keep of its surplus, or of its shortfall."""
        ends = (self.high, 1), (-self.low, -1)
        return [Column(cost, most, [move], [sign]) for most, sign in ends if most for move in range(size)]


EVEN = Nets()


def by_reweighting(
    margins: Margins, floors: Margins, undecided: Set[Pair], budget: Budget, nets: Nets = EVEN
) -> Nearest:
    """With the smallest total change of margins, none going below its floor. Raises `Infeasible` if there is none."""
    free = undecided | {(j, i) for i, j in undecided}
    usual = median_low([margin for row in margins for margin in row if margin > 0] or [0])
    parts = [
        ((i, j), 1 if (i, j) in free else _CHANGE + upset, amount)
        for i, j in leeway(margins, floors)
        for upset, amount in enumerate(_stages(margins[i][j], floors[i][j], usual))
        if amount
    ]
    columns = [Column(cost, amount, pair, (1, -1)) for pair, cost, amount in parts]
    # Among equal repairs, a surplus goes to a weak move above all, and then as little as can be is reversed.
    columns += nets.columns(len(margins), 3)
    flows, minimal = _flow(Program(columns, [Row(sum(row)) for row in margins]), budget)
    amounts = Counter[Pair]()
    for (pair, _, _), flow in zip(parts, flows, strict=False):
        amounts[pair] += flow
    return Nearest(lowered(margins, amounts), minimal)


def _stages(margin: int, floor: int, usual: int) -> list[int]:
    """How far a margin may fall: to even, on to a loss of the usual size, and on to its floor."""
    stops = margin, *(min(margin, max(floor, stop)) for stop in (0, -usual)), floor
    return [upper - lower for upper, lower in pairwise(stops)]


def by_reversing(
    margins: Margins, floors: Margins, undecided: Set[Pair], weight: int, budget: Budget, nets: Nets = EVEN
) -> Nearest:
    """With the fewest reversals, or else the fewest reversals and new ties, or else by making wins of ties too.

    All wins weigh alike, and each floor is a win, a tie or a loss. Raises `Infeasible` if nothing will do.
    """
    margins, floors = ([[value // weight for value in row] for row in table] for table in (margins, floors))
    # Nets add up to 0, so if none may be on one side of it, none can be on the other.
    nets = nets.in_steps(weight) if all(nets.in_steps(weight)) else EVEN
    # An undecided pair starts as a win for its earlier move, which is free to change.
    signs = lowered(margins, dict.fromkeys(undecided, -1))
    wins = [(i, j) for i, j in leeway(signs, floors) if signs[i][j] > 0]
    reversible = all(floors[i][j] < 0 for i, j in wins)
    try:
        if reversible:
            game = _Wins(signs, wins, undecided, budget)
            found = game.balance() if nets == EVEN else game.within(nets)
        else:
            ties_stay = [
                [floor if sign else 0 for sign, floor in zip(*rows, strict=True)]
                for rows in zip(signs, floors, strict=True)
            ]
            found = by_reweighting(signs, ties_stay, undecided, budget, nets)
    except Infeasible:
        found = by_reweighting(signs, floors, undecided, budget, nets)
        # A flow counts a reversal as two changes.
        found = Nearest(found.margins, found.minimal and not reversible)
    return Nearest([[sign * weight for sign in row] for row in found.margins], found.minimal)


def bottleneck(margins: Margins, floors: Margins, most: int, budget: Budget) -> set[int]:
    """Moves that, even at their floors, gain more from the others than `most` each. Empty if there are none."""
    room, size = leeway(margins, floors), len(margins)
    passed = [Column(0, amount, pair, (1, -1)) for pair, amount in room.items()]
    left = [Column(1, inf, [move], [1]) for move in range(size)]
    flows = Program(passed + left, [Row(sum(row) - most, at_least=True) for row in margins]).optimum(budget).rounded
    closest = lowered(margins, dict(zip(room, flows, strict=False)))
    # A move that is left with a surplus can pass it only to moves that have no use for it.
    best = max(range(size), key=lambda move: sum(closest[move]))
    reached = [best] if sum(closest[best]) > most else []
    for i in reached:
        reached += [j for j in set(range(size)).difference(reached) if closest[i][j] > floors[i][j]]
    return set(reached)


class _Wins:
    """A game of wins (1), losses (-1) and ties, in which the given wins may be tied or reversed.

    Reversals move a net score by two, so an odd one needs a new tie.
    """

    def __init__(self, signs: Margins, wins: Sequence[Pair], undecided: Set[Pair], budget: Budget) -> None:
        self.signs, self.wins, self.undecided, self.budget = signs, wins, undecided, budget
        self.odd = [sum(row) % 2 for row in signs]

    def balance(self) -> Nearest:
        # If reversals cannot level even scores, new ties cannot either: they pass less along the same wins.
        if not any(self.odd):
            return self._with_ties(())
        if self._evening(self.undecided):
            with suppress(Infeasible):
                return self._tying(sorted(self.undecided))
        if not self._evening(self.wins):
            raise Infeasible
        return self._tying(self.wins)

    def within(self, nets: Nets) -> Nearest:
        """By reversals alone. The range holds 1 and -1, so no move needs a tie."""
        columns, rows = [Column(self._cost(win), 1, win, (1, -1)) for win in self.wins], []
        for move, row in enumerate(self.signs):
            fewest, most = ceil((sum(row) - nets.high) / 2), (sum(row) - nets.low) // 2
            columns.append(Column(0, most - fewest, [move], [-1]))
            rows.append(Row(fewest))
        flows, minimal = _flow(Program(columns, rows), self.budget)
        signs = lowered(self.signs, {win: 2 * flow for win, flow in zip(self.wins, flows, strict=False)})
        # A tie for an undecided pair, which is not tried, might have saved a reversal.
        return Nearest(signs, minimal and not (self.undecided and self._changes(signs)))

    def _tying(self, tieable: Sequence[Pair]) -> Nearest:
        # Choosing the ties is an integer program, but rounding its relaxation often meets the relaxation's bound.
        relaxed = self._program(tieable, strict=False)
        estimate = relaxed.optimum(self.budget)
        fewest = ceil((relaxed.floor(estimate.prices) - len(self.signs)) / _CHANGE)
        repairs = []
        with suppress(Infeasible):
            repairs.append(self._rounded(tieable, estimate))
        with suppress(OutOfTime):
            if not repairs or self._changes(repairs[0]) > fewest:
                strict = self._program(tieable, strict=True)
                if found := strict.solve(self.budget.share(0.5), _OPTIONS, whole=True):
                    ties = [win for win, tied in zip(tieable, found.rounded, strict=False) if tied]
                    repairs.insert(0, self._with_ties(self._evening(ties)).margins)
                    fewest = strict.cost(found.rounded) // _CHANGE if found.optimal else fewest
        if not repairs:
            raise OutOfTime
        best = min(repairs, key=self._changes)
        return Nearest(best, self._changes(best) <= fewest)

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

    def _with_ties(self, ties: Collection[Pair]) -> Nearest:
        """Balanced by these ties and the fewest reversals."""
        signs = lowered(self.signs, dict.fromkeys(ties, 1))
        wins = [(i, j) for i, j in self.wins if signs[i][j]]
        columns = [Column(self._cost(win), 1, win, (1, -1)) for win in wins]
        flows, minimal = _flow(Program(columns, [Row(sum(row) // 2) for row in signs]), self.budget)
        return Nearest(lowered(signs, {win: 2 * flow for win, flow in zip(wins, flows, strict=True)}), minimal)

    def _cost(self, win: Pair) -> int:
        return 0 if win in self.undecided else _CHANGE

    def _changes(self, signs: Margins) -> int:
        return sum(signs[i][j] < 1 for i, j in self.wins if (i, j) not in self.undecided)


def _flow(network: Program, budget: Budget) -> tuple[list[int], bool]:
    """The cheapest flow, which is in whole numbers, and whether its prices prove it the cheapest."""
    if not any(row.total for row in network.rows):
        return [0] * len(network.columns), True
    solution = network.optimum(budget)
    return solution.rounded, network.cost(solution.rounded) < network.floor(solution.prices) + 1


def leeway(margins: Margins, floors: Margins) -> dict[Pair, int]:
    """How far each margin that can fall may do so."""
    return {(i, j): room for i, j in permutations(range(len(margins)), 2) if (room := margins[i][j] - floors[i][j])}


def lowered(margins: Margins, amounts: dict[Pair, int]) -> Margins:
    lowered = [list(row) for row in margins]
    for (i, j), amount in amounts.items():
        lowered[i][j] -= amount
        lowered[j][i] += amount
    return lowered
