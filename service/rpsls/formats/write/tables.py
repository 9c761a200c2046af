"""A game as a table: a matrix for spreadsheets, and what each move beats and loses to for a README."""

import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import StringIO

from rpsls.balance.scores import require_in_range, score
from rpsls.formats.write.quoting import escaped, heading
from rpsls.rules.document import PLAIN_VERB, UNIT, Pair, decimal
from rpsls.rules.game import SymmetricGame

_OUTCOMES = {UNIT: "win", 0: "draw", -UNIT: "lose"}


def as_csv(game: SymmetricGame, out_of: float | None = None, verbs: bool = False) -> str:
    # A spreadsheet would run these as formulas, and hides one leading apostrophe.
    names = [f"'{name}" if name[0] in "=+-@'" else name for name in game.names]
    sheet = StringIO()
    csv.writer(sheet, lineterminator="\n").writerows(_chart(game, names, out_of, game.verbs if verbs else {}))
    text = sheet.getvalue()
    # Excel reads UTF-8 only after a byte order mark.
    return text if text.isascii() else f"\ufeff{text}"


def as_markdown_chart(game: SymmetricGame, out_of: float | None, verbs: bool) -> str:
    worded = {pair: escaped(verb) for pair, verb in game.verbs.items() if verbs}
    top, *rows = _chart(game, [escaped(name) for name in game.names], out_of, worded)
    return heading(game.rule_set.name) + "".join(map(_row, [top, ["---"] * len(top), *rows]))


def as_markdown(game: SymmetricGame) -> str:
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
    game: SymmetricGame, names: Sequence[str], out_of: float | None, verbs: Mapping[Pair, str]
) -> Iterator[list[str]]:
    """Row against column. A verb follows the winner's cell, where it cannot be taken for a formula."""
    require_in_range(game, out_of)
    plain = not out_of and all(rule.weight == 1 for rule in game.rule_set.rules)

    def cell(i: int, j: int) -> str:
        margin, verb = game.margins[i][j], verbs.get((i, j), PLAIN_VERB)
        result = _OUTCOMES[margin] if plain else score(margin, out_of) if out_of else decimal(margin / UNIT)
        return result if verb == PLAIN_VERB else f"{result}: {verb}"

    subject = "Row" if plain else f"Row's score out of {decimal(out_of)}" if out_of else "Row's margin"
    yield [f"{subject} against column", *names]
    for i, name in enumerate(names):
        yield [name, *(cell(i, j) for j in range(len(names)))]


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |\n"
