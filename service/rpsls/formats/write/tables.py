"""A game as a table: a matrix for spreadsheets, and what each move beats and loses to for a README."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from io import StringIO

from rpsls.balance.multipliers import Multipliers
from rpsls.balance.scores import require_in_range, score
from rpsls.formats.write.quoting import escaped, heading, quoted
from rpsls.rules.document import PLAIN_VERB, UNIT, decimal
from rpsls.rules.game import FIRST, SECOND, Game, SymmetricGame

MULTIPLIERS_CORNER = "Row's multiplier against column"

_OUTCOMES = {UNIT: "win", 0: "draw", -UNIT: "lose"}
# Any other name of a side is quoted, so that the corner can be taken apart again.
_PLAIN_SIDE = re.compile(r"\w+(?:[ -]\w+)*")


def as_csv(game: Game, multipliers: Multipliers | None, *, verbs: bool) -> str:
    sheet = StringIO()
    # A verb follows the winner's cell, where it cannot be taken for a formula.
    csv.writer(sheet, lineterminator="\n").writerows(_chart(game, multipliers, _inert, str, verbs=verbs))
    text = sheet.getvalue()
    # Excel reads UTF-8 only after a byte order mark.
    return text if text.isascii() else f"\ufeff{text}"


def as_markdown(game: Game, multipliers: Multipliers | None, *, verbs: bool) -> str:
    """A chart, unless lists of opponents can say it all."""
    if isinstance(game, SymmetricGame) and not (game.rule_set.out_of or verbs or multipliers):
        return _opponents(game)
    top, *rows = _chart(game, multipliers, escaped, escaped, verbs=verbs)
    return heading(game.rule_set.name) + "".join(map(_row, [top, ["---"] * len(top), *rows]))


def _opponents(game: SymmetricGame) -> str:
    names = [escaped(name) for name in game.names]
    columns = {"Beats": 1, "Loses to": -1} | ({"Ties with": 0} if game.rule_set.ties else {})

    def opponents(i: int, sign: int) -> str:
        return ", ".join(
            names[j] + ("" if abs(margin) in (0, UNIT) else f" (by {decimal(abs(margin) / UNIT)})")
            for j, margin in enumerate(game.margins[i])
            if j != i and (margin > 0) - (margin < 0) == sign
        )

    return "".join(
        [
            heading(game.rule_set.name),
            _row(["Move", *columns]),
            _row(["---"] * (len(columns) + 1)),
            *(_row([name, *(opponents(i, sign) for sign in columns.values())]) for i, name in enumerate(names)),
        ]
    )


def _chart(
    game: Game,
    multipliers: Multipliers | None,
    spell_move: Callable[[str], str],
    spell: Callable[[str], str],
    *,
    verbs: bool,
) -> Iterator[list[str]]:
    """Row against column. The corner says what the cells are."""
    if multipliers:
        names = list(map(spell_move, game.rosters[FIRST].names))
        yield [MULTIPLIERS_CORNER, *names]
        yield from ([name, *map(decimal, row)] for name, row in zip(names, multipliers, strict=True))
        return
    out_of = game.rule_set.out_of
    require_in_range(game, out_of)
    unit = f"score out of {decimal(out_of)}" if out_of else "margin"
    if isinstance(game, SymmetricGame):
        plain = not out_of and all(rule.weight == 1 for rule in game.rule_set.rules)
        corner, worded = "Row against column" if plain else f"Row's {unit} against column", game.verbs if verbs else {}
    else:
        sides = " \\ ".join(name if _PLAIN_SIDE.fullmatch(name) else quoted(name) for name in map(str, game.side_names))
        plain, corner, worded = False, f"{spell(sides)}: row's {unit}", {}

    def cell(margin: int, verb: str) -> str:
        result = _OUTCOMES[margin] if plain else score(margin, out_of) if out_of else decimal(margin / UNIT)
        return result if verb == PLAIN_VERB else f"{result}: {spell(verb)}"

    yield [corner, *map(spell_move, game.rosters[SECOND].names)]
    for i, (name, row) in enumerate(zip(game.rosters[FIRST].names, game.payoffs[FIRST], strict=True)):
        yield [spell_move(name), *(cell(margin, worded.get((i, j), PLAIN_VERB)) for j, margin in enumerate(row))]


def _inert(name: str) -> str:
    """A spreadsheet would run these as formulas, and hides one leading apostrophe."""
    return f"'{name}" if name[0] in "=+-@'" else name


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |\n"
