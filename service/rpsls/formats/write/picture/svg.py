"""SVG elements. Text enters only as a tree's content, so no name can become markup."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

INK = "#1d2433"
QUIET = "#667085"
PAPER = "#ffffff"
FAULT = "#d0251b"
REPAIR = "#ffd43b"

Value = str | float


class Key(NamedTuple):
    """A line of the legend: a sample of a mark, about 40 wide round the origin, and what it means."""

    sample: list[Element]
    meaning: str


class Figure(NamedTuple):
    """A drawing whose top left corner is at the origin, the keys to its marks, and what it had no room to say."""

    width: float
    height: float
    parts: list[Element]
    keys: list[Key]
    notes: Sequence[str] = ()


def element(tag: str, content: str | Iterable[Element] = (), /, **attributes: Value) -> Element:
    """Underscores in an attribute's name become hyphens."""
    written = {name: value if isinstance(value, str) else number(value) for name, value in attributes.items()}
    made = Element(tag, {name.replace("_", "-"): value for name, value in written.items()})
    if isinstance(content, str):
        made.text = content
    else:
        made.extend(content)
    return made


def placed(parts: Iterable[Element], at: complex, degrees: float = 0, **attributes: Value) -> Element:
    """A group, moved to a point and turned about it."""
    turn = f" rotate({number(degrees)})" if degrees else ""
    return element("g", parts, transform=f"translate({number(at.real)} {number(at.imag)}){turn}", **attributes)


def box(width: float, height: float, **attributes: Value) -> Element:
    """A rectangle about the origin."""
    return element("rect", x=-width / 2, y=-height / 2, width=width, height=height, **attributes)


def number(value: float) -> str:
    # Adding zero turns -0.0 into 0.0.
    return f"{round(value, 1) + 0.0:g}"
