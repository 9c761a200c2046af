"""Whether two rule sets are one game under different names, and how they differ under the same names."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Annotated

from msgspec import Meta, Struct

from rpsls.balance.budget import UNLIMITED, Budget, OutOfTime
from rpsls.balance.equilibrium import optimal_play
from rpsls.balance.structure import renaming, reordered
from rpsls.rules.document import UNIT, Margins
from rpsls.rules.names import fold

Shares = Mapping[str, float | None]
"""Each move's part in optimal play, by name."""


class PairChange(Struct, frozen=True, gc=False):
    """What `a` gains against `b`, by weight, in each rule set. It is negative if `a` loses."""

    a: str
    b: str
    before: float
    after: float


class ShareChange(Struct, frozen=True):
    """A move's part in optimal play, from 0 to 1. It is null in a rule set that lacks the move."""

    name: str
    before: float | None
    after: float | None


class Differences(Struct, frozen=True):
    """What changed from the first rule set to the second, largest change first. Moves are matched by name."""

    added: list[str]
    removed: list[str]
    pairs: Annotated[list[PairChange], Meta(description="Among the moves that both have.")]
    shares: Annotated[list[ShareChange] | None, Meta(description="Null if optimal play ran out of time.")]


class Comparison(Struct, frozen=True):
    """Only who beats whom, and by what weight, is compared."""

    same_game: bool
    mapping: Annotated[dict[str, str] | None, Meta(description="Each move of the first, as a move of the second.")]
    differences: Differences


def compare(
    ours: Sequence[str],
    first: Margins,
    theirs: Sequence[str],
    second: Margins,
    budget: Budget = UNLIMITED,
    *,
    before: Shares | None = None,
    after: Shares | None = None,
) -> Comparison:
    """`before` and `after` stand in for each game's optimal play. Raises `OutOfTime` if the budget is spent."""
    budget.check()
    # A symmetric game has many renamings. Keeping the names, or else the order, is the one that needs no explaining.
    by_name = [[theirs.index(name) for name in ours]] if set(ours) == set(theirs) else []
    obvious = (
        order for order in (*by_name, range(len(theirs))) if reordered(second, order) == tuple(map(tuple, first))
    )
    order = next(obvious, None) or renaming(first, second)
    mapping = {name: theirs[j] for name, j in zip(ours, order, strict=True)} if order else None

    old, new = ({fold(name): position for position, name in enumerate(names)} for names in (ours, theirs))
    both = [(old[name], new[name]) for name in old if name in new]
    pairs = [
        PairChange(theirs[k], theirs[m], first[i][j] / UNIT, second[k][m] / UNIT)
        for (i, k), (j, m) in combinations(both, 2)
        if first[i][j] != second[k][m]
    ]
    pairs.sort(key=lambda pair: -abs(pair.after - pair.before))
    shares = None
    with suppress(OutOfTime):
        before = before or _shares(ours, first, budget.share(0.45))
        # Where several strategies are as good, the order of the moves picks one, and that is no change to the game.
        unchanged = len(both) == len(ours) == len(theirs) and not pairs
        shares = _share_changes(before, after or (before if unchanged else _shares(theirs, second, budget.share(0.8))))
    added, removed = [theirs[new[n]] for n in new if n not in old], [ours[old[n]] for n in old if n not in new]
    return Comparison(bool(order), mapping, Differences(added, removed, pairs, shares))


def _shares(names: Sequence[str], margins: Margins, budget: Budget) -> Shares:
    return dict(zip(names, map(float, optimal_play(margins, budget).evenest(budget).probabilities), strict=True))


def _share_changes(before: Shares, after: Shares) -> list[ShareChange]:
    old, new = ({fold(name): share for name, share in shares.items()} for shares in (before, after))
    names = {fold(name): name for name in (*before, *after)}
    changes = [ShareChange(name, old.get(key), new.get(key)) for key, name in names.items()]
    return sorted((c for c in changes if c.before != c.after), key=lambda c: -abs((c.after or 0) - (c.before or 0)))
