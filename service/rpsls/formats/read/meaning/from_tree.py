"""Finding the rule sets in a tree by their form, under whatever keys they are wrapped."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from rpsls.formats.read.meaning.attack_lists import damage_of
from rpsls.formats.read.meaning.chart_layout import different_things
from rpsls.formats.read.meaning.columns import OWN_KEY, Columns
from rpsls.formats.read.meaning.from_prose import search_prose
from rpsls.formats.read.meaning.from_table import read_table
from rpsls.formats.read.meaning.move_records import read_records
from rpsls.formats.read.meaning.moves import checked
from rpsls.formats.read.meaning.numbers import is_result
from rpsls.formats.read.meaning.opponents import details, entries, read_lists
from rpsls.formats.read.meaning.rulebook import Rulebook
from rpsls.formats.read.meaning.sets import MAX_SETS, Found, attempt, likely
from rpsls.formats.read.meaning.vocabulary import LOSS, TIE, WIN, WORDS, heading_for, plain, says, side_of_key
from rpsls.formats.read.options import Options, Unreadable, quoted
from rpsls.formats.read.syntax.parts import (
    BLANK,
    MAX_COLUMNS,
    MAX_VALUES,
    Fields,
    Items,
    Node,
    Prose,
    Text,
    joined,
    scalar,
    texts,
)
from rpsls.rules.document import MAX_MOVES
from rpsls.rules.names import fold
from rpsls.text import counted

Record = dict[str, Node]
Pairs = Sequence[tuple[Text, Node]]

_MOVES_KEYS = WORDS["moves"].split("|")


def search_tree(root: Node, options: Options, captions: Sequence[str]) -> list[Found]:
    """A bare list of names is the rules only in a file that has no others."""
    found = _search(root, [""], {}, options, captions)
    return likely(found) or [*_orders(root, "", options)] or found[:1]


def _search(node: Node, path: list[str], around: Record, options: Options, captions: Sequence[str]) -> list[Found]:
    """`around` is the mapping that holds the node, which may give its moves, name and ties."""
    record = _by_plain_key(node)
    if isinstance(node, Text) or (isinstance(node, Fields) and not record):
        return []
    if _is_document(record):
        return _search(record["rules"], ["rules"], record, options, captions)
    if lines := texts(node):
        sentences = all(len(line.text.split()) > 2 or ">" in line.text for line in lines)
        usual = LOSS if side_of_key(path[-1]) == LOSS else WIN
        return search_prose(Prose({"": lines}), options, usual, path[-1:]) if sentences else []
    said = [scalar(each.get(key)).text for each in (around, record) for key in ("description", "comment", "note")]
    if likely(here := attempt(partial(_read, node, path, around), options, [*captions, *said])):
        return here
    if isinstance(node, Items):
        children = ((_label(item).text or str(n), item) for n, item in enumerate(node.items[:MAX_COLUMNS], 1))
    else:
        children = ((name.text, value) for name, value in node.pairs if side_of_key(name.text) != TIE)
    searched = [(name, _search(child, [*path, name], record, options, captions)) for name, child in children]
    groups = [(name, likely(found)) for name, found in searched if likely(found)][: MAX_SETS + 1]
    # A rule set's name has only the keys that tell it from the others.
    if len(groups) == 1 and len(groups[0][1]) > 1:
        return groups[0][1]
    named = [(f"{name}.{inner}" if len(found) > 1 else name, one) for name, found in groups for inner, one in found]
    return named or here or [one for _, found in searched for one in found][:1]


def _read(node: Items | Fields, path: list[str], around: Record, book: Rulebook) -> bool:
    key, items = path[-1], node.items if isinstance(node, Items) else ()
    book.consider(*path, names_rows=True)
    objects = [item for item in items if isinstance(item, Fields)]
    if isinstance(node, Fields):
        found = _read_mapping(node.pairs, key, around, book)
    elif items and all(isinstance(item, Items) for item in items):
        found = _read_rows(items, key, around, book)
    elif len(objects) < len(items):
        return False
    elif objects and all(len(item.pairs) == 1 for item in objects):
        found = _read_mapping([item.pairs[0] for item in objects], key, around, book, repeats=True)
    else:
        book.says_rules = plain(key) == "rules"
        for move in _listed(around) if book.says_rules else ():
            name, about = _label(move), _by_plain_key(move)
            book.moves.declare(name, texts(about.get("aliases")), scalar(about.get("gesture")).text)
            book.moves.nickname(scalar(about.get("id")).text or name.text, name.text)
        book.how = "" if items else "a list of rules"
        records = [_record(item, book) for item in objects if item.pairs]
        found = read_records(_columns(records), book) if items else book.says_rules and _is_document(around)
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
    return read_table(rows, book, side_of_key(key))


def _read_mapping(pairs: Pairs, key: str, around: Record, book: Rulebook, repeats: bool = False) -> bool:
    """Each move to its opponents or its record, or each side to such a mapping."""
    pairs = [(name, value) for name, value in pairs if not name.text.startswith(("$", "_comment", "//"))]
    if _keyed_by_moves(pairs):
        book.moves.declare_all((name for name, _ in pairs), repeats=repeats)
        # A move that is listed beside a mapping is a move, even if the mapping forgets it.
        beside = map(_label, _listed(around, _MOVES_KEYS[:5]))
        book.moves.declare_all(name for name in beside if name.text and not book.moves.find(name.text))
        lists = [cell for name, value in pairs for cell in entries(book.moves.mention(name), value, book)]
        read_lists(lists, side_of_key(key), book, "" if side_of_key(key) is None else key)
        return True
    mappings = [(name, value) for name, value in pairs if isinstance(value, Fields)]
    sides = [(k.text, value) for k, value in mappings if side_of_key(k.text) is not None or damage_of(k.text)]
    if len(sides) > 1 and 2 * sum(_keyed_by_moves(value.pairs) for _, value in sides) > len(sides):
        by_move: dict[str, Record] = {}
        for side, name, opponents in ((side, *pair) for side, mapping in sides for pair in mapping.pairs):
            record = by_move.setdefault(fold(name.text), {OWN_KEY: name})
            record[side] = joined(record.get(side, BLANK), opponents)
        return read_records(_columns(list(by_move.values())), book)
    records = [{OWN_KEY: name, **_record(value, book)} for name, value in mappings]
    if len(records) < 2 or 2 * len(records) <= len(pairs) or _is_document(records[0]):
        return False
    if len(records[0].keys() & records[1].keys()) == 1 and not any(map(side_of_key, records[0])):
        return False
    records += [{OWN_KEY: n} for n, v in pairs if isinstance(v, Items) or (isinstance(v, Text) and not v.text)]
    if read_records(columns := _columns(records), book):
        book.ignore("keys", (name.text for name, value in pairs if scalar(value).text))
        return True
    if len(columns) > 2 and all(isinstance(v, Text) and is_result(v.text) for _, v in mappings[0][1].pairs):
        raise different_things([*columns][1:], [name.text for name, _ in mappings], book)
    return False


def _keyed_by_moves(pairs: Pairs) -> bool:
    """Whether the values name other keys: most of them, or any if all are lists of names."""
    names = {fold(name.text) for name, _ in pairs}

    def mentions(value: Node, nested: bool = False) -> Iterator[str]:
        if isinstance(value, Text):
            start = fold(value.text[:1000])
            yield from (start, *re.findall(r"[^\s,;/]+", start), *map(str.strip, start.split(",")))
        elif isinstance(value, Fields):
            yield from (fold(key.text) for key, _ in value.pairs if not nested or len(value.pairs) == 1)
            yield from (fold(v.text) for _, v in value.pairs if nested and isinstance(v, Text))
        elif not nested:
            yield from (name for item in value.items[:MAX_MOVES] for name in mentions(item, nested=True))

    spoken = [(fold(name.text), value) for name, value in pairs if next(mentions(value), "")]
    linked = sum(any(name in names and name != own for name in mentions(value)) for own, value in spoken)
    alike = len({type(value) for _, value in spoken}) == 1
    return linked > 0 and (2 * linked + alike > len(spoken) or all(texts(value) for _, value in spoken))


def _record(node: Fields, book: Rulebook) -> Record:
    """A repeated key keeps all its values, where most programs would keep only the last."""
    record: Record = {}
    for key, value in node.pairs:
        if key.text in record:
            book.findings.warning("repeated-key", f"{quoted(key.text)} is given twice", (), key.place)
            value = joined(record[key.text], value)
        record[key.text] = value
    return record


def _columns(records: Sequence[Record]) -> Columns:
    """A mapping within the records, such as a player's details, has columns of its own unless its keys are moves."""
    keys = dict.fromkeys(key for record in records for key in record)
    if len(keys) > MAX_COLUMNS or len(keys) * len(records) > MAX_VALUES:
        return {}
    columns: dict[str, Sequence[Node]] = {key: [record.get(key, BLANK) for record in records] for key in keys}
    for key in [key for key in keys if side_of_key(key) is None and any(isinstance(v, Fields) for v in columns[key])]:
        names = {fold(v.text) for record in records[:MAX_COLUMNS] for v in record.values() if isinstance(v, Text)}
        inner = [{k.text: v for k, v in value.pairs} if isinstance(value, Fields) else {} for value in columns[key]]
        if not any(fold(name) in names and not name[:1].isdigit() for record in inner for name in record):
            columns |= {f"{key}.{name}": column for name, column in _columns(inner).items()}
            del columns[key]
    return columns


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
    book.name = checked(name, "name") if name.text else None
    book.credit = checked(credit, "credit") if credit.text else None
    if unlisted.text not in ("", "error", "tie"):
        raise Unreadable(f'"unlisted" at {unlisted.place} must be "error" or "tie"')
    book.unlisted = "tie" if unlisted.text == "tie" else "error" if unlisted.text else book.unlisted
    for tie in (*_listed(around, ["ties"]), *_listed(around, ["draws"])):
        if len(pair := texts(tie)) != 2:
            raise Unreadable(f"The tie at {tie.place} must be a list of two moves")
        book.add(book.moves.mention(pair[0]), TIE, pair[1])
    used = (plain(key), "name", "credit", "unlisted", "ties", "draws", *_MOVES_KEYS)
    book.ignore("keys", (name for name in around if name not in used))


def _orders(node: Node, key: str, options: Options) -> Iterator[Found]:
    if len(names := texts(node)) > 2 and says(key, "moves", "order"):
        yield from attempt(partial(_read_order, names), options, (), key)
    for name, value in node.pairs if isinstance(node, Fields) else ():
        inner = islice(_orders(value, name.text, options), MAX_SETS + 1)
        yield from ((f"{key}.{label}" if key else label, found) for label, found in inner)


def _read_order(names: list[Text], book: Rulebook) -> bool:
    book.moves.declare_all(names)
    reach = (len(names) - 1) // 2
    question = f"The file is only an order of moves: does each beat the next {reach}, or lose to them"
    side = book.direction("", question=f"{question} and beat the previous {reach}?")
    for position, name in enumerate(names):
        for step in range(1, reach + 1):
            book.add(name.text, side, names[(position + step) % len(names)])
    book.how = f"a circle, where each beats the {'next' if side == WIN else 'previous'} {counted(reach, 'move')}"
    return True
