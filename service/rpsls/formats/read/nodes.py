"""A file's values, each with the place where it stood. Every scalar stays text, so `no` and `007` can be moves."""

from collections.abc import Sequence

from msgspec import Struct

from rpsls.rules.document import MAX_PAIRS

MAX_DEPTH = 32
# Room for every pair of the largest game, with a few keys and values each.
MAX_VALUES = 10 * MAX_PAIRS


class Text(Struct, frozen=True, gc=False):
    """A scalar or a cell. `escaped` is its Markdown, which alone tells a name's own commas from a list's."""

    text: str
    place: str
    escaped: str | None = None


class Items(Struct, frozen=True, gc=False):
    """A list."""

    items: Sequence["Node"]
    place: str


class Fields(Struct, frozen=True, gc=False):
    """A mapping, in which a key may be repeated."""

    pairs: Sequence[tuple[Text, "Node"]]
    place: str


Node = Text | Items | Fields


def texts(node: Node | None) -> list[Text]:
    """The scalars of a list that has nothing else in it."""
    items = node.items if isinstance(node, Items) else ()
    scalars = [item for item in items if isinstance(item, Text)]
    return scalars if len(scalars) == len(items) else []
