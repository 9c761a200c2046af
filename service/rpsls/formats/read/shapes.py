"""Finding the rule sets in a JSON or YAML file by their shapes, under whatever keys they are wrapped."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, product

from rpsls.formats.read.chart import is_result
from rpsls.formats.read.claims import Claims
from rpsls.formats.read.entries import entries
from rpsls.formats.read.nodes import Fields, Items, Node, Text, texts
from rpsls.formats.read.options import Options, Unreadable
from rpsls.formats.read.records import OWN_KEY, Record, read_lists, read_records
from rpsls.formats.read.sentences import read_lines
from rpsls.formats.read.sets import MAX_SETS, Found, choose
from rpsls.formats.read.table import read_table
from rpsls.formats.read.words import ROLES, TIE, WIN, plain, quoted, side_of_key
from rpsls.problems import Problem
from rpsls.rules.document import MAX_MOVES
from rpsls.rules.names import fold
from rpsls.text import counted

_MOVES_KEYS = ("moves", "names", "choices", "gestures", "shapes", "elements", "types", "weapons", "options", "items")
_ORDER_KEYS = (*_MOVES_KEYS, "order", "cycle", "circle", "")


def read_tree(root: Node, options: Options) -> Claims | None:
    return choose(_search(root, [""], {}, options), options) or choose(_orders(root, "", options), options)


def _search(node: Node, path: list[str], around: Record, options: Options) -> list[Found]:
    """The rule sets in a node. `around` is the mapping that holds it, which may give its moves, name and ties."""
    if isinstance(node, Text) or (isinstance(node, Fields) and not node.pairs):
        return []
    record = _plain_record(node)
    if _is_document(record):
        return _search(record["rules"], ["rules"], record, options)
    try:
        if claims := _read(node, path, around, options):
            return [("", claims)]
    except Problem as problem:
        return [("", problem)]

    if isinstance(node, Items):
        children = ((_label(item) or str(n), item) for n, item in enumerate(node.items, 1) if not texts(item))
    else:
        children = ((name.text, value) for name, value in node.pairs if side_of_key(name.text) != TIE)
    groups = ((name, _search(child, [*path, name], record, options)) for name, child in children)
    fruitful = list(islice(((name, found) for name, found in groups if found), MAX_SETS + 1))
    # A rule set's name has only the keys that tell it from the others.
    if len(fruitful) == 1 and len(fruitful[0][1]) > 1:
        return fruitful[0][1]
    return [(f"{name}.{inner}" if len(found) > 1 else name, one) for name, found in fruitful for inner, one in found]


def _read(node: Items | Fields, path: list[str], around: Record, options: Options) -> Claims | None:
    claims, key = Claims(options), path[-1]
    for wrapper in path:
        claims.consider(wrapper)
    for record, caption in product((around, _plain_record(node)), ("description", "comment", "note")):
        if said := _scalar(record, caption):
            claims.consider(said.text, names_rows=False)
    items = node.items if isinstance(node, Items) else ()
    if lines := texts(node):
        sentences = all(len(line.text.split()) > 2 or ">" in line.text for line in lines)
        return read_lines({"": lines}, Options(unlisted=options.unlisted)) if sentences else None
    if isinstance(node, Fields):
        found = _read_mapping(node.pairs, key, around, claims)
    elif not items:
        found = plain(key) == "rules" and _is_document(around)
        if found:
            claims.how = "a list of rules"
            _declare(around, claims)
    elif all(isinstance(item, Items) for item in items):
        found = _read_rows([texts(item) for item in items], key, around, claims)
    else:
        found = _read_objects([item for item in items if isinstance(item, Fields)], len(items), key, around, claims)
    if found:
        _read_surroundings(around, key, claims)
    return claims if found else None


def _read_objects(objects: list[Fields], count: int, key: str, around: Record, claims: Claims) -> bool:
    if len(objects) < count:
        return False
    if all(len(item.pairs) == 1 for item in objects):
        return _read_mapping([item.pairs[0] for item in objects], key, around, claims, repeats=True)
    records = [_record(item, claims) for item in objects if item.pairs]
    if plain(key) == "rules":
        _declare(around, claims)
    return read_records(records, claims)


def _read_rows(rows: list[list[Text]], key: str, around: Record, claims: Claims) -> bool:
    lists = [_names(value) for value in around.values()]
    names = next((names for names in lists if len(names) == len(rows) == len(rows[0])), None)
    if names and all(is_result(cell.text) or not cell.text for cell in rows[0]):
        rows = [[Text(key, ""), *names], *([name, *row] for name, row in zip(names, rows, strict=True))]
    return read_table(rows, claims, side_of_key(key))


def _read_mapping(
    pairs: Sequence[tuple[Text, Node]], key: str, around: Record, claims: Claims, repeats: bool = False
) -> bool:
    """Each move to its opponents or its record, or each side to such a mapping."""
    pairs = [(name, value) for name, value in pairs if not name.text.startswith(("$", "_comment", "//"))]
    if _keyed_by_moves(pairs):
        for name, _ in pairs:
            if not (repeats and claims.find(name.text)):
                claims.declare(name)
        _admit_listed(around, claims)
        lists = [(claims.mention(name), entry) for name, value in pairs for entry in entries(value, claims)]
        side = side_of_key(key)
        read_lists(lists, side, claims, "" if side is None else key)
        return True

    sides = [(name.text, v) for name, v in pairs if side_of_key(name.text) is not None and isinstance(v, Fields)]
    if len(sides) > 1 and all(_keyed_by_moves(value.pairs) for _, value in sides):
        by_move: dict[str, dict[str, Node]] = {}
        for side_key, mapping in sides:
            for name, opponents in mapping.pairs:
                record = by_move.setdefault(fold(name.text), {OWN_KEY: name})
                record[side_key] = Items([record.get(side_key, Text("", "")), opponents], name.place)
        return read_records(list(by_move.values()), claims)

    records = [{OWN_KEY: name, **_record(value, claims)} for name, value in pairs if isinstance(value, Fields)]
    shared = len(records) > 1 and (set(records[0]) & set(records[1]) != {OWN_KEY} or _sided(records[0]))
    if 2 * len(records) > len(pairs) and shared and not _is_document(records[0]):
        for name, value in pairs:
            if not isinstance(value, Fields) and not (isinstance(value, Text) and value.text):
                records.append({OWN_KEY: name})
        return read_records(records, claims)
    return False


def _sided(record: Record) -> bool:
    return any(side_of_key(key) is not None for key in record)


def _keyed_by_moves(pairs: Sequence[tuple[Text, Node]]) -> bool:
    """Whether the values name other keys: most of them, or any if all are lists of names."""
    names = {fold(name.text) for name, _ in pairs}

    def mentions(value: Node, depth: int = 0) -> Iterator[str]:
        if isinstance(value, Text):
            yield fold(value.text)
            yield from re.findall(r"[^\s,;/]+", fold(value.text[:1000]))
            yield from map(str.strip, fold(value.text[:1000]).split(","))
        elif isinstance(value, Items) and not depth:
            yield from (name for item in value.items[:MAX_MOVES] for name in mentions(item, 1))
        elif isinstance(value, Fields):
            yield from (fold(key.text) for key, _ in value.pairs if not depth or len(value.pairs) == 1)
            yield from (fold(v.text) for _, v in value.pairs if depth and isinstance(v, Text))

    spoken = [(fold(name.text), value) for name, value in pairs if next(mentions(value), "")]
    linked = sum(any(name in names and name != own for name in mentions(value)) for own, value in spoken)
    alike = len({type(value) for _, value in spoken}) == 1
    return linked > 0 and (2 * linked + alike > len(spoken) or all(texts(value) for _, value in spoken))


def _record(node: Fields, claims: Claims | None = None) -> Record:
    """A repeated key keeps all its values, where most programs would keep only the last."""
    values: dict[str, list[Node]] = {}
    for key, value in node.pairs:
        if key.text in values and claims:
            claims.findings.warning("repeated-key", f"{quoted(key.text)} is given twice", (), key.place)
        values.setdefault(key.text, []).append(value)
    return {key: found[0] if len(found) == 1 else Items(found, found[1].place) for key, found in values.items()}


def _plain_record(node: Node) -> Record:
    return {plain(key): value for key, value in _record(node).items()} if isinstance(node, Fields) else {}


def _is_document(record: Record) -> bool:
    """Whether this is shaped like our own document, whatever its moves are called."""
    rules = record.get("rules")
    if not isinstance(rules, Items):
        return False
    if not rules.items:
        return "ties" in record or "unlisted" in record
    return isinstance(rules.items[0], Fields) and "winner" in _plain_record(rules.items[0])


def _scalar(record: Record, key: str) -> Text | None:
    value = record.get(key)
    return value if isinstance(value, Text) and value.text else None


def _label(node: Node) -> str:
    record = _plain_record(node)
    return next((name.text for key in (*ROLES["name"], "id") if (name := _scalar(record, key))), "")


def _names(node: Node) -> list[Text]:
    """A list of names, or of records that have them."""
    items = node.items if isinstance(node, Items) else ()
    names = [item if isinstance(item, Text) else Text(_label(item), item.place) for item in items]
    return names if all(name.text for name in names) else []


def _declare(around: Record, claims: Claims) -> None:
    """The moves that are listed beside the rules."""
    moves = next((around[key] for key in _MOVES_KEYS if key in around), None)
    for item in moves.items if isinstance(moves, Items) else ():
        record = _plain_record(item)
        name = item if isinstance(item, Text) else Text(_label(item), item.place)
        gesture, identity = _scalar(record, "gesture"), _scalar(record, "id")
        claims.declare(name, [alias.text for alias in texts(record.get("aliases"))], gesture.text if gesture else None)
        if identity:
            claims.nickname(identity.text, name.text)


def _admit_listed(around: Record, claims: Claims) -> None:
    """A move that is listed beside a mapping is a move, even if the mapping forgets it."""
    for name in (name for key in _MOVES_KEYS[:5] if key in around for name in _names(around[key])):
        if not claims.find(name.text):
            claims.declare(name)


def _read_surroundings(around: Record, key: str, claims: Claims) -> None:
    if name := _scalar(around, "name"):
        claims.name = claims.check(name.text, "name", name.place)
    if credit := _scalar(around, "credit"):
        claims.credit = claims.check(credit.text, "credit", credit.place)
    if unlisted := _scalar(around, "unlisted"):
        if unlisted.text not in ("error", "tie"):
            raise Unreadable(f'"unlisted" at {unlisted.place} must be "error" or "tie"')
        claims.unlisted = "tie" if unlisted.text == "tie" else "error"
    ties = [value for name, value in around.items() if name in ("ties", "draws") and isinstance(value, Items)]
    for tie in (tie for value in ties for tie in value.items):
        if len(pair := texts(tie)) != 2:
            raise Unreadable(f"The tie at {tie.place} must be a list of two moves")
        claims.add(claims.mention(pair[0]), TIE, pair[1])
    used = (plain(key), "name", "credit", "unlisted", "ties", "draws", *_MOVES_KEYS)
    claims.ignore("keys", (name for name in around if name not in used))


def _orders(node: Node, key: str, options: Options) -> Iterator[Found]:
    """Bare lists of names, which are the rules only in a file that has no others."""
    names = texts(node)
    if len(names) > 2 and (plain(key) in _ORDER_KEYS or plain(key).startswith("rps")):
        try:
            yield key, _read_order(names, Claims(options))
        except Problem as problem:
            yield key, problem
    elif isinstance(node, Fields):
        for name, value in node.pairs:
            yield from ((f"{key}.{n}" if key else n, found) for n, found in _orders(value, name.text, options))


def _read_order(names: list[Text], claims: Claims) -> Claims:
    for name in names:
        claims.declare(name)
    reach = (len(names) - 1) // 2
    side = claims.direction(
        f"The file is only an order of moves: does each beat the next {reach}, "
        f"or lose to them and beat the previous {reach}?"
    )
    for position, name in enumerate(names):
        for step in range(1, reach + 1):
            claims.add(name.text, side, names[(position + step) % len(names)])
    claims.how = f"a circle, where each beats the {'next' if side == WIN else 'previous'} {counted(reach, 'move')}"
    return claims
