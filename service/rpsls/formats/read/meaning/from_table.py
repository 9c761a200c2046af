"""A table as rules or results: finding its header among untidy rows, and telling a chart from records."""

import re
from itertools import zip_longest

from rpsls.formats.read.meaning.attack_lists import damage_of
from rpsls.formats.read.meaning.chart_layout import chart_under, different_things, named_square, read_laid_out
from rpsls.formats.read.meaning.matchups import read_list
from rpsls.formats.read.meaning.move_records import read_moves, read_records
from rpsls.formats.read.meaning.numbers import is_result
from rpsls.formats.read.meaning.pair_records import read_pairs
from rpsls.formats.read.meaning.roles import among, figure_of
from rpsls.formats.read.meaning.rulebook import Matchup, Rulebook
from rpsls.formats.read.meaning.scales import OWN_CORNER
from rpsls.formats.read.meaning.vocabulary import NOTHING, has, plain, says, side_of, side_of_key
from rpsls.formats.read.options import NotRules, Unreadable, quoted, some
from rpsls.formats.read.syntax.parts import BLANK, MAX_COLUMNS, MAX_VALUES, Fields, Items, Node, Row, Table, Text, limit
from rpsls.rules.names import fold

# A header further down than this would be under an essay, not a title.
_TITLE_ROWS = 20
_ROLES = ("name", "id", "winner", "loser", "verb", "weight", "result")
_QUESTION = "No heading says which column wins: does the first move in each row beat the next, or lose to it?"


def read_table(table: Table, book: Rulebook, key: str = "") -> bool:
    """Whether the table holds rules at all. `key` is the one that it stands under, if that says who wins."""
    rows = _trimmed(table)
    limit(max(map(len, rows), default=0), MAX_COLUMNS, "columns")
    for start, header in enumerate(rows[:-1][:_TITLE_ROWS]):
        if _first(header) is not header[-1] and _read_under(header, rows[start + 1 :], book):
            book.ignore("title rows", (_first(row).text for row in rows[:start]))
            return True
        book.consider(" ".join(cell.text for cell in header))
    book.ignore("rows", (row[0].text for row in rows if len(row) == 1))
    if len(rows := [row for row in rows if len(row) > 1]) < 2:
        return False
    book.offer("columns", headings := [cell.text for cell in rows[0]])
    if not book.options.columns:
        if (found := _read_headless(rows, book, key)) or len(headings) == 2:
            return found
        if all(is_result(cell.text) for row in rows[1:9] for cell in row[1:] if cell.text):
            raise different_things(headings[1:], [row[0].text for row in rows[1:]], book)
    advice = "Spell each move the same in every column, or set columns to say which is what."
    raise NotRules(f"No columns of moves were found among {some(headings, most=32)}. {advice}", "columns", book.choices)


def _trimmed(table: Table) -> Table:
    """Without empty rows, empty columns on the left, or padding on the right."""
    rows = [row for row in table if row and (row[0].text or any(cell.text not in NOTHING for cell in row))]
    rows = [row if row[-1].text else row[: max(i + 1 for i, cell in enumerate(row) if cell.text)] for row in rows]
    margin = min((row.index(first) for row in rows if (first := _first(row)) is not row[-1]), default=0)
    return [row[margin:] if _first(row) in row[margin:] else [_first(row)] for row in rows] if margin else rows


def _first(row: Row) -> Text:
    return next(cell for cell in row if cell.text)


def _read_under(header: Row, rows: Table, book: Rulebook) -> bool:
    headings = [cell.text for cell in header]
    body = [row for row in rows if row[-1].text != headings[-1] or [cell.text for cell in row] != headings]
    if not body or book.options.columns:
        return bool(body and among(headings, book.options.roles())) and _read_records(header, body, book)
    usual = [text for text in headings if says(text, *_ROLES) or side_of_key(text) is not None]
    if len(usual) < len([*filter(None, headings)]) and (chart := chart_under(header, body)):
        book.consider(*(cell.text for cell in body[0][:2] if cell not in chart[1]), names_rows=True)
        read_laid_out(chart[0], _body(chart[0], chart[1:], {fold(c.text) for c in chart[0]}, book, chart=True), book)
        return True
    usual += [text for text in headings if text[1:] and (figure_of(text) or has(text, "piece"))]
    usual += [text for text in headings if damage_of(text) and not is_result(text)]
    # Unlike the `beats` in `Rock,beats,Scissors`, a heading's neighbours do not come again below.
    below = _texts_in(body) if usual else set()
    named = any(side_of_key(text) is None and fold(text) not in below for text in usual)
    fresh = all(text in usual or fold(text) not in below for text in headings if text)
    return bool(usual) and (named or fresh) and len(header) >= min(map(len, body)) and _read_records(header, body, book)


def _texts_in(rows: Table, skip: int = 0) -> set[str]:
    return {fold(text) for text in {cell.text for row in rows for cell in row[skip:]}}


def _body(header: Row, rows: Table, mentioned: set[str], book: Rulebook, chart: bool = False) -> Table:
    """Without notes and totals. `Net` or `Score` is a move, if the rest of the table mentions it."""
    body, extra = Table(), list[str]()
    for row in (row for row in rows if any(cell.text for cell in row)):
        first, is_move = _first(row), fold(_first(row).text) in mentioned
        is_note = first is row[-1] and not is_move and re.search(r"[:#\d]|\s\S+\s|\.$", first.text)
        may_be_total = not OWN_CORNER.fullmatch(header[0].text) if chart else row is rows[-1] and not is_move
        if is_note or (may_be_total and says(row[0].text, "summary" if chart and not is_move else "total")):
            extra.append(first.text)
            continue
        body.append(row)
        # A cell too many shifts its neighbours, and nothing tells which cell it is. A remark set apart is harmless.
        for gap, cell in enumerate(row[len(header) :]):
            if cell.text not in NOTHING and (not gap or is_result(cell.text)):
                seen = f"The row of {quoted(first.text)} has more cells than the header: {quoted(cell.text)}"
                raise Unreadable(f"{seen} at {cell.place} is under no heading. Look for a stray cell or separator.")
    book.consider(*extra)
    book.ignore("rows", extra)
    return body


def _read_records(header: Row, rows: Table, book: Rulebook) -> bool:
    keys = [Text(cell.text or f"column {number}") for number, cell in enumerate(header, 1)]
    # Where there is one list and it comes last, it may run on into further cells.
    if [key for key in keys if side_of_key(key.text) is not None] == keys[-1:]:
        keys += keys[-1:] * (max(map(len, rows)) - len(keys))
    body, columns = _body(keys, rows, _texts_in(rows, skip=1), book), dict[str, list[Node]]()
    limit(len(keys) * len(body), MAX_VALUES, "cells, counting empty ones")
    for key, (_, *cells) in zip(keys, zip_longest(keys, *body, fillvalue=BLANK), strict=False):
        again = zip(columns[key.text], cells, strict=True) if key.text in columns else None
        columns[key.text] = [Items(both, both[0].place) for both in again] if again else [*cells]
    records = (Fields([*zip(keys, row, strict=False)], row[0].place) for row in body)
    return read_pairs(columns, book) or read_records([*records], book)


def _read_headless(rows: Table, book: Rulebook, key: str) -> bool:
    """Tables with no words for a header: square charts, `Rock,crushes,Scissors`, and a move before its opponents."""
    if chart := named_square(rows):
        read_laid_out(chart[0], chart[1:], book)
        book.notes.append("Rows and columns are taken to be in the same order.")
        return True
    if _texts_in(rows[:1]).isdisjoint(_texts_in(rows[1:])):
        if len(rows[0]) > 2 and _read_records(rows[0], rows[1:], book):
            return True
        book.ignore("headings", (cell.text for cell in rows[0]))
        rows = rows[1:]
    firsts, widths = {fold(row[0].text) for row in rows}, set(map(len, rows))
    second, third = (sum(fold(row[i].text) in firsts for row in rows if row[i:]) for i in (1, 2))
    if (widths == {3} and (second == 0) != (third == 0)) or (widths == {2} and 3 * second >= len(rows)):
        triples = [(a, b, c) if second else (a, c, b) for a, b, c, *_ in ([*row, BLANK] for row in rows)]
        cells = [Matchup(book.moves.mention(a.text, a.place), b.text, b.place, said.text) for a, b, said in triples]
        spoken = not second or any(side_of(cell.text) is not None for cell in cells)
        read_list(cells, side_of_key(key) if widths == {2} else None, book, ask=None if spoken else _QUESTION)
        return True
    if len(firsts) == len(rows) and any(word in firsts for row in rows for word in plain(row[1].text).split()):
        book.moves.declare(row[0] for row in rows)
        return read_moves([(row[0].text, Items(row[1:], "")) for row in rows], book, key, ask=_QUESTION)
    return False
