"""Fitting text into a space with no font at hand, from the usual widths of a sans-serif face."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from unicodedata import category, east_asian_width
from xml.etree.ElementTree import Element

from rpsls.formats.write.picture.svg import Value, element

FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"
_LEADING = 1.15
_JOINER = "\u200d"

# In ems, and on the wide side, so that bold type and other faces fit too.
_WIDTHS = {
    **dict.fromkeys(" ijlI.,:;'!|", 0.28),
    **dict.fromkeys("frt()[]-/", 0.36),
    **dict.fromkeys("mwMW@%", 0.92),
    **dict.fromkeys("жмфшщыюЖМФШЩЫЮ", 0.95),
}


class Lettering(NamedTuple):
    """Text broken into lines, at the size that fits."""

    lines: list[str]
    size: float

    @property
    def width(self) -> float:
        return self.size * max(map(ems, self.lines))

    @property
    def height(self) -> float:
        return self.size * _LEADING * len(self.lines)

    def drawn(self, x: float = 0, y: float = 0, **attributes: Value) -> list[Element]:
        """The lines, centred on `y`. Baselines are worked out here, since print software ignores SVG's own."""
        first = y + self.size * (0.35 - _LEADING * (len(self.lines) - 1) / 2)
        return [
            element("text", line, x=x, y=first + row * self.size * _LEADING, font_size=self.size, **attributes)
            for row, line in enumerate(self.lines)
        ]


def fit(text: str, width: float, height: float, size: float, *, split: bool = True) -> Lettering:
    """The text at the largest size, up to `size`, that fits. It may `split` a word to keep the type from being tiny."""
    words = re.findall(r"[^ -]*-+ *|[^ -]+ *", text)
    smallest_whole = 0.6 * size if split else 0
    while True:
        room = width / size
        pieces = [
            piece
            for word in words
            for piece in (_letters(word) if ems(word.strip()) > room and size < smallest_whole else [word])
        ]
        lettering = Lettering(_wrap(pieces, room), size)
        if lettering.width <= width and lettering.height <= height:
            return lettering
        size *= 0.95


def ems(text: str) -> float:
    return sum(map(_ems, text))


@lru_cache(maxsize=4096)
def _ems(character: str) -> float:
    if category(character) in ("Mn", "Me", "Cf"):
        return 0
    if category(character) == "So":
        return 1.25
    if east_asian_width(character) in "WF":
        return 1
    return _WIDTHS.get(character, 0.74 if character.isupper() else 0.6 if character.isascii() else 0.66)


def _letters(word: str) -> Iterator[str]:
    """A letter keeps its accents, and joined emoji stay together."""
    letter = ""
    for character in word:
        if letter and not category(character).startswith("M") and _JOINER not in (character, letter[-1]):
            yield letter
            letter = ""
        letter += character
    yield letter


def _wrap(pieces: list[str], room: float) -> list[str]:
    lines = [""]
    for piece in pieces:
        if lines[-1] and ems((lines[-1] + piece).rstrip()) > room:
            lines.append("")
        lines[-1] += piece
    return [line.strip() for line in lines]
