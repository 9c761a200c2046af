"""Charts: one cell for each move against each other, holding an outcome, a verb or a number."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from rpsls.formats.read.claims import Claims
from rpsls.formats.read.nodes import Text
from rpsls.formats.read.options import Ambiguous
from rpsls.formats.read.words import (
    LOSS,
    NOTHING,
    TIE,
    WIN,
    loose,
    outcome_of,
    plain,
    quoted,
    side_of,
    side_of_key,
    some,
)
from rpsls.rules.names import fold

OWN_CORNERS = ("row against column", "row s margin against column")
"""How the charts that we write are headed, in plain words."""

_DIGITS = r"(?:[0-9]{1,9}(?:[.,][0-9]{0,20})?|[.,][0-9]{1,20})(?:e[-+]?[0-9]{1,2})?"
_NUMBER = re.compile(rf"[x×]? ?([-+]? ?{_DIGITS})(?:[/⁄]([1-9]))? ?[x×%]?")
_SCORELINE = re.compile(rf"({_DIGITS}) ?[-:] ?({_DIGITS})")
_PAYOFFS = re.compile(rf"\(?([-+]?{_DIGITS}), ?-{_DIGITS}\)?")
_TRUTH = {"true": 1, "yes": 1, "y": 1, "false": 0, "no": 0, "n": 0}
# A chart is told from its rows' side, unless its corner names the other side first.
_OTHER_SIDE = re.compile(r"(?:defen[dcs]\w*|def|opp|opponents?|enemy|computer|cpu|target|losers?|columns?|them)\b")
_USUAL_TOTALS = (1, 10, 100)


class Cell(NamedTuple):
    """How a move does against an opponent."""

    move: str
    opponent: str
    text: str
    place: str


def number_of(text: str) -> Decimal | None:
    """`6`, `-1`, `5,5`, `55%`, `2x`, `½`, `yes`, or a scoreline such as `6-4`, as its margin."""
    text = re.sub("[−–]", "-", fold(text))
    if match := _NUMBER.fullmatch(text):
        return _decimal(match[1]) / int(match[2] or 1)
    if match := _SCORELINE.fullmatch(text):
        return _decimal(match[1]) - _decimal(match[2])
    return Decimal(_TRUTH[text]) if text in _TRUTH else None


def is_result(text: str) -> bool:
    return outcome_of(text) is not None or number_of(text) is not None


def read_chart(cells: Iterable[Cell], claims: Claims, corner: str = "") -> None:
    """`corner` is whatever the file says of the rows and columns."""
    cells = list(cells)
    side = _rows_side(corner, claims)
    if any(_PAYOFFS.fullmatch(text) for text in {cell.text for cell in cells}):
        cells = [cell._replace(text=cell.text.lstrip("(").partition(",")[0]) for cell in cells]
    counts = Counter(cell.text for cell in cells if cell.move != cell.opponent and fold(cell.text) not in NOTHING)
    numbers = {text: number for text in {cell.text for cell in cells} if (number := number_of(text)) is not None}
    in_numbers = sum(count for text, count in counts.items() if numbers.get(text))
    in_words = sum(count for text, count in counts.items() if text not in numbers)
    if in_numbers > in_words:
        meaning = _read_numbers(cells, numbers, side, claims, margins="margin" in plain(corner))
    else:
        meaning = _read_words(cells, counts, side, claims)
    whose = "each move's result against an opponent" if side == WIN else "each opponent's result against the move"
    claims.how = f"a chart of {whose}, in {meaning}"


def phrase_of(move: str, phrase: str, opponent: str) -> tuple[int | None, str | None]:
    """The side and verb in `crushes`, `is covered by`, `Paper covers Rock` or `Paper wins`."""
    words = phrase.rstrip(".!").split()
    for first, second, sign in ((move, opponent, 1), (opponent, move, -1)):
        head, tail = len(first.split()), len(second.split())
        if loose(first) and loose(" ".join(words[:head])) == loose(first):
            ends = loose(" ".join(words[-tail:])) == loose(second)
            verb = " ".join(words[head : -tail if ends else None])
            side = side_of(verb) if verb else WIN
            if side is not None or ends:
                return sign * (WIN if side is None else side), verb if ends and side in (None, WIN) else None
    if (side := outcome_of(phrase)) is not None:
        return side, None
    side = side_of(phrase)
    return side, phrase if side in (None, WIN) else None


def _decimal(digits: str) -> Decimal:
    return Decimal(digits.replace(",", ".").replace(" ", ""))


def _rows_side(corner: str, claims: Claims) -> int:
    words = plain(corner)
    if words in OWN_CORNERS and not claims.options.direction:
        return WIN
    if _OTHER_SIDE.match(words) or side_of_key(words.removeprefix("row ").removesuffix(" column")) == LOSS:
        return claims.direction(
            f"The chart is headed {quoted(corner)}: does a winning cell mean that its row beats its column, "
            "or loses to it?"
        )
    return claims.direction()


def _unreadable(cell: Cell, expected: str, claims: Claims) -> None:
    message = f"{quoted(cell.text)}, for {cell.move} against {cell.opponent}, is not {expected}"
    claims.findings.error("unreadable-cell", message, [cell.move, cell.opponent], cell.place)


def _read_words(cells: Sequence[Cell], counts: Counter[str], side: int, claims: Claims) -> str:
    outcomes = {text: outcome for text in {cell.text for cell in cells} if (outcome := outcome_of(text)) is not None}
    # A dash is a loss beside plus signs. A cross is one beside any sign for a win, and alone it marks the wins.
    marks = dict.fromkeys("xX×", LOSS if WIN in outcomes.values() else WIN)
    marks |= dict.fromkeys("-−–", LOSS) if "+" in outcomes else {}
    decisive = sum(count for text, count in counts.items() if outcomes.get(text) or text in marks)
    verbs = decisive * 2 <= sum(count for text, count in counts.items() if outcomes.get(text) != TIE)

    for cell in cells:
        opponent = Text(cell.opponent, cell.place)
        if cell.move == cell.opponent and not outcomes.get(cell.text) and not (verbs and side_of(cell.text)):
            continue
        if (outcome := outcomes.get(cell.text, marks.get(cell.text))) is not None:
            claims.add(cell.move, outcome * side, opponent)
        elif fold(cell.text) not in NOTHING:
            outcome, verb = phrase_of(cell.move, cell.text, cell.opponent)
            if outcome is None and not (verbs and plain(cell.text) and number_of(cell.text) is None):
                _unreadable(cell, "win, lose or draw", claims)
            else:
                claims.add(cell.move, side if outcome is None else outcome, opponent, verb)
    return "words"


def _read_numbers(cells: Sequence[Cell], numbers: dict[str, Decimal], side: int, claims: Claims, margins: bool) -> str:
    values = {(cell.move, cell.opponent): numbers[cell.text] for cell in cells if cell.text in numbers}
    diagonal = {value for (move, opponent), value in values.items() if move == opponent}
    sums = Counter(value + values[b, a] for (a, b), value in values.items() if a < b and (b, a) in values)
    seen = {value for (move, opponent), value in values.items() if move != opponent}
    written = "".join(numbers).lower()
    binary = seen | diagonal <= {0, 1}
    total = None if binary else _total(sums, diagonal, "%" in written and max(seen) <= 100)

    scale = claims.options.scale
    if scale is None:
        if margins or min(seen) < 0 or any(_SCORELINE.fullmatch(text.replace("–", "-")) for text in numbers):
            scale = "margin"
        elif binary or (total and not re.search("[x×]", written)):
            scale = "score"
        elif re.search("[x×]", written) or (any(0 < value < 1 for value in seen) and 1 < max(seen) <= 4):
            scale = "multiplier"
        else:
            raise Ambiguous(
                f"The chart's numbers, such as {some(sorted(numbers), most=4)}, could be the row's margin, each "
                'side\'s score or attack multipliers. Set scale to "margin", "score" or "multiplier".',
                "scale",
            )
    if scale == "score" and not sums and not binary:
        total = total or next((Decimal(usual) for usual in _USUAL_TOTALS if usual >= max(seen)), None)

    # What a cell that was left out stands for: no win among ones and zeros, and full damage among multipliers.
    neutral = Decimal(100 if max(seen) > 10 else 1)
    blank = Decimal(0) if scale == "score" and binary else neutral if scale == "multiplier" else None
    if scale == "multiplier" and neutral in seen and len(cells) == len({cell.move for cell in cells}) ** 2:
        blank = None
    elif scale == "multiplier":
        claims.unlisted = "tie"

    for cell in cells:
        if (value := numbers.get(cell.text)) is None:
            if cell.move != cell.opponent and fold(cell.text) not in NOTHING:
                _unreadable(cell, "a number", claims)
            continue
        mirror = values.get((cell.opponent, cell.move))
        if scale == "margin":
            margin = value
        elif scale == "score" and total and (mirror is None or abs(value + mirror - total) > total / 100):
            margin = 2 * value - total if cell.move != cell.opponent else Decimal(0)
        elif binary and scale == "score" and value == mirror == 1 and cell.move != cell.opponent:
            margin = value
        elif mirror is not None:
            margin = value - mirror
        elif blank is not None and (value or scale == "multiplier"):
            margin = value - blank
        else:
            continue
        if margin := round(margin, 6) if abs(margin) < 10**9 else margin:
            claims.add(
                cell.move, side if margin > 0 else -side, Text(cell.opponent, cell.place), None, float(abs(margin))
            )
        elif cell.move != cell.opponent:
            claims.add(cell.move, TIE, Text(cell.opponent, cell.place))

    if scale == "score" and binary:
        return "ones for wins, where a pair with two zeros is a tie"
    if scale == "margin":
        return "signed margins"
    unit = "attack multipliers" if scale == "multiplier" else f"scores out of {total:f}" if total else "scores"
    return f"{unit}, where a pair's weight is the difference between its two sides"


def _total(sums: Counter[Decimal], diagonal: set[Decimal], percent: bool) -> Decimal | None:
    """What the two scores of a pair add up to, if most pairs agree on a likely figure."""
    evens = [2 * value for value in diagonal if value > 0] if len(diagonal) == 1 else []
    if not sums:
        return Decimal(100) if percent else next((total for total in evens if total in _USUAL_TOTALS), None)
    for total in (*map(Decimal, _USUAL_TOTALS), *evens):
        if 2 * sum(count for added, count in sums.items() if abs(added - total) <= total / 100) > sums.total():
            return total
    return None
