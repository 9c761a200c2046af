"""Rows of cells, as untidy as spreadsheets leave them."""

import re
from collections.abc import Sequence

from rpsls.formats.read.chart import is_result
from rpsls.formats.read.nodes import Text
from rpsls.formats.read.options import Unreadable
from rpsls.formats.read.words import NOTHING, loose, quoted
from rpsls.rules.names import fold

Row = Sequence[Text]

BLANK = Text("", "")
TOTALS = ("total", "totals", "sum", "average")


def trimmed(table: Sequence[Row]) -> list[Row]:
    """Without empty rows, empty columns on the left, or padding on the right."""
    ends = [(row, max((i + 1 for i, cell in enumerate(row) if cell.text), default=0)) for row in table]
    rows = [row[:end] for row, end in ends if end and (row[0].text or any(c.text not in NOTHING for c in row))]
    starts = (next(i for i, cell in enumerate(row) if cell.text) for row in rows if row[-1] is not first_cell(row))
    margin = min(starts, default=0)
    return [row[margin:] if first_cell(row) in row[margin:] else [first_cell(row)] for row in rows]


def first_cell(row: Row) -> Text:
    return next(cell for cell in row if cell.text)


def cell_at(row: Row, column: int) -> Text:
    return row[column] if column < len(row) else BLANK


def same_cells(row: Row, other: Row) -> bool:
    return len(row) == len(other) and all(a.text == b.text for a, b in zip(row, other, strict=True))


def name_in(cell: Text) -> str:
    return loose(cell.text) or fold(cell.text)


def is_note(row: Row, mentioned: set[str]) -> bool:
    """A lone cell of prose, such as a source or a date."""
    text = first_cell(row).text
    return first_cell(row) is row[-1] and fold(text) not in mentioned and bool(re.search(r"[:#\d]|\s\S+\s|\.$", text))


def refuse_strays(row: Row, header: Row, name: str) -> None:
    """A cell too many shifts its neighbours, and nothing tells which cell it is. A remark set apart is harmless."""
    for i, cell in enumerate(row):
        if cell.text not in NOTHING and i >= len(header) and (i == len(header) or is_result(cell.text)):
            raise Unreadable(
                f"The row of {quoted(name)} has more cells than the header: {quoted(cell.text)} at {cell.place} is "
                "under no heading. Look for a stray cell or separator in that row."
            )
