"""A move's opponents as matchups, whether they are written in a cell, a list or a mapping."""

import re
from collections.abc import Iterator, Sequence

from rpsls.formats.read.language.vocabulary import LOSS, NOTHING, TIE, figure_of, has, heading_for, says, side_of
from rpsls.formats.read.moves import Moves
from rpsls.formats.read.options import Unreadable, some
from rpsls.formats.read.shapes import Matchup
from rpsls.formats.read.syntax.parts import Fields, Items, Node, Text, limit, texts, unescaped
from rpsls.rules.document import MAX_MOVES, MAX_PAIRS
from rpsls.rules.names import fold
from rpsls.text import MAX_NAME

_PART = re.compile(r"(?>\\.|\([^()]{0,256}\)|[^,;\n、，])++")
_JOINT = re.compile(r"(?:^| )(?:and|or) |(?<!\\)[&/|+]", re.IGNORECASE)
_ASIDE = re.compile(r"((?>\\.|[^\\(])++)\((by )?([^()]*)\)")
_DETAILS = ("verb", "result", "weight")

Entry = tuple[Matchup, Sequence[tuple[Text, Text]]]  # With the other fields of its record, if it has one.


def entries(move: str, node: Node, moves: Moves, *, is_item: bool = False) -> Iterator[Entry]:
    if isinstance(node, Text):
        verb = ""
        for opponent, remark, weight in _written(node, moves):
            # In `loses to Paper, Spock` the verb holds until the next one.
            verb = remark or (verb if verb and side_of(verb) in (LOSS, TIE) else "")
            yield Matchup(move, opponent, node.place, verb, weight), ()
    elif is_item and len(pair := texts(node)) == 2 and not all(moves.find(each.text) for each in pair):
        said, name = pair[::-1] if moves.find(pair[0].text) else pair  # As in `["crushes", "Scissors"]`.
        yield Matchup(move, name.text, name.place, said.text), ()
    elif isinstance(node, Items):
        yield from (entry for item in node.items for entry in entries(move, item, moves, is_item=True))
    elif named := _opponent(node, moves):
        yield _described(move, named, Fields([pair for pair in node.pairs if pair[1] is not named], node.place))
    else:
        yield from (_described(move, key if key.place else Text(key.text, v.place), v) for key, v in node.pairs)


def _described(move: str, opponent: Text, node: Node) -> Entry:
    if not isinstance(node, Fields):
        return Matchup(move, opponent.text, opponent.place, flat(node).text), ()
    details = [(key, flat(value)) for key, value in node.pairs]
    said = {key.text: value.text for key, value in details}
    verb, result, weight = (said.get(heading_for(kind, said) or "", "") for kind in _DETAILS)
    return Matchup(move, opponent.text, opponent.place, result or verb, weight), details


def flat(node: Node) -> Text:
    """A value as one text. `[3, 1, 0]` is a record, and of other lists the first item counts."""
    words = [item.text for item in texts(node)] or [""]
    is_record = len(words) < 4 and all(map(str.isdecimal, words))
    return node if isinstance(node, Text) else Text("-".join(words) if is_record else words[0], node.place)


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
