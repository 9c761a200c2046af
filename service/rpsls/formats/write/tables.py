"""A game as a table: a matrix for spreadsheets, and what each move beats and loses to for a README."""

import csv
from collections.abc import Iterable
from io import StringIO

from rpsls.formats.write.quoting import escaped, heading
from rpsls.rules.document import UNIT, decimal
from rpsls.rules.game import Game

_OUTCOMES = {UNIT: "win", 0: "draw", -UNIT: "lose"}


def as_csv(game: Game) -> str:
    plain = all(rule.weight == 1 for rule in game.rule_set.rules)
    # A spreadsheet would run these as formulas, and hides one leading apostrophe.
    names = [f"'{name}" if name[0] in "=+-@'" else name for name in game.names]
    sheet = StringIO()
    writer = csv.writer(sheet, lineterminator="\n")
    writer.writerow(["Row against column" if plain else "Row's margin against column", *names])
    for name, row in zip(names, game.margins, strict=True):
        writer.writerow([name, *(_OUTCOMES[margin] if plain else decimal(margin / UNIT) for margin in row)])
    # Excel reads UTF-8 only after a byte order mark.
    return ("" if all(map(str.isascii, names)) else "\ufeff") + sheet.getvalue()


def as_markdown(game: Game) -> str:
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


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |\n"
