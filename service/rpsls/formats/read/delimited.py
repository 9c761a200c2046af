"""CSV and TSV."""

import csv
import re
from io import StringIO
from string import ascii_uppercase

from rpsls.formats.read.claims import Claims
from rpsls.formats.read.nodes import Text
from rpsls.formats.read.options import Options, Unreadable
from rpsls.formats.read.prose import check_lines
from rpsls.formats.read.rows import Row
from rpsls.formats.read.table import MAX_CELLS, MAX_COLUMNS, read_table
from rpsls.rules.document import MAX_MOVES

_COLUMNS = [first + second for first in ("", *ascii_uppercase) for second in ascii_uppercase]
_SAMPLE = 64 * 1024
# The apostrophe that keeps a spreadsheet from running a name as a formula.
_GUARD = re.compile(r"^'(?=[=+\-@'])")


def separator_of(text: str) -> str:
    """The separator that most lines have. The comma comes last, since it is also found in numbers and lists."""
    lines = re.sub(r'(?<![^\n\t;|, ])"[^"]*"', "", text[:_SAMPLE]).split("\n")
    return max(
        "\t;|,", key=lambda separator: sum(separator in line.strip(" \t" * (separator != "\t")) for line in lines)
    )


def read_delimited(text: str, options: Options) -> Claims | None:
    check_lines(text)
    claims = Claims(options)
    return claims if read_table(_rows(text), claims) else None


def _rows(text: str) -> list[Row]:
    reader = csv.reader(StringIO(text), delimiter=separator_of(text), skipinitialspace=True)
    rows: list[Row] = []
    cells, unpaired_quote = 0, text.count('"') % 2
    try:
        for number, row in enumerate(reader, 1):
            while row and not row[-1].strip():
                row.pop()
            cells += len(row)
            if len(row) > MAX_COLUMNS or cells > MAX_CELLS:
                raise Unreadable(f"By row {number:,} the table is larger than any rule set of {MAX_MOVES} moves")
            if row and unpaired_quote and "\n" in row[-1].strip():
                raise Unreadable(f"A quote in row {number:,} is never closed")
            if row:
                places = (f"cell {letters}{number}" for letters in _COLUMNS)
                rows.append(
                    [Text(_GUARD.sub("", cell.strip()), place) for cell, place in zip(row, places, strict=False)]
                )
    except csv.Error as error:
        raise Unreadable(f"Line {reader.line_num:,} is not CSV ({error}). Is a quote left open?", "format") from None
    return rows
