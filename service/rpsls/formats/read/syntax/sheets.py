"""Spreadsheets as tables: CSV, TSV and workbooks. A formula gives its saved value, and is never run."""

import csv
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO, StringIO
from string import ascii_uppercase
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from rpsls.formats.read.options import Unreadable, quoted
from rpsls.formats.read.syntax.parts import MAX_COLUMNS, MAX_PARTS, MAX_VALUES, Part, Table, Text

MAX_UNPACKED = 64 * 2**20

_AREAS = [f"cell {first}{second}" for first in ("", *ascii_uppercase) for second in ascii_uppercase]
# The apostrophe that keeps a spreadsheet from running a name as a formula.
_GUARDS = ("'=", "'+", "'-", "'@", "''")
_ADDRESS = re.compile(rb"""\sr=["']([A-Z]{0,3})(\d{1,9})["'][^<>/]{0,256}+>(?=\s*+<[^<>/]{1,256}+>)""")
_TOO_WIDE = f"The workbook's sheets span more than {MAX_VALUES:,} cells, which is the limit"


def parse_delimited(text: str, separator: str) -> Table:
    reader = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        table = _table(reader)
    except csv.Error as error:
        raise Unreadable(f"Line {reader.line_num:,} is not CSV ({error}). Is a quote left open?", "format") from None
    if text.count('"') % 2 and (unclosed := [row[-1] for row in table if "\n" in row[-1].text]):
        raise Unreadable(f"A quote in row {unclosed[0].number} is never closed")
    return table


def parse_workbook(data: bytes) -> list[Part]:
    try:
        if sum(map(_span, _unpacked(data)) if data.startswith(b"PK") else _declared_spans(data)) > MAX_VALUES:
            raise Unreadable(_TOO_WIDE)
        workbook, parts, cells = CalamineWorkbook.from_filelike(BytesIO(data)), [], 0
        for sheet in map(workbook.get_sheet_by_name, workbook.sheet_names[:MAX_PARTS]):
            last_row, last_column = sheet.end or (0, 0)
            if (cells := cells + (last_row + 1) * (last_column + 1)) > MAX_VALUES:
                raise Unreadable(_TOO_WIDE)
            parts.append(Part("xlsx", _cells(sheet), sheet.name))
    except (CalamineError, BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise Unreadable(f"The file is not a workbook that can be opened ({error})", "format") from None
    return parts or [Part("xlsx", [])]


def _cells(sheet: CalamineSheet) -> Table | Unreadable:
    try:
        rows = sheet.to_python(skip_empty_area=False)
    except (KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException:  # A panic in Rust is no `Exception`, and its class cannot be imported.
        return Unreadable(f"The sheet {quoted(sheet.name)} has a number that is too large for its date or time format")
    # Fifteen digits are all that a spreadsheet shows. The rest is the noise of binary fractions.
    return _table([f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows)


def _unpacked(data: bytes) -> Iterator[bytes]:
    """An archive's files. One that is longer than it claims fails its checksum."""
    archive = ZipFile(BytesIO(data))
    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
        raise Unreadable(f"The workbook unpacks to more than {MAX_UNPACKED // 2**20} MiB, which is the limit")
    return (archive.open(entry).read(entry.file_size + 1) for entry in archive.infolist())


def _declared_spans(xls: bytes) -> Iterator[int]:
    """An .xls sheet gives its last row and column in a record called Dimensions."""
    for rows, columns in re.findall(rb"(?s)\x00\x02\x0e\x00..\0\0(..[\0\1]\0).\0(.[\0\1])\0\0", xls):
        yield int.from_bytes(rows, "little") * int.from_bytes(columns, "little")


def _span(xml: bytes) -> int:
    """About how many cells lie between A1 and the furthest value. Calamine takes memory for each, filled or not."""
    rows = columns = 0
    for letters, number in (address.groups() for address in _ADDRESS.finditer(xml)):
        column = sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(letters)))
        rows, columns = max(rows, int(number)), max(columns, column)
    # OpenDocument has no addresses, but counts of repeats. Those after a table's or a row's last value are padding.
    for table in map(_filled, xml.split(b"</table:table>")):
        lines = table.split(b"<table:table-row")[1:]
        rows += len(lines) + _repeats(b"rows", table)
        columns = max([columns, *(_repeats(b"columns", _filled(line)) for line in lines)])
    return rows * columns


def _filled(xml: bytes) -> bytes:
    return xml[: xml.find(b">", last) + 1] if (last := xml.rfind(b"office:value-type")) >= 0 else b""


def _repeats(what: bytes, xml: bytes) -> int:
    return sum(map(int, re.findall(what + rb'-repeated="(\d{1,9})"', xml)))


def _table(rows: Iterable[Sequence[str]]) -> Table:
    kept, cells, shared = Table(), 0, dict[str, str]()
    for number, row in enumerate(rows, 1):
        values = [cell.strip() for cell in row]
        while values and not values[-1]:
            values.pop()
        if len(values) > MAX_COLUMNS or (cells := cells + len(values)) > MAX_VALUES:
            raise Unreadable(f"By row {number:,} the table is larger than any rule set or log that can be read")
        if values:
            bare = (shared.setdefault(value, value[value.startswith(_GUARDS) :]) for value in values)
            kept.append([Text(value, area, number) for value, area in zip(bare, _AREAS, strict=False)])
    return kept
