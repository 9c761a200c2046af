"""Linear and integer programs, solved by HiGHS in floating point. Callers check what comes back."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, chain
from math import inf
from typing import NamedTuple

from rpsls.balance.budget import Budget

# Prices are rounded to this many parts, so that a bound can be summed in whole numbers.
_PARTS = 2**20

Options = Mapping[str, float | str]


class Column(NamedTuple):
    """A variable from 0 to `limit`, with its coefficient in each of the rows that it is in."""

    cost: int
    limit: float
    rows: Sequence[int]
    coefficients: Sequence[float]


class Row(NamedTuple):
    """A sum of columns that must come to `total`, or at least to that."""

    total: float
    at_least: bool = False


class Solution(NamedTuple):
    """The columns' values and the rows' prices, and whether the search came to its end."""

    values: list[float]
    prices: list[float]
    optimal: bool

    @property
    def rounded(self) -> list[int]:
        return [round(value) for value in self.values]


class Program(NamedTuple):
    """The columns' total cost is to be as low as the rows allow."""

    columns: Sequence[Column]
    rows: Sequence[Row]

    def solve(self, budget: Budget, options: Options | None = None, *, whole: bool = False) -> Solution | None:
        """The best values found in the time, if any were."""
        import highspy

        model = highspy.HighsLp()
        model.num_col_, model.num_row_ = len(self.columns), len(self.rows)
        model.col_cost_ = [column.cost for column in self.columns]
        model.col_lower_ = [0] * len(self.columns)
        model.col_upper_ = [column.limit for column in self.columns]
        model.row_lower_ = [row.total for row in self.rows]
        model.row_upper_ = [inf if row.at_least else row.total for row in self.rows]
        model.a_matrix_.start_ = [0, *accumulate(len(column.rows) for column in self.columns)]
        model.a_matrix_.index_ = list(chain.from_iterable(column.rows for column in self.columns))
        model.a_matrix_.value_ = list(chain.from_iterable(column.coefficients for column in self.columns))
        if whole:
            model.integrality_ = [highspy.HighsVarType.kInteger] * len(self.columns)

        solver = highspy.Highs()  # type: ignore[no-untyped-call]
        defaults: Options = {"output_flag": False, "threads": 1, "presolve": "off", "time_limit": budget.check()}
        for name, value in {**defaults, **(options or {})}.items():
            solver.setOptionValue(name, value)
        solver.passModel(model)
        solver.run()
        if solver.getInfo().primal_solution_status != highspy.kSolutionStatusFeasible:
            return None
        found = solver.getSolution()
        return Solution(found.col_value, found.row_dual, solver.getModelStatus() == highspy.HighsModelStatus.kOptimal)

    def cost(self, values: Sequence[int]) -> int:
        return sum(value * column.cost for value, column in zip(values, self.columns, strict=True))

    def floor(self, prices: Sequence[float]) -> Fraction:
        """A cost that no solution goes below, whatever the prices (weak duality). Exact, for whole numbers."""
        parts = [round(_PARTS * (max(p, 0) if row.at_least else p)) for p, row in zip(prices, self.rows, strict=True)]
        total = sum(part * int(row.total) for part, row in zip(parts, self.rows, strict=True))
        for cost, limit, rows, coefficients in self.columns:
            paid = sum(parts[row] * int(coefficient) for row, coefficient in zip(rows, coefficients, strict=True))
            total += min(cost * _PARTS - paid, 0) * int(limit)
        return Fraction(total, _PARTS)
