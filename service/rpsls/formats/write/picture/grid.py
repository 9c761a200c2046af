"""A large game as a chart of each row's move against each column's."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, product
from math import ceil
from typing import NamedTuple
from xml.etree.ElementTree import Element

from rpsls.formats.write.picture.lettering import Lettering, fit
from rpsls.formats.write.picture.scene import Scene
from rpsls.formats.write.picture.svg import FAULT, INK, PAPER, REPAIR, Figure, Key, box, element, placed

# Up to this many moves, a page has room for a sign in every cell.
_MAX_SIGNED = 32
# Between the chart and a name.
_GAP = 8
_LONGEST_NAME = 230


class _Look(NamedTuple):
    fill: str
    sign: str
    ink: str = INK


# Wins are dark and losses light, so that the chart survives black-and-white print. Weights pick among the shades.
_WINS = [_Look("#4a7fc1", "W", PAPER), _Look("#3470b5", "W", PAPER), _Look("#1f5fa8", "W", PAPER)]
_LOSSES = [_Look("#fdeedd", "L", "#7a4100"), _Look("#fce3c6", "L", "#7a4100"), _Look("#fbd7ae", "L", "#7a4100")]
_TIE = _Look("#e4e7ec", "=")
_SELF = _Look(PAPER, "")
_FAULTS = {"missing": _Look(FAULT, "?", PAPER), "contradicted": _Look("#6b0a05", "!", PAPER)}


def grid(scene: Scene) -> Figure:
    chart = _Chart(scene)
    side = chart.cell * len(scene.names)
    names = [fit(name, _LONGEST_NAME, chart.cell, 15 if chart.signed else 13) for name in scene.names]
    margin = _GAP + max(name.width for name in names)
    nets = {move: Lettering([net], 14 if chart.signed else 12) for move, net in scene.unbalanced.items()}
    beside = max((_GAP + net.width for net in nets.values()), default=0)

    parts = [*chart.cells(), *chart.lines(), *chart.repairs()]
    if chart.signed:
        parts.append(element("g", chart.signs(), text_anchor="middle"))
    for move, name in enumerate(names):
        middle, colour = chart.middle(move), FAULT if move in nets else INK
        # Each of a name's places: where it is, how it is turned, and which end touches the chart.
        places = [(complex(-_GAP, middle), 0, "end"), (complex(middle, -_GAP), -90, "start")]
        if not chart.signed:
            places += [(complex(side + beside + _GAP, middle), 0, "start"), (complex(middle, side + _GAP), -90, "end")]
        parts += [placed(name.drawn(), at, turn, text_anchor=anchor, fill=colour) for at, turn, anchor in places]
        if move in nets:
            parts += nets[move].drawn(side + _GAP, middle, fill=FAULT, font_weight="bold")
    extent = side + margin * (1 if chart.signed else 2)
    return Figure(extent + beside, extent, [placed(parts, complex(margin, margin))], chart.keys())


class _Chart:
    """The square of cells, with its top left corner at the origin."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.size = scene, len(scene.names)
        self.signed = self.size <= _MAX_SIGNED
        self.cell = (38 if scene.weighted else 32) if self.signed else 16
        self._heaviest = max(map(max, scene.margins))

    def middle(self, move: int) -> float:
        return self.cell * (move + 0.5)

    def cells(self) -> Iterator[Element]:
        """One path a colour, and one box a run of cells, which keeps the largest game's file small."""
        paths: defaultdict[str, list[str]] = defaultdict(list)
        for i in range(self.size):
            start = 0
            for fill, run in groupby(self._look(i, j).fill for j in range(self.size)):
                length = len(list(run))
                paths[fill].append(f"M{start} {i}h{length}v1h-{length}z")
                start += length
        for fill, boxes in paths.items():
            yield element("path", d="".join(boxes), fill=fill, transform=f"scale({self.cell})")

    def lines(self) -> Iterator[Element]:
        """Every fifth line is heavier, to lead the eye along a row."""
        side = self.cell * self.size
        for step, thickness in (1, 1), (5, 3 if self.signed else 2.5):
            path = "".join(f"M{at} 0v{side}M0 {at}h{side}" for at in range(0, side, step * self.cell)[1:])
            yield element("path", d=path, stroke=PAPER, stroke_width=thickness)

    def signs(self) -> Iterator[Element]:
        for i, j in product(range(self.size), repeat=2):
            look, margin = self._look(i, j), self.scene.margins[i][j]
            if look.sign:
                sign = self.scene.signed(margin) if margin and self.scene.weighted else look.sign
                yield from fit(sign, self.cell - 5, 16, 13).drawn(self.middle(j), self.middle(i), fill=look.ink)

    def repairs(self) -> list[Element]:
        corners = [(self.cell * j, self.cell * i) for pair in self.scene.changes for i, j in (pair, pair[::-1])]
        return _frames(corners, self.cell) if corners else []

    def keys(self) -> list[Key]:
        scene, faults = self.scene, set(self.scene.faults.values())
        by = (" by this margin" if self.signed else "; darker is by more") if scene.weighted else ""
        looks = [
            (True, _WINS[-1]._replace(sign="+") if scene.weighted else _WINS[-1], f"Row beats column{by}"),
            (True, _LOSSES[-1]._replace(sign="−") if scene.weighted else _LOSSES[-1], "Row loses to column"),
            (scene.ties, _TIE, "Tie"),
            ("missing" in faults, _FAULTS["missing"], "No rule"),
            ("contradicted" in faults, _FAULTS["contradicted"], "Rules disagree"),
        ]
        keys = [Key(self._sample(look), meaning) for shown, look, meaning in looks if shown]
        if scene.unbalanced:
            sample = Lettering(["±"], 18).drawn(fill=FAULT, font_weight="bold", text_anchor="middle")
            keys.append(Key(sample, scene.unbalanced_meaning))
        return [*keys, Key(_frames([(-11, -11)], 22), "Suggested repair")] if scene.changes else keys

    def _sample(self, look: _Look) -> list[Element]:
        sign = look.sign if self.signed else ""
        return [box(22, 22, fill=look.fill), *Lettering([sign], 13).drawn(fill=look.ink, text_anchor="middle")]

    def _look(self, i: int, j: int) -> _Look:
        if margin := self.scene.margins[i][j]:
            shades = _WINS if margin > 0 else _LOSSES
            return shades[ceil(len(shades) * abs(margin) / self._heaviest) - 1]
        fault = self.scene.faults.get((min(i, j), max(i, j)))
        return _SELF if i == j else _FAULTS[fault] if fault else _TIE


def _frames(corners: list[tuple[int, int]], side: int) -> list[Element]:
    """Yellow edged with black, which shows on dark cells and light ones."""
    path = "".join(f"M{x + 1} {y + 1}h{side - 2}v{side - 2}h{2 - side}z" for x, y in corners)
    return [
        element("path", d=path, fill="none", stroke=colour, stroke_width=width, stroke_linejoin="round")
        for colour, width in ((INK, 5), (REPAIR, 3))
    ]
