"""Rows of cells, as untidy as spreadsheets leave them."""

import re
from collections.abc import Collection, Sequence

from rpsls.formats.read.meaning.numbers import is_result
from rpsls.formats.read.meaning.vocabulary import NOTHING, loose
from rpsls.formats.read.options import Unreadable, quoted
from rpsls.formats.read.syntax.parts import BLANK, Row, Text
from rpsls.rules.names import fold


def trimmed(table: Sequence[Row]) -> list[Row]:
    """Without empty rows, empty columns on the left, or padding on the right."""
    rows = [row for row in table if row and (row[0].text or any(cell.text not in NOTHING for cell in row))]
    rows = [row if row[-1].text else row[: max(i + 1 for i, cell in enumerate(row) if cell.text)] for row in rows]
    margin = min((row.index(first) for row in rows if (first := first_cell(row)) is not row[-1]), default=0)
    return [row[margin:] if first_cell(row) in row[margin:] else [first_cell(row)] for row in rows] if margin else rows


def first_cell(row: Row) -> Text:
    return next(cell for cell in row if cell.text)


def cell_at(row: Row, column: int) -> Text:
    return row[column] if column < len(row) else BLANK


def name_in(cell: Text) -> str:
    return re.sub(r"^(?:vs\.?|against) ", "", loose(cell.text) or fold(cell.text))


def is_note(row: Row, mentioned: Collection[str]) -> bool:
    """A lone cell of prose, such as a source or a date."""
    text = first_cell(row).text
    return first_cell(row) is row[-1] and fold(text) not in mentioned and bool(re.search(r"[:#\d]|\s\S+\s|\.$", text))


def refuse_strays(row: Row, header: Row, name: str) -> None:
    """A cell too many shifts its neighbours, and nothing tells which cell it is. A remark set apart is harmless."""
    for gap, cell in enumerate(row[len(header) :]):
        if cell.text not in NOTHING and (not gap or is_result(cell.text)):
            raise Unreadable(
                f"The row of {quoted(name)} has more cells than the header: {quoted(cell.text)} at {cell.place} is "
                "under no heading. Look for a stray cell or separator in that row."
            )
