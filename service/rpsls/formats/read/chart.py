"""Charts: one cell for each move against each other, holding an outcome, a verb or a number."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from rpsls.formats.read.claims import Claims
from rpsls.formats.read.nodes import Text
from rpsls.formats.read.numbers import MARGINS, has_payoff_pairs, number_of, scale_of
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
)
from rpsls.rules.names import fold

OWN_CORNERS = ("row against column", "row s margin against column")
"""How the charts that we write are headed, in plain words."""


class Cell(NamedTuple):
    """How a move does against an opponent."""

    move: str
    opponent: str
    text: str
    place: str


def is_result(text: str) -> bool:
    return outcome_of(text) is not None or number_of(text) is not None


def read_chart(cells: Iterable[Cell], claims: Claims, corner: str = "") -> None:
    """`corner` is whatever the file says of the rows and columns."""
    cells = list(cells)
    claims.consider(corner)
    side = WIN if plain(corner) in OWN_CORNERS and not claims.options.direction else claims.direction()
    if has_payoff_pairs({cell.text for cell in cells}):
        cells = [cell._replace(text=cell.text.lstrip("(").partition(",")[0]) for cell in cells]
    counts = Counter(cell.text for cell in cells if cell.move != cell.opponent and fold(cell.text) not in NOTHING)
    numbers = {text: number for text in {cell.text for cell in cells} if (number := number_of(text)) is not None}
    in_numbers = sum(count for text, count in counts.items() if numbers.get(text))
    in_words = sum(count for text, count in counts.items() if text not in numbers)
    if in_numbers > in_words:
        meaning = _read_numbers(cells, numbers, side, claims, corner)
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


def _unreadable(cell: Cell, expected: str, claims: Claims) -> None:
    message = f"{quoted(cell.text)}, for {cell.move} against {cell.opponent}, is not {expected}"
    claims.findings.error("unreadable-cell", message, [cell.move, cell.opponent], cell.place)


def _read_words(cells: Sequence[Cell], counts: Counter[str], side: int, claims: Claims) -> str:
    # `Computer wins` is about a move, if one has that name.
    texts = {cell.text for cell in cells}
    texts -= {
        text for text in texts if plain(text).endswith(" wins") and claims.find(plain(text).removesuffix(" wins"))
    }
    outcomes = {text: outcome for text in texts if (outcome := outcome_of(text)) is not None}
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
            if outcome is None and not (verbs and re.match(r"[^\W\d]\D", cell.text)):
                _unreadable(cell, "win, lose or draw", claims)
            else:
                claims.add(cell.move, side if outcome is None else outcome, opponent, verb)
    return "words"


def _read_numbers(cells: Sequence[Cell], numbers: dict[str, Decimal], side: int, claims: Claims, corner: str) -> str:
    values = {(cell.move, cell.opponent): numbers[cell.text] for cell in cells if cell.text in numbers}
    scale = scale_of(values, list(numbers), claims.options.scale or ("margin" if "margin" in plain(corner) else None))
    # Where full damage is written out, a gap is a gap. Elsewhere it is how full damage is shown.
    written = {value for (move, opponent), value in values.items() if move != opponent}
    if scale.neutral in written and len(cells) == len({cell.move for cell in cells}) ** 2:
        scale = scale._replace(neutral=None)
    elif scale.neutral:
        claims.unlisted = "tie"

    for cell in cells:
        opponent, mirror = Text(cell.opponent, cell.place), values.get((cell.opponent, cell.move))
        if cell.text not in numbers:
            if cell.move != cell.opponent and fold(cell.text) not in NOTHING:
                _unreadable(cell, "a number", claims)
        elif cell.move != cell.opponent or scale is MARGINS:
            if (margin := scale.margin(numbers[cell.text], mirror)) is None:
                continue
            if weight := round(float(abs(margin)), 6):
                claims.add(cell.move, side if margin > 0 else -side, opponent, None, weight)
            elif cell.move != cell.opponent:
                claims.add(cell.move, TIE, opponent)
    return scale.meaning
