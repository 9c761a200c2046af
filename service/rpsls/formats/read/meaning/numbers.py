"""Numbers as people write them, and the scale that a chart of them is in."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from rpsls.formats.read.meaning.vocabulary import outcome_of
from rpsls.formats.read.options import Unreadable, quoted
from rpsls.formats.read.syntax.parts import Text
from rpsls.rules.names import fold

DIGITS = r"(?:[0-9]{1,9}(?:[.,][0-9]{0,20})?|[.,][0-9]{1,20})(?:e[-+]?[0-9]{1,2})?"
SCORELINE = re.compile(rf"({DIGITS}) ?[-–:] ?({DIGITS})")
# `12-8`, `12W-8L-1D`, `12-8-0 (60%)` or `60% (12/20)`.
RECORD = re.compile(
    rf"(?i)(?!\d{{4}}-\d\d-\d\d)(?:(?P<rate>{DIGITS}) ?%[\s,(]+)?"
    rf"(?P<wins>{DIGITS})w? ?(?P<mark>[-–:/]) ?(?P<losses>{DIGITS})l?(?: ?[-–:/] ?(?P<draws>{DIGITS})[dt]?)?\)?"
    rf"(?:[\s,(]+(?P<rate_after>{DIGITS}) ?%\)?)?"
)
# `60% (200)`, `0.6 (n=1,200)` or `60% of 200 games`.
COUNTED_RATE = re.compile(rf"(?i)({DIGITS} ?%?)(?:\s*[(\[]|,?\s+(?:of )?)(?:n ?= ?)?(\d[\d,]{{0,11}})(?: \w+)?[)\]]?")
USUAL_TOTALS = (Decimal(1), Decimal(10), Decimal(100))

_NUMBER = re.compile(rf"[x×]? ?([-+]? ?{DIGITS})(?:[/⁄]([1-9]))? ?[x×%]?")
_BOOKKEEPING = re.compile(rf"\(({DIGITS})\)|({DIGITS})-")
_TRUTH = {"true": 1, "yes": 1, "y": 1, "false": 0, "no": 0, "n": 0}
_USUAL_MULTIPLIERS = {0, Decimal("0.25"), Decimal("0.5"), 1, 2, 4}
_DIFFERENCE = "where a pair's weight is the difference between its two sides"


class Scale(NamedTuple):
    """How a chart's numbers give margins. A pair's scores add up to `total`, and `neutral` is full damage."""

    name: str
    meaning: str
    total: Decimal | None = None
    neutral: Decimal | None = None

    def margin(self, value: Decimal, mirror: Decimal | None) -> Decimal | None:
        """What a cell says that its row gains, given the opposite cell, if it says anything."""
        if self in (MARGINS, SCORELINES) or (self is _WINS and value):
            return value
        # Scores that miss their total by more than rounding each speak for themselves, and so contradict each other.
        if self.total and (mirror is None or not _near(value + mirror, self.total)):
            return 2 * value - self.total
        other = self.neutral if mirror is None else mirror
        return None if other is None else value - other


MARGINS = Scale("margin", "signed margins")
SCORELINES = Scale("score", f"scorelines, {_DIFFERENCE}")
_WINS = Scale("score", "ones for wins, where a pair with two zeros is a tie")


def scores(total: Decimal | None) -> Scale:
    return Scale("score", f"scores{f' out of {total:f}' if total else ''}, {_DIFFERENCE}", total)


def decimal_of(digits: str) -> Decimal:
    return Decimal(digits.replace(",", ".").replace(" ", ""))


@lru_cache(maxsize=4096)
def number_of(text: str) -> Decimal | None:
    """`6`, `-1`, `(1)`, `5,5`, `55%`, `2x`, `½`, `yes`, or a scoreline such as `6-4`, as its margin."""
    text = re.sub("[−–]", "-", fold(text))
    if match := _NUMBER.fullmatch(text):
        return decimal_of(match[1]) / int(match[2] or 1)
    if match := _BOOKKEEPING.fullmatch(text):
        return -decimal_of(match[1] or match[2])
    if match := SCORELINE.fullmatch(text):
        return decimal_of(match[1]) - decimal_of(match[2])
    return Decimal(_TRUTH[text]) if text in _TRUTH else None


def is_result(text: str) -> bool:
    known = outcome_of(text) is not None or number_of(text) is not None
    return known or bool(RECORD.fullmatch(text) or COUNTED_RATE.fullmatch(text))


def weight_of(cell: Text) -> float | None:
    if (number := number_of(cell.text)) is None and cell.text:
        raise Unreadable(f"The weight {quoted(cell.text)} at {cell.place} is not a number")
    return None if number is None else float(number)


def refuse_thousands(texts: Collection[str]) -> None:
    """`1,000` is one among numbers that all have three decimals. Elsewhere it may be a thousand."""
    doubtful = next((text for text in texts if re.fullmatch("[-+−]?1[.,]000", text)), None)
    if doubtful and not all(re.search(r"[.,][0-9]{3}$", text) for text in texts if text not in ("", "0")):
        raise Unreadable(f'"{doubtful}" could be one or a thousand: write it as 1 or 1000')


def scale_of(values: Mapping[tuple[str, str], Decimal], texts: Collection[str], given: str | None) -> Scale | None:
    """The scale that was given, or else the only likely one for these values by move and opponent."""
    refuse_thousands(texts)
    diagonal = {value for (move, opponent), value in values.items() if move == opponent}
    seen = {value for (move, opponent), value in values.items() if move != opponent}
    sums = Counter(value + values[b, a] for (a, b), value in values.items() if a < b and (b, a) in values)
    signs = set("".join(texts).lower())
    if any(map(SCORELINE.fullmatch, texts)):
        return SCORELINES
    if given == "margin" or (not given and min(seen) < 0):
        return MARGINS
    if given == "score" or not (given or signs & set("x×")):
        if seen <= {0, 1} and diagonal <= {0}:
            return _WINS
        total = _total(sums, diagonal) or (Decimal(100) if "%" in signs and max(seen) <= 100 else None)
        if given and not sums:
            total = total or next((usual for usual in USUAL_TOTALS if usual >= max(seen)), None)
        if total or given:
            return scores(total)
    neutral = Decimal(100 if max(seen) > 10 else 1)
    ratios = {value / neutral for value in seen}
    weak_and_strong = any(0 < ratio < 1 for ratio in ratios) and 1 < max(ratios) <= 4
    usual = diagonal == {neutral} and ratios <= _USUAL_MULTIPLIERS
    if given or signs & set("x×") or usual or (weak_and_strong and neutral == 1):
        return Scale("multiplier", f"attack multipliers, {_DIFFERENCE}", neutral=neutral)
    # Win rates that were measured from each side in turn only roughly add up.
    rough = (t for t in USUAL_TOTALS[::2] if sums and all(abs(added - t) <= t / 5 for added in sums.elements()))
    return next(map(scores, rough), None)


def _near(added: Decimal, total: Decimal) -> bool:
    return abs(added - total) <= total / 100


def _total(sums: Counter[Decimal], diagonal: set[Decimal]) -> Decimal | None:
    """What the two scores of a pair add up to, if most pairs agree on a likely figure."""
    evens = [2 * value for value in diagonal if value > 0] if len(diagonal) == 1 else []
    if not sums:
        return next((total for total in evens if total in USUAL_TOTALS), None)
    # Among multipliers most pairs are 1 and 1, which is no sign of scores out of 2 unless all pairs agree.
    agreed = [total for total in evens if all(_near(added, total) for added in sums)]
    usual = [t for t in USUAL_TOTALS if 2 * sum(n for added, n in sums.items() if _near(added, t)) > sums.total()]
    return next(iter(usual + agreed), None)
