"""An estimate as an SVG picture: a row for each move, best first, with its win rate and its share of optimal play."""

from collections.abc import Iterable, Iterator
from math import ceil
from typing import NamedTuple
from xml.etree.ElementTree import Element

from rpsls.balance.estimate import DOUBTFUL, Estimate, MoveEstimate
from rpsls.formats.write.figures import DEAD_MEANS, SHARE_MEANS, chance
from rpsls.formats.write.picture.lettering import Lettering, ems, fit
from rpsls.formats.write.picture.page import Page
from rpsls.formats.write.picture.svg import FAULT, INK, PAPER, QUIET, Key, Value, box, element, number, placed
from rpsls.text import counted, percent

_TITLE = "Win rates and optimal play"
_BLUE, _PALE_BLUE, _AMBER, _STRIPE, _GRID = "#1f5fa8", "#a9c6e8", "#a35a00", "#f4f6f9", "#dde2ea"
_TYPE = 14
_PLOT = 220
# Where each column ends or each plot starts, measured from the end of the names.
_GAMES, _RATE, _RATES, _SHARE, _SHARES, _CHANCE, _WIDTH = 70, 140, 162, 462, 484, 770, 850
_TICKS = (0.01, 0.02, 0.05, 0.1, 0.25)


class _Axis(NamedTuple):
    """A scale of parts from 0 to 1, which starts at `left` on the page."""

    left: float
    low: float
    high: float
    step: float

    def at(self, part: float) -> float:
        return self.left + _PLOT * (min(max(part, self.low), self.high) - self.low) / (self.high - self.low)

    @property
    def ticks(self) -> list[float]:
        return [self.low + self.step * tick for tick in range(round((self.high - self.low) / self.step) + 1)]


def ranking(estimate: Estimate, *, plain: bool = False) -> str:
    """`plain` leaves dead and doubtful moves unmarked."""
    moves = estimate.moves
    names = min(260, max(70, _TYPE * max(ems(move.label) for move in moves) + 8))
    pitch = 30 if len(moves) <= 16 else 24 if len(moves) <= 40 else 20
    rates, shares = _axes(moves)
    height = pitch * len(moves)

    parts = [
        element("rect", x=-names - 8, y=row * pitch, width=names + _WIDTH + 8, height=pitch, fill=_STRIPE)
        for row in range(0, len(moves), 2)
    ]
    parts += [*_grid(rates, height), *_grid(shares, height), _upright(rates.at(0.5), height, QUIET), *_headings(names)]
    for row, move in enumerate(moves):
        name = fit(move.label, names, pitch - 2, _TYPE).drawn(-names)
        parts.append(placed([*name, *_row(move, rates, shares, plain)], complex(0, (row + 0.5) * pitch)))

    page = Page(names + _WIDTH + 8)
    page.write(Lettering([_TITLE], 26), font_weight="bold")
    games = f"{counted(estimate.games, 'game')} among " if estimate.games else ""
    page.write(Lettering([games + counted(len(moves), "move")], 15), fill=QUIET)
    page.add(placed(parts, complex(names + 8 - page.width / 2, 62)), height + 92)
    page.legend(_keys(estimate))
    for note in _notes(estimate, plain):
        page.write(fit(note, page.width, 48, 13), fill=QUIET)
    return page.finished(_TITLE)


def _axes(moves: list[MoveEstimate]) -> tuple[_Axis, _Axis]:
    """Moves with too few games for a share may run off the scale, so that they do not squeeze the others."""
    ranked = [move for move in moves if move.share is not None] or moves
    rates = _known(rate for move in ranked for rate in (move.win_rate_low, move.win_rate, move.win_rate_high))
    reach, rate_step = _rounded_up(max(abs(rate - 0.5) for rate in rates), 3)
    shares = _known(share for move in moves for share in (move.share, move.share_high))
    top, share_step = _rounded_up(max(shares, default=1), 6)
    return _Axis(_RATES, 0.5 - reach, 0.5 + reach, rate_step), _Axis(_SHARES, 0, top, share_step)


def _known(parts: Iterable[float | None]) -> list[float]:
    return [part for part in parts if part is not None]


def _rounded_up(part: float, most_steps: int) -> tuple[float, float]:
    """The end of an axis that holds this part, and its step."""
    step = next(step for step in _TICKS if part <= step * most_steps)
    return step * max(ceil(part / step), 1), step


def _grid(axis: _Axis, height: float) -> Iterator[Element]:
    for tick in axis.ticks:
        yield _upright(axis.at(tick), height, _GRID)
        for y in -10, height + 12:
            yield from Lettering([f"{abs(tick):.0%}"], 11).drawn(axis.at(tick), y, text_anchor="middle", fill=QUIET)


def _upright(x: float, height: float, colour: str) -> Element:
    return element("path", d=f"M{number(x)} 0v{number(height)}", stroke=colour)


def _headings(names: float) -> Iterator[Element]:
    for text, x, anchor in (
        ("Move", -names, "start"),
        ("Games", _GAMES, "end"),
        ("Win rate against the opponents it met", _RATE - 42, "start"),
        ("Share of optimal play", _SHARE - 42, "start"),
        ("Chance it is played", _WIDTH - 8, "end"),
    ):
        yield from Lettering([text], 13).drawn(x, -32, text_anchor=anchor, font_weight="bold")


def _row(move: MoveEstimate, rates: _Axis, shares: _Axis, plain: bool) -> Iterator[Element]:
    colour = INK if move.share is not None else QUIET
    games = "-" if move.games is None else f"{move.games:,}"
    figures = {_GAMES: games, _RATE: percent(move.win_rate), _SHARE: percent(move.share)}
    for x, text in (figures | {_CHANCE: chance(move.chance_played)}).items():
        yield from fit(text, 62, 18, 13, split=False).drawn(x, text_anchor="end", fill=colour)
    if move.win_rate is not None:
        ink = _BLUE if move.share is not None else QUIET
        yield from _interval(rates, move.win_rate_low, move.win_rate_high, stroke=ink, stroke_width=2)
        if rates.low <= move.win_rate <= rates.high:
            yield placed([_dot(ink)], rates.at(move.win_rate))
    if move.share is not None:
        yield element(
            "rect", x=shares.left, y=-6, width=shares.at(move.share) - shares.left, height=12, fill=_PALE_BLUE
        )
        yield from _interval(shares, move.share_low, move.share_high, stroke=_BLUE, stroke_width=2)
    if not plain and (move.dead or move.doubtful):
        yield placed(_tag("dead", FAULT) if move.dead else _tag("doubtful", _AMBER), _CHANCE + 42)


def _interval(axis: _Axis, low: float | None, high: float | None, **style: Value) -> Iterator[Element]:
    """With a cap at each end that is on the scale, and an arrowhead at one that is not."""
    if low is not None and high is not None and low < high:
        start, end = number(axis.at(low)), number(axis.at(high))
        left = f"M{start} -4v8" if low >= axis.low - 1e-9 else f"M{start} 0m5 -4l-5 4l5 4"
        right = f"M{end} -4v8" if high <= axis.high + 1e-9 else f"M{end} 0m-5 -4l5 4l-5 4"
        yield element("path", d=f"{left}M{start} 0H{end}{right}", fill="none", **style)


def _dot(colour: str) -> Element:
    return element("circle", r=4.5, fill=colour, stroke=PAPER)


def _tag(word: str, colour: str) -> list[Element]:
    lettering = Lettering([word], 11)
    words = lettering.drawn(text_anchor="middle", fill=PAPER, font_weight="bold")
    return [box(lettering.width + 18, 16, rx=8, fill=colour), *words]


def _keys(estimate: Estimate) -> list[Key]:
    line = element("path", d="M-16 -4v8M-16 0H16M16 -4v8", stroke=_BLUE, stroke_width=2)
    keys = [Key([placed([_dot(_BLUE)], 12)], "Win rate"), Key([box(32, 12, fill=_PALE_BLUE)], "Share")]
    return [*keys, Key([line], "90% interval")] if estimate.games else keys


def _notes(estimate: Estimate, plain: bool) -> Iterator[str]:
    if estimate.samples:
        yield SHARE_MEANS
        if not plain and any(move.dead or move.doubtful for move in estimate.moves):
            yield f"Dead: {DEAD_MEANS}. Doubtful: under {DOUBTFUL:.0%}."
    yield from estimate.notes
