"""A game with two sides as a chart: the first side's moves are the rows, and the second's the columns."""

from contextlib import suppress
from typing import NamedTuple
from xml.etree.ElementTree import Element

from rpsls.balance.budget import Budget, OutOfTime
from rpsls.balance.scores import require_in_range, rounded, score
from rpsls.balance.two_sides import optimal_sides
from rpsls.formats.write.figures import advantage
from rpsls.formats.write.picture.cells import GAP, LOSSES, TIE, WINS, Cells
from rpsls.formats.write.picture.lettering import Lettering, fit
from rpsls.formats.write.picture.svg import INK, QUIET, Figure, Key, placed
from rpsls.rules.document import UNIT, decimal
from rpsls.rules.game import FIRST, SECOND, TwoSidedGame
from rpsls.text import percent

# The band that a side's name stands in.
_BAND = 32
# The least length of that band, however few moves the side has.
_SHORTEST_BAND = 120


def sides(game: TwoSidedGame, budget: Budget, *, plain: bool, out_of: float | None) -> Figure:
    """Each move's share of optimal play stands across the chart from its name."""
    require_in_range(game, out_of)

    def figure(margin: int) -> str:
        if out_of:
            return score(rounded(margin, out_of), out_of)
        return f"{'+' if margin > 0 else '−'}{decimal(abs(margin) / UNIT)}"

    cells = Cells(game.payoffs[FIRST], 64 if game.size <= 8 else 44, figure)
    shares, notes = ([[], []], []) if plain else _optimal_play(game, budget, out_of)
    rows, columns = ([cells.name(name) for name in roster.names] for roster in game.rosters)
    left, right = _row_labels(cells, rows), _row_labels(cells, shares[FIRST], after=True)
    top, bottom = _column_labels(cells, columns), _column_labels(cells, shares[SECOND], after=True)
    parts = [*cells.fills(), *cells.lines(), *cells.signs(), *left.parts, *top.parts, *right.parts, *bottom.parts]

    first, second = game.side_names
    for name, length, at, turn in (
        (first, cells.height, complex(-left.room - _BAND / 2, cells.height / 2), -90),
        (second, cells.width, complex(cells.width / 2, -top.room - _BAND / 2), 0),
    ):
        lettering = fit(name, max(length, _SHORTEST_BAND), _BAND - 6, 17)
        parts.append(placed(lettering.drawn(), at, turn, text_anchor="middle", font_weight="bold"))

    unit = f"score out of {decimal(out_of)}" if out_of else "margin"
    notes.insert(0, f"A cell is {first}'s {unit}." if cells.signed else "A darker cell is a wider margin.")
    looks = [(WINS[-1], "Row wins"), (LOSSES[-1], "Column wins")]
    keys = [Key(cells.sample(look._replace(sign="")), meaning) for look, meaning in looks]
    if not all(map(all, cells.margins)):
        keys.append(Key(cells.sample(TIE), "Tie"))
    corner = complex(_BAND + left.room, _BAND + top.room)
    height = corner.imag + max(cells.height + bottom.room, (cells.height + _SHORTEST_BAND) / 2)
    return Figure(corner.real + cells.width + right.room, height, [placed(parts, corner)], keys, notes)


def _optimal_play(game: TwoSidedGame, budget: Budget, out_of: float | None) -> tuple[list[list[Lettering]], list[str]]:
    """Each side's shares, and what they mean. Neither, if the budget is spent."""
    with suppress(OutOfTime):
        play = optimal_sides(game.payoffs, budget.share(0.5))
        mixes = play.evenest(budget.share(0.7))
        shares = [[Lettering([percent(float(share))], 13) for share in mix.probabilities] for mix in mixes]
        meaning = "A percentage is a move's share of optimal play" + ("." if play.unique else ", which is one of many.")
        return shares, [meaning, advantage(game.rule_set.sides or (), float(play.value), out_of)]
    return [[], []], []


class _Edge(NamedTuple):
    """Labels along one edge of the cells, and how far out they reach."""

    parts: list[Element]
    room: float


def _row_labels(cells: Cells, labels: list[Lettering], *, after: bool = False) -> _Edge:
    x, anchor, ink = (cells.width + GAP, "start", QUIET) if after else (-GAP, "end", INK)
    parts = [
        placed(label.drawn(), complex(x, cells.middle(row)), text_anchor=anchor, fill=ink)
        for row, label in enumerate(labels)
    ]
    return _Edge(parts, max((GAP + label.width for label in labels), default=0))


def _column_labels(cells: Cells, labels: list[Lettering], *, after: bool = False) -> _Edge:
    """They are turned upright unless all fit their columns."""
    y, anchor, ink = (cells.height + GAP, "end", QUIET) if after else (-GAP, "start", INK)
    room, turn = max((label.width for label in labels), default=0), -90
    if labels and room <= cells.cell - 2:
        room, turn, anchor = max(label.height for label in labels), 0, "middle"
        y += room / 2 if after else -room / 2
    parts = [
        placed(label.drawn(), complex(cells.middle(column), y), turn, text_anchor=anchor, fill=ink)
        for column, label in enumerate(labels)
    ]
    return _Edge(parts, GAP + room)
