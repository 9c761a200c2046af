"""Linear and integer programs, solved by HiGHS in floating point. Callers check what comes back."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, chain
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

from rpsls.balance.budget import Budget, OutOfTime

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# Prices are rounded to this many parts, so that a bound can be summed in whole numbers.
_PARTS = 2**20

SolverOptions = Mapping[str, float | str]


class Unsolved(ArithmeticError):
    """HiGHS failed, and not for lack of time."""


class Infeasible(Unsolved):
    """No values satisfy the rows."""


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

    def solve(self, budget: Budget, options: SolverOptions | None = None, *, whole: bool = False) -> Solution | None:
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
        return _run([model], budget, options or {})

    def optimum(self, budget: Budget) -> Solution:
        """Raises `OutOfTime` unless the search comes to its end."""
        if not self.columns:
            # HiGHS calls such a program empty, whatever its rows ask.
            if any(row.total > 0 if row.at_least else row.total for row in self.rows):
                raise Infeasible
            return Solution([], [0] * len(self.rows), True)
        return _finished(self.solve(budget))

    def cost(self, values: Sequence[int]) -> int:
        return sum(value * column.cost for value, column in zip(values, self.columns, strict=True))

    def floor(self, prices: Sequence[float], fineness: int = _PARTS) -> Fraction:
        """A cost that no solution goes below, whatever the prices (weak duality). Exact, for whole numbers."""
        parts = [round(fineness * (max(p, 0) if r.at_least else p)) for p, r in zip(prices, self.rows, strict=True)]
        total = sum(part * int(row.total) for part, row in zip(parts, self.rows, strict=True))
        for cost, limit, rows, coefficients in self.columns:
            paid = sum(parts[row] * int(coefficient) for row, coefficient in zip(rows, coefficients, strict=True))
            total += min(cost * fineness - paid, 0) * int(limit)
        return Fraction(total, fineness)


def least_cover(columns: "NDArray[np.float64]", budget: Budget) -> list[float]:
    """The amounts of these dense columns, least in total, that bring every row to 1. Quicker than a `Program`."""
    import highspy
    import numpy as np

    size = len(columns)
    ones, zeros, unbounded, index = np.ones(size), np.zeros(size), np.full(size, inf), np.arange(size, dtype=np.int32)
    shape = size, size, size**2, int(highspy.MatrixFormat.kColwise), int(highspy.ObjSense.kMinimize), 0
    matrix = index * size, np.tile(index, size), columns.ravel()
    model = *shape, ones, zeros, unbounded, ones, unbounded, *matrix, np.zeros(size, np.int32)
    return _finished(_run(model, budget, {"simplex_scale_strategy": 0})).values


def _run(model: Sequence[Any], budget: Budget, options: SolverOptions) -> Solution | None:
    from highspy import Highs, HighsModelStatus, HighsStatus, kSolutionStatusFeasible

    solver = Highs()  # type: ignore[no-untyped-call]
    defaults: SolverOptions = {"output_flag": False, "threads": 1, "presolve": "off", "time_limit": budget.check()}
    steps = [solver.setOptionValue(name, value) for name, value in {**defaults, **options}.items()]
    if HighsStatus.kError in (*steps, solver.passModel(*model)):
        raise Unsolved("HiGHS refused the program or an option")
    if solver.run() == HighsStatus.kError and solver.getModelStatus() == HighsModelStatus.kNotset:
        # HiGHS keeps the thread count of its first solve, which may have been the calling program's. 0 accepts it.
        solver.setOptionValue("threads", 0)
        solver.run()

    status = solver.getModelStatus()
    if status == HighsModelStatus.kInfeasible:
        raise Infeasible
    if status not in (HighsModelStatus.kOptimal, HighsModelStatus.kTimeLimit, HighsModelStatus.kIterationLimit):
        raise Unsolved(f"HiGHS stopped with the status {solver.modelStatusToString(status)}")
    if solver.getInfo().primal_solution_status != kSolutionStatusFeasible:
        return None
    found = solver.getSolution()
    return Solution(found.col_value, found.row_dual, status == HighsModelStatus.kOptimal)


def _finished(solution: Solution | None) -> Solution:
    if not solution or not solution.optimal:
        raise OutOfTime
    return solution
