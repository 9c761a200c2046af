"""A move's list of opponents, however it is written."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rpsls.formats.read.claims import Claims
from rpsls.formats.read.nodes import Fields, Items, Node, Text
from rpsls.formats.read.options import Unreadable
from rpsls.formats.read.prose import unescaped
from rpsls.formats.read.words import LOSS, NOTHING, ROLES, TIE, plain, side_of, some
from rpsls.rules.document import MAX_MOVES, MAX_PAIRS
from rpsls.rules.names import fold
from rpsls.text import MAX_NAME

_PART = re.compile(r"(?:\\.|\([^()]{0,256}\)|[^,;\n])++")
_JOINT = re.compile(r"(?:^| )(?:and|or) |(?<!\\)[&/|+]", re.IGNORECASE)
_ASIDE = re.compile(r"((?:\\.|[^\\(])++)\((by )?([^()]*)\)")
_OPPONENT_KEY = re.compile(r"\b(?:other|opponent|target|against|vs|loser|enemy|to)\b")


class Entry(NamedTuple):
    """An opponent, with whatever is said beside it: a verb, a result or a number."""

    opponent: Text
    remark: str = ""
    weight: str = ""


def entries(node: Node, claims: Claims) -> Iterator[Entry]:
    match node:
        case Text():
            verb = ""
            for entry in _written(node, claims):
                # In `loses to Paper, Spock` the verb holds until the next one.
                verb = entry.remark or (verb if verb and side_of(verb) in (LOSS, TIE) else "")
                yield Entry(entry.opponent, verb, entry.weight)
        case Items():
            for item in node.items:
                yield from entries(item, claims)
        case Fields() if any(claims.find(key.text) for key, _ in node.pairs) or not _is_record(node):
            for key, value in node.pairs:
                yield Entry(key, *_details(value))
        case Fields():
            yield Entry(_opponent(node, claims), *_details(node))


def _is_record(node: Fields) -> bool:
    keys = [plain(key.text) for key, _ in node.pairs]
    return any(_OPPONENT_KEY.search(key) or any(key in words for words in ROLES.values()) for key in keys)


def _opponent(record: Fields, claims: Claims) -> Text:
    details = (*ROLES["verb"], *ROLES["result"], *ROLES["weight"])
    values = [(plain(key.text), value) for key, value in record.pairs if isinstance(value, Text)]
    values = [(key, value) for key, value in values if key not in details]
    telling = [value for key, value in values if _OPPONENT_KEY.search(key)]
    named = [value for key, value in values if key in ROLES["name"]]
    candidates = telling or named or [value for _, value in values]
    known = {name: value for value in candidates if (name := claims.find(value.text))}
    if len(known) > 1 or not candidates:
        keys = some(key.text for key, _ in record.pairs)
        raise Unreadable(f'The entry at {record.place} has the keys {keys}: put its one opponent under "opponent"')
    return next(iter(known.values()), candidates[0])


def _details(node: Node) -> tuple[str, str]:
    """The remark and weight that stand beside an opponent."""
    match node:
        case Text():
            return node.text, ""
        case Items():
            return " ".join(item.text for item in node.items[:1] if isinstance(item, Text)), ""
        case Fields():
            said = {plain(key.text): _details(value)[0] for key, value in node.pairs}
            remark = next((said[key] for key in (*ROLES["result"], *ROLES["verb"]) if said.get(key)), "")
            return remark, next((said[key] for key in ROLES["weight"] if key in said), "")


def _written(cell: Text, claims: Claims) -> Iterator[Entry]:
    """`Scissors, Lizard (by 2)`, `Scissors and Lizard`, `crushes Scissors` or `Scissors (crushes)`."""
    if cell.escaped is None and claims.find(cell.text):
        yield Entry(cell)
        return
    if cell.text.count(",") > MAX_PAIRS:
        raise Unreadable(f"The list at {cell.place} is longer than any rule set needs")
    for part in _PART.finditer(cell.escaped or cell.text.replace("\\", "\\\\")):
        whole = _entry(part[0], cell.place, claims)
        if claims.find(whole.opponent.text) and not _JOINT.search(whole.remark + " "):
            yield whole
            continue
        for piece in _JOINT.split(part[0], MAX_MOVES):
            entry = _entry(piece, cell.place, claims)
            if claims.find(entry.opponent.text):
                yield entry
            elif len(words := unescaped(piece).split()) > 1 and all(map(claims.find, words)):
                yield from (Entry(Text(word, cell.place)) for word in words)
            elif fold(entry.opponent.text) not in NOTHING:
                yield Entry(Text(unescaped(piece), cell.place))


def _entry(escaped: str, place: str, claims: Claims) -> Entry:
    text, aside = unescaped(escaped), ""
    if (match := _ASIDE.fullmatch(escaped.strip())) and (match[2] or not claims.find(text)):
        text, aside = unescaped(match[1]), unescaped(match[3])
    remark, weight = ("", aside) if aside[:1].isdigit() else (aside, "")
    words = text.rstrip(".").split()
    if not claims.find(text) and len(text) <= 2 * MAX_NAME and not (words[1:] and all(map(claims.find, words))):
        for start in range(len(words)):
            verb, name = " ".join(words[:start]), " ".join(words[start:])
            # Asking for something like a verb keeps an unknown `Giant Lizard` from being Lizard.
            if claims.find(name) and (not verb or words[0].endswith("s") or side_of(verb) is not None):
                return Entry(Text(name, place), verb or remark, weight)
    return Entry(Text(text, place), remark, weight)
