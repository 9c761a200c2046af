"""What a cell is worth, on each scale: outcomes, margins, scores or multipliers."""

from collections import Counter
from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import NamedTuple

from rpsls.formats.read.language.numbers import number_of, refuse_thousands, total_of
from rpsls.formats.read.language.vocabulary import outcome_of
from rpsls.formats.read.shapes import Matchup, texts_of

USUAL_TOTALS = (Decimal(1), Decimal(10), Decimal(100))
_DIFFERENCE = "where a pair's weight is the difference between its two sides"

Values = dict[tuple[str, str], Decimal]


class Scale(NamedTuple):
    """A pair's scores add up to `total`, and `neutral` is full damage. A `signed` value is a margin as it stands."""

    meaning: str
    signed: bool = False
    total: Decimal | None = None
    neutral: Decimal | None = None

    @property
    def expected(self) -> str:
        return "win, lose or draw" if self is WORDS else "a number"

    def value(self, text: str) -> Decimal | None:
        if self is not WORDS:
            return number_of(text)
        return None if (outcome := outcome_of(text)) is None else Decimal(outcome)

    def payoff(self, value: Decimal) -> Decimal:
        """What a cell gains its row, taken by itself."""
        return value if self.signed else 2 * value - self.total if self.total else value - (self.neutral or 0)

    def margin(self, value: Decimal, opposite: Decimal | None) -> Decimal | None:
        """What a cell says that its row gains, given the opposite cell, if it says anything."""
        # Scores that miss their total by more than rounding each speak for themselves, and so contradict each other.
        if self.signed or (self is WINS and value) or (self.total and not self.agree(value, opposite)):
            return self.payoff(value)
        other = self.neutral if opposite is None else opposite
        return None if other is None else value - other

    def agree(self, value: Decimal, opposite: Decimal | None) -> bool:
        """Whether the two cells of a pair tell of the same result."""
        if opposite is None or self.signed:
            return opposite == -value
        if self.total:
            return abs(value + opposite - self.total) <= self.total / 100
        return not (self is WINS and value and opposite)

    def is_even(self, diagonal: Collection[Decimal]) -> bool:
        """Whether moves are even with themselves, near enough for measured rates. A row of zeros only fills space."""
        if self.neutral or {*diagonal} <= {0} or (not self.signed and {*diagonal} == {self.total}):
            return True
        if self.total or self.signed:
            return all(abs(self.payoff(value)) <= (self.total or 0) / 10 for value in diagonal)
        return len({*diagonal}) == 1


WORDS = Scale("words", signed=True)
MARGINS = Scale("signed margins", signed=True)
WINS = Scale("ones for wins, where a pair with two zeros is a tie")


def is_numeric(cells: Sequence[Matchup]) -> bool:
    texts = texts_of(cells)
    del texts["draw"]  # Ties may be listed beside a chart of numbers.
    return sum(n * (-1 if (value := number_of(text)) is None else bool(value)) for text, n in texts.items()) > 0


def values_of(cells: Sequence[Matchup], scale: Scale = MARGINS) -> Values:
    values = {text: scale.value(text) for text in texts_of(cells)}
    return {cell[:2]: value for cell in cells if (value := values.get(cell.text)) is not None}


def scale_of(cells: Sequence[Matchup], name: str | None, out_of: float | None, *, sides: bool = False) -> Scale:
    """The scale of this name, with the total or the neutral value that the numbers show."""
    texts = texts_of(cells)
    if not is_numeric(cells) and not (name and None not in map(number_of, texts)):
        return WORDS
    refuse_thousands(texts)
    highest = max(number_of(text) or 0 for text in [*texts, "0"])
    if name == "multiplier":
        return Scale(f"attack multipliers, {_DIFFERENCE}", neutral=Decimal(100 if highest > 10 else 1))
    if name != "score":
        return MARGINS
    if totals := Counter(filter(None, map(total_of, texts.elements() if any(map(total_of, texts)) else ()))):
        return _scores(totals.most_common(1)[0][0], signed=True)
    if out_of:
        return _scores(Decimal(f"{out_of:.6f}").normalize())
    fitting = (
        Decimal(100) if any("%" in text for text in texts) else next((t for t in USUAL_TOTALS if t >= highest), None)
    )
    if sides:
        return _scores(fitting)
    values = values_of(cells)
    if {*values.values()} <= {0, 1} and not any(value for (a, b), value in values.items() if a == b):
        return WINS
    return _scores(agreed_total(values) or (rough_total(values) if opposites_in(values) else fitting))


def _scores(total: Decimal | None, *, signed: bool = False) -> Scale:
    return Scale(f"scores{f' out of {total:f}' if total else ''}, {_DIFFERENCE}", signed, total)


def opposites_in(values: Values) -> Counter[tuple[Decimal, Decimal]]:
    """How often each two values stand opposite one another."""
    return Counter([(value, values[b, a]) for (a, b), value in values.items() if a < b and (b, a) in values])


def _share_near(opposites: Counter[tuple[Decimal, Decimal]], total: Decimal, within: int = 100) -> float:
    """The share of pairs whose two values add up to this total, within one part in so many."""
    return sum(n for (a, b), n in opposites.items() if abs(a + b - total) <= total / within) / (opposites.total() or 1)


def agreed_total(values: Values) -> Decimal | None:
    """What the two scores of a pair add up to, if most pairs agree on a likely figure."""
    pairs, diagonal = opposites_in(values), {value for (a, b), value in values.items() if a == b}
    evens = [2 * value for value in diagonal if 2 * value >= max(values.values()) > 0] if len(diagonal) == 1 else []
    usual = [t for t in USUAL_TOTALS if (_share_near(pairs, t) > 0.5 if pairs else t in evens)]
    # Among multipliers most pairs are 1 and 1, which is no sign of scores out of 2 unless all pairs agree.
    agreed = [total for total in evens if _share_near(pairs, total) == 1]
    return next(iter(usual + agreed), None)


def rough_total(values: Values) -> Decimal | None:
    """Win rates that were measured from each side in turn only roughly add up."""
    return next((total for total in USUAL_TOTALS[::2] if _share_near(opposites_in(values), total, 5) > 0.5), None)
