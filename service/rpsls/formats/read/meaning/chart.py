"""Charts: a cell for each move against each other, holding an outcome, a verb, a number or a record of games."""

import re
from collections.abc import Iterable
from decimal import Decimal

from rpsls.formats.read.meaning import results
from rpsls.formats.read.meaning.cells import Cell, decoded, filled, named, report_unreadable, rewritten
from rpsls.formats.read.meaning.numbers import DIGITS, decimal_of, is_count, most, number_of
from rpsls.formats.read.meaning.rulebook import Rulebook
from rpsls.formats.read.meaning.scales import MARGINS, Scale, scale_of, scores
from rpsls.formats.read.meaning.vocabulary import LOSS, NOTHING, TIE, WIN, has, outcome_of, phrase_of, plain, side_of
from rpsls.formats.read.options import Ambiguous, some
from rpsls.rules.names import fold

# How the charts that we write are headed. Under these a winner's cell may end in `: verb`.
OWN_CORNER = re.compile(rf"(?i)row(?:['’]s (?P<margin>margin)|['’]s score out of (?P<total>{DIGITS}))? against column")

_VERB_LIKE = re.compile(r"[^\W\d]\D")
_WHOSE = "Each cell is taken to be the result of its row, or its outer key, against the other move."
_RESULT_OF = {WIN: "each move's result against an opponent", LOSS: "each opponent's result against the move"}

Verbs = dict[tuple[str, str], str]


def read_chart(written: Iterable[Cell], book: Rulebook, corner: str = "") -> None:
    """`corner` is whatever the file says of the rows and columns."""
    cells, verbs, scale = named(written, book), Verbs(), book.options.scale
    if own := OWN_CORNER.fullmatch(corner):
        verbs = {cell.pair: cell.text.partition(": ")[2] for cell in cells}
        cells = rewritten(cells, lambda text: text.partition(": ")[0])
    book.consider(corner, names_rows=True)
    book.direction_is_named |= has(corner, "attacker")
    side = WIN if own and not book.options.direction else book.direction(_WHOSE)
    cells = decoded(cells, book)
    played = filled(cells)
    numbers = [number_of(cell.text) for cell in played]
    if most(number_of(cell.text) is None and is_count(cell.text) for cell in played):
        results.read_counts(cells, side, book)
    elif not book.moves.declared and results.is_log([cell.pair for cell in cells], book):
        results.read_log(cells, side, book)
    elif scale == "record" or (not scale and results.has_uneven_scorelines(played)):
        book.assume("scale", "record", "The scorelines' totals differ, so they are taken to be wins and losses.")
        results.read_counts(cells, side, book)
    elif sum(map(bool, numbers)) > numbers.count(None):
        report_unreadable([cell for cell in played if number_of(cell.text) is None], len(played), "a number", book)
        _read_numbers(cells, side, corner, verbs, book)
    else:
        _read_words(cells, side, verbs, book)


def _read_words(cells: list[Cell], side: int, verbs: Verbs, book: Rulebook) -> None:
    played = filled(cells)
    # `Computer wins` is about a move, if one has that name.
    texts = {cell.text for cell in cells if not book.moves.find(plain(cell.text).rpartition(" wins")[0])}
    outcomes = {text: outcome for text in texts if (outcome := outcome_of(text)) is not None}
    # A dash is a loss beside plus signs. A cross is one beside any sign for a win, and alone it marks the wins.
    marks = dict.fromkeys("xX×", LOSS if WIN in outcomes.values() else WIN)
    marks |= dict.fromkeys("-−–", LOSS) if "+" in outcomes else {}
    if cross := next((cell.text for cell in played if marks.get(cell.text) == WIN), None):
        book.assume("codes", f"{cross}=win", f'"{cross}" is taken to mark a win.')
    decided = [outcomes.get(cell.text, marks.get(cell.text)) for cell in played]
    in_verbs = not most(outcome is not None for outcome in decided if outcome != TIE)
    unknown: dict[tuple[str, str], Cell] = {}
    for cell in cells:
        move, opponent, text, _ = cell
        if move == opponent.text and not outcomes.get(text) and not (in_verbs and side_of(text)):
            continue
        if (outcome := outcomes.get(text, marks.get(text))) is not None:
            book.add(move, outcome * side, opponent, verbs.get(cell.pair))
        elif fold(text) not in NOTHING:
            outcome, verb = phrase_of(move, text, opponent.text)
            if outcome is None:
                unknown[cell.pair] = cell
            if outcome is not None or (in_verbs and _VERB_LIKE.match(text)):
                book.add(move, side if outcome is None else outcome, opponent, verb)
    if not any(decided) and not unknown:
        book.assumed.pop("direction", None)  # Each cell says by itself who wins.
    # Verbs stand on the winner's side alone. Unknown words on both sides of most pairs are a code.
    coded = not in_verbs or most((b, a) in unknown for a, b in unknown)
    unreadable = [cell for cell in unknown.values() if coded or not _VERB_LIKE.match(cell.text)]
    report_unreadable(unreadable, len(played), "win, lose or draw", book)
    book.how = f"a chart of {_RESULT_OF[side]}, in words"


def _scale(cells: list[Cell], values: dict[tuple[str, str], Decimal], corner: str, book: Rulebook) -> Scale:
    if not book.options.scale and (own := OWN_CORNER.fullmatch(corner)) and own.lastgroup:
        return scores(decimal_of(own["total"]), stated=True) if own["total"] else MARGINS
    stated = "margin" if "margin" in plain(corner) else "score" if has(corner, "rate") else None
    texts = [cell.text for cell in cells if number_of(cell.text) is not None]
    if scale := scale_of(values, texts, book.options.scale or stated):
        book.assume("scale", scale.name, f"The numbers are taken to be {scale.meaning}.")
        return scale
    raise Ambiguous(
        f"The chart's numbers, such as {some(sorted(texts), most=4)}, could be the row's margin, each side's score, "
        'attack multipliers or counts of wins. Set scale to "margin", "score", "multiplier" or "record". Set codes if '
        "they stand for something else, as 0=1,1=2,2=0.5.",
        "scale",
        book.choices,
    )


def _read_numbers(cells: list[Cell], side: int, corner: str, verbs: Verbs, book: Rulebook) -> None:
    values = {cell.pair: number for cell in cells if (number := number_of(cell.text)) is not None}
    scale = _scale(cells, values, corner, book)
    against_others = {(a, b): value for (a, b), value in values.items() if a != b}
    if scale.out_of:
        book.out_of = float(scale.out_of)
        shares = {pair: float(value / scale.out_of) for pair, value in against_others.items()}
        rates = {pair: (share + 1) / 2 for pair, share in shares.items()} if scale.signed else shares
        book.rates = {pair: rate if side == WIN else 1 - rate for pair, rate in rates.items() if 0 <= rate <= 1}
    # Where full damage is written out, a gap is a gap. Elsewhere it is how full damage is shown.
    if scale.neutral in against_others.values() and len(cells) == len({cell.move for cell in cells}) ** 2:
        scale = scale._replace(neutral=None)
    elif scale.neutral:
        book.unlisted = "tie"
    for move, opponent, text, _ in cells:
        number, mirror = number_of(text), values.get((opponent.text, move))
        margin = None if number is None else scale.margin(number, mirror)
        if margin is not None and (move != opponent.text or (margin and scale.signed)):
            weight = round(float(abs(margin)), 6)
            outcome = TIE if not weight else side if margin > 0 else -side
            book.add(move, outcome, opponent, verbs.get((move, opponent.text)), weight or None)
    book.how = f"a chart of {_RESULT_OF[side]}, in {scale.meaning}"
