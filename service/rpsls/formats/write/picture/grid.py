"""A large game as a chart of each row's move against each column's."""

from xml.etree.ElementTree import Element

from rpsls.balance.multipliers import Multipliers
from rpsls.formats.write.changes import multiplier_unit
from rpsls.formats.write.picture.cells import GAP, LOSSES, TIE, WINS, Cells, Look
from rpsls.formats.write.picture.lettering import Lettering
from rpsls.formats.write.picture.scene import Scene
from rpsls.formats.write.picture.svg import FAULT, INK, PAPER, REPAIR, Figure, Key, element, placed
from rpsls.rules.document import decimal

_SELF = Look(PAPER, "")
_FAULTS = {"missing": Look(FAULT, "?", PAPER), "contradicted": Look("#6b0a05", "!", PAPER)}


def grid(scene: Scene, multipliers: Multipliers | None) -> Figure:
    chart = _Chart(scene, multipliers)
    side = chart.width
    names = [chart.name(name) for name in scene.names]
    margin = GAP + max(name.width for name in names)
    nets = {move: Lettering([net], 14 if chart.signed else 12) for move, net in scene.unbalanced.items()}
    beside = max((GAP + net.width for net in nets.values()), default=0)

    parts = [*chart.fills(), *chart.lines(), *chart.repairs(), *chart.signs()]
    for move, name in enumerate(names):
        middle, colour = chart.middle(move), FAULT if move in nets else INK
        # Each of a name's places: where it is, how it is turned, and which end touches the chart.
        places = [(complex(-GAP, middle), 0, "end"), (complex(middle, -GAP), -90, "start")]
        if not chart.signed:
            places += [(complex(side + beside + GAP, middle), 0, "start"), (complex(middle, side + GAP), -90, "end")]
        parts += [placed(name.drawn(), at, turn, text_anchor=anchor, fill=colour) for at, turn, anchor in places]
        if move in nets:
            parts += nets[move].drawn(side + GAP, middle, fill=FAULT, font_weight="bold")
    extent = side + margin * (1 if chart.signed else 2)
    return Figure(extent + beside, extent, [placed(parts, complex(margin, margin))], chart.keys())


class _Chart(Cells):
    """Cells with a draft's faults and its repair marked on them."""

    def __init__(self, scene: Scene, multipliers: Multipliers | None) -> None:
        super().__init__(scene.margins, 38 if scene.weighted else 32, scene.figure if scene.weighted else None)
        self.scene, self.multipliers = scene, multipliers
        self._unit = multiplier_unit(multipliers or [])

    def repairs(self) -> list[Element]:
        corners = [(self.cell * j, self.cell * i) for pair in self.scene.changes for i, j in (pair, pair[::-1])]
        return _frames(corners, self.cell) if corners else []

    def keys(self) -> list[Key]:
        scene, faults = self.scene, set(self.scene.faults.values())
        by = (" by this margin" if self.signed else "; darker is by more") if scene.weighted else ""
        if scene.out_of and self.signed:
            by = f"; the figure is the row's score out of {decimal(scene.out_of)}"
        if self.multipliers and self.signed:
            by = "; the figure is the row's attack on the column"
        win, loss = ("", "") if scene.out_of or self.multipliers else ("+", "−") if scene.weighted else ("W", "L")
        looks = [
            (True, WINS[-1]._replace(sign=win), f"Row beats column{by}"),
            (True, LOSSES[-1]._replace(sign=loss), "Row loses to column"),
            (scene.ties, TIE, "Tie"),
            ("missing" in faults, _FAULTS["missing"], "No rule"),
            ("contradicted" in faults, _FAULTS["contradicted"], "Rules disagree"),
        ]
        keys = [Key(self.sample(look), meaning) for shown, look, meaning in looks if shown]
        if scene.unbalanced:
            sample = Lettering([scene.unbalanced_sign], 18).drawn(fill=FAULT, font_weight="bold", text_anchor="middle")
            keys.append(Key(sample, scene.unbalanced_meaning))
        return [*keys, Key(_frames([(-11, -11)], 22), "Suggested repair")] if scene.changes else keys

    def sign(self, i: int, j: int) -> str:
        return f"{decimal(self.multipliers[i][j])}{self._unit}" if self.multipliers else super().sign(i, j)

    def look(self, i: int, j: int) -> Look:
        fault = self.scene.faults.get((min(i, j), max(i, j)))
        return _SELF if i == j else _FAULTS[fault] if fault else super().look(i, j)


def _frames(corners: list[tuple[int, int]], side: int) -> list[Element]:
    """Yellow edged with black, which shows on dark cells and light ones."""
    path = "".join(f"M{x + 1} {y + 1}h{side - 2}v{side - 2}h{2 - side}z" for x, y in corners)
    return [
        element("path", d=path, fill="none", stroke=colour, stroke_width=width, stroke_linejoin="round")
        for colour, width in ((INK, 5), (REPAIR, 3))
    ]
