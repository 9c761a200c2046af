"""The sheet that a picture is laid out on."""

from collections.abc import Iterator, Sequence
from math import ceil
from xml.etree.ElementTree import Element, tostring

from rpsls.formats.write.picture.lettering import FONT, Lettering, ems
from rpsls.formats.write.picture.svg import INK, PAPER, QUIET, Key, element, placed

_BORDER = 28
_SAMPLE = 44


class Page:
    """Parts one below another, each centred on x = 0."""

    def __init__(self, width: float) -> None:
        self.width, self.height = width, 0.0
        self._parts: list[Element] = []

    def add(self, part: Element, height: float) -> None:
        self._parts.append(placed([part], complex(_BORDER + self.width / 2, _BORDER + self.height)))
        self.height += height

    def write(self, lettering: Lettering, **attributes: str) -> None:
        height = lettering.height + 6
        self.add(element("g", lettering.drawn(y=height / 2), text_anchor="middle", **attributes), height)

    def legend(self, keys: Sequence[Key]) -> None:
        for row in _rows(keys, self.width):
            self.add(row, 32)

    def finished(self, title: str, zoom: float = 1) -> str:
        width, height = ceil(self.width + 2 * _BORDER), ceil(self.height + 2 * _BORDER)
        svg = element(
            "svg",
            [element("title", title), element("rect", width=width, height=height, fill=PAPER), *self._parts],
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {width} {height}",
            width=ceil(width * zoom),
            height=ceil(height * zoom),
            role="img",
            font_family=FONT,
            fill=INK,
        )
        return tostring(svg, encoding="unicode") + "\n"


def _rows(keys: Sequence[Key], room: float) -> Iterator[Element]:
    """The legend, with as many keys to a row as fit."""
    row: list[Element] = []
    used = 0.0
    for sample, meaning in keys:
        width = _SAMPLE + 13 * ems(meaning) + 24
        if row and used + width > room:
            yield placed(row, complex(-used / 2, 14))
            row, used = [], 0
        words = Lettering([meaning], 14).drawn(_SAMPLE / 2 + 4, fill=QUIET)
        row.append(placed([*sample, *words], used + _SAMPLE / 2))
        used += width
    yield placed(row, complex(-used / 2, 14))
