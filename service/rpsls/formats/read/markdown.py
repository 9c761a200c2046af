"""Markdown tables."""

import re
from collections.abc import Iterator
from itertools import filterfalse, takewhile

from rpsls.formats.read.claims import Claims
from rpsls.formats.read.nodes import Text
from rpsls.formats.read.options import Options, Unreadable
from rpsls.formats.read.prose import heading_of, lines_of, title_of, unescaped, unmarked
from rpsls.formats.read.rows import Row
from rpsls.formats.read.sentences import read_sentences
from rpsls.formats.read.sets import Found, choose
from rpsls.formats.read.table import MAX_CELLS, read_table
from rpsls.problems import Problem

# The line under a table's header.
RULER = re.compile(r"^(?=[^|\n]*+\|)(?=[^-\n]*+-)[-:|+ \t]++$", re.MULTILINE)
_CELL = re.compile(r"((?:\\.|[^|])*+)\|")


def read_markdown(text: str, options: Options) -> Claims | None:
    lines = lines_of(text)
    claims = choose(_tables(lines, options), options)
    if claims is None:
        return read_sentences(text, options)
    claims.name = title_of(lines)
    return claims


def _tables(lines: list[str], options: Options) -> Iterator[Found]:
    heading, lead_in, end = "", "", 0
    for index, line in enumerate(lines):
        heading = heading_of(line) or heading
        if line.strip() and "|" not in line:
            lead_in = line
        if index > end and RULER.fullmatch(line) and "|" in lines[index - 1]:
            rest = takewhile(lambda i: "|" in lines[i] or not lines[i].strip(), range(index + 1, len(lines)))
            body = list(takewhile(lambda i: i + 1 == len(lines) or not RULER.fullmatch(lines[i + 1]), rest))
            end = max(body, default=index)
            claims = Claims(options)
            for caption in (heading, lead_in, *filterfalse(heading_of, lines[end + 1 : end + 2])):
                claims.consider(caption, names_rows=False)
            try:
                if sum(lines[i].count("|") for i in (index - 1, *body)) > MAX_CELLS:
                    raise Unreadable(f"The table at line {index:,} is larger than any rule set")
                if read_table([_row(lines[i], i + 1) for i in (index - 1, *body)], claims):
                    yield heading, claims
            except Problem as problem:
                yield heading, problem


def _row(line: str, number: int) -> Row:
    cells = [unmarked(cell) for cell in _CELL.findall(line.strip().removeprefix("|") + " |")]
    return [Text(unescaped(cell), f"line {number}, cell {column}", cell) for column, cell in enumerate(cells, 1)]
