"""Finding the rule sets in a tree by their form, under whatever keys they are wrapped."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice

from rpsls.formats.read.meaning.attack_lists import damage_of
from rpsls.formats.read.meaning.chart_layout import different_things
from rpsls.formats.read.meaning.from_prose import search_prose
from rpsls.formats.read.meaning.from_table import read_table
from rpsls.formats.read.meaning.move_records import read_moves, read_records
from rpsls.formats.read.meaning.moves import checked
from rpsls.formats.read.meaning.numbers import is_result, most
from rpsls.formats.read.meaning.opponents import details
from rpsls.formats.read.meaning.pair_records import columns_of, read_pairs
from rpsls.formats.read.meaning.roles import figure_of
from rpsls.formats.read.meaning.rulebook import Matchup, Rulebook
from rpsls.formats.read.meaning.sets import MAX_SETS, Found, attempt, likely
from rpsls.formats.read.meaning.vocabulary import LOSS, TIE, WIN, WORDS, has, heading_for, plain, says, side_of_key
from rpsls.formats.read.options import Options, Unreadable
from rpsls.formats.read.syntax.parts import MAX_COLUMNS, Fields, Items, Node, Text, scalar, texts
from rpsls.rules.document import MAX_MOVES
from rpsls.rules.names import fold
from rpsls.text import counted

Record = dict[str, Node]
Pairs = Sequence[tuple[Text, Node]]

_MOVES_KEYS = WORDS["moves"].split("|")


def search_tree(root: Node, options: Options, captions: Sequence[str]) -> list[Found]:
    """A bare list of names is the rules only in a file that has no others."""

    def search(node: Node, path: list[str], around: Record) -> list[Found]:
        """`around` is the mapping that holds the node, which may give its moves, name and ties."""
        if _is_document(record := _by_plain_key(node)):
            return search(record["rules"], ["rules"], record)
        if lines := texts(node):
            sentences = all(len(line.text.split()) > 2 or ">" in line.text for line in lines)
            usual = LOSS if side_of_key(path[-1]) == LOSS else WIN
            return search_prose({"": lines}, options, usual, path[-1:]) if sentences else []
        if isinstance(node, Text):
            return []
        said = [scalar(each.get(key)).text for each in (around, record) for key in ("description", "comment", "note")]
        if likely(here := attempt(partial(_read, node, path, around), options, [*captions, *said])):
            return here
        if isinstance(node, Items):
            children = [(_label(item).text or str(n), item) for n, item in enumerate(node.items[:MAX_COLUMNS], 1)]
        else:
            children = [(name.text, value) for name, value in node.pairs if side_of_key(name.text) != TIE]
        searched = [(name, search(child, [*path, name], record)) for name, child in children]
        groups = [(name, likely(found)) for name, found in searched if likely(found)][: MAX_SETS + 1]
        # A rule set's name has only the keys that tell it from the others.
        if len(groups) == 1 and len(groups[0][1]) > 1:
            return groups[0][1]
        named = [(f"{name}.{inner}" if found[1:] else name, one) for name, found in groups for inner, one in found]
        return named or here or [one for _, found in searched for one in found][:1]

    found = search(root, [""], {})
    return likely(found) or [*islice(_orders(root, [], options), MAX_SETS + 1)] or found[:1]


def _read(node: Items | Fields, path: list[str], around: Record, book: Rulebook) -> bool:
    key, items = path[-1], node.items if isinstance(node, Items) else ()
    book.consider(*path, names_rows=True)
    records = [item for item in items if isinstance(item, Fields)]
    if isinstance(node, Fields):
        found = _read_mapping(node.pairs, key, around, book)
    elif items and all(isinstance(item, Items) for item in items):
        found = _read_rows(items, key, around, book)
    elif len(records) < len(items):
        return False
    elif records and all(len(record.pairs) == 1 for record in records):
        found = _read_mapping([record.pairs[0] for record in records], key, around, book, repeats=True)
    else:
        book.says_rules, records = plain(key) == "rules", [record for record in records if record.pairs]
        for move in _listed(around) if book.says_rules else ():
            name, about, book.moves.declared = _label(move), _by_plain_key(move), True
            book.moves.add(name.text, name.place, texts(about.get("aliases")), scalar(about.get("gesture")).text)
            book.moves.nickname(name.text, scalar(about.get("id")).text)
        if items:
            found = read_pairs(columns_of(records, book), book) or read_records(records, book)
        else:
            found, book.how = book.says_rules and _is_document(around), "a list of rules"
    if found:
        _read_surroundings(around, key, book)
    return found


def _read_rows(items: Sequence[Node], key: str, around: Record, book: Rulebook) -> bool:
    cells = (item.items for item in items if isinstance(item, Items))
    rows = [[c if isinstance(c, Text) else Text(details(c, book)[0], c.place) for c in row] for row in cells]
    lists = ([_label(item) for item in value.items] for value in around.values() if isinstance(value, Items))
    names = next((n for n in lists if len(n) == len(rows) == len(rows[0]) and all(name.text for name in n)), None)
    if names and all(is_result(cell.text) or not cell.text for cell in rows[0]):
        rows = [[Text(key), *names], *([name, *row] for name, row in zip(names, rows, strict=True))]
    return read_table([*rows], book, "" if side_of_key(key) is None else key)


def _read_mapping(pairs: Pairs, key: str, around: Record, book: Rulebook, repeats: bool = False) -> bool:
    """Each move to its opponents or its record, or each side to such a mapping."""
    pairs = [(name, value) for name, value in pairs if not name.text.startswith(("$", "_comment", "//"))]
    mappings = [(name, value) for name, value in pairs if isinstance(value, Fields)]
    sides = [(name, value) for name, value in mappings if side_of_key(name.text) is not None or damage_of(name.text)]
    if not (keyed := _keyed_by_moves(pairs)) and sides[1:] and most(_keyed_by_moves(each.pairs) for _, each in sides):
        pairs = [(name, Fields([(side, opponents)], "")) for side, each in sides for name, opponents in each.pairs]
        keyed, key, repeats = True, "", True
    if keyed:
        book.moves.declare((name for name, _ in pairs), repeats=repeats)
        # A move that is listed beside a mapping is a move, even if the mapping forgets it.
        beside = map(_label, _listed(around, _MOVES_KEYS[:5]))
        book.moves.declare(name for name in beside if name.text and not book.moves.find(name.text))
        owned = [(book.moves.mention(name.text, name.place), value) for name, value in pairs]
        return read_moves(owned, book, "" if side_of_key(key) is None else key)
    if len(mappings) < 2 or 2 * len(mappings) <= len(pairs) or _is_document(first := _by_plain_key(mappings[0][1])):
        return False
    if not first.keys() & _by_plain_key(mappings[1][1]).keys() and not any(map(side_of_key, first)):
        return False
    columns = {"key": [name for name, _ in mappings], **columns_of([record for _, record in mappings], book)}
    # The keys of a mapping of results may be no more than the games' numbers.
    counts = any(figure_of(heading) or has(heading, "winner") for heading in first)
    if (counts or book.options.roles().keys() & {"opponent", "loser"}) and read_pairs(columns, book):
        return True
    book.ignore("keys", (name.text for name, value in pairs if scalar(value).text))
    records = [(name, v if isinstance(v, Fields) else Fields([], "")) for name, v in pairs if not scalar(v).text]
    if read_records([record for _, record in records], book, [name for name, _ in records]):
        return True
    if len(first) > 1 and all(is_result(scalar(value).text) for value in first.values()):
        raise different_things([*columns][1:], [name.text for name, _ in mappings], book)
    return False


def _keyed_by_moves(pairs: Pairs) -> bool:
    """Whether the values name other keys: most of them, or any if all are lists of names."""

    def mentions(value: Node, nested: bool = False) -> Iterator[str]:
        if isinstance(value, Text):
            start = fold(value.text[:1000])
            yield from (start, *re.findall(r"[^\s,;/]+", start), *map(str.strip, start.split(",")))
        elif isinstance(value, Fields):
            yield from (fold(key.text) for key, _ in value.pairs if not nested or len(value.pairs) == 1)
            yield from (fold(v.text) for _, v in value.pairs if nested and isinstance(v, Text))
        elif not nested:
            yield from (name for item in value.items[:MAX_MOVES] for name in mentions(item, nested=True))

    names = {fold(name.text) for name, _ in pairs}
    spoken = [(fold(name.text), value) for name, value in pairs if next(mentions(value), "")]
    linked = sum(any(name in names and name != own for name in mentions(value)) for own, value in spoken)
    alike = len({type(value) for _, value in spoken}) == 1
    return linked > 0 and (2 * linked + alike > len(spoken) or all(texts(value) for _, value in spoken))


def _by_plain_key(node: Node) -> Record:
    return {plain(key.text): value for key, value in node.pairs} if isinstance(node, Fields) else {}


def _is_document(record: Record) -> bool:
    """Whether this has the form of our own document, whatever its moves are called."""
    if not isinstance(rules := record.get("rules"), Items):
        return False
    return "winner" in _by_plain_key(rules.items[0]) if rules.items else "ties" in record or "unlisted" in record


def _label(node: Node) -> Text:
    """A name, or the name of a record."""
    named = {key: value for key, value in _by_plain_key(node).items() if isinstance(value, Text) and value.text}
    return node if isinstance(node, Text) else named.get(heading_for("name", named) or "id", Text("", node.place))


def _listed(around: Record, keys: Sequence[str] = _MOVES_KEYS) -> Sequence[Node]:
    return next((moves.items for key in keys if isinstance(moves := around.get(key), Items)), ())


def _read_surroundings(around: Record, key: str, book: Rulebook) -> None:
    name, credit, unlisted = (scalar(around.get(key)) for key in ("name", "credit", "unlisted"))
    book.name = checked(name.text, name.place) if name.text else None
    book.credit = checked(credit.text, credit.place, "credit") if credit.text else None
    if unlisted.text not in ("", "error", "tie"):
        raise Unreadable(f'"unlisted" at {unlisted.place} must be "error" or "tie"')
    book.unlisted = "tie" if unlisted.text == "tie" else "error" if unlisted.text else book.unlisted
    for tie in chain(_listed(around, ["ties"]), _listed(around, ["draws"])):
        if len(pair := texts(tie)) != 2:
            raise Unreadable(f"The tie at {tie.place} must be a list of two moves")
        book.add(Matchup(pair[0].text, pair[1].text, pair[1].place), TIE)
    used = (plain(key), "name", "credit", "unlisted", "ties", "draws", *_MOVES_KEYS)
    book.ignore("keys", (name for name in around if name not in used))


def _orders(node: Node, path: list[str], options: Options) -> Iterator[Found]:
    if len(names := texts(node)) > 2 and says("".join(path[-1:]), "moves", "order"):
        yield from attempt(partial(_read_order, names), options, (), ".".join(path))
    for name, value in node.pairs if isinstance(node, Fields) else ():
        yield from _orders(value, [*path, name.text], options)


def _read_order(names: list[Text], book: Rulebook) -> bool:
    book.moves.declare(names)
    reach = (len(names) - 1) // 2
    question = f"The file is only an order of moves: does each beat the next {reach}, or lose to them"
    side = book.direction("", question=f"{question} and beat the previous {reach}?")
    for position, name in enumerate(names, 1):
        for other in (names * 2)[position : position + reach]:
            book.add(Matchup(name.text, other.text, other.place), side)
    book.how = f"a circle, where each beats the {'next' if side == WIN else 'previous'} {counted(reach, 'move')}"
    return True
