"""A table's shape: finding its header among untidy rows, and telling a chart from records."""

import re
from itertools import zip_longest

from msgspec.structs import replace

from rpsls.formats.read.apply.pairs import among
from rpsls.formats.read.language.numbers import is_result, number_of
from rpsls.formats.read.language.vocabulary import LOSS, NOTHING, figure_of, has, plain, says, side_of_key
from rpsls.formats.read.moves import named
from rpsls.formats.read.options import NotRules, Options, Unreadable, ignored, quoted, some
from rpsls.formats.read.propose.charts import chart_under, find_chart, named_square, own_corner
from rpsls.formats.read.propose.columns import find_pairs
from rpsls.formats.read.propose.lists import damage_of, find_lists, find_records
from rpsls.formats.read.propose.sets import extended
from rpsls.formats.read.shapes import Source
from rpsls.formats.read.syntax.parts import BLANK, MAX_COLUMNS, MAX_VALUES, Fields, Items, Node, Row, Table, Text, limit
from rpsls.rules.names import fold

# A header further down than this would be under an essay, not a title.
_TITLE_ROWS = 20
_ROLES = ("name", "id", "winner", "loser", "verb", "weight", "result")
_QUESTION = "No heading says which column wins: does the first move in each row beat the next, or lose to it?"


def find_table(table: Table, options: Options, key: str = "") -> Source | None:
    """`key` is the one that the table stands under, if that says who wins."""
    rows = _trimmed(table)
    limit(max(map(len, rows), default=0), MAX_COLUMNS, "columns")
    for start, header in enumerate(rows[:-1][:_TITLE_ROWS]):
        # A row that starts with a name from the row before is in the middle of a table with no header.
        if start and header[0].text and header[0].text in (cell.text for cell in rows[start - 1][1:]):
            break
        if _first(header) is not header[-1] and (source := _under(header, rows[start + 1 :], options)):
            return _beside(source, "title rows", rows[:start])
    lines, rows = [row for row in rows if len(row) == 1], [row for row in rows if len(row) > 1]
    if len(rows) < 2:
        return None
    if source := _without_known_headings(rows, options, key):
        return _beside(source, "rows", lines)
    if len(headings := [cell.text for cell in rows[0]]) == 2 and not options.columns:
        return None
    advice = "Spell each move the same in every column, or set columns to say which is what."
    detail = f"The table has no rules: no columns of moves were found among {some(headings, most=32)}. {advice}"
    raise NotRules(detail, "columns", {"columns": headings})


def _beside(source: Source, what: str, rows: Table) -> Source:
    """With rows that are no part of the table, but may speak of it."""
    lines = [Text(" ".join(cell.text for cell in row).strip(), _first(row).place) for row in rows]
    notes = ignored(what, (_first(row).text for row in rows))
    return extended(source, captions=[line.text for line in lines], remarks=lines, notes=notes)


def _trimmed(table: Table) -> Table:
    """Without empty rows, empty columns on the left, or padding on the right."""
    rows = [row for row in table if row and (row[0].text or any(cell.text not in NOTHING for cell in row))]
    rows = [row if row[-1].text else row[: max(i + 1 for i, cell in enumerate(row) if cell.text)] for row in rows]
    margin = min((row.index(first) for row in rows if (first := _first(row)) is not row[-1]), default=0)
    return [row[margin:] if _first(row) in row[margin:] else [_first(row)] for row in rows] if margin else rows


def _first(row: Row) -> Text:
    return row[0] if row[0].text else next(cell for cell in row if cell.text)


def _under(header: Row, rows: Table, options: Options) -> Source | None:
    headings = [cell.text for cell in header]
    body = [row for row in rows if row[-1].text != headings[-1] or [cell.text for cell in row] != headings]
    if not body or options.columns:
        return _records(header, body, options) if body and among(headings, options.roles()) else None
    if len(body) < len(rows):
        _refuse_second_chart(header, rows, options)
    usual = [text for text in headings if says(text, *_ROLES) or side_of_key(text) is not None]
    if len(usual) < len([*filter(None, headings)]) and (chart := chart_under(header, body, options)):
        kept, extra = _body(chart[0], chart[1:], {fold(cell.text) for cell in chart[0]}, is_chart=True)
        labels = [cell.text for cell in body[0][:2] if cell not in chart[1]]
        left = zip(chart[1:], body, strict=True)
        asides = [(row[0].text, cell) for row, whole in left for cell in whole[:2] if cell not in row[:3]]
        source = extended(find_chart(chart[0], kept, options), labels=labels, asides=asides) if kept else None
        return source and _beside(source, "rows", extra)
    usual += [text for text in headings if text[1:] and (figure_of(text) or has(text, "piece"))]
    usual += [text for text in headings if damage_of(text) and not is_result(text)]
    # Unlike the `beats` in `Rock,beats,Scissors`, a heading's neighbours do not come again below.
    below = _texts_in(body) if usual else set()
    is_named = any(side_of_key(text) is None and fold(text) not in below and not is_result(text) for text in usual)
    is_fresh = all(text in usual or fold(text) not in below for text in headings if text)
    is_header = usual and (is_named or is_fresh) and len(header) >= min(map(len, body))
    return _records(header, body, options) if is_header else None


def _refuse_second_chart(header: Row, rows: Table, options: Options) -> None:
    """A header may come again within a long chart. With the same moves under it, it starts another."""
    headings = [cell.text for cell in header]
    again = next(i for i, row in enumerate(rows) if [cell.text for cell in row] == headings)
    above, below = ({row[0].text for row in part} for part in (rows[:again], rows[again + 1 :]))
    if len(above & below & {*headings}) > 1 and chart_under(header, rows[:again], options):
        place = _first(rows[again]).place
        raise Unreadable(f"A second chart starts at {place}. Put each chart in a file or a sheet of its own.")


def _texts_in(rows: Table, skip: int = 0) -> set[str]:
    return {fold(text) for text in {cell.text for row in rows for cell in row[skip:]}}


def _body(header: Row, rows: Table, mentioned: set[str], *, is_chart: bool = False) -> tuple[Table, Table]:
    """The rows, and apart from them the notes and totals. `Net` is a move, if the rest of the table mentions it."""
    body, extra, is_ours = Table(), Table(), own_corner(header[0].text)
    for row in (row for row in rows if row[-1].text or any(cell.text for cell in row)):
        first = _first(row)
        is_note = first is row[-1] and re.search(r"[:#\d]|\s\S+\s|\.$", first.text)
        may_be_total = not is_ours if is_chart else row is rows[-1] and fold(first.text) not in mentioned
        is_total = may_be_total and says(
            row[0].text, "total" if not is_chart or fold(first.text) in mentioned else "summary"
        )
        if is_total or (is_note and fold(first.text) not in mentioned):
            extra.append(row[:1] if is_total else row)
            continue
        body.append(row)
        # A cell too many shifts its neighbours, and nothing tells which cell it is. A remark set apart is harmless.
        for gap, cell in enumerate(row[len(header) :]):
            if cell.text not in NOTHING and (not gap or is_result(cell.text)):
                seen = f"The row of {quoted(first.text)} has more cells than the header: {quoted(cell.text)}"
                raise Unreadable(f"{seen} at {cell.place} is under no heading. Look for a stray cell or separator.")
    return body, extra


def _records(header: Row, rows: Table, options: Options) -> Source | None:
    keys = [Text(cell.text or f"column {number}") for number, cell in enumerate(header, 1)]
    # Where there is one list and it comes last, it may run on into further cells.
    if [key for key in keys if side_of_key(key.text) is not None] == keys[-1:]:
        keys += keys[-1:] * (max(map(len, rows)) - len(keys))
    (body, extra), columns = _body(keys, rows, _texts_in(rows, skip=1)), dict[str, list[Node]]()
    limit(len(keys) * len(body), MAX_VALUES, "cells, counting empty ones")
    for key, (_, *cells) in zip(keys, zip_longest(keys, *body, fillvalue=BLANK), strict=False):
        again = zip(columns[key.text], cells, strict=True) if key.text in columns else None
        columns[key.text] = [Items(both, both[0].place) for both in again] if again else [*cells]
    records = (Fields([*zip(keys, row, strict=False)], row[0].place) for row in body)
    source = find_pairs(columns, options) or find_records([*records], options)
    asides = [(row[0].text, cell) for row in body if len(row) > len(keys) for cell in row[len(keys) :]]
    return source and _beside(extended(source, asides=asides), "rows", extra)


def _without_known_headings(rows: Table, options: Options, key: str) -> Source | None:
    """A square chart, records under any headings or none, or each move before its opponents."""
    if not options.columns and (chart := named_square(rows)):
        notes = ["Rows and columns are taken to be in the same order."]
        return extended(find_chart(chart[0], chart[1:], options), notes=notes)
    top, notes = [fold(cell.text) for cell in rows[0] if cell.text], []
    if len({*top}) == len(top) and _texts_in(rows[1:]).isdisjoint(top) and all(number_of(text) is None for text in top):
        if source := _records(rows[0], rows[1:], options):
            return source
        rows, notes = rows[1:], ignored("headings", (cell.text for cell in rows[0]))
    header = [BLANK] * max(map(len, rows))
    if key and len(header) == 2:
        header = [Text("winner"), Text("loser")][:: -1 if side_of_key(key) == LOSS else 1]
    if not notes and (source := _records(header, rows, replace(options, key=None))) and not source.moves:
        return source
    firsts = {fold(row[0].text) for row in rows if number_of(row[0].text) is None}
    if (
        options.columns
        or len(firsts) < len(rows)
        or not any(w in firsts for r in rows for w in plain(r[1].text).split())
    ):
        return None
    source = find_lists([(row[0].text, Items(row[1:], "")) for row in rows], named(r[0] for r in rows), options, key)
    return source and replace(source, question=_QUESTION, notes=[*notes, *source.notes])
