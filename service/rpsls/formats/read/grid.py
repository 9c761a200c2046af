"""A chart laid out as a table: which column names the rows, and which move each heading means."""

import re
from collections.abc import Sequence
from itertools import filterfalse

from rpsls.formats.read.chart import OWN_CORNERS, Cell, is_result, read_chart
from rpsls.formats.read.claims import Claims
from rpsls.formats.read.nodes import Text
from rpsls.formats.read.options import Unreadable
from rpsls.formats.read.rows import BLANK, TOTALS, Row, cell_at, first_cell, is_note, name_in, refuse_strays
from rpsls.formats.read.words import NOTHING, ROLES, plain, quoted, some
from rpsls.rules.document import MAX_MOVES
from rpsls.rules.names import fold

_SUMMARY = re.compile(
    r"(?:grand )?(?:totals?|sum|average|avg|mean|overall|net|wins|losses|ties|draws|score|rank|tier|notes?|comments?)\b"
)


def label_column(header: Row, body: Sequence[Row]) -> int | None:
    """The column that names the rows, if the header names the same moves. It is -1 if the header has no corner."""
    body = body[: 2 * MAX_MOVES]
    for column, corner in enumerate(header[:3]):
        labels = {name_in(row[column]) for row in body if len(row) > column + 1}
        headings = [name_in(cell) for cell in header[column + 1 :] if cell.text]
        if column == 0 and {name_in(corner), *headings} <= labels and len(body[0]) > len(header):
            return -1
        inside = [cell.text for row in body[:8] for cell in row[column + 1 :] if cell.text]
        if is_result(corner.text):
            if all(is_result(cell.text) for cell in header[column:]):
                continue
        elif plain(corner.text) and fold(corner.text) in map(fold, inside):
            continue
        labels = {label for label in labels if label in headings or not _SUMMARY.match(label)}
        named = sum(heading in labels for heading in headings)
        # Headings need not be the rows' names, if they stand over results and are not results themselves.
        over_results = 2 * sum(map(is_result, inside)) > len(inside) and not all(map(is_result, labels))
        worded = not all(is_result(cell.text) for cell in header[column + 1 :])
        if over_results and worded and len(headings) >= len(labels) > 1:
            short = sum(any(_abbreviates(heading, label) for label in labels) for heading in headings)
            named = len(labels) if len(headings) == len(labels) else max(named, short)
        if named >= 2 and 2 * named >= len(headings):
            return column
    return None


def labels_first(header: Row, body: Sequence[Row]) -> list[Row] | None:
    """A chart whose rows are named in some later column, with that column moved to the front."""
    named = [i for i, cell in enumerate(body[0]) if 0 < i < len(header) and cell.text and not is_result(cell.text)]
    if len(named) != 1 or len(body) > MAX_MOVES or plain(header[0].text) in ("", *OWN_CORNERS, *ROLES["id"]):
        return None
    grid: list[Row] = [[cell_at(row, named[0]), *row[: named[0]], *row[named[0] + 1 :]] for row in (header, *body)]
    return grid if label_column(grid[0], grid[1:]) == 0 else None


def read_grid(header: Row, body: Sequence[Row], column: int, claims: Claims) -> None:
    if column < 0:
        header, column = [BLANK, *header], 0
    corner, headings = header[column], header[column + 1 :]
    for cell in body[0][:column]:
        claims.consider(cell.text)
    across = {fold(cell.text) for cell in headings}
    down = {fold(cell_at(row, column).text) for row in body}

    def is_summary(cell: Text, opposite: set[str]) -> bool:
        """`Net` or `Score` may be a move, if it is both a row and a column."""
        words = plain(cell.text)
        if fold(cell.text) in opposite:
            return plain(corner.text) not in OWN_CORNERS and words in TOTALS
        return bool(_SUMMARY.match(words))

    def is_extra(row: Row) -> bool:
        return is_note(row, across) or is_summary(cell_at(row, column), across)

    extra, body = list(filter(is_extra, body)), list(filterfalse(is_extra, body))
    for row in extra:
        claims.consider(first_cell(row).text, names_rows=False)
    claims.ignore("rows", (first_cell(row).text for row in extra))
    claims.ignore("columns", (cell.text for cell in headings if is_summary(cell, down)))
    for row in body:
        if not cell_at(row, column).text:
            raise Unreadable(f"The row with {first_cell(row).place} has results but no move's name")
        claims.declare(row[column])
        refuse_strays(row, header, row[column].text)

    moves = [claims.mention(row[column]) for row in body]
    wanted = {i: cell for i, cell in enumerate(header) if i > column and cell.text and not is_summary(cell, down)}
    opponents = _match_columns(wanted, moves, claims)
    for i, cell in wanted.items():
        if i in opponents:
            continue
        if not any(is_result(cell_at(row, i).text) for row in body):
            claims.ignore("columns", [cell.text])
        elif i == max(wanted) and moves[0] not in opponents.values() and not claims.resembles_a_move(cell.text):
            # The upper half of a chart needs no first column and no last row.
            claims.declare(cell)
            opponents[i] = cell.text
        else:
            claims.findings.error("unknown-move", f"The column {quoted(cell.text)} has no row", (), cell.place)
    cells = (
        Cell(move, opponent, cell_at(row, i).text, cell_at(row, i).place)
        for move, row in zip(moves, body, strict=True)
        for i, opponent in opponents.items()
    )
    read_chart(cells, claims, corner.text)


def named_square(rows: Sequence[Row]) -> list[Row] | None:
    """A chart whose moves are named only across, only down or not at all, with the missing names filled in."""

    def results(part: Sequence[Row], skip: int) -> bool:
        filled = ([cell.text for cell in row[skip:] if cell.text not in NOTHING] for row in part)
        square = max(map(len, part)) == len(part) + skip
        return square and all(3 * sum(map(is_result, cells)) > 2 * len(cells) - (not cells) for cells in filled)

    if len(rows) > MAX_MOVES + 1:
        return None
    if len(rows[0]) == len(rows) - 1 and results(rows[1:], 0):
        return [[BLANK, *rows[0]], *([name, *row] for name, row in zip(rows[0], rows[1:], strict=True))]
    if results(rows, 0):
        names = [Text(str(number), first_cell(row).place) for number, row in enumerate(rows, 1)]
        return [[BLANK, *names], *([name, *row] for name, row in zip(names, rows, strict=True))]
    return [[BLANK, *(row[0] for row in rows)], *rows] if results(rows, 1) else None


def _abbreviates(short: str, name: str) -> bool:
    letters = iter(name)
    return bool(short) and short[0] == name[:1] and all(letter in letters for letter in short.rstrip("."))


def _match_columns(headings: dict[int, Text], moves: list[str], claims: Claims) -> dict[int, str]:
    """Each column's move: by name, then by abbreviation, and by position only if no heading says otherwise."""
    matched = {i: move for i, cell in headings.items() if (move := claims.find(cell.text))}
    free = [move for move in moves if move not in matched.values()]
    bare = {move: name_in(Text(move, "")) for move in free}
    fits = {
        i: [move for move in free if _abbreviates(name_in(cell), bare[move])]
        for i, cell in headings.items()
        if i not in matched
    }
    # `GR` is Grave sooner than Geiger.
    fits = {i: [m for m in fit if bare[m].startswith(name_in(headings[i]))] or fit for i, fit in fits.items()}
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
