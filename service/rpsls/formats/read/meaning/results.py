"""Games that were played: a log with one a row, or a record or a counted rate for each pair."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from math import comb

from rpsls.balance.results import PERCENT, Result, tally
from rpsls.formats.read.meaning.cells import Cell, filled, report_unreadable
from rpsls.formats.read.meaning.numbers import COUNTED_RATE, RECORD, decimal_of, most, number_of, total_of
from rpsls.formats.read.meaning.rulebook import Rulebook
from rpsls.formats.read.meaning.vocabulary import LOSS, TIE, WIN, outcome_of, phrase_of, plain
from rpsls.formats.read.options import Unreadable, quoted
from rpsls.text import counted

Counts = tuple[float, float, float]
"""Wins, losses and draws."""
Totals = dict[tuple[str, str], Counts]

_ONE_GAME: dict[int | None, Counts] = {WIN: (1, 0, 0), LOSS: (0, 1, 0), TIE: (0, 0, 1)}
_POINTS = {1: WIN, 0.5: TIE, 0: LOSS}
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")


def is_log(pairs: Sequence[tuple[str, str]], book: Rulebook) -> bool:
    """A few rules that come twice are mistakes. Many are games, as are any beside a date, a round or two scores."""
    if book.options.scale or book.moves.declared or book.says_rules:
        return book.options.scale == "record"
    repeats, moves = len(pairs) - len(set(pairs)), len(set(chain.from_iterable(pairs)))
    gaps = len(set(map(frozenset, pairs))) < comb(moves, 2)
    if log := repeats > max(1, len(pairs) / 5) or book.hints_at_games + bool(repeats or gaps) > 1:
        book.assume("scale", "record", "The rows are taken to be games that were played, and not rules.")
    return log


def has_uneven_scorelines(cells: Sequence[Cell]) -> bool:
    """Whether most cells are scorelines whose totals differ from pair to pair. Within a pair, that is a slip."""
    if not most(total_of(cell.text) is not None for cell in cells):
        return False
    totals = defaultdict(set)
    for cell in cells:
        totals[frozenset(cell.pair)].add(total_of(cell.text))
    return len({sums.pop() for sums in totals.values() if len(sums) == 1} - {None}) > 1


def read_log(cells: Sequence[Cell], side: int, book: Rulebook) -> None:
    """Each cell is one game, whatever its score."""
    signed = any((number_of(text) or 0) < 0 for text in {cell.text for cell in cells})

    def game(cell: Cell) -> Counts | None:
        if (number := number_of(cell.text)) is None:
            outcome = outcome_of(cell.text)
            return _ONE_GAME.get(phrase_of(cell.move, cell.text, cell.opponent.text)[0] if outcome is None else outcome)
        is_margin = signed or total_of(cell.text) is not None
        return _ONE_GAME.get((number > 0) - (number < 0) if is_margin else _POINTS.get(float(number)))

    _tally(_add_up(cells, game, "win, lose or draw", book), side, "a log with one game a row", book)


def read_counts(cells: Sequence[Cell], side: int, book: Rulebook) -> None:
    rates = [match[1] for cell in cells if (match := COUNTED_RATE.fullmatch(cell.text))]
    whole = PERCENT if any("%" in rate or (number_of(rate) or 0) > 1 for rate in rates) else 1
    # Among bare numbers, each is its row's wins, and the opposite cell has its losses.
    bare = most(cell.text.isdecimal() for cell in filled(cells))
    wins = {cell.pair: cell.text for cell in cells if bare and cell.text.isdecimal()}
    # `1.200` is a fraction only beside other fractions.
    figures = {figure for cell in cells if (match := RECORD.fullmatch(cell.text)) for figure in _figures(match)}
    grouped = {*filter(_THOUSANDS.fullmatch, figures)}
    grouped = grouped if all(float(decimal_of(figure)).is_integer() for figure in figures - grouped) else set()
    if grouped:
        book.notes.append(f"Counts such as {quoted(min(grouped))} are taken to be whole numbers, over a thousand.")

    def count(cell: Cell) -> Counts | None:
        losses = f"-{wins.get(cell.pair[::-1], 0)}" if cell.pair in wins else ""
        return _counts(cell.text + losses, whole, grouped)

    totals = _add_up(cells, count, "a record or a rate with its count", book)
    _count_once(totals, book)
    _tally(totals, side, "records of games", book)


def _figures(record: re.Match[str]) -> list[str]:
    return [record[part] or "0" for part in ("wins", "losses", "draws")]


def _counts(text: str, whole: int, grouped: set[str]) -> Counts | None:
    if match := RECORD.fullmatch(text):
        wins, losses, draws = (float(decimal_of(n) * (1000 if n in grouped else 1)) for n in _figures(match))
        percent = match["mark"] == "/" and (match["rate"] or match["rate_after"])
        # In `12/20 (60%)` the second number is all the games.
        if percent and wins <= losses and abs(100 * wins - float(decimal_of(percent)) * losses) < losses:
            losses -= wins
        return wins, losses, draws
    if (match := COUNTED_RATE.fullmatch(text)) and (share := float(number_of(match[1]) or 0) / whole) <= 1:
        games = int(match[2].replace(",", ""))
        return share * games, (1 - share) * games, 0
    return None


def _add_up(cells: Sequence[Cell], count: Callable[[Cell], Counts | None], expected: str, book: Rulebook) -> Totals:
    played, totals, unreadable = filled(cells), Totals(), []
    for cell in played:
        if counts := count(cell):
            wins, losses, draws = totals.get(cell.pair, (0, 0, 0))
            totals[cell.pair] = wins + counts[0], losses + counts[1], draws + counts[2]
        else:
            unreadable.append(cell)
    report_unreadable(unreadable, len(played), expected, book)
    if len(played) < len(cells) and not book.moves.declared:
        book.notes.append(f"Left out {counted(len(cells) - len(played), 'row')} with a mirror game or no result.")
    return totals


def _count_once(totals: Totals, book: Rulebook) -> None:
    """A chart tells of each game from both sides. Where most pairs' two sides disagree, they are different games."""

    def differ(ours: Counts, theirs: Counts) -> bool:
        """By more than the rounding of a rate."""
        return abs(sum(ours) - sum(theirs)) + abs(ours[0] - theirs[1]) > sum(ours) / 90

    twice = {(a, b): differ(totals[a, b], totals[b, a]) for a, b in totals if (b, a) in totals and a < b}
    if most(twice.values()):
        book.notes.append("The two sides of a pair differ, so they are added up as different games.")
        return
    for (a, b), differs in twice.items():
        ours, theirs = totals[a, b], totals.pop((b, a))
        totals[a, b] = (ours[0] + theirs[1]) / 2, (ours[1] + theirs[0]) / 2, (ours[2] + theirs[2]) / 2
        if differs:
            message = f"The games of {a} against {b} differ from those of {b} against {a}, so the mean is taken"
            book.findings.warning("unequal-records", message, [a, b])


def _tally(totals: Totals, side: int, what: str, book: Rulebook) -> None:
    if not any(map(sum, totals.values())):
        raise Unreadable(f"Read as {what}, the file has no game between two different moves")
    results = [Result(a, b, *counts) if side == WIN else Result(b, a, *counts) for (a, b), counts in totals.items()]
    # An empty result puts a move in its place, so that a chart keeps its order.
    listed = [Result(move.name, move.name, 0, 0) for move in book.moves.drafts if book.moves.declared]
    book.tally, book.out_of = tally(listed + results), PERCENT
    spellings: dict[str, str] = {}
    for name in book.tally.names:
        if (other := spellings.setdefault(plain(name) or name, name)) != name:
            message = f"{quoted(other)} and {quoted(name)} are counted as two moves, but may be one"
            book.findings.warning("similar-names", message, [other, name])
    (first, second), record = next(iter(book.tally.records.items()))
    example = f"{book.tally.names[first]} wins {record.rate:.0%} of {counted(round(record.games), 'game')}"
    book.how = f"{what}: for example, {example} against {book.tally.names[second]}"
