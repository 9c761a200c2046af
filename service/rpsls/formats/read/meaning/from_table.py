"""A table as rules or results: finding its header, and telling a chart from records."""

from collections.abc import Sequence
from itertools import zip_longest

from rpsls.formats.read.meaning.attack_lists import damage_of
from rpsls.formats.read.meaning.cells import Cell
from rpsls.formats.read.meaning.chart_layout import chart_under, different_things, named_square, read_laid_out
from rpsls.formats.read.meaning.columns import Columns, figure_of, roles_among
from rpsls.formats.read.meaning.move_records import read_records
from rpsls.formats.read.meaning.numbers import is_result
from rpsls.formats.read.meaning.opponents import entries, read_lists
from rpsls.formats.read.meaning.rows import first_cell, is_note, name_in, refuse_strays, trimmed
from rpsls.formats.read.meaning.rulebook import Rulebook
from rpsls.formats.read.meaning.sets import NotRules
from rpsls.formats.read.meaning.vocabulary import has, plain, says, side_of, side_of_key
from rpsls.formats.read.options import Unreadable, some
from rpsls.formats.read.syntax.parts import BLANK, MAX_COLUMNS, Items, Node, Row, joined
from rpsls.rules.names import fold

# A header further down than this would be under an essay, not a title.
_TITLE_ROWS = 20
_ROLES = ("name", "id", "winner", "loser", "verb", "weight", "result")
_QUESTION = "No heading says which column wins: does the first move in each row beat the next, or lose to it?"


def read_table(table: Sequence[Row], book: Rulebook, side: int | None = None) -> bool:
    """Whether the table holds rules at all. `side` is what the table's own key says of its first column."""
    rows = trimmed(table)
    if max(map(len, rows), default=0) > MAX_COLUMNS:
        raise Unreadable(f"The table has more than {MAX_COLUMNS} columns, which is the limit")
    for start, header in enumerate(rows[:-1][:_TITLE_ROWS]):
        if first_cell(header) is not header[-1] and _read_under(header, rows[start + 1 :], book):
            book.ignore("title rows", (first_cell(row).text for row in rows[:start]))
            return True
        book.consider(" ".join(cell.text for cell in header))
    book.ignore("rows", (row[0].text for row in rows if len(row) == 1))
    if len(rows := [row for row in rows if len(row) > 1]) < 2:
        return False
    headings = [cell.text for cell in rows[0]]
    book.offer("columns", headings)
    if not book.options.columns:
        if _read_headless(rows, book, side):
            return True
        if len(headings) == 2:
            return False
        if all(is_result(cell.text) for row in rows[1:9] for cell in row[1:] if cell.text):
            raise different_things(headings[1:], [row[0].text for row in rows[1:]], book)
    detail = f"No columns of moves were found among {some(headings, most=32)}. Set columns to say which is what."
    raise NotRules(detail, "columns", book.choices)


def _read_under(header: Row, rows: Sequence[Row], book: Rulebook) -> bool:
    headings = [cell.text for cell in header]
    body = [row for row in rows if row[-1].text != headings[-1] or [cell.text for cell in row] != headings]
    if not body or book.options.columns:
        return bool(body and roles_among(headings, book.options)) and read_records(_columns(header, body, book), book)
    usual = [text for text in headings if says(text, *_ROLES) or side_of_key(text) is not None]
    if len(usual) < len([*filter(None, headings)]) and (chart := chart_under(header, body)):
        book.consider(*(cell.text for cell in body[0][:2] if cell not in chart[1]), names_rows=True)
        read_laid_out(chart, book)
        return True
    usual += [text for text in headings if text[1:] and (figure_of(text) or has(text, "piece"))]
    usual += [text for text in headings if damage_of(text) and not is_result(text)]
    # Unlike the `beats` in `Rock,beats,Scissors`, a heading's neighbours do not come again below.
    below = {fold(text) for text in {cell.text for row in body for cell in row}} if usual else set()
    named = any(side_of_key(text) is None and fold(text) not in below for text in usual)
    fresh = all(text in usual or fold(text) not in below for text in headings if text)
    is_header = bool(usual) and (named or fresh) and len(header) >= min(map(len, body))
    return is_header and read_records(_columns(header, body, book), book)


def _columns(header: Row, body: Sequence[Row], book: Rulebook) -> Columns:
    mentioned = {fold(text) for text in {cell.text for row in body for cell in row[1:]}}
    extra = [row for row in body if len(row) == 1 and is_note(row, mentioned)]
    if says(total := name_in(body[-1][0]), "total") and not any(total in text for text in mentioned):
        extra.append(body[-1])
    book.ignore("rows", (row[0].text for row in extra))
    skipped = set(map(id, extra))
    body = [row for row in body if id(row) not in skipped]
    keys = [cell.text or f"column {number}" for number, cell in enumerate(header, 1)]
    # Where there is one list and it comes last, it may run on into further cells.
    runs_on = [key for key in keys if side_of_key(key) is not None] == keys[-1:]
    for row in () if runs_on else body:
        refuse_strays(row, header, first_cell(row).text)
    columns: dict[str, Sequence[Node]] = {}
    for i, (_, *cells) in enumerate(zip_longest(header, *body, fillvalue=BLANK)):
        if (key := keys[min(i, len(keys) - 1)]) not in columns:
            columns[key] = cells
        elif i < len(keys) or runs_on:
            columns[key] = [joined(*both) for both in zip(columns[key], cells, strict=True)]
    return columns


def _read_headless(rows: Sequence[Row], book: Rulebook, side: int | None) -> bool:
    """Tables with no words for a header: square charts, `Rock,crushes,Scissors`, and a move before its opponents."""
    if chart := named_square(rows):
        read_laid_out(chart, book)
        book.notes.append("Rows and columns are taken to be in the same order.")
        return True
    below = {fold(text) for text in {cell.text for row in rows[1:] for cell in row}}
    if not any(fold(cell.text) in below for cell in rows[0]):
        if len(rows[0]) > 2 and read_records(_columns(rows[0], rows[1:], book), book):
            return True
        book.ignore("headings", (cell.text for cell in rows[0]))
        rows = rows[1:]
    firsts, widths = {fold(row[0].text) for row in rows}, set(map(len, rows))
    second, third = (sum(fold(row[i].text) in firsts for row in rows if row[i:]) for i in (1, 2))
    if widths == {3} and (second == 0) != (third == 0):
        opponent, remark = (1, 2) if second else (2, 1)
        lists = [Cell(book.moves.mention(row[0]), row[opponent], row[remark].text) for row in rows]
        spoken = remark == 1 or any(side_of(row[remark].text) is not None for row in rows)
        read_lists(lists, None, book, question=None if spoken else _QUESTION)
    elif widths == {2} and 3 * second >= len(rows):
        read_lists([Cell(book.moves.mention(row[0]), row[1]) for row in rows], side, book, question=_QUESTION)
    elif len(firsts) == len(rows) and any(word in firsts for row in rows for word in plain(row[1].text).split()):
        book.moves.declare_all(row[0] for row in rows)
        lists = [cell for row in rows for cell in entries(row[0].text, Items(row[1:], ""), book)]
        read_lists(lists, side, book, question=_QUESTION)
    else:
        return False
    return True
