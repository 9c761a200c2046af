"""A move's opponents as matchups, whether they are written in a cell, a list or a mapping."""

import re
from collections.abc import Iterator

from rpsls.formats.read.meaning.moves import Moves
from rpsls.formats.read.meaning.numbers import is_count, number_of
from rpsls.formats.read.meaning.roles import FIGURES, among, as_record, figure_of
from rpsls.formats.read.meaning.rulebook import Matchup, Rulebook
from rpsls.formats.read.meaning.vocabulary import LOSS, NOTHING, TIE, has, heading_for, says, side_of
from rpsls.formats.read.options import Unreadable, some
from rpsls.formats.read.syntax.parts import Fields, Items, Node, Text, limit, texts, unescaped
from rpsls.rules.document import MAX_MOVES, MAX_PAIRS
from rpsls.rules.names import fold
from rpsls.text import MAX_NAME

_PART = re.compile(r"(?>\\.|\([^()]{0,256}\)|[^,;\n、，])++")
_JOINT = re.compile(r"(?:^| )(?:and|or) |(?<!\\)[&/|+]", re.IGNORECASE)
_ASIDE = re.compile(r"((?>\\.|[^\\(])++)\((by )?([^()]*)\)")
_DETAILS = ("verb", "result", "weight")


def entries(move: str, node: Node, book: Rulebook) -> Iterator[Matchup]:
    if isinstance(node, Text):
        verb = ""
        for opponent, remark, weight in _written(node, book.moves):
            # In `loses to Paper, Spock` the verb holds until the next one.
            verb = remark or (verb if verb and side_of(verb) in (LOSS, TIE) else "")
            yield Matchup(move, opponent, node.place, verb, weight)
    elif isinstance(node, Items):
        yield from (cell for item in node.items for cell in entries(move, item, book))
    elif named := _opponent(node, book.moves):
        yield Matchup(move, named.text, named.place, *details(node, book))
    else:
        yield from (
            Matchup(move, key.text, key.place or value.place, *details(value, book)) for key, value in node.pairs
        )


def details(node: Node, book: Rulebook) -> tuple[str, str]:
    """The remark and weight that stand beside an opponent."""
    if isinstance(node, Text):
        return node.text, ""
    if isinstance(node, Items):
        words = [item.text for item in texts(node)] or [""]
        return "-".join(words) if len(words) < 4 and all(map(str.isdecimal, words)) else words[0], ""
    said = {key.text: details(value, book)[0] for key, value in node.pairs}
    if given := among(said, book.options.roles()):
        book.used.add("columns")
    keys = {figure_of(key): key for key in reversed(said) if not said[key] or number_of(said[key]) is not None} | given
    verb, result, weight = (said.get(heading_for(kind, said) or "", "") for kind in _DETAILS)
    record = as_record({role: said[keys[role]] for role in FIGURES if role in keys}, book)
    total = said.get(heading_for("record", said) or "", "")
    return record or result or verb or (total if is_count(total) else ""), weight


def _opponent(record: Fields, moves: Moves) -> Text | None:
    """The opponent that a record is about, unless its keys are themselves opponents."""
    keys = [key.text for key, _ in record.pairs]
    if any(map(moves.find, keys)) or not any(has(k, "opponent") or says(k, "name", "id", *_DETAILS) for k in keys):
        return None
    values = [(key.text, v) for key, v in record.pairs if isinstance(v, Text) and not says(key.text, *_DETAILS)]
    telling = [value for key, value in values if has(key, "opponent") and not figure_of(key)]
    candidates = telling or [value for key, value in values if says(key, "name")] or [value for _, value in values]
    if len(known := {moves.find(value.text): value for value in candidates if moves.find(value.text)}) > 1:
        raise Unreadable(f'The entry at {record.place} has the keys {some(keys)}: put its opponent under "opponent"')
    return next(iter(known.values() or candidates), None)


def _written(cell: Text, moves: Moves) -> Iterator[tuple[str, str, str]]:
    """Each opponent, remark and weight in `Scissors, Lizard (by 2)`, `Scissors and Lizard` or `crushes Scissors`."""
    if cell.escaped is None and moves.find(cell.text):
        yield cell.text, "", ""
        return
    limit(cell.text.count(","), MAX_PAIRS, "names in one list")
    for part in _PART.findall(cell.escaped or cell.text.replace("\\", "\\\\")):
        name, remark, _ = _entry(part, moves)
        for piece in [part] if moves.find(name) and not _JOINT.search(f"{remark} ") else _JOINT.split(part, MAX_MOVES):
            if moves.find((entry := _entry(piece, moves))[0]):
                yield entry
            elif fold(entry[0]) not in NOTHING:
                words = unescaped(piece).split()
                yield from ((name, "", "") for name in (words if all(map(moves.find, words)) else [unescaped(piece)]))


def _entry(escaped: str, moves: Moves) -> tuple[str, str, str]:
    text, aside = unescaped(escaped), ""
    if (match := _ASIDE.fullmatch(escaped.strip())) and (match[2] or not moves.find(text)):
        text, aside = unescaped(match[1]), unescaped(match[3])
    remark, weight = ("", aside) if aside[:1].isdigit() else (aside, "")
    words = text.rstrip(".").split()
    if not moves.find(text) and len(text) <= 2 * MAX_NAME and not (words[1:] and all(map(moves.find, words))):
        for verb, name in ((" ".join(words[:start]), " ".join(words[start:])) for start in range(len(words))):
            # Asking for something like a verb keeps an unknown `Giant Lizard` from being Lizard.
            if moves.find(name) and (not verb or words[0].endswith("s") or side_of(verb) is not None):
                return name, verb or remark, weight
    return text, remark, weight
