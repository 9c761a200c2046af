"""What a chart's numbers are: margins, scores or multipliers."""

import re
from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from rpsls.formats.read.meaning.numbers import DIGITS, decimal_of, most, number_of, refuse_thousands, total_of
from rpsls.formats.read.meaning.results import filled, report_unread
from rpsls.formats.read.meaning.rulebook import Matchup, Rulebook
from rpsls.formats.read.meaning.vocabulary import TIE, WIN, has, plain
from rpsls.formats.read.options import Ambiguous, some

# How the charts that we write are headed. Under these a winner's cell may end in `: verb`.
OWN_CORNER = re.compile(rf"(?i)row(?:['’]s (?P<margin>margin)|['’]s score out of (?P<total>{DIGITS}))? against column")

_USUAL_TOTALS = (Decimal(1), Decimal(10), Decimal(100))
_USUAL_MULTIPLIERS = {0, Decimal("0.25"), Decimal("0.5"), 1, 2, 4}
_DIFFERENCE = "where a pair's weight is the difference between its two sides"
_QUESTION = (
    "could be the row's margin, each side's score, attack multipliers or counts of wins. Set scale to \"margin\", "
    '"score", "multiplier" or "record". Set codes if they stand for something else, as 0=1,1=2,2=0.5.'
)

Values = dict[tuple[str, str], Decimal]


class Scale(NamedTuple):
    """How a chart's numbers give margins. A pair's scores add up to `total`, and `neutral` is full damage."""

    name: str
    meaning: str
    signed: bool = False
    total: Decimal | None = None
    neutral: Decimal | None = None

    def margin(self, value: Decimal, mirror: Decimal | None) -> Decimal | None:
        """What a cell says that its row gains, given the opposite cell, if it says anything."""
        if self.signed or (self is _WINS and value):
            return value
        # Scores that miss their total by more than rounding each speak for themselves, and so contradict each other.
        if self.total and (mirror is None or not _near(value + mirror, self.total)):
            return 2 * value - self.total
        other = self.neutral if mirror is None else mirror
        return None if other is None else value - other


_MARGINS = Scale("margin", "signed margins", signed=True)
_WINS = Scale("score", "ones for wins, where a pair with two zeros is a tie")


def read_numbers(cells: list[Matchup], side: int, corner: str, book: Rulebook) -> str:
    """Add a chart's rules, and say what its numbers were taken to be."""
    played, own = filled(cells), None if book.options.scale else OWN_CORNER.fullmatch(corner)
    report_unread([cell for cell in played if number_of(cell.text) is None], len(played), "a number", book)
    numbered = [(cell, number) for cell in cells if (number := number_of(cell.text)) is not None]
    values, texts = {cell.pair: number for cell, number in numbered}, sorted(cell.text for cell, _ in numbered)
    stated = "margin" if "margin" in plain(corner) else "score" if has(corner, "rate") else None
    if own and own.lastgroup:
        scale = _scores(decimal_of(own["total"])) if own["total"] else _MARGINS
    elif likely := _scale_of(values, texts, book.options.scale or stated):
        book.assume("scale", (scale := likely).name, f"The numbers are taken to be {scale.meaning}.")
    else:
        raise Ambiguous(f"The chart's numbers, such as {some(texts, most=4)}, {_QUESTION}", "scale", book.choices)
    against_others = {(a, b): value for (a, b), value in values.items() if a != b}
    if scale.total and (scale.total in _USUAL_TOTALS or (own and own["total"])):
        book.out_of = float(scale.total)
        shares = {pair: float(value / scale.total) for pair, value in against_others.items()}
        rates = {pair: (share + 1) / 2 for pair, share in shares.items()} if scale.signed else shares
        book.rates = {pair: rate if side == WIN else 1 - rate for pair, rate in rates.items() if 0 <= rate <= 1}
    # Where full damage is written out, a gap is a gap. Elsewhere it is how full damage is shown.
    if scale.neutral in against_others.values() and len(cells) == len({cell.move for cell in cells}) ** 2:
        scale = scale._replace(neutral=None)
    elif scale.neutral:
        book.unlisted = "tie"
    for cell, number in numbered:
        margin = scale.margin(number, values.get((cell.opponent, cell.move)))
        if margin is not None and (cell.move != cell.opponent or (margin and scale.signed)):
            weight = round(float(abs(margin)), 6)
            outcome = TIE if not weight else side if margin > 0 else -side
            book.add(cell._replace(weight="") if cell.weight else cell, outcome, None, weight or None)
    return scale.meaning


def _scores(total: Decimal | None, *, signed: bool = False) -> Scale:
    return Scale("score", f"scores{f' out of {total:f}' if total else ''}, {_DIFFERENCE}", signed, total)


def _scale_of(values: Values, texts: list[str], given: str | None) -> Scale | None:
    """The scale that was given, or else the only likely one for these values."""
    refuse_thousands(set(texts))
    diagonal = {value for (move, opponent), value in values.items() if move == opponent}
    seen = {value for (move, opponent), value in values.items() if move != opponent}
    sums = [value + values[b, a] for (a, b), value in values.items() if a < b and (b, a) in values]
    signs = set("".join(texts).lower().replace("×", "x"))
    if given != "margin" and (totals := Counter(filter(None, map(total_of, texts)))):
        return _scores(totals.most_common(1)[0][0], signed=True)
    if given == "margin" or (not given and min(seen) < 0):
        return _MARGINS
    if given == "score" or not (given or "x" in signs):
        if seen <= {0, 1} and diagonal <= {0}:
            return _WINS
        total = _total(sums, diagonal) or (Decimal(100) if "%" in signs and max(seen) <= 100 and not sums else None)
        if given and not sums:
            total = total or next((usual for usual in _USUAL_TOTALS if usual >= max(seen)), None)
        if total or given:
            return _scores(total)
    neutral = Decimal(100 if max(seen) > 10 else 1)
    ratios = {value / neutral for value in seen}
    weak_and_strong = any(0 < ratio < 1 for ratio in ratios) and 1 < max(ratios) <= 4
    usual = ratios <= _USUAL_MULTIPLIERS and (diagonal == {neutral} or weak_and_strong)
    if given or "x" in signs or usual or (weak_and_strong and neutral == 1):
        return Scale("multiplier", f"attack multipliers, {_DIFFERENCE}", neutral=neutral)
    # Win rates that were measured from each side in turn only roughly add up.
    return next((_scores(t) for t in _USUAL_TOTALS[::2] if most(abs(added - t) <= t / 5 for added in sums)), None)


def _near(added: Decimal, total: Decimal) -> bool:
    return abs(added - total) <= total / 100


def _total(sums: list[Decimal], diagonal: set[Decimal]) -> Decimal | None:
    """What the two scores of a pair add up to, if most pairs agree on a likely figure."""
    evens = [2 * value for value in diagonal if value > 0] if len(diagonal) == 1 else []
    usual = [t for t in _USUAL_TOTALS if (most(_near(added, t) for added in sums) if sums else t in evens)]
    # Among multipliers most pairs are 1 and 1, which is no sign of scores out of 2 unless all pairs agree.
    agreed = [total for total in evens if sums and all(_near(added, total) for added in sums)]
    return next(iter(usual + agreed), None)
