"""Whether two rule sets are one game under different names, and how they differ under the same names."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain, combinations, product
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from rpsls.balance.budget import UNLIMITED, Budget, OutOfTime
from rpsls.balance.equilibrium import optimal_play
from rpsls.balance.structure import renaming, reordered
from rpsls.balance.two_sides import optimal_sides
from rpsls.rules.document import MAX_WEIGHT, UNIT, Margins, opposite
from rpsls.rules.game import FIRST, SECOND, Game, TwoSidedGame
from rpsls.rules.names import fold

Shares = Mapping[str, float | None]
"""Each move's part in optimal play, by name."""


class PairChange(Struct, frozen=True, gc=False):
    """What `a` gains against `b`, by weight, in each rule set. It is negative if `a` loses.

    With two sides, `a` is a move of the first side and `b` of the second.
    """

    a: str
    b: str
    before: float
    after: float


class ShareChange(Struct, frozen=True):
    """A move's part in optimal play, from 0 to 1. It is null in a rule set that lacks the move."""

    name: str
    before: float | None
    after: float | None
    side: Annotated[str | None, Meta(description="The move's side. Null in a game of one chart.")] = None


class RateChange(Struct, frozen=True):
    """A move's win rate in two sets of results, against one mix of the opponents that it met in both."""

    name: str
    side: str | None
    changed: Annotated[bool, Meta(description="By more than chance, allowing for how many moves were compared.")]
    before: float
    after: float
    change: float
    change_low: Annotated[float, Meta(description="With `change_high`, the ends of a 90% interval.")]
    change_high: float


class Differences(Struct, frozen=True):
    """What changed from the first rule set to the second, largest change first. Moves are matched by name.

    With two sides, `added` and `removed` name a move with its side, as in "Keeper's Left".
    """

    added: list[str]
    removed: list[str]
    pairs: Annotated[list[PairChange], Meta(description="Among the moves that both have.")]
    shares: Annotated[list[ShareChange] | None, Meta(description="Null if optimal play ran out of time.")]
    moves: Annotated[list[RateChange], Meta(description="Empty unless results are compared.")] = []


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
) -> Comparison:
    """Raises `OutOfTime` if the budget is spent."""
    budget.check()
    # A symmetric game has many renamings. Keeping the names, or else the order, is the one that needs no explaining.
    by_name = [[theirs.index(name) for name in ours]] if set(ours) == set(theirs) else []
    obvious = (
        order for order in (*by_name, range(len(theirs))) if reordered(second, order) == tuple(map(tuple, first))
    )
    order = next(obvious, None) or renaming(first, second)
    mapping = {name: theirs[j] for name, j in zip(ours, order, strict=True)} if order else None

    both = _kept(ours, theirs)
    pairs = [
        PairChange(theirs[k], theirs[m], first[i][j] / UNIT, second[k][m] / UNIT)
        for (i, k), (j, m) in combinations(both.items(), 2)
        if first[i][j] != second[k][m]
    ]
    pairs.sort(key=lambda pair: -abs(pair.after - pair.before))
    shares = None
    with suppress(OutOfTime):
        before = shares_of(ours, first, budget.share(0.45))
        # Where several strategies are as good, the order of the moves picks one, and that is no change to the game.
        unchanged = len(both) == len(ours) == len(theirs) and not pairs
        shares = share_changes(before, before if unchanged else shares_of(theirs, second, budget.share(0.8)))
    added = [name for k, name in enumerate(theirs) if k not in both.values()]
    removed = [name for i, name in enumerate(ours) if i not in both]
    return Comparison(bool(order), mapping, Differences(added, removed, pairs, shares))


def compare_games(first: Game, second: Game, budget: Budget = UNLIMITED) -> Comparison:
    """Two games of one chart, or two with two sides. Raises `OutOfTime` if the budget is spent."""
    if isinstance(first, TwoSidedGame) and isinstance(second, TwoSidedGame):
        return _compare_sides(first, second, budget)
    purpose = "The other game has one chart, so comparing"
    first, second = first.symmetric(purpose, "first"), second.symmetric(purpose, "second")
    return compare(first.names, first.margins, second.names, second.margins, budget)


def _compare_sides(old: TwoSidedGame, new: TwoSidedGame, budget: Budget) -> Comparison:
    """Sides are matched by name, or else by position. Changes are told in the order and names of the new game."""
    budget.check()
    crossed = any(fold(old.side_names[side]) == fold(new.side_names[1 - side]) for side in (FIRST, SECOND))
    # For each of the new game's sides, the old one's.
    was = (SECOND, FIRST) if crossed else (FIRST, SECOND)
    rows, columns = kept = [_kept(old.rosters[was[side]].names, new.rosters[side].names) for side in (FIRST, SECOND)]
    before, after = old.payoffs[was[FIRST]], new.payoffs[FIRST]
    pairs = [
        PairChange(new.rosters[FIRST].names[k], new.rosters[SECOND].names[m], before[i][j] / UNIT, after[k][m] / UNIT)
        for (i, k), (j, m) in product(rows.items(), columns.items())
        if before[i][j] != after[k][m]
    ]
    pairs.sort(key=lambda pair: -abs(pair.after - pair.before))
    added = [name for s in (FIRST, SECOND) for k, name in enumerate(new.labels(s)) if k not in kept[s].values()]
    removed = [name for s in (FIRST, SECOND) for i, name in enumerate(old.labels(was[s])) if i not in kept[s]]
    if not (pairs or added or removed):
        labels = [(old.labels(was[side]), new.labels(side), kept[side]) for side in (FIRST, SECOND)]
        same = {ours[i]: theirs[k] for ours, theirs, moves in labels for i, k in moves.items()}
        return Comparison(True, same, Differences([], [], [], []))

    mapping = _renamed_sides(old, was[FIRST], new) or _renamed_sides(old, was[SECOND], new)
    shares = None
    with suppress(OutOfTime):
        earlier, later = _side_shares(old, budget.share(0.45)), _side_shares(new, budget.share(0.8))
        changes = [
            replace(change, side=name)
            for side, name in enumerate(new.side_names)
            for change in share_changes(earlier[was[side]], later[side])
        ]
        shares = sorted(changes, key=_largest_first)
    return Comparison(bool(mapping), mapping, Differences(added, removed, pairs, shares))


def _kept(ours: Sequence[str], theirs: Sequence[str]) -> dict[int, int]:
    """For each of our moves that they have too, its position among theirs."""
    positions = {fold(name): position for position, name in enumerate(theirs)}
    return {i: positions[key] for i, key in enumerate(map(fold, ours)) if key in positions}


def _renamed_sides(old: TwoSidedGame, side: int, new: TwoSidedGame) -> dict[str, str] | None:
    """Each old move as a new one, if this side of the old game can play the part of the new game's first."""
    before, after = old.payoffs[side], new.payoffs[FIRST]
    if len(before) != len(after) or sorted(chain(*before)) != sorted(chain(*after)):
        return None
    ours, theirs = old.labels(side) + old.labels(1 - side), new.labels(FIRST) + new.labels(SECOND)
    order = range(len(ours)) if before == after else renaming(_as_chart(before), _as_chart(after))
    return {name: theirs[j] for name, j in zip(ours, order, strict=True)} if order else None


def _as_chart(payoffs: Margins) -> Margins:
    """One chart of both sides' moves. Every row beats every column in it, so that no renaming mixes the sides."""
    wins = [[payoff + 2 * MAX_WEIGHT * UNIT for payoff in row] for row in payoffs]
    return [[0] * len(wins) + row for row in wins] + [row + [0] * len(wins[0]) for row in opposite(wins)]


def _side_shares(game: TwoSidedGame, budget: Budget) -> list[Shares]:
    return [
        dict(zip(roster.names, map(float, mix.probabilities), strict=True))
        for roster, mix in zip(game.rosters, optimal_sides(game.payoffs, budget).evenest(budget), strict=True)
    ]


def shares_of(names: Sequence[str], margins: Margins, budget: Budget) -> Shares:
    return dict(zip(names, map(float, optimal_play(margins, budget).evenest(budget).probabilities), strict=True))


def share_changes(before: Shares, after: Shares) -> list[ShareChange]:
    old, new = ({fold(name): share for name, share in shares.items()} for shares in (before, after))
    names = {fold(name): name for name in (*before, *after)}
    changes = [ShareChange(name, old.get(key), new.get(key)) for key, name in names.items()]
    return sorted((c for c in changes if c.before != c.after), key=_largest_first)


def _largest_first(change: ShareChange) -> float:
    return -abs((change.after or 0) - (change.before or 0))
