"""A table of coloured cells, one for each row's move against each column's."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, groupby, product
from math import ceil
from typing import NamedTuple
from xml.etree.ElementTree import Element

from rpsls.formats.write.picture.lettering import Lettering, fit
from rpsls.formats.write.picture.svg import INK, PAPER, box, element
from rpsls.rules.document import Margins

# Between the cells and a name.
GAP = 8.0
_LONGEST_NAME = 230
# Up to this many moves, a page has room for a sign in every cell.
_MAX_SIGNED = 32


class Look(NamedTuple):
    fill: str
    sign: str
    ink: str = INK


# Wins are dark and losses light, so that the chart survives black-and-white print. Weights pick among the shades.
WINS = [Look("#4a7fc1", "W", PAPER), Look("#3470b5", "W", PAPER), Look("#1f5fa8", "W", PAPER)]
LOSSES = [Look("#fdeedd", "L", "#7a4100"), Look("#fce3c6", "L", "#7a4100"), Look("#fbd7ae", "L", "#7a4100")]
TIE = Look("#e4e7ec", "=")


class Cells:
    """The top left corner is at the origin. With `figure`, a cell shows its margin so and not as a letter."""

    def __init__(self, margins: Margins, cell: int, figure: Callable[[int], str] | None) -> None:
        self.margins, self._figure = margins, figure
        self.rows, self.columns = len(margins), len(margins[0])
        self.signed = max(self.rows, self.columns) <= _MAX_SIGNED
        self.cell = cell if self.signed else 16
        self.width, self.height = self.cell * self.columns, self.cell * self.rows
        self._heaviest = max(map(abs, chain(*margins)))

    def middle(self, move: int) -> float:
        return self.cell * (move + 0.5)

    def fills(self) -> Iterator[Element]:
        """One path a colour, and one box a run of cells, which keeps the largest game's file small."""
        paths: defaultdict[str, list[str]] = defaultdict(list)
        for i in range(self.rows):
            start = 0
            for fill, run in groupby(self.look(i, j).fill for j in range(self.columns)):
                length = len(list(run))
                paths[fill].append(f"M{start} {i}h{length}v1h-{length}z")
                start += length
        for fill, boxes in paths.items():
            yield element("path", d="".join(boxes), fill=fill, transform=f"scale({self.cell})")

    def lines(self) -> Iterator[Element]:
        """Every fifth line is heavier, to lead the eye along a row."""
        for step, thickness in (1, 1), (5, 3 if self.signed else 2.5):
            upright = (f"M{x} 0v{self.height}" for x in range(0, self.width, step * self.cell)[1:])
            level = (f"M0 {y}h{self.width}" for y in range(0, self.height, step * self.cell)[1:])
            yield element("path", d="".join([*upright, *level]), stroke=PAPER, stroke_width=thickness)

    def signs(self) -> list[Element]:
        if not self.signed:
            return []
        signs = []
        for i, j in product(range(self.rows), range(self.columns)):
            if sign := self.sign(i, j):
                signs += fit(sign, self.cell - 5, 16, 13).drawn(
                    self.middle(j), self.middle(i), fill=self.look(i, j).ink
                )
        return [element("g", signs, text_anchor="middle")]

    def sign(self, i: int, j: int) -> str:
        margin = self.margins[i][j]
        return self._figure(margin) if margin and self._figure else self.look(i, j).sign

    def name(self, text: str) -> Lettering:
        return fit(text, _LONGEST_NAME, self.cell, 15 if self.signed else 13)

    def sample(self, look: Look) -> list[Element]:
        sign = look.sign if self.signed else ""
        return [box(22, 22, fill=look.fill), *Lettering([sign], 13).drawn(fill=look.ink, text_anchor="middle")]

    def look(self, i: int, j: int) -> Look:
        if margin := self.margins[i][j]:
            shades = WINS if margin > 0 else LOSSES
            return shades[ceil(len(shades) * abs(margin) / self._heaviest) - 1]
        return TIE
