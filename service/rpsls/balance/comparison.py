"""Whether two rule sets are one game under different names."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from rpsls.balance.budget import UNLIMITED, Budget
from rpsls.balance.structure import renaming, reordered
from rpsls.rules.document import Margins


class Comparison(Struct, frozen=True):
    """Only who beats whom, and by what weight, is compared."""

    same_game: bool
    mapping: Annotated[dict[str, str] | None, Meta(description="Each move of the first, as a move of the second.")]


def compare(
    ours: Sequence[str], first: Margins, theirs: Sequence[str], second: Margins, budget: Budget = UNLIMITED
) -> Comparison:
    """Raises `OutOfTime` if the budget is spent."""
    budget.check()
    # A symmetric game has many renamings. Keeping the names, or else the order, is the one that needs no explaining.
    by_name = [[theirs.index(name) for name in ours]] if set(ours) == set(theirs) else []
    obvious = (
        order for order in (*by_name, range(len(theirs))) if reordered(second, order) == tuple(map(tuple, first))
    )
    order = next(obvious, None) or renaming(first, second)
    return Comparison(bool(order), {name: theirs[j] for name, j in zip(ours, order, strict=True)} if order else None)
