"""A rule set as an SVG picture, valid or not. It has no style sheet or script, so it looks the same everywhere."""

from itertools import chain

from msgspec.structs import replace

from rpsls.balance.budget import UNLIMITED, Budget, OutOfTime
from rpsls.balance.multipliers import CellChange, Multipliers
from rpsls.balance.repair import Repair, repair
from rpsls.formats.write.changes import worded, worded_cells
from rpsls.formats.write.picture import circle, grid, sides
from rpsls.formats.write.picture.lettering import fit
from rpsls.formats.write.picture.page import Page
from rpsls.formats.write.picture.scene import Scene
from rpsls.formats.write.picture.svg import FAULT, QUIET, Figure, element, placed
from rpsls.rules.document import UNIT, margin_of
from rpsls.rules.review import AnyReview, TwoSidedReview
from rpsls.text import counted

_NARROWEST = 440
# A figure wider than this is shown shrunk, so the words round it are enlarged to match.
_PAGE = 900
_MAX_LISTED = 6
_DRAWN_ERRORS = ("missing-pair", "contradiction")


def picture(
    review: AnyReview,
    budget: Budget = UNLIMITED,
    *,
    plain: bool = False,
    out_of: float | None = None,
    multipliers: Multipliers | None = None,
) -> str:
    """`plain` leaves out unbalanced moves, repair changes and optimal play. A spent budget leaves out the last two."""
    multipliers = None if out_of else multipliers
    out_of = out_of or review.rule_set.out_of
    if isinstance(review, TwoSidedReview):
        return _framed(sides.sides(review.game(), budget, plain=plain, out_of=out_of), review, "A game with two sides")
    try:
        mended = Repair("skipped") if plain else repair(review, budget, out_of=out_of, multipliers=multipliers)
    except OutOfTime:
        mended = Repair("skipped")
    scene = Scene(review, mended.changes, plain=plain, out_of=out_of)
    # An arrow has one number, and a pair's multipliers are two.
    fits_circle = len(scene.names) <= circle.MAX_MOVES and not multipliers
    figure = circle.circle(scene) if fits_circle else grid.grid(scene, multipliers)
    figure = figure._replace(notes=[*figure.notes, *_changes(scene, mended.cells, multipliers)])
    return _framed(figure, review, f"A game of {counted(len(scene.names), 'move')}")


def _framed(figure: Figure, review: AnyReview, untitled: str) -> str:
    """The figure on a page, with its title, legend, notes and credit."""
    rule_set = review.rule_set
    zoom = max(1, figure.width / _PAGE)
    page = Page(max(_NARROWEST, figure.width / zoom))

    if rule_set.name:
        page.write(fit(rule_set.name, page.width, 48, 28), font_weight="bold")
        page.height += 20
    shrunk = element("g", figure.parts, transform=f"scale({1 / zoom:.5g})")
    page.add(placed([shrunk], -figure.width / zoom / 2), figure.height / zoom + 20)
    page.legend(figure.keys)
    if unseen := [f for f in review.findings if f.severity == "error" and f.code not in _DRAWN_ERRORS]:
        page.write(fit(unseen[0].message, page.width, 60, 15), fill=FAULT)
    for note in figure.notes:
        page.write(fit(note, page.width, 60, 15))
    if rule_set.credit:
        page.write(fit(rule_set.credit, page.width, 60, 13), fill=QUIET)
    return page.finished(rule_set.name or untitled, zoom)


def _changes(scene: Scene, cells: list[CellChange], multipliers: Multipliers | None) -> list[str]:
    changes = list(chain(*scene.changes.values()))
    if (count := len(cells or changes)) > _MAX_LISTED:
        return [f"The repair makes {counted(count, 'change')}"]
    shown = (replace(change, weight=scene.rounded(margin_of(change.weight)) / UNIT) for change in changes)
    return worded_cells(cells, multipliers) or [worded(change, scene.out_of) for change in shown]
