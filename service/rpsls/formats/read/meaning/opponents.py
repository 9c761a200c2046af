"""A move's list of opponents, however it is written."""

import re
from collections import Counter
from collections.abc import Iterator

from rpsls.formats.read.meaning.cells import Cell, named
from rpsls.formats.read.meaning.chart import read_chart
from rpsls.formats.read.meaning.columns import FIGURES, as_cell, figure_of, roles_among
from rpsls.formats.read.meaning.moves import Moves
from rpsls.formats.read.meaning.numbers import is_result, most, number_of, weight_of
from rpsls.formats.read.meaning.results import is_log, read_log
from rpsls.formats.read.meaning.rulebook import Rulebook
from rpsls.formats.read.meaning.vocabulary import LOSS, NOTHING, TIE, WIN, has, heading_for, phrase_of, says, side_of
from rpsls.formats.read.options import Unreadable, quoted, some
from rpsls.formats.read.syntax.markdown import unescaped
from rpsls.formats.read.syntax.parts import Fields, Items, Node, Text, texts
from rpsls.rules.document import MAX_MOVES, MAX_PAIRS
from rpsls.rules.names import fold
from rpsls.text import MAX_NAME

_PART = re.compile(r"(?:\\.|\([^()]{0,256}\)|[^,;\n、，])++")
_JOINT = re.compile(r"(?:^| )(?:and|or) |(?<!\\)[&/|+]", re.IGNORECASE)
_ASIDE = re.compile(r"((?:\\.|[^\\(])++)\((by )?([^()]*)\)")
_DETAILS = ("verb", "result", "weight")


def read_lists(cells: list[Cell], side: int | None, book: Rulebook, key: str = "", question: str | None = None) -> None:
    """Take what is under one key as wins, losses or ties. With no side, the remarks or the caller must say which."""
    if side is None and (book.options.codes or most(is_result(cell.text) for cell in cells)):
        read_cells(cells, book, key)
        return
    cells = _without_strangers(cells, book) if book.moves.declared else cells
    sides = [phrase_of(move, text, opponent.text) for move, opponent, text, _ in cells]
    if side is None:
        spoken = cells and not key and all(said is not None for said, _ in sides)
        side = WIN if spoken else book.direction("Each move is taken to beat those after it.", question=question)
    if not any(cell.text for cell in cells) and is_log([(min(cell.pair), max(cell.pair)) for cell in cells], book):
        read_log(named((cell._replace(text="win") for cell in cells), book), side, book)
        return
    own_verb = key if says(key, "vivid") else None
    for (move, opponent, text, weight), (said, verb) in zip(cells, sides, strict=True):
        if (number := number_of(text)) is None:
            margin = weight_of(opponent.saying(weight))
            book.add(move, side if key or said is None else said, opponent, verb if text else own_verb, margin)
        elif number:
            book.add(move, side, opponent, own_verb, float(number))
    does = {WIN: "beats", LOSS: "loses to", TIE: "ties with"}[side]
    clause = f"the moves that it {does}" + (f" under {quoted(key)}" if key else "")
    book.how = f"{book.how}, and {clause}" if book.how else f"each move with {clause}"


def _without_strangers(cells: list[Cell], book: Rulebook) -> list[Cell]:
    """A name that is in everyone's list is no slip. It is a detail such as a picture, or a move that beats nothing."""
    strangers = {(c.move, fold(c.opponent.text)): c for c in cells if not book.moves.find(c.opponent.text)}
    counts, owners = Counter(name for _, name in strangers), len({cell.move for cell in cells})
    everywhere = {name: c for (_, name), c in reversed(strangers.items()) if counts[name] == owners > 1}
    details = [name for name, c in everywhere.items() if c.text and (says(name, "name", "id") or "." in c.text[:-1])]
    book.ignore("keys", details)
    for name, cell in reversed(everywhere.items()):
        if name not in details and not book.moves.resemble(name):
            book.moves.declare(cell.opponent)
    return [cell for cell in cells if not details or fold(cell.opponent.text) not in details]


def read_cells(cells: list[Cell], book: Rulebook, corner: str) -> None:
    """Take the remarks as a chart. Once that is whole, any other entry is not about a move."""
    size, known = len(book.moves.drafts), [cell for cell in cells if book.moves.find(cell.opponent.text)]
    if book.moves.declared and sum(book.moves.find(c.opponent.text) != c.move for c in known) == size * (size - 1):
        book.ignore("keys", (cell.opponent.text for cell in cells if not book.moves.find(cell.opponent.text)))
        cells = known
    read_chart(cells, book, corner)


def entries(move: str, node: Node, book: Rulebook) -> Iterator[Cell]:
    match node:
        case Text():
            verb = ""
            for opponent, remark, weight in _written(node, book.moves):
                # In `loses to Paper, Spock` the verb holds until the next one.
                verb = remark or (verb if verb and side_of(verb) in (LOSS, TIE) else "")
                yield Cell(move, node.saying(opponent), verb, weight)
        case Items():
            for item in node.items:
                yield from entries(move, item, book)
        case Fields(pairs) if any(book.moves.find(key.text) for key, _ in pairs) or not any(
            has(key.text, "opponent") or says(key.text, "name", "id", *_DETAILS) for key, _ in pairs
        ):
            yield from (Cell(move, key, *details(value, book)) for key, value in pairs)
        case Fields():
            yield Cell(move, _opponent(node, book.moves), *details(node, book))


def details(node: Node, book: Rulebook) -> tuple[str, str]:
    """The remark and weight that stand beside an opponent."""
    if isinstance(node, Text):
        return node.text, ""
    if isinstance(node, Items):
        words = [item.text for item in texts(node)] or [""]
        return "-".join(words) if len(words) < 4 and all(map(str.isdecimal, words)) else words[0], ""
    said = {key.text: details(value, book)[0] for key, value in node.pairs}
    keys = {figure_of(key): key for key in reversed(said) if number_of(said[key]) is not None}
    figures = {role: said[key] for role, key in (keys | roles_among(said, book.options)).items() if role in FIGURES}
    verb, result, weight = (said.get(heading_for(kind, said) or "", "") for kind in _DETAILS)
    return as_cell(figures) or result or verb, weight


def _opponent(record: Fields, moves: Moves) -> Text:
    values = [(key.text, v) for key, v in record.pairs if isinstance(v, Text) and not says(key.text, *_DETAILS)]
    telling = [value for key, value in values if has(key, "opponent") and not figure_of(key)]
    candidates = telling or [value for key, value in values if says(key, "name")] or [value for _, value in values]
    known = {name: value for value in candidates if (name := moves.find(value.text))}
    if len(known) > 1 or not candidates:
        keys = some(key.text for key, _ in record.pairs)
        raise Unreadable(f'The entry at {record.place} has the keys {keys}: put its one opponent under "opponent"')
    return next(iter(known.values()), candidates[0])


def _written(cell: Text, moves: Moves) -> Iterator[tuple[str, str, str]]:
    """Each opponent, remark and weight in `Scissors, Lizard (by 2)`, `Scissors and Lizard` or `crushes Scissors`."""
    if cell.escaped is None and moves.find(cell.text):
        yield cell.text, "", ""
        return
    if cell.text.count(",") > MAX_PAIRS:
        raise Unreadable(f"The list at {cell.place} is longer than any rule set needs")
    for part in _PART.findall(cell.escaped or cell.text.replace("\\", "\\\\")):
        name, remark, _ = _entry(part, moves)
        for piece in [part] if moves.find(name) and not _JOINT.search(f"{remark} ") else _JOINT.split(part, MAX_MOVES):
            name, remark, weight = _entry(piece, moves)
            if moves.find(name):
                yield name, remark, weight
            elif len(words := unescaped(piece).split()) > 1 and all(map(moves.find, words)):
                yield from ((word, "", "") for word in words)
            elif fold(name) not in NOTHING:
                yield unescaped(piece), "", ""


def _entry(escaped: str, moves: Moves) -> tuple[str, str, str]:
    text, aside = unescaped(escaped), ""
    if (match := _ASIDE.fullmatch(escaped.strip())) and (match[2] or not moves.find(text)):
        text, aside = unescaped(match[1]), unescaped(match[3])
    remark, weight = ("", aside) if aside[:1].isdigit() else (aside, "")
    words = text.rstrip(".").split()
    if not moves.find(text) and len(text) <= 2 * MAX_NAME and not (words[1:] and all(map(moves.find, words))):
        for start in range(len(words)):
            verb, name = " ".join(words[:start]), " ".join(words[start:])
            # Asking for something like a verb keeps an unknown `Giant Lizard` from being Lizard.
            if moves.find(name) and (not verb or words[0].endswith("s") or side_of(verb) is not None):
                return name, verb or remark, weight
    return text, remark, weight
