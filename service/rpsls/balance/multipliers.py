"""Charts of attack multipliers, and their repair in the values that they already have.

A pair's margin is the difference of its two cells. Choosing new cells is an integer program, which on a large chart
may not finish, so a repair that needs no search is found first, and then bettered for as long as there is time.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import chain, combinations, permutations, product
from math import ceil, comb, gcd, isqrt
from random import Random
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from rpsls.balance.budget import Budget, OutOfTime
from rpsls.balance.flows import Nets, by_reweighting, lowered
from rpsls.balance.highs import Column, Infeasible, Program, Row, Unsolved
from rpsls.problems import Problem
from rpsls.rules.document import MAX_MOVES, UNIT, Margins, Pair, decimal, margin_of
from rpsls.rules.review import AnyReview

_Row = Annotated[list[Annotated[float, Meta(ge=0, le=10**6)]], Meta(max_length=MAX_MOVES)]
Multipliers = Annotated[
    list[_Row],
    Meta(max_length=MAX_MOVES, description="What each move's attack on each move is multiplied by, in their order."),
]

# The search stops after this long whatever the budget, since more time seldom saves another cell.
_SECONDS = 5
# With more choices than about this, a cell may take only the values nearest its own.
_MOST_CHOICES = 200_000
_FEWEST_VALUES = 4
# A chart of up to this many moves is solved whole, which is what can prove a repair minimal.
_PROVABLE = 40
# Otherwise groups of about this many moves are solved, until so many in a row have saved nothing.
_GROUP, _PATIENCE = 7, 100
# How harsh it is to take a cell from one end of the values to the other, and to make it 0, and to change it at all.
_END_TO_END, _IMMUNITY, _CELL = 9, 4, 256

_Cells = dict[Pair, tuple[int, int]]
"""New values for some pairs: the first move's attack on the second, and the second's on the first."""


class InvalidMultipliers(Problem):
    """The multipliers are not the chart of this rule set."""

    status = 422
    code = "invalid-multipliers"


class CellChange(Struct, frozen=True, gc=False):
    """One multiplier that a repair changed."""

    attacker: str
    defender: str
    before: float
    after: float


class _Choice(NamedTuple):
    """Other values for a pair's cells: how many differ, how harshly, and how far they lower its margin."""

    pair: Pair
    cells: tuple[int, int]
    cost: int
    harshness: int
    fall: int


def margins_in(chart: Multipliers) -> Margins:
    cells = _millionths(chart)
    return [[dealt - cells[j][i] for j, dealt in enumerate(row)] for i, row in enumerate(cells)]


def require_chart_of(review: AnyReview, chart: Multipliers) -> None:
    game = review.game().symmetric("A chart of multipliers", "multipliers")
    names, margins = game.names, game.margins
    if {len(chart), *map(len, chart)} != {len(names)}:
        raise InvalidMultipliers(f"Give a row and a column for each of the {len(names)} moves", "multipliers")
    given = margins_in(chart)
    for i, j in combinations(range(len(names)), 2):
        if given[i][j] != margins[i][j]:
            ours, theirs = (decimal(table[i][j] / UNIT) for table in (given, margins))
            detail = f"The multipliers give {names[i]} a margin of {ours} against {names[j]}, and the rules {theirs}"
            raise InvalidMultipliers(detail, f"multipliers[{i}][{j}]")


def changed_cells(names: Sequence[str], before: Multipliers, after: Multipliers) -> list[CellChange]:
    return [
        CellChange(names[i], names[j], before[i][j], after[i][j])
        for i, j in permutations(range(len(names)), 2)
        if before[i][j] != after[i][j]
    ]


def by_cells(chart: Multipliers, floors: Margins, nets: Nets, budget: Budget) -> tuple[Multipliers, bool]:
    """The chart with the fewest cells changed, and whether that is proved. Raises `Infeasible` or `OutOfTime`."""
    search = _Search(_millionths(chart), floors, nets)
    with suppress(OutOfTime):
        search.run(budget.share(0.8, most=_SECONDS))
    if search.best is None:
        raise OutOfTime
    spelled = dict(zip(chain(*search.cells), chain(*chart), strict=True))
    mended = [list(row) for row in chart]
    for (i, j), cells in search.best.items():
        for (attacker, defender), value in zip(((i, j), (j, i)), cells, strict=True):
            if value != search.cells[attacker][defender]:
                mended[attacker][defender] = spelled[value]
    return mended, search.proved


class _Search:
    """`best` is the best repair so far, and no repair changes fewer cells than `fewest`."""

    def __init__(self, cells: Margins, floors: Margins, nets: Nets) -> None:
        self.cells, self.floors, self.nets, self.size = cells, floors, nets, len(cells)
        self.margins = [[dealt - cells[j][i] for j, dealt in enumerate(row)] for i, row in enumerate(cells)]
        self.values = sorted(set(chain(*cells)))
        self.ranks = {value: rank for rank, value in enumerate(self.values)}
        self.step = gcd(*(value - self.values[0] for value in self.values)) or 1
        self.reach = max(isqrt(_MOST_CHOICES // comb(self.size, 2)), _FEWEST_VALUES)
        self.complete = self.reach >= len(self.values)
        self.best: _Cells | None = None
        self.fewest = 1
        self._ways, self._change = cache(self._ways_from), cache(self._change_between)

    @property
    def proved(self) -> bool:
        return self.best is not None and self._size(self.best)[0] <= self.fewest

    def run(self, budget: Budget) -> None:
        with suppress(Infeasible):
            self._offer(self._weight_by_weight(budget))
        choices = {pair: list(self._choices(pair, budget)) for pair in combinations(range(self.size), 2)}
        try:
            self._improve(choices, budget)
        except Unsolved as failure:
            if self.best is None and self.complete and isinstance(failure, Infeasible):
                raise

    def _improve(self, choices: dict[Pair, list[_Choice]], budget: Budget) -> None:
        """Start from the best fractions of choices. Then solve a few moves' pairs afresh, and if time allows, all."""
        every, pairs = list(chain(*choices.values())), list(choices)
        program = self._program(every, {})
        relaxed = program.optimum(budget)
        if self.complete:
            self.fewest = ceil(program.floor(relaxed.prices))
        parts = list(zip(every, relaxed.values, strict=False))
        taken = {choice.pair: choice.cells for choice, part in parts if part > 0.999}
        split = {choice.pair for choice, part in parts if 0.001 < part <= 0.999}
        random = Random(0)
        if len(pairs) > 3 * self.size:
            with suppress(Infeasible):
                self._solve(choices, split.union(random.sample(pairs, 3 * self.size)), taken, budget.share(0.4))
        if self.size <= _PROVABLE or self.best is None:
            found = self._solve(choices, set(pairs), {}, budget.share(0.5 if self.best else 1))
            if found is not None and self.complete:
                self.fewest = found
        if self.proved and self.size <= _PROVABLE:
            self._solve(choices, set(pairs), {}, budget.share(0.5), gently=True)
        idle = 0
        while self.best and not self.proved and idle < _PATIENCE:
            best = self.best
            # A cell is saved where several changed pairs meet.
            moves = set(chain(*random.sample(list(best), min(len(best), 2))))
            linked = [pair for pair in best if moves.intersection(pair)]
            moves.update(*random.sample(linked, min(len(linked), _GROUP - len(moves))))
            moves.update(random.sample(range(self.size), min(self.size, 2)))
            self._solve(choices, set(combinations(sorted(moves), 2)), best, budget.share(0.1), gently=True)
            idle = idle + 1 if self.best is best else 0
            budget.check()

    def _solve(
        self,
        choices: dict[Pair, list[_Choice]],
        free: set[Pair],
        given: _Cells,
        budget: Budget,
        *,
        gently: bool = False,
    ) -> int | None:
        """Choose again for the free pairs. Gives the least cost among those, if the search came to its end.

        The cost is the number of cells. `gently` also prefers the milder of equal repairs, which takes longer.
        """
        fixed = {pair: cells for pair, cells in given.items() if pair not in free}
        offered = [choice for pair in sorted(free) for choice in choices[pair]]
        if gently:
            offered = [choice._replace(cost=_CELL * choice.cost + choice.harshness) for choice in offered]
        program = self._program(offered, fixed)
        if not offered or not (found := program.solve(budget, {"mip_rel_gap": 0}, whole=True)):
            return None
        self._offer(fixed | {c.pair: c.cells for c, chosen in zip(offered, found.rounded, strict=False) if chosen})
        return program.cost(found.rounded) if found.optimal else None

    def _program(self, choices: Sequence[_Choice], fixed: _Cells) -> Program:
        """A row levels each move, and one for each pair lets it take one choice, which it must if it breaks a limit."""
        surplus = map(sum, self._margins_after(fixed))
        once = {pair: row for row, pair in enumerate(dict.fromkeys(choice.pair for choice in choices), self.size)}
        columns = [
            Column(cost, 1, (*pair, once[pair]), (fall // self.step, -fall // self.step, -1))
            for pair, _, cost, _, fall in choices
        ]
        rows = [Row(amount // self.step) for amount in surplus]
        rows += [Row(-1, at_least=self._allows((i, j), self.margins[i][j])) for i, j in once]
        return Program(columns + self.nets.in_steps(self.step).columns(self.size, 0), rows)

    def _weight_by_weight(self, budget: Budget) -> _Cells:
        """Balance the pairs of each weight among themselves, by ties and reversals. With no limits it never fails."""
        by_weight, found = defaultdict[int, list[Pair]](list), _Cells()
        for i, j in combinations(range(self.size), 2):
            by_weight[abs(self.margins[i][j])].append((i, j))
        for weight, pairs in by_weight.items():
            if not weight:
                continue
            at = {move: position for position, move in enumerate(set(chain(*pairs)))}
            signs, floors = ([[0] * len(at) for _ in at] for _ in range(2))
            for i, j in chain(pairs, (pair[::-1] for pair in pairs)):
                sign = signs[at[i]][at[j]] = self.margins[i][j] // weight
                if not self._allows((i, j), sign * weight):
                    raise Infeasible
                floors[at[i]][at[j]] = max(-1, -(-self.floors[i][j] // weight))
            mended = by_reweighting(signs, floors, frozenset(), budget).margins
            for i, j in pairs:
                if mended[at[i]][at[j]] != signs[at[i]][at[j]]:
                    found[i, j] = self._ways(self.cells[i][j], self.cells[j][i])[mended[at[i]][at[j]] * weight]
        return found

    def _choices(self, pair: Pair, budget: Budget) -> Iterator[_Choice]:
        budget.check()
        i, j = pair
        ways = self._ways(self.cells[i][j], self.cells[j][i])
        if not any(self._allows(pair, margin) for margin in ways):
            raise Infeasible if self.complete else OutOfTime
        for margin, cells in ways.items():
            if margin != self.margins[i][j] and self._allows(pair, margin):
                yield _Choice(
                    pair, cells, *self._change((self.cells[i][j], self.cells[j][i]), cells), self.margins[i][j] - margin
                )

    def _ways_from(self, dealt: int, taken: int) -> dict[int, tuple[int, int]]:
        """For each margin that a pair with these cells can be given, the least change that gives it."""

        def near(value: int) -> set[int]:
            start = max(min(self.ranks[value] - self.reach // 2, len(self.values) - self.reach), 0)
            return {dealt, taken, *self.values[start : start + self.reach]}

        ways = sorted(product(near(dealt), near(taken)), key=partial(self._change, (dealt, taken)), reverse=True)
        return {a - b: (a, b) for a, b in ways}

    def _change_between(self, old: tuple[int, int], new: tuple[int, int]) -> tuple[int, int]:
        """How many cells differ, and how harshly. One long jump among the values is worse than two short ones."""
        changed = [(was, now) for was, now in zip(old, new, strict=True) if was != now]
        jumps = ((self.ranks[now] - self.ranks[was]) / (len(self.values) - 1) for was, now in changed)
        harshness = sum(ceil(_END_TO_END * jump**2) for jump in jumps) + _IMMUNITY * sum(not now for _, now in changed)
        return len(changed), harshness

    def _allows(self, pair: Pair, margin: int) -> bool:
        i, j = pair
        return self.floors[i][j] <= margin <= -self.floors[j][i]

    def _size(self, found: _Cells) -> tuple[int, int]:
        changes = [self._change((self.cells[i][j], self.cells[j][i]), cells) for (i, j), cells in found.items()]
        return sum(cells for cells, _ in changes), sum(harshness for _, harshness in changes)

    def _offer(self, found: _Cells) -> None:
        """Keep a repair if it is the best so far, and holds in whole numbers."""
        if self.nets.hold(self._margins_after(found)) and (not self.best or self._size(found) < self._size(self.best)):
            self.best = found

    def _margins_after(self, found: _Cells) -> Margins:
        return lowered(self.margins, {(i, j): self.margins[i][j] - a + b for (i, j), (a, b) in found.items()})


def _millionths(chart: Multipliers) -> Margins:
    exact = cache(margin_of)
    return [list(map(exact, row)) for row in chart]
