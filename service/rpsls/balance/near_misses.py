"""By how much a dead move misses: what would have to be added to all its margins for optimal play to use it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import inf

from rpsls.balance.budget import Budget, OutOfTime
from rpsls.balance.equilibrium import Mix
from rpsls.balance.highs import Column, Program, Row, Unsolved
from rpsls.rules.document import UNIT, Margins


def misses(table: Margins, against: Mix, budget: Budget, *, unique: bool) -> dict[int, float]:
    """For each row that is never played, the most that it loses against any optimal strategy of the columns.

    `against` is one of those, which uses every move that any does and leaves every such row a loss. Where there are
    many, the figures are from floating point, and a row that there was no time for is left out.
    """
    value = max(against.payoffs)
    losses = {row: float(value - payoff) for row, payoff in enumerate(against.payoffs) if payoff < value}
    if unique or not losses:
        return losses
    found = {}
    with suppress(OutOfTime, Unsolved):
        for row, most in _most_lost(table, against, list(losses), budget):
            found[row] = max(most, losses[row])
    return found


def _most_lost(table: Margins, against: Mix, dead: Sequence[int], budget: Budget) -> Iterator[tuple[int, float]]:
    size, largest = len(table), max(abs(margin) for row in table for margin in row)
    shares = [
        Column(0, inf, range(size + 1), [*(row[column] / largest for row in table), 1])
        for column, probability in enumerate(against.probabilities)
        if probability
    ]
    rows = [*[Row(float(max(against.payoffs) * UNIT / largest))] * size, Row(1)]
    for position, row in enumerate(dead):
        slacks = [Column(-(other == row), inf, [other], [1]) for other in dead]
        yield row, Program(slacks + shares, rows).optimum(budget).values[position] * largest / UNIT
