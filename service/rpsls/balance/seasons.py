"""What changed between two sets of results by more than chance would change it.

A move's win rate also shifts when its opponents grow more or less popular, which is no change to the game. So each pair
is compared with itself, and a move's change is the weighted mean over its pairs (Cochran, Mantel and Haenszel).
"""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from itertools import combinations, product
from math import erfc, sqrt
from typing import NamedTuple, TypeVar

from rpsls.balance.budget import UNLIMITED, Budget, OutOfTime
from rpsls.balance.comparison import (
    Comparison,
    Differences,
    PairChange,
    RateChange,
    ShareChange,
    Shares,
    share_changes,
    shares_of,
)
from rpsls.balance.estimate import estimate
from rpsls.balance.results import PERCENT, Record, Tally, Z
from rpsls.balance.scores import require_in_range, win_rate, win_rates
from rpsls.rules.game import FIRST, SECOND, Game, TwoSidedRuleSet
from rpsls.rules.names import fold

T = TypeVar("T")

# The chance that any move is called changed when none did, and the same for pairs. Together they stay under a tenth.
_FALSE_ALARM = 0.04
# A chart's rates are exact, as if each pair had played this many games.
_ENDLESS = 1e12

_Key = tuple[bool, str]
"""Whether a move is the second side's, and its folded name."""


class _Shift(NamedTuple):
    """Sums over pairs of their weights, of their weighted rates, and of the variance that no change would give."""

    weight: float = 0
    before: float = 0
    after: float = 0
    variance: float = 0

    @classmethod
    def between(cls, old: Record, new: Record) -> "_Shift":
        both = old.plus(*new)
        weight = old.games * new.games / both.games
        spread = max(both.rate * (1 - both.rate) - both.draws / (4 * both.games), 0)
        return cls(weight, weight * old.rate, weight * new.rate, weight * spread * both.games / max(both.games - 1, 1))

    def plus(self, other: "_Shift") -> "_Shift":
        return _Shift(*(ours + theirs for ours, theirs in zip(self, other, strict=True)))

    @property
    def rates(self) -> tuple[float, float]:
        return self.before / self.weight, self.after / self.weight

    @property
    def chance(self) -> float:
        """Of so large a shift with no change. Wins come whole, so half of one is taken off."""
        wins = abs(self.after - self.before) - 0.5
        return erfc(wins / sqrt(2 * self.variance)) if wins > 0 and self.variance else 1


def compare_results(
    old: Tally | Game, new: Tally | Game, budget: Budget = UNLIMITED, *, min_games: int | None = None
) -> Comparison:
    """Either may be a chart of win rates, which is taken as exact. Changes are told in the names of the second."""
    first, second = (each if isinstance(each, Tally) else _endless(each) for each in (old, new))
    if bool(first.sides) != bool(second.sides):
        raise TwoSidedRuleSet.refusing("The other game has one chart, so comparing")
    crossed = any(fold(a) == fold(b) for a, b in zip(first.sides or (), reversed(second.sides or ()), strict=True))
    was, now = _keys(first, crossed=crossed), _keys(second, crossed=False)
    earlier = {(was[i], was[j]): record for (i, j), record in first.records.items()}
    earlier |= {(b, a): record.turned for (a, b), record in earlier.items()}

    pairs, moves = {}, defaultdict[int, _Shift](_Shift)
    for (i, j), record in second.records.items():
        if before := earlier.get((now[i], now[j])):
            pairs[i, j] = _Shift.between(before, record)
            moves[i] = moves[i].plus(pairs[i, j])
            moves[j] = moves[j].plus(_Shift.between(before.turned, record.turned))
    moved, shifted = _beyond_chance(moves), _beyond_chance(pairs)

    rates = [_rate_change(second, move, shift, changed=move in moved) for move, shift in moves.items()]
    margins = [
        PairChange(second.names[i], second.names[j], *(round((2 * r - 1) * PERCENT, 6) for r in pairs[i, j].rates))
        for i, j in shifted
    ]
    added = [second.label(move) for move, key in enumerate(now) if key not in was]
    removed = [first.label(move) for move, key in enumerate(was) if key not in now]
    # Estimated shares swing far by chance, so they are given only for moves that are known to have changed.
    concerned = {*map(fold, added + removed), *(fold(second.names[move]) for move in set(moved).union(*shifted))}
    shares: list[ShareChange] | None = []
    if concerned and not second.sides:
        shares = None
        with suppress(OutOfTime):
            both = _shares(old, budget.share(0.45), min_games), _shares(new, budget.share(0.9), min_games)
            shares = [change for change in share_changes(*both) if fold(change.name) in concerned]
    return Comparison(
        not concerned,
        None if concerned else {first.label(move): second.label(now.index(key)) for move, key in enumerate(was)},
        Differences(
            added,
            removed,
            sorted(margins, key=lambda pair: -abs(pair.after - pair.before)),
            shares,
            sorted(rates, key=lambda move: (not move.changed, -abs(move.change))),
        ),
    )


def _beyond_chance(shifts: Mapping[T, _Shift]) -> list[T]:
    """Holm's procedure, which allows for how many were compared."""
    found: list[T] = []
    for key in sorted(shifts, key=lambda key: shifts[key].chance):
        if shifts[key].chance > _FALSE_ALARM / (len(shifts) - len(found)):
            break
        found.append(key)
    return found


def _rate_change(played: Tally, move: int, shift: _Shift, *, changed: bool) -> RateChange:
    before, after = shift.rates
    # A run of nothing but wins has no variance, and still leaves room for doubt.
    reach = Z * sqrt(max(shift.variance, 0.5)) / shift.weight
    figures = before, after, after - before, max(after - before - reach, -1), min(after - before + reach, 1)
    return RateChange(played.names[move], played.side_of(move), changed, *(round(figure, 8) for figure in figures))


def _keys(played: Tally, *, crossed: bool) -> list[_Key]:
    return [((move >= played.split) != crossed, fold(name)) for move, name in enumerate(played.names)]


def _endless(game: Game) -> Tally:
    """Weights with no scale of their own are taken in that of the results."""
    margins, sides = game.payoffs[FIRST], game.rule_set.sides
    out_of = game.rule_set.out_of or (1 if win_rates(margins, None, two_sided=True) else PERCENT)
    require_in_range(game, out_of)
    rows, split = range(len(margins)), len(margins) if sides else 0
    records = {
        (i, split + j): Record(float(win_rate(margins[i][j], out_of)) * _ENDLESS, _ENDLESS)
        for i, j in (product(rows, range(len(margins[0]))) if sides else combinations(rows, 2))
    }
    names = [*game.rosters[FIRST].names, *(game.rosters[SECOND].names if sides else ())]
    return Tally(names, records, [side.name for side in sides] if sides else None, split)


def _shares(version: Tally | Game, budget: Budget, min_games: int | None) -> Shares:
    if isinstance(version, Tally):
        return {move.name: move.share for move in estimate(version, budget, min_games=min_games).moves}
    return shares_of(version.rosters[FIRST].names, version.payoffs[FIRST], budget)
