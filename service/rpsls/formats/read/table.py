"""Rows of cells, from any format: finding the header, and telling a chart from records."""

from collections.abc import Sequence
from itertools import filterfalse

from rpsls.formats.read.claims import Claims
from rpsls.formats.read.entries import Entry, entries
from rpsls.formats.read.grid import label_column, labels_first, named_square, read_grid
from rpsls.formats.read.nodes import Items, Node, Text
from rpsls.formats.read.options import Unreadable
from rpsls.formats.read.records import Record, read_lists, read_records
from rpsls.formats.read.rows import TOTALS, Row, first_cell, is_note, name_in, refuse_strays, same_cells, trimmed
from rpsls.formats.read.words import ROLES, plain, side_of, side_of_key
from rpsls.rules.document import MAX_MOVES, MAX_PAIRS
from rpsls.rules.names import fold

# Room for a full chart with as much again beside it, or for a list of every pair in six columns.
MAX_COLUMNS = 2 * MAX_MOVES
MAX_CELLS = 6 * MAX_PAIRS

# A header further down than this would be under an essay, not a title.
_TITLE_ROWS = 20
_ROLE_WORDS = frozenset(word for words in ROLES.values() for word in words)
_QUESTION = "No heading says which column wins: does the first move in each row beat the next, or lose to it?"


def read_table(table: Sequence[Row], claims: Claims, side: int | None = None) -> bool:
    """Whether the table holds rules at all. `side` is what the table's own key says of its first column."""
    rows = trimmed(table)
    if max(map(len, rows), default=0) > MAX_COLUMNS:
        raise Unreadable(f"The table has more than {MAX_COLUMNS} columns, which is the limit")
    for start, header in enumerate(rows[:_TITLE_ROWS]):
        body = [row for row in rows[start + 1 :] if not same_cells(row, header)]
        headings = [cell.text for cell in header if cell.text]
        for row in rows[max(start - 1, 0) : start]:
            claims.consider(" ".join(cell.text for cell in row), names_rows=False)
        if len(headings) < 2 or not body:
            continue
        worded = [side_of_key(text) is not None or plain(text) in _ROLE_WORDS for text in headings]
        if not all(worded) and (grid := labels_first(header, body)):
            read_grid(grid[0], grid[1:], 0, claims)
        elif not all(worded) and (column := label_column(header, body)) is not None:
            read_grid(header, body, column, claims)
        elif not (any(worded) and _is_header(header, body) and read_records(_records(header, body, claims), claims)):
            continue
        claims.ignore("title rows", (first_cell(row).text for row in rows[:start]))
        return True
    claims.ignore("rows", (row[0].text for row in rows if len(row) == 1))
    return _read_headless([row for row in rows if len(row) > 1], claims, side)


def _is_header(header: Row, body: Sequence[Row]) -> bool:
    """Unlike the `beats` in `Rock,beats,Scissors`, a heading's neighbours do not come again below."""
    below = {fold(cell.text) for row in body for cell in row}
    headings = [fold(cell.text) for cell in header if cell.text]
    usual = [text for text in headings if plain(text) in _ROLE_WORDS or side_of_key(text) is not None]
    named = any(plain(text) in _ROLE_WORDS and text not in below for text in headings)
    fresh = all(text in usual or text not in below for text in headings)
    return (named or fresh) and len(header) >= min(map(len, body))


def _records(header: Row, body: Sequence[Row], claims: Claims) -> list[Record]:
    mentioned = {fold(cell.text) for row in body for cell in row[1:]}

    def is_extra(row: Row) -> bool:
        total = row is body[-1] and name_in(row[0]) in TOTALS and not any(name_in(row[0]) in text for text in mentioned)
        return total or (len(row) == 1 and is_note(row, mentioned))

    claims.ignore("rows", (row[0].text for row in filter(is_extra, body)))
    keys = [cell.text or f"column {number}" for number, cell in enumerate(header, 1)]
    # Where there is one list and it comes last, it may run on into further cells.
    runs_on = [key for key in keys if side_of_key(key) is not None] == keys[-1:]
    records: list[Record] = []
    for row in filterfalse(is_extra, body):
        if not runs_on:
            refuse_strays(row, header, first_cell(row).text)
        record: dict[str, Node] = {}
        for key, cell in zip([*keys, *keys[-1:] * (len(row) - len(keys)) * runs_on], row, strict=False):
            earlier = record.get(key)
            kept = earlier.items if isinstance(earlier, Items) else [earlier] if earlier else []
            record[key] = Items([*kept, cell], cell.place) if kept else cell
        records.append({key: Text("", row[-1].place) for key in keys} | record)
    return records


def _read_headless(rows: Sequence[Row], claims: Claims, side: int | None) -> bool:
    """Tables with no words for a header: square charts, `Rock,crushes,Scissors`, and a move before its opponents."""
    if len(rows) < 2:
        return False
    if grid := named_square(rows):
        read_grid(grid[0], grid[1:], 0, claims)
        claims.notes.append("Rows and columns are taken to be in the same order.")
        return True

    below = {fold(cell.text) for row in rows[1:] for cell in row}
    if not any(fold(cell.text) in below for cell in rows[0]):
        claims.ignore("headings", (cell.text for cell in rows[0]))
        rows = rows[1:]
    firsts = {fold(row[0].text) for row in rows}
    widths = set(map(len, rows))

    def moves_in(column: int) -> int:
        return sum(fold(row[column].text) in firsts for row in rows)

    if widths == {3} and (moves_in(1) == 0) != (moves_in(2) == 0):
        opponent, remark = (1, 2) if moves_in(1) else (2, 1)
        lists = [(claims.mention(row[0]), Entry(row[opponent], row[remark].text)) for row in rows]
        spoken = remark == 1 or any(side_of(row[remark].text) is not None for row in rows)
        read_lists(lists, None, claims, question=None if spoken else _QUESTION)
    elif widths == {2} and 3 * moves_in(1) >= len(rows):
        read_lists([(claims.mention(row[0]), Entry(row[1])) for row in rows], side, claims, question=_QUESTION)
    elif len(firsts) == len(rows) and any(word in firsts for row in rows for word in plain(row[1].text).split()):
        for row in rows:
            claims.declare(row[0])
        lists = [(row[0].text, entry) for row in rows for entry in entries(Items(row[1:], ""), claims)]
        read_lists(lists, side, claims, question=_QUESTION)
    else:
        return False
    return True
