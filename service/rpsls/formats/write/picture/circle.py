"""A small game as moves round a circle, with an arrow from each winner. A point is a complex number."""

from cmath import phase, rect
from itertools import combinations, pairwise
from math import degrees, pi, tau
from textwrap import wrap
from xml.etree.ElementTree import Element

from rpsls.formats.write.picture.lettering import Lettering, ems, fit
from rpsls.formats.write.picture.scene import Scene
from rpsls.formats.write.picture.svg import FAULT, INK, PAPER, QUIET, REPAIR, Figure, Key, box, element, number, placed
from rpsls.rules.document import PLAIN_VERB, Pair

# A colour for each move and its arrows. White type reads on all of them, and red and yellow are kept for marks.
_COLOURS = ("#1f5fa8", "#0b7a63", "#7048b6", "#a35a00", "#b0307a", "#3d4b5f", "#4d7c0f", "#087990", "#74432e")
MAX_MOVES = len(_COLOURS)

# Between a move and the end of a line.
_GAP = 7
_HEAD = 17
_BADGE = 60
# Past this a verb would be too small to read between two moves, so it is cut and told in full below.
_LONGEST_VERB = 24
_SMALLEST_LABEL = 11


def circle(scene: Scene) -> Figure:
    ring = _Ring(scene)
    parts = [
        *(ring.along(pair, _band(ring.length(pair))) for pair in scene.changes),
        *(ring.line(pair) for pair in scene.pairs),
        *(ring.label(pair) for pair in scene.pairs if ring.wording(pair)),
        *(ring.move(position) for position in range(len(scene.names))),
    ]
    reach = complex(ring.disc + _BADGE, ring.disc + 20) if scene.unbalanced else complex(ring.disc, ring.disc)
    xs, ys = [point.real for point in ring.points], [point.imag for point in ring.points]
    corner = complex(min(xs, default=0), min(ys, default=0)) - reach
    size = complex(max(xs, default=0), max(ys, default=0)) + reach - corner
    notes = [
        f"{scene.names[i]} {verb} {scene.names[j]}"
        for (i, j), verb in sorted(scene.verbs.items())
        if len(verb) > _LONGEST_VERB and scene.margins[i][j]
    ]
    return Figure(size.real, size.imag, [placed(parts, -corner, text_anchor="middle")], _keys(scene), notes)


class _Ring:
    """Where each move stands, and everything that is drawn on or between them."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        size = len(scene.names)
        self.disc = min(78, max(50, 22 + 6.5 * max(map(ems, scene.names), default=0)))
        self.worded = any(verb != PLAIN_VERB for verb in scene.verbs.values())
        longest = max((ems(self.wording(pair)) for pair in scene.pairs), default=0)
        # More moves need more room, and so do longer verbs.
        radius = 70 + self.disc + size * (23 + 1.6 * min(longest, 11))
        top = -pi / 2 if size > 2 else pi
        self.points = [rect(radius, top + tau * position / size) for position in range(size)]
        # Crossing lines leave little room in the middle, so the ring grows until every label can be read whole.
        while any(self._lettering(pair).size < _SMALLEST_LABEL for pair in scene.pairs if self.wording(pair)):
            self.points = [1.06 * point for point in self.points]

    def move(self, position: int) -> Element:
        name = self.scene.names[position]
        lettering = max(
            (fit(name, wide * self.disc, high * self.disc, 20) for wide, high in ((1.75, 0.5), (1.6, 1), (1.35, 1.35))),
            key=lambda lettering: lettering.size,
        )
        parts = [
            element("title", name),
            element("circle", r=self.disc, fill=_COLOURS[position]),
            *lettering.drawn(fill=PAPER, font_weight="bold"),
        ]
        if net := self.scene.unbalanced.get(position):
            # On the outer rim, and pushed aside by its own width, it covers neither name nor arrow.
            outward, badge = rect(1, phase(self.points[position])), fit(net, _BADGE - 12, 20, 15)
            parts.append(placed(_badge(badge), outward * (self.disc + 6) + outward.real * (badge.width / 2 - 6)))
        return placed(parts, self.points[position])

    def line(self, pair: Pair) -> Element:
        i, j = pair = self._winner_first(pair)
        length, margin = self.length(pair), self.scene.margins[i][j]
        if margin:
            heaviest = max(map(max, self.scene.margins))
            thickness = 1.5 + 3.5 * margin / heaviest if self.scene.weighted else 2.5
            return self.along(pair, _arrow(length, _COLOURS[i], thickness))
        return self.along(pair, _UNWON[self.scene.faults.get(pair, "tie")](length))

    def wording(self, pair: Pair) -> str:
        i, j = self._winner_first(pair)
        words = []
        if margin := self.scene.margins[i][j]:
            verb = self.scene.verbs[i, j]
            if self.worded:
                words.append(verb if len(verb) <= _LONGEST_VERB else _opening(verb))
            if self.scene.weighted:
                words.append(self.scene.won_by(margin))
        return " ".join(words)

    def label(self, pair: Pair) -> Element:
        pair = self._winner_first(pair)
        (start, end), lettering = self._clear_stretch(pair), self._lettering(pair)
        a, b = self.points[pair[0]], self.points[pair[1]]
        # The nudge turns every upright label the same way, whatever the rounding.
        upright = (degrees(phase(b - a)) + 90.01) % 180 - 90.01
        # Thin, so that it hides this line and none that passes by.
        backing = box(lettering.width + 8, 7, fill=REPAIR if self._changed(pair) else PAPER)
        centre = a + rect((start + end) / 2, phase(b - a))
        # A move's colour is too faint on the band, and more so where a dark page inverts the picture.
        look = {"fill": INK, "font_weight": "bold"} if self._changed(pair) else {"fill": _COLOURS[pair[0]]}
        return placed([backing, *lettering.drawn(0, 0, **look)], centre, upright)

    def length(self, pair: Pair) -> float:
        return abs(self.points[pair[1]] - self.points[pair[0]]) - 2 * (self.disc + _GAP)

    def along(self, pair: Pair, parts: list[Element]) -> Element:
        """Parts that were drawn about the origin, laid from the first move to the second."""
        a, b = self.points[pair[0]], self.points[pair[1]]
        return placed(parts, (a + b) / 2, degrees(phase(b - a)))

    def _lettering(self, pair: Pair) -> Lettering:
        start, end = self._clear_stretch(self._winner_first(pair))
        one_line, two_lines = (fit(self.wording(pair), end - start - 12, high, 17, split=False) for high in (20, 32))
        return one_line if one_line.size >= 12 else two_lines

    def _changed(self, pair: Pair) -> bool:
        return (min(pair), max(pair)) in self.scene.changes

    def _winner_first(self, pair: Pair) -> Pair:
        i, j = pair
        return (j, i) if self.scene.margins[i][j] < 0 else pair

    def _clear_stretch(self, pair: Pair) -> tuple[float, float]:
        """The longest part of a line that no other crosses, measured from the winner, who gets it if two are alike."""
        a, b = self.points[pair[0]], self.points[pair[1]]
        others = [point for position, point in enumerate(self.points) if position not in pair]
        # Turned so that the line runs along the real axis, where another crosses it if its ends are on either side.
        turned = [(point - a) / rect(1, phase(b - a)) for point in others]
        crossings = [
            c.real + (d.real - c.real) * c.imag / (c.imag - d.imag)
            for c, d in combinations(turned, 2)
            if c.imag * d.imag < 0
        ]
        stops = [self.disc + _GAP, *sorted(crossings), abs(b - a) - self.disc - _GAP - _HEAD]
        return max(pairwise(stops), key=lambda stretch: round(stretch[1] - stretch[0]))


def _opening(verb: str) -> str:
    """The first words of a long verb. Only a word that is too long by itself is cut."""
    return f"{wrap(verb, _LONGEST_VERB // 2, break_long_words=False)[0][:_LONGEST_VERB]}…"


def _stroke(length: float, colour: str, thickness: float, **attributes: str) -> Element:
    return element(
        "path", d=f"M{number(-length / 2)} 0h{number(length)}", stroke=colour, stroke_width=thickness, **attributes
    )


def _head(tip: float, colour: str) -> Element:
    back = -_HEAD if tip > 0 else _HEAD
    return element("path", d=f"M{number(tip)} 0l{back} -7l{number(-back / 5)} 7l{number(back / 5)} 7z", fill=colour)


def _arrow(length: float, colour: str, thickness: float) -> list[Element]:
    return [placed([_stroke(length - 12, colour, thickness)], -6), _head(length / 2, colour)]


def _band(length: float) -> list[Element]:
    return [_stroke(length - 10, REPAIR, 18, stroke_linecap="round")]


def _tie(length: float) -> list[Element]:
    return [_stroke(length, QUIET, 2.5, stroke_dasharray="0.1 7", stroke_linecap="round")]


def _missing(length: float) -> list[Element]:
    return [_stroke(length, FAULT, 2, stroke_dasharray="8 7")]


def _contradicted(length: float) -> list[Element]:
    return [_stroke(length - 24, FAULT, 3.5), _head(length / 2, FAULT), _head(-length / 2, FAULT)]


_UNWON = {"tie": _tie, "missing": _missing, "contradicted": _contradicted}


def _badge(lettering: Lettering) -> list[Element]:
    outline = box(max(28, lettering.width + 12), 26, rx=13, fill=FAULT, stroke=PAPER, stroke_width=2)
    return [outline, *lettering.drawn(fill=PAPER, font_weight="bold", text_anchor="middle")]


def _keys(scene: Scene) -> list[Key]:
    faults = set(scene.faults.values())
    keys = [
        (any(map(any, scene.margins)), Key(_arrow(38, QUIET, 2.5), "From winner to loser")),
        (scene.ties, Key(_tie(36), "Tie")),
        ("missing" in faults, Key(_missing(38), "No rule")),
        ("contradicted" in faults, Key(_contradicted(42), "Rules disagree")),
        (scene.unbalanced, Key(_badge(Lettering([scene.unbalanced_sign], 15)), scene.unbalanced_meaning)),
        (scene.changes, Key(_band(32), "Suggested repair")),
    ]
    return [key for shown, key in keys if shown]
