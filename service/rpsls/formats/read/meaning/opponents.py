"""A move's list of opponents, however it is written."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rpsls.formats.read.meaning.cells import Cell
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


class Entry(NamedTuple):
    """An opponent, with whatever is said beside it: a verb, a result or a number."""

    opponent: Text
    remark: str = ""
    weight: str = ""


Lists = list[tuple[str, Entry]]
"""Every entry under one key, each with the move whose list it is in."""


def read_lists(lists: Lists, side: int | None, book: Rulebook, key: str = "", question: str | None = None) -> None:
    """Take each move's entries as wins, losses or ties. With no side, their remarks or the caller must say which."""
    if side is None and (book.options.codes or most(is_result(entry.remark) for _, entry in lists)):
        return read_cells(lists, book, key)
    lists = _without_strangers(lists, book) if book.moves.declared else lists
    if side is None:
        sides = (phrase_of(move, e.remark, e.opponent.text)[0] if e.remark else None for move, e in lists)
        spoken = lists and not key and None not in sides
        side = WIN if spoken else book.direction("Each move is taken to beat those after it.", question=question)
    pairs = [(min(move, e.opponent.text), max(move, e.opponent.text)) for move, e in lists]
    if not any(entry.remark for _, entry in lists) and is_log(pairs, book):
        return read_log(
            [Cell(move, book.moves.mention(e.opponent), "win", e.opponent) for move, e in lists], side, book
        )
    own_verb = key if says(key, "vivid") else None
    for move, (opponent, remark, weight) in lists:
        if (number := number_of(remark)) is None:
            said, verb = phrase_of(move, remark, opponent.text) if remark else (None, own_verb)
            book.add(move, side if key or said is None else said, opponent, verb, weight_of(opponent.saying(weight)))
        elif number:
            book.add(move, side, opponent, own_verb, float(number))
    does = {WIN: "beats", LOSS: "loses to", TIE: "ties with"}[side]
    clause = f"the moves that it {does}" + (f" under {quoted(key)}" if key else "")
    book.how = f"{book.how}, and {clause}" if book.how else f"each move with {clause}"
    return None


def _without_strangers(lists: Lists, book: Rulebook) -> Lists:
    """A name that is in everyone's list is no slip. It is a detail such as a picture, or a move that beats nothing."""
    strangers = {(move, fold(e.opponent.text)): e for move, e in lists if not book.moves.find(e.opponent.text)}
    counts, owners = Counter(name for _, name in strangers), len({move for move, _ in lists})
    everywhere = {name: e for (_, name), e in reversed(strangers.items()) if counts[name] == owners > 1}
    details = [
        name for name, e in everywhere.items() if e.remark and (says(name, "name", "id") or "." in e.remark[:-1])
    ]
    book.ignore("keys", details)
    for name, entry in reversed(everywhere.items()):
        if name not in details and not book.moves.resemble(name):
            book.moves.declare(entry.opponent)
    return [(move, entry) for move, entry in lists if not details or fold(entry.opponent.text) not in details]


def read_cells(lists: Lists, book: Rulebook, corner: str) -> None:
    """Take the entries' remarks as a chart. Once that is whole, any other entry is not about a move."""
    size, known = len(book.moves.drafts), [(m, e) for m, e in lists if book.moves.find(e.opponent.text)]
    if book.moves.declared and sum(book.moves.find(e.opponent.text) != m for m, e in known) == size * (size - 1):
        book.ignore("keys", (entry.opponent.text for _, entry in lists if not book.moves.find(entry.opponent.text)))
        lists = known
    read_chart([Cell(m, book.moves.mention(e.opponent), e.remark, e.opponent) for m, e in lists], book, corner)


def entries(node: Node, book: Rulebook) -> Iterator[Entry]:
    match node:
        case Text():
            verb = ""
            for entry in _written(node, book.moves):
                # In `loses to Paper, Spock` the verb holds until the next one.
                verb = entry.remark or (verb if verb and side_of(verb) in (LOSS, TIE) else "")
                yield entry._replace(remark=verb)
        case Items():
            for item in node.items:
                yield from entries(item, book)
        case Fields(pairs) if any(book.moves.find(key.text) for key, _ in pairs) or not any(
            has(key.text, "opponent") or says(key.text, "name", "id", *_DETAILS) for key, _ in pairs
        ):
            yield from (Entry(key, *details(value, book)) for key, value in pairs)
        case Fields():
            yield Entry(_opponent(node, book.moves), *details(node, book))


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


def _written(cell: Text, moves: Moves) -> Iterator[Entry]:
    """`Scissors, Lizard (by 2)`, `Scissors and Lizard`, `crushes Scissors` or `Scissors (crushes)`."""
    if cell.escaped is None and moves.find(cell.text):
        yield Entry(cell)
        return
    if cell.text.count(",") > MAX_PAIRS:
        raise Unreadable(f"The list at {cell.place} is longer than any rule set needs")
    for part in _PART.finditer(cell.escaped or cell.text.replace("\\", "\\\\")):
        whole = _entry(part[0], cell, moves)
        single = moves.find(whole.opponent.text) and not _JOINT.search(whole.remark + " ")
        for piece in [part[0]] if single else _JOINT.split(part[0], MAX_MOVES):
            entry = whole if single else _entry(piece, cell, moves)
            if moves.find(entry.opponent.text):
                yield entry
            elif len(words := unescaped(piece).split()) > 1 and all(map(moves.find, words)):
                yield from (Entry(cell.saying(word)) for word in words)
            elif fold(entry.opponent.text) not in NOTHING:
                yield Entry(cell.saying(unescaped(piece)))


def _entry(escaped: str, cell: Text, moves: Moves) -> Entry:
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
                return Entry(cell.saying(name), verb or remark, weight)
    return Entry(cell.saying(text), remark, weight)
