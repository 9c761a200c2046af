"""A rule set as an SVG picture, valid or not. It has no style sheet or script, so it looks the same everywhere."""

from collections.abc import Iterator, Sequence
from itertools import chain
from math import ceil
from xml.etree.ElementTree import Element, tostring

from rpsls.balance.budget import UNLIMITED, Budget, OutOfTime
from rpsls.balance.repair import repair
from rpsls.formats.write.changes import worded
from rpsls.formats.write.picture import circle, grid
from rpsls.formats.write.picture.lettering import FONT, Lettering, ems, fit
from rpsls.formats.write.picture.scene import Scene
from rpsls.formats.write.picture.svg import FAULT, INK, PAPER, QUIET, Key, element, placed
from rpsls.rules.review import Review
from rpsls.text import counted

_BORDER = 28
_NARROWEST = 440
# A figure wider than this is shown shrunk, so the words round it are enlarged to match.
_PAGE = 900
_SAMPLE = 44
_MAX_LISTED = 6
_DRAWN_ERRORS = ("missing-pair", "contradiction")


def picture(review: Review, budget: Budget = UNLIMITED, *, plain: bool = False) -> str:
    """`plain` leaves unbalanced moves and repair changes unmarked. So does a spent budget, for the changes."""
    try:
        changes = [] if plain else repair(review, budget).changes
    except OutOfTime:
        changes = []
    scene, rule_set = Scene(review, changes, plain=plain), review.rule_set
    figure = circle.circle(scene) if len(scene.names) <= circle.MAX_MOVES else grid.grid(scene)
    zoom = max(1, figure.width / _PAGE)
    page = _Page(max(_NARROWEST, figure.width / zoom))

    if rule_set.name:
        page.write(fit(rule_set.name, page.width, 48, 28), font_weight="bold")
        page.height += 20
    shrunk = element("g", figure.parts, transform=f"scale({1 / zoom:.5g})")
    page.add(placed([shrunk], -figure.width / zoom / 2), figure.height / zoom + 20)
    for row in _rows(figure.keys, page.width):
        page.add(row, 32)
    if unseen := [f for f in review.findings if f.severity == "error" and f.code not in _DRAWN_ERRORS]:
        page.write(fit(unseen[0].message, page.width, 60, 15), fill=FAULT)
    for note in *figure.notes, *_changes(scene):
        page.write(fit(note, page.width, 60, 15))
    if rule_set.credit:
        page.write(fit(rule_set.credit, page.width, 60, 13), fill=QUIET)
    return page.finished(rule_set.name or f"A game of {counted(len(scene.names), 'move')}", zoom)


class _Page:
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

    def finished(self, title: str, zoom: float) -> str:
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


def _changes(scene: Scene) -> list[str]:
    changes = list(chain(*scene.changes.values()))
    if len(changes) > _MAX_LISTED:
        return [f"The repair makes {counted(len(changes), 'change')}"]
    return [worded(change) for change in changes]
