"""Charts: a cell for each move against each other, holding an outcome, a verb, a number or a record of games."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal

from rpsls.formats.read.meaning import numbers
from rpsls.formats.read.meaning.numbers import DIGITS, MARGINS, SCORELINE, USUAL_TOTALS, Scale, decimal_of, number_of
from rpsls.formats.read.meaning.results import Cell, filled, has_records, read_log, read_records, report_unreadable
from rpsls.formats.read.meaning.rulebook import Rulebook
from rpsls.formats.read.meaning.vocabulary import LOSS, TIE, WIN, has, outcome_of, phrase_of, plain, side_of
from rpsls.formats.read.options import Ambiguous, some
from rpsls.problems import Malformed
from rpsls.rules.names import fold

# How the charts that we write are headed. Under these a winner's cell may end in `: verb`.
OWN_CORNER = re.compile(rf"(?i)row(?:['’]s (?P<margin>margin)|['’]s score out of (?P<total>{DIGITS}))? against column")

_PAYOFFS = re.compile(rf"\(?[-+−–]?{DIGITS}, ?[-−–]{DIGITS}\)?")
_SLASHED = re.compile(rf"(?!1/[24]$){DIGITS} ?/ ?{DIGITS}")
_WHOSE = "Each cell is taken to be the result of its row, or its outer key, against the other move."

Verbs = dict[tuple[str, str], str]


def read_chart(cells: Iterable[Cell], book: Rulebook, corner: str = "", *, log: bool = False) -> None:
    """`corner` is whatever the file says of the rows and columns. In a `log`, pairs come many times."""
    cells, own, scale = list(cells), OWN_CORNER.fullmatch(corner), book.options.scale
    verbs = {cell[:2]: cell.value.text.partition(": ")[2] for cell in cells} if own else {}
    cells = _decoded(_rewritten(cells, lambda text: text.partition(": ")[0]) if own else cells, book)
    book.consider(corner, names_rows=True)
    book.direction_is_named |= has(corner, "attacker")
    side = WIN if own and not book.options.direction else book.direction(_WHOSE)
    played = filled(cells)
    single = log and 2 * sum(map(_is_one_game, played)) > len(played)
    if single or (scale == "record" and not any(SCORELINE.search(cell.value.text) for cell in played[:99]) and log):
        read_log(cells, side, book)
    elif scale == "record" or (
        has_records(played) and not (scale and all(number_of(c.value.text) is not None for c in played))
    ):
        if all(SCORELINE.fullmatch(cell.value.text) for cell in played):
            book.assume("scale", "record", "The scorelines' totals differ, so they are taken to be wins and losses.")
        read_records(cells, side, book)
    else:
        values = [number_of(cell.value.text) for cell in played]
        if sum(map(bool, values)) > values.count(None):
            given = own and (numbers.scores(decimal_of(own["total"])) if own["total"] else own["margin"] and MARGINS)
            meaning = _read_numbers(cells, side, given if given and not scale else None, corner, verbs, book)
        else:
            meaning = _read_words(cells, side, verbs, book)
        whose = "each move's result against an opponent" if side == WIN else "each opponent's result against the move"
        book.how = f"a chart of {whose}, in {meaning}"


def _is_one_game(cell: Cell) -> bool:
    return (
        number_of(cell.value.text) is not None
        or outcome_of(cell.value.text) is not None
        or not numbers.is_result(cell.value.text)
    )


def _rewritten(cells: list[Cell], rewrite: Callable[[str], str]) -> list[Cell]:
    new = {text: rewrite(text) for text in {cell.value.text for cell in cells}}
    return [Cell(move, opponent, value.saying(new[value.text])) for move, opponent, value in cells]


def codes_of(book: Rulebook) -> dict[str, str]:
    """What the caller says that cells mean, by their folded text."""
    given = re.findall(r"(.*?)=([^=,]*+)(?:,|$)", book.options.codes or "")
    if book.options.codes and not (given and all(numbers.is_result(meaning.strip()) for _, meaning in given)):
        raise Malformed("Give codes as O=win,X=lose: each meaning is win, lose, draw or a number", "codes")
    return {fold(code): meaning.strip() for code, meaning in given}


def _decoded(cells: list[Cell], book: Rulebook) -> list[Cell]:
    """With the caller's codes, payoff pairs and slashed scores put in the usual way."""
    texts = Counter(cell.value.text for cell in cells)
    book.offer("codes", texts)
    if codes := codes_of(book):
        return _rewritten(cells, lambda text: codes.get(fold(text), codes.get(text.removesuffix(".0"), text)))
    # Only a cell like `1,-1` tells that `-1,1` is two payoffs, and not a number with a decimal comma.
    if any(map(_PAYOFFS.fullmatch, texts)):
        return _rewritten(cells, lambda text: text.lstrip("(").partition(",")[0])
    if 2 * sum(count for text, count in texts.items() if _SLASHED.fullmatch(text)) >= len(filled(cells)):
        return _rewritten(
            cells, lambda text: text.replace("/", "-") if SCORELINE.fullmatch(text.replace("/", "-")) else text
        )
    return cells


def _read_words(cells: Sequence[Cell], side: int, verbs: Verbs, book: Rulebook) -> str:
    texts, played = {cell.value.text for cell in cells}, filled(cells)
    # `Computer wins` is about a move, if one has that name.
    about_moves = {text for text in texts if book.moves.find(plain(text).rpartition(" wins")[0] or "\0")}
    outcomes = {text: outcome for text in texts - about_moves if (outcome := outcome_of(text)) is not None}
    # A dash is a loss beside plus signs. A cross is one beside any sign for a win, and alone it marks the wins.
    marks = dict.fromkeys("xX×", LOSS if WIN in outcomes.values() else WIN)
    marks |= dict.fromkeys("-−–", LOSS) if "+" in outcomes else {}
    if cross := next((cell.value.text for cell in played if marks.get(cell.value.text) == WIN), None):
        book.assume("codes", f"{cross}=win", f'"{cross}" is taken to mark a win.')
    decided = [outcomes.get(cell.value.text, marks.get(cell.value.text)) for cell in played]
    in_verbs = decided.count(WIN) + decided.count(LOSS) <= decided.count(None)
    unknown: dict[tuple[str, str], Cell] = {}
    for move, opponent, value in cells:
        outcome, verb = outcomes.get(value.text, marks.get(value.text)), verbs.get((move, opponent))
        if move == opponent and not outcomes.get(value.text) and not (in_verbs and side_of(value.text)):
            continue
        if outcome is not None:
            book.add(move, outcome * side, value.saying(opponent), verb)
        elif filled([Cell(move, "", value)]):
            outcome, verb = phrase_of(move, value.text, opponent)
            if outcome is None:
                unknown[move, opponent] = Cell(move, opponent, value)
            if outcome is not None or (in_verbs and re.match(r"[^\W\d]\D", value.text)):
                book.add(move, side if outcome is None else outcome, value.saying(opponent), verb)
    # Verbs stand on the winner's side alone. Unknown words on both sides of most pairs are a code.
    coded = not in_verbs or 2 * sum((b, a) in unknown for a, b in unknown) > len(unknown)
    unreadable = [cell for cell in unknown.values() if coded or not re.match(r"[^\W\d]\D", cell.value.text)]
    report_unreadable(unreadable, len(played), "win, lose or draw", book)
    return "words"


def _read_numbers(cells: list[Cell], side: int, scale: Scale | None, corner: str, verbs: Verbs, book: Rulebook) -> str:
    played = filled(cells)
    report_unreadable([cell for cell in played if number_of(cell.value.text) is None], len(played), "a number", book)
    values = {cell[:2]: number for cell in cells if (number := number_of(cell.value.text)) is not None}
    texts = {cell.value.text for cell in cells if number_of(cell.value.text) is not None}
    totals = Counter(decimal_of(m[1]) + decimal_of(m[2]) for c in played if (m := SCORELINE.fullmatch(c.value.text)))
    if stated := scale:
        book.out_of = float(scale.total) if scale.total else None
    named = "margin" if "margin" in plain(corner) else "score" if has(corner, "rate") and not totals else None
    scale = scale or numbers.scale_of(values, texts, book.options.scale or named)
    if scale is None:
        raise Ambiguous(
            f"The chart's numbers, such as {some(sorted(texts), most=4)}, could be the row's margin, each side's score "
            'or attack multipliers. Set scale to "margin", "score" or "multiplier". Set codes if they stand for '
            "something else, as 0=1,1=2,2=0.5.",
            "scale",
            book.choices,
        )
    if not stated:
        book.assume("scale", scale.name, f"The numbers are taken to be {scale.meaning}.")
    total: Decimal | None = totals.most_common(1)[0][0] if totals else scale.total
    if total and (stated or total in USUAL_TOTALS):
        book.out_of = float(total)
        shares = {pair: (value / total + 1) / 2 if totals else value / total for pair, value in values.items()}
        book.rates = {(a, b)[::side]: float(x) for (a, b), x in shares.items() if a != b and 0 <= x <= 1}  # type: ignore[misc]
    # Where full damage is written out, a gap is a gap. Elsewhere it is how full damage is shown.
    written = {value for (move, opponent), value in values.items() if move != opponent}
    if scale.neutral in written and len(cells) == len({cell.move for cell in cells}) ** 2:
        scale = scale._replace(neutral=None)
    elif scale.neutral:
        book.unlisted = "tie"
    for move, opponent, value in cells:
        number = number_of(value.text)
        margin = None if number is None else scale.margin(number, values.get((opponent, move)))
        if margin is None or (move == opponent and not (margin and scale is MARGINS)):
            continue
        weight = round(float(abs(margin)), 6)
        outcome = TIE if not weight else side if margin > 0 else -side
        book.add(move, outcome, value.saying(opponent), verbs.get((move, opponent)), weight or None)
    return scale.meaning
