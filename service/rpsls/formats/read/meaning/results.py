"""Games that were played: a log with one a row, or a record or a counted rate for each pair."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rpsls.balance.results import PERCENT, Result, tally
from rpsls.formats.read.meaning.numbers import COUNTED_RATE, RECORD, decimal_of, number_of
from rpsls.formats.read.meaning.rulebook import Rulebook
from rpsls.formats.read.meaning.vocabulary import LOSS, NOTHING, TIE, WIN, outcome_of, phrase_of
from rpsls.formats.read.options import Ambiguous, Unreadable, quoted, some
from rpsls.formats.read.syntax.parts import Text
from rpsls.rules.names import fold
from rpsls.text import counted

Counts = tuple[float, float, float]
"""Wins, losses and draws."""

_ONE_GAME: dict[int | None, Counts] = {WIN: (1, 0, 0), LOSS: (0, 1, 0), TIE: (0, 0, 1)}
_POINTS = {1: WIN, 0.5: TIE, 0: LOSS, -1: LOSS}


class Cell(NamedTuple):
    """How a move does against an opponent."""

    move: str
    opponent: str
    value: Text


def filled(cells: Sequence[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.move != cell.opponent and fold(cell.value.text) not in NOTHING]


def report_unreadable(cells: Sequence[Cell], among: int, expected: str, book: Rulebook) -> None:
    """A few cells that cannot be read are findings. Many are a code of the file's own."""
    if len(cells) > max(2, among / 4):
        advice = "Set codes to what they mean, as A=win,B=lose or A=2,B=0.5."
        detail = f"Cells such as {some(cell.value.text for cell in cells)} are not {expected}. {advice}"
        raise Ambiguous(detail, "codes", book.choices)
    for move, opponent, value in cells:
        message = f"{quoted(value.text)}, for {move} against {opponent}, is not {expected}"
        book.findings.error("unreadable-cell", message, [move, opponent], value.place)


def has_records(cells: Sequence[Cell]) -> bool:
    """Whether most cells count games. Scorelines do only if their totals differ from pair to pair."""
    records = [(cell, match) for cell in cells if (match := RECORD.fullmatch(cell.value.text)) and match["mark"] != "/"]
    totals = defaultdict(set)
    for cell, match in records:
        totals[frozenset(cell[:2])].add(decimal_of(match["wins"]) + decimal_of(match["losses"]))
    uneven = len({min(sums) for sums in totals.values() if len(sums) == 1}) > 1
    texts = (cell.value.text for cell in cells)
    rich = sum(number_of(t) is None and bool(RECORD.fullmatch(t) or COUNTED_RATE.fullmatch(t)) for t in texts)
    return 2 * max(rich, len(records) * uneven) > len(cells)


def read_records(cells: Sequence[Cell], side: int, book: Rulebook) -> None:
    rates = [match[1] for cell in cells if (match := COUNTED_RATE.fullmatch(cell.value.text))]
    whole = PERCENT if any("%" in rate or (number_of(rate) or 0) > 1 for rate in rates) else 1
    totals = _add_up(cells, lambda cell: _counts(cell.value.text, whole), "a record or a rate with its count", book)
    # A chart tells of each game twice. Where most pairs' two sides disagree, they are different games.
    twice = [(a, b) for a, b in totals if (b, a) in totals and a < b]
    differ = [(a, b) for a, b in twice if not _agree(totals[a, b], totals[b, a])]
    if 2 * len(differ) > len(twice):
        book.notes.append("The two sides of a pair differ, so they are added up as different games.")
    elif 2 * len(twice) > len(totals) / 2 or not differ:
        for a, b in differ:
            message = f"The games of {a} against {b} differ from those of {b} against {a}, so the mean is taken"
            book.findings.warning("unequal-records", message, [a, b])
        for a, b in twice:
            (wins, losses, draws), (lost, won, drawn) = totals[a, b], totals.pop((b, a))
            totals[a, b] = (wins + won) / 2, (losses + lost) / 2, (draws + drawn) / 2
    _tally(totals, side, "records of games", book)


def read_log(cells: Sequence[Cell], side: int, book: Rulebook) -> None:
    """Each cell is one game, whatever its score."""
    numbers = {number_of(cell.value.text) for cell in cells}

    def game(cell: Cell) -> Counts | None:
        text, number = cell.value.text, number_of(cell.value.text)
        if number is None:
            outcome = TIE if text in ("1/2-1/2", "½-½") else outcome_of(text)
            return _ONE_GAME.get(phrase_of(cell.move, text, cell.opponent)[0] if outcome is None else outcome)
        signed = RECORD.fullmatch(text) or -1 in numbers
        return _ONE_GAME.get((number > 0) - (number < 0) if signed else _POINTS.get(float(number)))

    _tally(_add_up(cells, game, "win, lose or draw", book), side, "a log with one game a row", book)


def _counts(text: str, whole: int) -> Counts | None:
    if match := RECORD.fullmatch(text):
        wins, losses, draws = (float(decimal_of(match[part] or "0")) for part in ("wins", "losses", "draws"))
        rate = match["rate"] or match["rate_after"]
        # In `12/20 (60%)` the second number is all the games.
        of_all = (
            rate
            and match["mark"] == "/"
            and 0 < wins <= losses
            and abs(100 * wins / losses - float(decimal_of(rate))) < 1
        )
        return wins, losses - wins if of_all else losses, draws
    if (match := COUNTED_RATE.fullmatch(text)) and (share := float(number_of(match[1]) or 0) / whole) <= 1:
        games = int(match[2].replace(",", ""))
        return share * games, (1 - share) * games, 0
    return None


def _agree(one: Counts, other: Counts) -> bool:
    return sum(one) == sum(other) == 0 or abs(sum(one) - sum(other)) + abs(one[0] - other[1]) <= sum(one) / 90


def _add_up(
    cells: Sequence[Cell], count: Callable[[Cell], Counts | None], expected: str, book: Rulebook
) -> dict[tuple[str, str], Counts]:
    played, totals, unreadable = filled(cells), dict[tuple[str, str], Counts](), []
    for cell in played:
        if counts := count(cell):
            wins, losses, draws = totals.get(cell[:2], (0, 0, 0))
            totals[cell[:2]] = wins + counts[0], losses + counts[1], draws + counts[2]
        else:
            unreadable.append(cell)
    report_unreadable(unreadable, len(played), expected, book)
    left = Counter(cell.move == cell.opponent for cell in cells) - Counter({False: len(played)})
    if left and not book.moves.declared:
        book.notes.append(f"Left out {counted(left[True], 'mirror row')}, and {left[False]:,} with no result.")
    return totals


def _tally(totals: dict[tuple[str, str], Counts], side: int, what: str, book: Rulebook) -> None:
    results = [
        Result(*((a, b) if side == WIN else (b, a)), *counts) for (a, b), counts in totals.items() if sum(counts)
    ]
    if not results:
        raise Unreadable(f"Read as {what}, the file has no game between two different moves")
    # An empty result puts a move in its place, so that a chart keeps its order.
    listed = [Result(move.name, move.name, 0, 0) for move in book.moves.drafts if book.moves.declared]
    book.tally, book.out_of = tally(listed + results), PERCENT
    (first, second), record = next(iter(book.tally.records.items()))
    example = f"{book.tally.names[first]} wins {record.rate:.0%} of {counted(round(record.games), 'game')}"
    book.how = f"{what}: for example, {example} against {book.tally.names[second]}"
