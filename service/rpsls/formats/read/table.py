"""Rows of cells, from any format: finding the header, and telling a chart from records."""

import re
from collections.abc import Sequence
from itertools import filterfalse

from rpsls.formats.read.chart import OWN_CORNERS, Cell, is_result, read_chart
from rpsls.formats.read.claims import Claims
from rpsls.formats.read.entries import Entry, entries
from rpsls.formats.read.nodes import Items, Node, Text
from rpsls.formats.read.options import Unreadable
from rpsls.formats.read.records import Record, read_lists, read_records
from rpsls.formats.read.words import NOTHING, ROLES, loose, plain, quoted, side_of, side_of_key, some
from rpsls.rules.document import MAX_MOVES, MAX_PAIRS
from rpsls.rules.names import fold

Row = Sequence[Text]

# Room for a full chart with as much again beside it, or for a list of every pair in six columns.
MAX_COLUMNS = 2 * MAX_MOVES
MAX_CELLS = 6 * MAX_PAIRS

# A header further down than this would be under an essay, not a title.
_TITLE_ROWS = 20
_SUMMARY = re.compile(
    r"(?:grand )?(?:totals?|sum|average|avg|mean|overall|net|wins|losses|ties|draws|score|rank|tier|notes?|comments?)\b"
)
_TOTALS = ("total", "totals", "sum", "average")
_ROLE_WORDS = frozenset(word for words in ROLES.values() for word in words)
_BLANK = Text("", "")
_QUESTION = "No heading says which column wins: does the first move in each row beat the next, or lose to it?"


def read_table(table: Sequence[Row], claims: Claims, side: int | None = None) -> bool:
    """Whether the table holds rules at all. `side` is what the table's own key says of its first column."""
    rows = _trimmed(table)
    if max(map(len, rows), default=0) > MAX_COLUMNS:
        raise Unreadable(f"The table has more than {MAX_COLUMNS} columns, which is the limit")
    for start, header in enumerate(rows[:_TITLE_ROWS]):
        body = [row for row in rows[start + 1 :] if not _same(row, header)]
        headings = [cell.text for cell in header if cell.text]
        if len(headings) < 2 or not body:
            continue
        for row in rows[max(start - 1, 0) : start]:
            claims.consider(" ".join(cell.text for cell in row), names_rows=False)
        worded = [side_of_key(text) is not None or plain(text) in _ROLE_WORDS for text in headings]
        if not all(worded) and (grid := _labels_first(header, body)):
            _read_grid(grid[0], grid[1:], 0, claims)
        elif not all(worded) and (column := _label_column(header, body)) is not None:
            _read_grid(header, body, column, claims)
        elif not (any(worded) and _is_header(header, body) and read_records(_records(header, body, claims), claims)):
            continue
        claims.ignore("title rows", (_first(row).text for row in rows[:start]))
        return True
    claims.ignore("rows", (row[0].text for row in rows if len(row) == 1))
    return _read_headless([row for row in rows if len(row) > 1], claims, side)


def _trimmed(table: Sequence[Row]) -> list[Row]:
    """Without empty rows, empty columns on the left, or padding on the right."""
    ends = [(row, max((i + 1 for i, cell in enumerate(row) if cell.text), default=0)) for row in table]
    rows = [row[:end] for row, end in ends if end and (row[0].text or any(c.text not in NOTHING for c in row))]
    starts = (next(i for i, cell in enumerate(row) if cell.text) for row in rows if row[-1] is not _first(row))
    margin = min(starts, default=0)
    return [row[margin:] if _first(row) in row[margin:] else [_first(row)] for row in rows]


def _first(row: Row) -> Text:
    return next(cell for cell in row if cell.text)


def _at(row: Row, column: int) -> Text:
    return row[column] if column < len(row) else _BLANK


def _same(row: Row, other: Row) -> bool:
    return len(row) == len(other) and all(a.text == b.text for a, b in zip(row, other, strict=True))


def _name(cell: Text) -> str:
    return loose(cell.text) or fold(cell.text)


def _is_note(row: Row, mentioned: set[str]) -> bool:
    """A lone cell of prose, such as a source or a date."""
    text = _first(row).text
    return _first(row) is row[-1] and fold(text) not in mentioned and bool(re.search(r"[:#\d]|\s\S+\s|\.$", text))


def _abbreviates(short: str, name: str) -> bool:
    letters = iter(name)
    return bool(short) and short[0] == name[:1] and all(letter in letters for letter in short.rstrip("."))


def _label_column(header: Row, body: Sequence[Row]) -> int | None:
    """The column that names the rows, if the header names the same moves. It is -1 if the header has no corner."""
    body = body[: 2 * MAX_MOVES]
    for column, corner in enumerate(header[:3]):
        labels = {_name(row[column]) for row in body if len(row) > column + 1}
        headings = [_name(cell) for cell in header[column + 1 :] if cell.text]
        if column == 0 and {_name(corner), *headings} <= labels and len(body[0]) > len(header):
            return -1
        inside = [cell.text for row in body[:8] for cell in row[column + 1 :] if cell.text]
        if is_result(corner.text):
            if all(is_result(cell.text) for cell in header[column:]):
                continue
        elif plain(corner.text) and fold(corner.text) in map(fold, inside):
            continue
        named = sum(heading in labels for heading in headings)
        # Headings need not be the rows' names, if they stand over results and are not results themselves.
        over_results = 2 * sum(map(is_result, inside)) > len(inside) and not all(map(is_result, labels))
        if (
            over_results
            and len(headings) >= len(labels) > 1
            and not all(is_result(c.text) for c in header[column + 1 :])
        ):
            short = sum(any(_abbreviates(heading, label) for label in labels) for heading in headings)
            named = len(labels) if len(headings) == len(labels) else max(named, short)
        if named >= 2 and 2 * named >= len(headings):
            return column
    return None


def _labels_first(header: Row, body: Sequence[Row]) -> list[Row] | None:
    """A chart whose rows are named in some later column, with that column moved to the front."""
    named = [i for i, cell in enumerate(body[0]) if 0 < i < len(header) and cell.text and not is_result(cell.text)]
    if len(named) != 1 or len(body) > MAX_MOVES or plain(header[0].text) in ("", *OWN_CORNERS, *ROLES["id"]):
        return None
    grid: list[Row] = [[_at(row, named[0]), *row[: named[0]], *row[named[0] + 1 :]] for row in (header, *body)]
    return grid if _label_column(grid[0], grid[1:]) == 0 else None


def _read_grid(header: Row, body: Sequence[Row], column: int, claims: Claims) -> None:
    if column < 0:
        header, column = [_BLANK, *header], 0
    corner, headings = header[column], header[column + 1 :]
    for cell in body[0][:column]:
        claims.consider(cell.text)
    across = {fold(cell.text) for cell in headings}
    down = {fold(_at(row, column).text) for row in body}

    def is_summary(cell: Text, opposite: set[str]) -> bool:
        """`Net` or `Score` may be a move, if it is both a row and a column."""
        words = plain(cell.text)
        if fold(cell.text) in opposite:
            return plain(corner.text) not in OWN_CORNERS and words in _TOTALS
        return bool(_SUMMARY.match(words))

    def is_extra(row: Row) -> bool:
        return _is_note(row, across) or is_summary(_at(row, column), across)

    extra, body = list(filter(is_extra, body)), list(filterfalse(is_extra, body))
    claims.ignore("rows", (_first(row).text for row in extra))
    claims.ignore("columns", (cell.text for cell in headings if is_summary(cell, down)))
    for row in body:
        if not _at(row, column).text:
            raise Unreadable(f"The row with {_first(row).place} has results but no move's name")
        claims.declare(row[column])
        _refuse_strays(row, header, row[column].text)

    moves = [claims.mention(row[column]) for row in body]
    wanted = {i: cell for i, cell in enumerate(header) if i > column and cell.text and not is_summary(cell, down)}
    opponents = _match_columns(wanted, moves, claims)
    for i, cell in wanted.items():
        if i in opponents:
            continue
        if not any(is_result(_at(row, i).text) for row in body):
            claims.ignore("columns", [cell.text])
        elif i == max(wanted) and moves[0] not in opponents.values() and not claims.resembles_a_move(cell.text):
            # The upper half of a chart needs no first column and no last row.
            claims.declare(cell)
            opponents[i] = cell.text
        else:
            claims.findings.error("unknown-move", f"The column {quoted(cell.text)} has no row", (), cell.place)
    cells = (
        Cell(move, opponent, _at(row, i).text, _at(row, i).place)
        for move, row in zip(moves, body, strict=True)
        for i, opponent in opponents.items()
    )
    read_chart(cells, claims, corner.text)


def _refuse_strays(row: Row, header: Row, name: str) -> None:
    """A cell too many shifts its neighbours, and nothing tells which cell it is. A remark set apart is harmless."""
    for i, cell in enumerate(row):
        if cell.text not in NOTHING and i >= len(header) and (i == len(header) or is_result(cell.text)):
            raise Unreadable(
                f"The row of {quoted(name)} has more cells than the header: {quoted(cell.text)} at {cell.place} is "
                "under no heading. Look for a stray cell or separator in that row."
            )


def _match_columns(headings: dict[int, Text], moves: list[str], claims: Claims) -> dict[int, str]:
    """Each column's move: by name, then by abbreviation, and by position only if no heading says otherwise."""
    matched = {i: move for i, cell in headings.items() if (move := claims.find(cell.text))}
    free = [move for move in moves if move not in matched.values()]
    bare = {move: _name(Text(move, "")) for move in free}
    fits = {
        i: [move for move in free if _abbreviates(_name(cell), bare[move])]
        for i, cell in headings.items()
        if i not in matched
    }
    in_order = dict(zip(headings, moves, strict=False))
    if len(headings) == len(moves) and not matched and not any(fits.values()):
        guessed = in_order
    elif len(headings) >= len(moves) and all(in_order.get(i) in fit for i, fit in fits.items() if fit):
        guessed = {i: in_order[i] for i, fit in fits.items() if fit}
        if len(headings) == len(moves) and 2 * len(guessed) > len(fits) and matched.items() <= in_order.items():
            guessed = {i: in_order[i] for i in fits}
    else:
        guessed = {i: fit[0] for i, fit in fits.items() if len(fit) == 1}
        if unclear := [headings[i].text for i, fit in fits.items() if len(fit) > 1]:
            raise Unreadable(f"The headings {some(unclear)} could each mean several rows: write them out in full")
    if guessed:
        i = next(iter(guessed))
        claims.notes.append(f"Headings differ from the rows' names: {quoted(headings[i].text)} is {guessed[i]}.")
    return dict(sorted((matched | guessed).items()))


def _is_header(header: Row, body: Sequence[Row]) -> bool:
    """Unlike the `beats` in `Rock,beats,Scissors`, a heading's neighbours do not come again below."""
    below = {fold(cell.text) for row in body for cell in row}
    headings = [fold(cell.text) for cell in header if cell.text]
    usual = [text for text in headings if plain(text) in _ROLE_WORDS or side_of_key(text) is not None]
    named = any(plain(text) in _ROLE_WORDS and text not in below for text in headings)
    return (named or all(text in usual or text not in below for text in headings)) and len(header) >= min(
        map(len, body)
    )


def _records(header: Row, body: Sequence[Row], claims: Claims) -> list[Record]:
    mentioned = {fold(cell.text) for row in body for cell in row[1:]}

    def is_extra(row: Row) -> bool:
        total = row is body[-1] and _name(row[0]) in _TOTALS and not any(_name(row[0]) in text for text in mentioned)
        return total or (len(row) == 1 and _is_note(row, mentioned))

    claims.ignore("rows", (row[0].text for row in filter(is_extra, body)))
    keys = [cell.text or f"column {number}" for number, cell in enumerate(header, 1)]
    # Where there is one list and it comes last, it may run on into further cells.
    runs_on = [key for key in keys if side_of_key(key) is not None] == keys[-1:]
    records: list[Record] = []
    for row in filterfalse(is_extra, body):
        if not runs_on:
            _refuse_strays(row, header, _first(row).text)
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
    if grid := _named_square(rows):
        _read_grid(grid[0], grid[1:], 0, claims)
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


def _named_square(rows: Sequence[Row]) -> list[Row] | None:
    """A chart whose moves are named only across, only down or not at all, with the missing names filled in."""

    def results(part: Sequence[Row], skip: int) -> bool:
        filled = ([cell.text for cell in row[skip:] if cell.text not in NOTHING] for row in part)
        square = max(map(len, part)) == len(part) + skip
        return square and all(3 * sum(map(is_result, cells)) > 2 * len(cells) - (not cells) for cells in filled)

    if len(rows) > MAX_MOVES + 1:
        return None
    if len(rows[0]) == len(rows) - 1 and results(rows[1:], 0):
        return [[_BLANK, *rows[0]], *([name, *row] for name, row in zip(rows[0], rows[1:], strict=True))]
    if results(rows, 0):
        names = [Text(str(number), _first(row).place) for number, row in enumerate(rows, 1)]
        return [[_BLANK, *names], *([name, *row] for name, row in zip(names, rows, strict=True))]
    return [[_BLANK, *(row[0] for row in rows)], *rows] if results(rows, 1) else None
