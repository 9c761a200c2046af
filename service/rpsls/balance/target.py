"""The nearest chart in which a chosen mix of moves is optimal. A mix is a whole number for each move."""

from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from math import inf
from operator import mul

from rpsls.balance.budget import Budget
from rpsls.balance.flows import Nearest, leeway, lowered
from rpsls.balance.highs import Column, Infeasible, Program, Row
from rpsls.balance.limits import Impossible
from rpsls.rules.document import UNIT, Margins, Pair
from rpsls.text import abridged

# Margins have six decimals, so few mixes can be made exactly optimal. A move may gain this many millionths.
_TOLERANCE = 100
# The most that a used and an unused move may gain: the aim, and failing that, all that rounding leaves room for.
_AIM, _LAST_RESORT = (0, -1000), (_TOLERANCE - 1, -1)
# Prices here are not whole, so a bound needs all their digits.
_FINENESS = 2**120


def is_optimal(margins: Margins, mix: Sequence[int]) -> bool:
    """Whether no move gains more than the tolerance against the mix, and every move that is not in it loses."""
    most = _TOLERANCE * sum(mix)
    return all(sum(map(mul, row, mix)) <= (most if share else -1) for row, share in zip(margins, mix, strict=True))


def towards(
    mix: Sequence[int], names: Sequence[str], margins: Margins, floors: Margins, undecided: Set[Pair], budget: Budget
) -> Nearest:
    """With the smallest total change of margins, none going below its floor. Raises `Impossible` if there is none."""
    room = {(i, j): amount for (i, j), amount in leeway(margins, floors).items() if mix[j]}
    free = undecided | {(j, i) for i, j in undecided}
    for allowed in _AIM, _LAST_RESORT:
        exact = _program(mix, margins, room, free, allowed)
        with suppress(Infeasible):
            solution = _scaled(exact, sum(mix)).optimum(budget)
            amounts = [round(value * UNIT) for value in solution.values]
            found = lowered(margins, dict(zip(room, amounts, strict=True)))
            if not is_optimal(found, mix):
                raise ArithmeticError("The target is not optimal in the repair")
            least = exact.floor([price / sum(mix) for price in solution.prices], _FINENESS)
            # Each change was rounded to a millionth.
            return Nearest(found, exact.cost(amounts) <= least + sum(map(bool, solution.values)))

    stuck = _stuck(_scaled(exact, sum(mix)), budget)
    who = abridged([names[move] for move in stuck], "other move")
    raise Impossible(f"The target cannot be made optimal: these limits leave too much to gain against it for {who}")


def _program(
    mix: Sequence[int], margins: Margins, room: Mapping[Pair, int], free: Set[Pair], allowed: tuple[int, int]
) -> Program:
    """A column lowers one margin, and a row asks that one move's gain fall far enough. All in whole numbers."""
    total = sum(mix)
    columns = [Column((i, j) not in free, amount, (i, j), (mix[j], -mix[i])) for (i, j), amount in room.items()]
    excess = [sum(map(mul, row, mix)) - allowed[not share] * total for row, share in zip(margins, mix, strict=True)]
    return Program(columns, [Row(amount, at_least=True) for amount in excess])


def _scaled(program: Program, total: int) -> Program:
    """The same in weights and probabilities, which are sizes that suit floating point."""
    return Program(
        [
            Column(cost, limit / UNIT, rows, [coefficient / total for coefficient in coefficients])
            for cost, limit, rows, coefficients in program.columns
        ],
        [Row(row.total / (total * UNIT), at_least=True) for row in program.rows],
    )


def _stuck(program: Program, budget: Budget) -> list[int]:
    """Rows that cannot all be met: those that fail alone, or else those that hold up the worst shortfall."""
    shortfalls = [row.total for row in program.rows]
    for _, limit, rows, coefficients in program.columns:
        shortfalls[rows[0]] -= limit * coefficients[0]
    if alone := [row for row, shortfall in enumerate(shortfalls) if shortfall > 0]:
        return alone
    size = len(program.rows)
    columns = [*(column._replace(cost=0) for column in program.columns), Column(1, inf, range(size), [1] * size)]
    return [row for row, price in enumerate(Program(columns, program.rows).optimum(budget).prices) if price > 1e-9]
