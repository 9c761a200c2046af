"""What a file says of one move against another, before it is known whether that is a rule or a result."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rpsls.formats.read.meaning.numbers import DIGITS, is_result, most
from rpsls.formats.read.meaning.rulebook import Rulebook
from rpsls.formats.read.meaning.vocabulary import NOTHING
from rpsls.formats.read.options import Ambiguous, Options, quoted, some
from rpsls.formats.read.syntax.parts import Text
from rpsls.problems import Malformed
from rpsls.rules.names import fold

_PAYOFFS = re.compile(rf"\(?[-+−–]?{DIGITS}, ?[-−–]{DIGITS}\)?")
_SLASHED = re.compile(rf"^({DIGITS}) ?/ ?({DIGITS})$")


class Cell(NamedTuple):
    """A move, an opponent and what is said beside them: a verb, a result or a number. The opponent has the place."""

    move: str
    opponent: Text
    text: str = ""
    weight: str = ""

    @property
    def pair(self) -> tuple[str, str]:
        return self.move, self.opponent.text


def named(cells: Iterable[Cell], book: Rulebook) -> list[Cell]:
    """With each opponent in its move's first spelling."""
    names = ((cell, book.moves.mention(cell.opponent)) for cell in cells)
    return [c if name == c.opponent.text else c._replace(opponent=c.opponent.saying(name)) for c, name in names]


def filled(cells: Sequence[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.move != cell.opponent.text and fold(cell.text) not in NOTHING]


def rewritten(cells: Sequence[Cell], rewrite: Callable[[str], str]) -> list[Cell]:
    new = {text: rewrite(text) for text in {cell.text for cell in cells}}
    return [Cell(cell.move, cell.opponent, new[cell.text]) for cell in cells]


def given_codes(options: Options) -> dict[str, str]:
    """What the caller says that cells mean, by their folded text."""
    given = re.findall(r"(.*?)=([^=,]*+)(?:,|$)", options.codes or "")
    if options.codes and not (given and all(is_result(meaning.strip()) for _, meaning in given)):
        raise Malformed("Give codes as O=win,X=lose: each meaning is win, lose, draw or a number", "codes")
    return {fold(code): meaning.strip() for code, meaning in given}


def decoded(cells: list[Cell], book: Rulebook) -> list[Cell]:
    """With the caller's codes, payoff pairs and slashed scores put in the usual way."""
    texts = dict.fromkeys(cell.text for cell in cells)
    book.offer("codes", texts)
    if codes := given_codes(book.options):
        return rewritten(cells, lambda text: codes.get(fold(text), codes.get(text.removesuffix(".0"), text)))
    # Only a cell like `1,-1` tells that `-1,1` is two payoffs, and not a number with a decimal comma.
    if any(map(_PAYOFFS.fullmatch, texts)):
        return rewritten(cells, lambda text: text.lstrip("(").partition(",")[0])
    slashed = set(filter(_SLASHED.match, texts))
    if slashed - {"1/2", "1/4"} and most(cell.text in slashed for cell in filled(cells)):
        return rewritten(cells, lambda text: _SLASHED.sub(r"\1-\2", text))
    return cells


def report_unreadable(cells: Sequence[Cell], among: int, expected: str, book: Rulebook) -> None:
    """A few cells that cannot be read are findings. Many are a code of the file's own."""
    if len(cells) > max(2, among / 4):
        advice = "Set codes to what they mean, as A=win,B=lose or A=2,B=0.5."
        detail = f"Cells such as {some(cell.text for cell in cells)} are not {expected}. {advice}"
        raise Ambiguous(detail, "codes", book.choices)
    for cell in cells:
        message = f"{quoted(cell.text)}, for {cell.move} against {cell.opponent.text}, is not {expected}"
        book.findings.error("unreadable-cell", message, cell.pair, cell.opponent.place)
