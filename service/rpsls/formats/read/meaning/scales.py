"""What a chart's numbers are: margins, scores or multipliers."""

from collections import Counter
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import NamedTuple

from rpsls.formats.read.meaning.numbers import most, refuse_thousands, total_of

_USUAL_TOTALS = (Decimal(1), Decimal(10), Decimal(100))
_USUAL_MULTIPLIERS = {0, Decimal("0.25"), Decimal("0.5"), 1, 2, 4}
_DIFFERENCE = "where a pair's weight is the difference between its two sides"


class Scale(NamedTuple):
    """How a chart's numbers give margins. A pair's scores add up to `total`, and `neutral` is full damage."""

    name: str
    meaning: str
    signed: bool = False
    total: Decimal | None = None
    neutral: Decimal | None = None
    out_of: Decimal | None = None
    """The total, if it is one that makes the scores win rates."""

    def margin(self, value: Decimal, mirror: Decimal | None) -> Decimal | None:
        """What a cell says that its row gains, given the opposite cell, if it says anything."""
        if self.signed or (self is _WINS and value):
            return value
        # Scores that miss their total by more than rounding each speak for themselves, and so contradict each other.
        if self.total and (mirror is None or not _near(value + mirror, self.total)):
            return 2 * value - self.total
        other = self.neutral if mirror is None else mirror
        return None if other is None else value - other


MARGINS = Scale("margin", "signed margins", signed=True)
_WINS = Scale("score", "ones for wins, where a pair with two zeros is a tie")


def scores(total: Decimal | None, *, signed: bool = False, stated: bool = False) -> Scale:
    meaning = f"scores{f' out of {total:f}' if total else ''}, {_DIFFERENCE}"
    return Scale("score", meaning, signed, total, out_of=total if stated or total in _USUAL_TOTALS else None)


def scale_of(values: Mapping[tuple[str, str], Decimal], texts: Collection[str], given: str | None) -> Scale | None:
    """The scale that was given, or else the only likely one for these values by move and opponent."""
    refuse_thousands(texts)
    diagonal = {value for (move, opponent), value in values.items() if move == opponent}
    seen = {value for (move, opponent), value in values.items() if move != opponent}
    sums = Counter(value + values[b, a] for (a, b), value in values.items() if a < b and (b, a) in values)
    signs = set("".join(texts).lower())
    if totals := Counter(filter(None, map(total_of, texts))):
        return MARGINS if given == "margin" else scores(totals.most_common(1)[0][0], signed=True)
    if given == "margin" or (not given and min(seen) < 0):
        return MARGINS
    if given == "score" or not (given or signs & set("x×")):
        if seen <= {0, 1} and diagonal <= {0}:
            return _WINS
        total = _total(sums, diagonal) or (Decimal(100) if "%" in signs and max(seen) <= 100 and not sums else None)
        if given and not sums:
            total = total or next((usual for usual in _USUAL_TOTALS if usual >= max(seen)), None)
        if total or given:
            return scores(total)
    neutral = Decimal(100 if max(seen) > 10 else 1)
    ratios = {value / neutral for value in seen}
    weak_and_strong = any(0 < ratio < 1 for ratio in ratios) and 1 < max(ratios) <= 4
    usual = diagonal == {neutral} and ratios <= _USUAL_MULTIPLIERS
    if given or signs & set("x×") or usual or (weak_and_strong and neutral == 1):
        return Scale("multiplier", f"attack multipliers, {_DIFFERENCE}", neutral=neutral)
    # Win rates that were measured from each side in turn only roughly add up.
    rough = (t for t in _USUAL_TOTALS[::2] if most(abs(added - t) <= t / 5 for added in sums.elements()))
    return next((scores(total) for total in rough), None)


def _near(added: Decimal, total: Decimal) -> bool:
    return abs(added - total) <= total / 100


def _total(sums: Counter[Decimal], diagonal: set[Decimal]) -> Decimal | None:
    """What the two scores of a pair add up to, if most pairs agree on a likely figure."""
    evens = [2 * value for value in diagonal if value > 0] if len(diagonal) == 1 else []
    if not sums:
        return next((total for total in evens if total in _USUAL_TOTALS), None)
    # Among multipliers most pairs are 1 and 1, which is no sign of scores out of 2 unless all pairs agree.
    agreed = [total for total in evens if all(_near(added, total) for added in sums)]
    usual = [t for t in _USUAL_TOTALS if most(_near(added, t) for added in sums.elements())]
    return next(iter(usual + agreed), None)
