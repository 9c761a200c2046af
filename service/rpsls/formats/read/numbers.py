"""Numbers as people write them, and what a chart of them means."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from rpsls.formats.read.options import Ambiguous, Unreadable
from rpsls.formats.read.words import some
from rpsls.rules.names import fold

_DIGITS = r"(?:[0-9]{1,9}(?:[.,][0-9]{0,20})?|[.,][0-9]{1,20})(?:e[-+]?[0-9]{1,2})?"
_NUMBER = re.compile(rf"[x×]? ?([-+]? ?{_DIGITS})(?:[/⁄]([1-9]))? ?[x×%]?")
_BOOKKEEPING = re.compile(rf"\(({_DIGITS})\)|({_DIGITS})-")
_SCORELINE = re.compile(rf"({_DIGITS}) ?[-–:] ?({_DIGITS})")
_PAYOFFS = re.compile(rf"\(?[-+−–]?{_DIGITS}, ?[-−–]{_DIGITS}\)?")
_TRUTH = {"true": 1, "yes": 1, "y": 1, "false": 0, "no": 0, "n": 0}
_USUAL_TOTALS = (Decimal(1), Decimal(10), Decimal(100))
_USUAL_MULTIPLIERS = {0, Decimal("0.25"), Decimal("0.5"), 1, 2, 4}
_DIFFERENCE = "where a pair's weight is the difference between its two sides"


class Scale(NamedTuple):
    """How a chart's numbers give margins."""

    meaning: str
    total: Decimal | None = None
    """What a pair's two scores add up to."""
    neutral: Decimal | None = None
    """The multiplier for full damage."""

    def margin(self, value: Decimal, mirror: Decimal | None) -> Decimal | None:
        """What a cell says that its row gains, given the opposite cell, if it says anything."""
        if self is MARGINS or (self is _WINS and value):
            return value
        # Scores that miss their total by more than rounding each speak for themselves, and so contradict each other.
        if self.total and (mirror is None or not _near(value + mirror, self.total)):
            return 2 * value - self.total
        other = self.neutral if mirror is None else mirror
        return None if other is None else value - other


MARGINS = Scale("signed margins")
_WINS = Scale("ones for wins, where a pair with two zeros is a tie")


def number_of(text: str) -> Decimal | None:
    """`6`, `-1`, `(1)`, `5,5`, `55%`, `2x`, `½`, `yes`, or a scoreline such as `6-4`, as its margin."""
    text = re.sub("[−–]", "-", fold(text))
    if match := _NUMBER.fullmatch(text):
        return _decimal(match[1]) / int(match[2] or 1)
    if match := _BOOKKEEPING.fullmatch(text):
        return -_decimal(match[1] or match[2])
    if match := _SCORELINE.fullmatch(text):
        return _decimal(match[1]) - _decimal(match[2])
    return Decimal(_TRUTH[text]) if text in _TRUTH else None


def refuse_thousands(texts: Collection[str]) -> None:
    """`1,000` is one among numbers that all have three decimals. Elsewhere it may be a thousand."""
    doubtful = next((text for text in texts if re.fullmatch("[-+−]?1[.,]000", text)), None)
    if doubtful and not all(re.search(r"[.,][0-9]{3}$", text) for text in texts if text not in ("", "0")):
        raise Unreadable(f'"{doubtful}" could be one or a thousand: write it as 1 or 1000')


def has_payoff_pairs(texts: Iterable[str]) -> bool:
    """Only a cell like `1,-1` tells that `-1,1` is two payoffs, and not a number with a decimal comma."""
    return any(map(_PAYOFFS.fullmatch, texts))


def scale_of(values: Mapping[tuple[str, str], Decimal], texts: Sequence[str], given: str | None) -> Scale:
    """The scale that was given, or else the only likely one for these values by move and opponent."""
    refuse_thousands(texts)
    diagonal = {value for (move, opponent), value in values.items() if move == opponent}
    seen = {value for (move, opponent), value in values.items() if move != opponent}
    sums = Counter(value + values[b, a] for (a, b), value in values.items() if a < b and (b, a) in values)
    signs = set("".join(texts).lower())

    if given == "margin" or (not given and (min(seen) < 0 or any(map(_SCORELINE.fullmatch, texts)))):
        return MARGINS
    if given == "score" or not (given or signs & set("x×")):
        if seen <= {0, 1} and diagonal <= {0}:
            return _WINS
        total = _total(sums, diagonal, "%" in signs and max(seen) <= 100)
        if given and not sums:
            total = total or next((usual for usual in _USUAL_TOTALS if usual >= max(seen)), None)
        if total or given:
            return Scale(f"scores{f' out of {total:f}' if total else ''}, {_DIFFERENCE}", total=total)

    neutral = Decimal(100 if max(seen) > 10 else 1)
    ratios = {value / neutral for value in seen}
    weak_and_strong = any(0 < ratio < 1 for ratio in ratios) and 1 < max(ratios) <= 4
    usual = diagonal == {neutral} and ratios <= _USUAL_MULTIPLIERS
    if given or signs & set("x×") or usual or (weak_and_strong and neutral == 1):
        return Scale(f"attack multipliers, {_DIFFERENCE}", neutral=neutral)
    raise Ambiguous(
        f"The chart's numbers, such as {some(sorted(texts), most=4)}, could be the row's margin, each side's score or "
        'attack multipliers. Set scale to "margin", "score" or "multiplier".',
        "scale",
    )


def _decimal(digits: str) -> Decimal:
    return Decimal(digits.replace(",", ".").replace(" ", ""))


def _near(added: Decimal, total: Decimal) -> bool:
    return abs(added - total) <= total / 100


def _total(sums: Counter[Decimal], diagonal: set[Decimal], percent: bool) -> Decimal | None:
    """What the two scores of a pair add up to, if most pairs agree on a likely figure."""
    evens = [2 * value for value in diagonal if value > 0] if len(diagonal) == 1 else []
    if not sums:
        return Decimal(100) if percent else next((total for total in evens if total in _USUAL_TOTALS), None)
    # Among multipliers most pairs are 1 and 1, which is no sign of scores out of 2 unless all pairs agree.
    agreed = [total for total in evens if all(_near(added, total) for added in sums)]
    usual = [t for t in _USUAL_TOTALS if 2 * sum(n for added, n in sums.items() if _near(added, t)) > sums.total()]
    return next(iter(usual + agreed), None)
