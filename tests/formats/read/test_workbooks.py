import re
import struct
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from tests.formats.read.files import CLASSIC, PAIRS, WORDS, found, reading, refusal, said, workbook

SHEET = "xl/worksheets/sheet1.xml"
RATES = [[None, "Ant", "Bee"], ["Ant", 0.5, 0.1 + 0.2], ["Bee", 0.7, 0.5]]


def rows(text):
    return [line.split(",") for line in text.splitlines()]


def archive(files):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return file.getvalue()


def edited(data, old, new):
    packed = ZipFile(BytesIO(data))
    files = {name: packed.read(name) for name in packed.namelist()}
    files[SHEET], count = re.subn(old, new, files[SHEET], count=1)
    assert count
    return archive(files)


def open_document(*table):
    def row(cells, repeats=1):
        cell = '<table:table-cell {} office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        written = "".join(cell.format(f'table:number-columns-repeated="{repeats}"', text) for text in cells)
        padding = '<table:table-cell table:number-columns-repeated="1000"/>'
        return f'<table:table-row table:number-rows-repeated="{repeats}">{written}{padding}</table:table-row>'

    body = "".join(row(*each) for each in table) + row([], 1_000_000)
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="Rules">{body}</table:table>',
        }
    )


def test_a_sheet_is_a_table_with_its_own_addresses():
    data = workbook(Notes=[["Read me"]], Chart=[[], *([None, *row] for row in rows(WORDS))])
    assert (reading(data).format, said(data)) == ("xlsx", CLASSIC)
    assert "Paper beats Rock (cell D3)" in reading(data).read_as
    assert 'Ignored sheets: "Notes"' in reading(data).read_as


def test_numbers_are_as_the_sheet_shows_them():
    assert said(workbook(Rates=RATES)) == {"bee>ant:0.4"}


def test_set_picks_the_sheet():
    data = workbook(Old=RATES, New=rows(PAIRS))
    assert (refusal(data).field, refusal(data).choices) == ("set", {"set": ["Old", "New"]})
    assert said(data, set="new") == CLASSIC


def test_open_document_is_read_too():
    assert said(open_document(*([row] for row in rows(PAIRS)))) == CLASSIC


def test_a_formula_gives_its_saved_value_and_is_never_run():
    data = workbook(Chart=[[None, "a", "b", "c"], ["a", 0, "=1+1", -1], ["b", None, 0, 1], ["c", 1, -1, 0]])
    assert found(data) == [("missing-pair", None)]
    assert "a>b:7" in said(edited(data, rb"</f><v ?/>|</f><v></v>", b"</f><v>7</v>"))


def test_a_workbook_that_unpacks_past_the_limit_is_refused_even_if_it_denies_it():
    data = edited(workbook(Rates=RATES), b"<sheetData>", b"<sheetData>" + b" " * 65 * 2**20)
    assert "more than 64 MiB" in refusal(data).detail
    size = struct.pack("<I", ZipFile(BytesIO(data)).getinfo(SHEET).file_size)
    assert "CRC" in refusal(data.replace(size, struct.pack("<I", 1000))).detail


@pytest.mark.parametrize(
    "make", [lambda: edited(workbook(Rates=RATES), b'r="C3"', b'r="ZZ100000"'), lambda: open_document((["x"], 9000))]
)
def test_a_value_far_from_the_others_is_refused(make):
    assert "span more than 2,000,000 cells" in refusal(make()).detail


@pytest.mark.parametrize("data", [b"PK\x03\x04 and no more", b"\xd0\xcf\x11\xe0 and no more", WORDS.encode()])
def test_what_is_no_workbook_is_refused(data):
    assert "not a workbook" in refusal(data, format="xlsx").detail


def test_an_xls_file_is_measured_before_it_is_opened():
    dimensions = struct.pack("<HHIIHHH", 0x200, 14, 0, 65536, 0, 256, 0)
    assert "span more than" in refusal(b"\xd0\xcf\x11\xe0" + dimensions).detail


@pytest.mark.parametrize("number_format", ["[h]:mm:ss", "yyyy-mm-dd"])
@pytest.mark.parametrize("number", [1e18, -1e18, 1e300])
def test_a_number_too_large_for_its_date_format_spoils_only_its_own_sheet(number, number_format):
    book, file = Workbook(), BytesIO()
    for line in PAIRS.split():
        book.active.append(line.split(","))
    book.create_sheet("Times").cell(1, 1, number).number_format = number_format
    book.save(file)
    assert said(file.getvalue()) == CLASSIC
