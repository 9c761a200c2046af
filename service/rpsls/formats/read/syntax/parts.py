"""What any file comes down to: tables, trees, graphs and prose. Scalars stay text, so `no` and `007` can be moves."""

import re
from collections.abc import Sequence

from msgspec import Struct

from rpsls.formats.read.options import Format, Unreadable
from rpsls.rules.document import MAX_MOVES, MAX_PAIRS

MAX_DEPTH = 32
MAX_PARTS = 256
MAX_LINE = 2**16
MAX_COLUMNS = 2 * MAX_MOVES
MAX_ROWS = 2 * MAX_PAIRS
MAX_VALUES = 2_000_000
# Words of prose and tokens of a graph cost more to read than values. This is ten for each pair of the largest game.
MAX_WORDS = 10 * MAX_PAIRS


class Text(Struct, frozen=True, gc=False):
    """A scalar, a cell or a line. Its place is in two pieces, so that the cells of a long table can share them."""

    text: str
    area: str = ""
    number: int | str = ""
    escaped: str | None = None  # Only its backslashes tell a name's own punctuation from a list's.

    @property
    def place(self) -> str:
        return f"{self.area}{self.number}"


class Items(Struct, frozen=True, gc=False):
    """A tree's list."""

    items: Sequence["Node"]
    place: str


class Fields(Struct, frozen=True, gc=False):
    """A tree's mapping, in which a key may be repeated."""

    pairs: Sequence[tuple[Text, "Node"]]
    place: str


class Edge(Struct, frozen=True, gc=False):
    """An arrow as it is drawn, with one head, two or none."""

    tail: Text
    head: Text
    label: str = ""
    heads: int = 1
    margin: str = ""
    broken: bool = False  # Dashed or dotted.


class Graph(Struct):
    """`nodes` has each node's name by its id."""

    name: str = ""
    directed: bool = True
    nodes: dict[str, Text] = {}
    edges: list[Edge] = []
    captions: list[str] = []
    out_of: str = ""


Node = Text | Items | Fields
Row = Sequence[Text]
Table = list[Row]
Prose = dict[str, list[Text]]  # Lines, by the heading that they are under.
BLANK = Text("")


class Part(Struct, frozen=True):
    """A whole file, a sheet, or a piece of a README. `captions` are the comments and lines around it."""

    format: Format
    content: Table | Node | Graph | Prose | Unreadable
    name: str = ""
    captions: Sequence[str] = ()
    title: str = ""


def limit(count: int, most: int, what: str) -> None:
    if count > most:
        raise Unreadable(f"The file has more than {most:,} {what}, which is the limit")


def scalar(node: Node | None) -> Text:
    return node if isinstance(node, Text) else BLANK


def texts(node: Node | None) -> list[Text]:
    """The scalars of a list that has nothing else in it."""
    items = node.items if isinstance(node, Items) else ()
    return [*map(scalar, items)] if all(isinstance(item, Text) for item in items) else []


def unescaped(text: str) -> str:
    return (re.sub(r"\\(.)", r"\1", text) if "\\" in text else text).strip()


def cell_at(row: Row, column: int) -> Text:
    return row[column] if column < len(row) else BLANK
