"""Finding the rule sets in a tree by their form, under whatever keys they are wrapped."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice

from msgspec.structs import replace

from rpsls.formats.read.language.numbers import is_result, most
from rpsls.formats.read.language.vocabulary import TIE, WORDS, figure_of, has, heading_for, plain, says, side_of_key
from rpsls.formats.read.moves import Named, checked, first_mentions, named
from rpsls.formats.read.options import Options, Unreadable, ignored, quoted
from rpsls.formats.read.propose.columns import columns_of, find_pairs
from rpsls.formats.read.propose.lists import damage_of, find_lists, find_records
from rpsls.formats.read.propose.opponents import flat
from rpsls.formats.read.propose.prose import search_prose
from rpsls.formats.read.propose.sets import MAX_SETS, Found, attempt, extended, last_resort, likely
from rpsls.formats.read.propose.tables import find_table
from rpsls.formats.read.shapes import Chart, Lists, Matchup, Pairs, Source, out_of
from rpsls.formats.read.syntax.parts import BLANK, MAX_COLUMNS, Fields, Items, Node, Text, scalar, texts
from rpsls.rules.document import MAX_MOVES
from rpsls.rules.names import fold

ByKey = dict[str, Node]
Entries = Sequence[tuple[Text, Node]]

_MOVES_KEYS = WORDS["moves"].split("|")
_DOCUMENT_KEYS = ("name", "credit", "unlisted", "ties", "draws", "out of", "sides", "payoffs", "rules", *_MOVES_KEYS)


def search_tree(root: Node, options: Options, captions: Sequence[str]) -> list[Found]:
    """Our own document comes before anything around it, and a bare list of names after everything else."""

    def search(node: Node, path: list[str], around: ByKey) -> list[Found]:
        """`around` is the mapping that holds the node, which may give its moves, name and ties."""
        if _is_document(record := _by_plain_key(node)):
            return attempt(partial(_find_document, record, options))
        if lines := texts(node):
            are_sentences = all(len(line.text.split()) > 2 or ">" in line.text for line in lines)
            return search_prose({"": lines}, options, path[-1:]) if are_sentences else []
        if isinstance(node, Text):
            return []
        said = [value for each in (around, record) for key, value in each.items() if says(key, "remark")]
        remarks = [line for value in said for line in texts(value) or [scalar(value)] if line.text]
        words = [*captions, *(scalar(value).text for value in said)]
        has_document = any(_is_document(_by_plain_key(value)) for value in record.values())
        find = partial(_find, node, path[-1], around, options)
        if likely(here := [] if has_document else attempt(find, labels=path, captions=words, remarks=remarks)):
            return here
        if isinstance(node, Items):
            children = [(_label(item).text or str(n), item) for n, item in enumerate(node.items[:MAX_COLUMNS], 1)]
        else:
            children = [(k.text, v) for k, v in node.pairs if side_of_key(k.text) != TIE and not says(k.text, "remark")]
            children = [(k, v) for k, v in children if not has_document or _is_document(_by_plain_key(v))]
        searched = [(name, search(child, [*path, name], record)) for name, child in children]
        groups = [(name, likely(found)) for name, found in searched if likely(found)][: MAX_SETS + 1]
        # A rule set's name has only the keys that tell it from the others.
        if len(groups) == 1 and len(groups[0][1]) > 1:
            return groups[0][1]
        sets = [(f"{name}.{inner}" if found[1:] else name, one) for name, found in groups for inner, one in found]
        return sets or last_resort([*here, *((name, one) for name, found in searched for _, one in found)])[:MAX_SETS]

    found = search(root, [""], {})
    charts = [each for each in found if isinstance(each[1], Source)]
    return likely(found) or charts or [*islice(_orders(root, []), MAX_SETS + 1)] or found


def _find(node: Items | Fields, key: str, around: ByKey, options: Options) -> Source | None:
    items = node.items if isinstance(node, Items) else ()
    records = [item for item in items if isinstance(item, Fields)]
    if isinstance(node, Fields):
        source = _find_mapping(node.pairs, key, around, options)
    elif items and all(isinstance(item, Items) for item in items):
        source = _find_rows(items, key, around, options)
    elif not items or len(records) < len(items):
        return None
    elif all(len(record.pairs) == 1 for record in records):
        source = _find_mapping([record.pairs[0] for record in records], key, around, options, repeats=True)
    else:
        columns, findings = columns_of(records := [record for record in records if record.pairs])
        source = (columns and find_pairs(columns, options)) or find_records(records, options)
        source = source and extended(source, findings=findings)
        if source and plain(key) == "rules" and isinstance(source.shape, Pairs):
            source = replace(source, moves=_declared(_listed(around)))
    return _surrounded(source, around, key) if source else None


def _find_document(record: ByKey, options: Options) -> Source | None:
    if sides := [*map(_by_plain_key, _listed(record, ["sides"]))]:
        names, moves = [scalar(side.get("name")) for side in sides], [_declared(_listed(side)) for side in sides]
        rows = _listed(record, ["payoffs"])
        if len(sides) != 2 or len(rows) != len(moves[0]) or _listed(record, ["rules"]):
            shape = "two sides, no rules, and a row of payoffs for each move of the first side"
            raise Unreadable(f"The document at {record['sides'].place} must have {shape}")
        _refuse_ragged(rows, [move.name for move in moves[0]], len(moves[1]))
        table = [[Text(move.name, move.place), *texts(row)] for move, row in zip(moves[0], rows, strict=True)]
        source = Source(
            Chart("", table, {i: move.name for i, move in enumerate(moves[1], 1)}),
            says=Options(direction="beats", scale="margin", sides=True),
            moves=moves[0],
            second_moves=moves[1],
            side_names=(checked(names[0].text, names[0].place), checked(names[1].text, names[1].place)),
        )
    else:
        rules = [rule if isinstance(rule, Fields) else Fields([], rule.place) for rule in _listed(record, ["rules"])]
        if odd := next((rule for rule in rules if not rule.pairs), None):
            raise Unreadable(f"The rule at {odd.place} does not have a winner and a loser")
        columns, findings = columns_of(rules)
        blanks = {role: [BLANK] * len(next(iter(columns.values()), ())) for role in ("winner", "loser")}
        columns = {**{role: blank for role, blank in blanks.items() if role not in map(plain, columns)}, **columns}
        source = Source(
            Pairs(columns), says=Options(scale="margin"), moves=_declared(_listed(record)), findings=findings
        )
    return _surrounded(source, record, "")


def _declared(moves: Sequence[Node]) -> list[Named]:
    details = ((_label(move), _by_plain_key(move)) for move in moves)
    return [
        Named(
            name.text,
            name.place,
            [a.text for a in texts(of.get("aliases"))],
            scalar(of.get("gesture")).text,
            [scalar(of.get("id")).text],
        )
        for name, of in details
    ]


def _find_rows(items: Sequence[Node], key: str, around: ByKey, options: Options) -> Source | None:
    """A matrix takes its names from the lists beside it: one for both ways, or one for its rows and one across."""
    rows = [[*map(flat, item.items)] for item in items if isinstance(item, Items)]
    lists = {name: [*map(_label, value.items)] for name, value in around.items() if isinstance(value, Items)}
    lists = {name: names for name, names in lists.items() if all(each.text for each in names)}
    down = next((names for names in lists.values() if len(names) == len(rows)), None)
    widths = Counter(map(len, rows))
    fitting = [(name, names) for name, names in lists.items() if len(names) in widths]
    if down and fitting and all(is_result(cell.text) or not cell.text for cell in rows[0]):
        _, across = max(fitting, key=lambda each: (widths[len(each[1])], bool(re.match("col|defen", each[0]))))
        _refuse_ragged(items, [name.text for name in down], len(across))
        rows = [[Text(key), *across], *([name, *row] for name, row in zip(down, rows, strict=True))]
    return find_table([*rows], options, "" if side_of_key(key) is None else key)


def _refuse_ragged(rows: Sequence[Node], names: Sequence[str], width: int) -> None:
    """A value too few or too many shifts its neighbours, and nothing tells which value it is."""
    for name, row in zip(names, rows, strict=True):
        if not isinstance(row, Items) or len(row.items) != width:
            raise Unreadable(
                f"The row of {quoted(name)} at {row.place} must have {width} values, one for each opponent"
            )


def _find_mapping(pairs: Entries, key: str, around: ByKey, options: Options, repeats: bool = False) -> Source | None:
    """Each move to its opponents or its record, or each side to such a mapping."""
    pairs = [(name, value) for name, value in pairs if not name.text.startswith(("$", "_comment", "//"))]
    mappings = [(name, value) for name, value in pairs if isinstance(value, Fields)]
    sides = [(name, value) for name, value in mappings if side_of_key(name.text) is not None or damage_of(name.text)]
    if not (keyed := _keyed_by_moves(pairs)) and sides[1:] and most(_keyed_by_moves(each.pairs) for _, each in sides):
        pairs = [(name, Fields([(side, opponents)], "")) for side, each in sides for name, opponents in each.pairs]
        keyed, key, repeats = True, "", True
    if keyed:
        moves = named((name for name, _ in pairs), once=repeats)
        # A move that is listed beside a mapping is a move, even if the mapping forgets it.
        beside = named(name for name in map(_label, _listed(around, _MOVES_KEYS[:5])) if name.text)
        moves += first_mentions([*moves, *beside])[len(first_mentions(moves)) :]
        owned = [(name.text, value) for name, value in pairs]
        return find_lists(owned, moves, options, "" if side_of_key(key) is None else key)
    if len(mappings) < 2 or 2 * len(mappings) <= len(pairs) or _is_document(first := _by_plain_key(mappings[0][1])):
        return None
    # A key such as `beats` makes a record of a move, unless it is a setting such as `superEffective: 2`.
    has_opponents = any(side_of_key(key) and not is_result(scalar(value).text) for key, value in first.items())
    if not first.keys() & _by_plain_key(mappings[1][1]).keys() and not has_opponents:
        return None
    (inner, findings), names = columns_of([record for _, record in mappings]), [name for name, _ in mappings]
    # The keys of a mapping of results may be no more than the games' numbers.
    counts = any(figure_of(heading) or has(heading, "winner") for heading in first)
    source = (
        find_pairs({"key": names, **inner}, options)
        if counts or options.roles().keys() & {"opponent", "loser"}
        else None
    )
    records = [(name, v if isinstance(v, Fields) else Fields([], "")) for name, v in pairs if not scalar(v).text]
    source = source or find_records([record for _, record in records], options, [name for name, _ in records])
    if not source and len(first) > 1 and all(is_result(scalar(value).text) for value in first.values()):
        header = [BLANK, *(Text(heading, column[0].place) for heading, column in inner.items())]
        source = find_table([header, *([*map(flat, row)] for row in zip(names, *inner.values(), strict=True))], options)
    notes = ignored("keys", (name.text for name, value in pairs if scalar(value).text))
    return source and extended(source, findings=findings, notes=notes)


def _keyed_by_moves(pairs: Entries) -> bool:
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


def _by_plain_key(node: Node) -> ByKey:
    return {plain(key.text): value for key, value in node.pairs} if isinstance(node, Fields) else {}


def _is_document(record: ByKey) -> bool:
    """Whether this has the form of our own document, whatever its moves are called."""
    if isinstance(record.get("payoffs"), Items) and any(
        "moves" in _by_plain_key(s) for s in _listed(record, ["sides"])
    ):
        return True
    if not isinstance(rules := record.get("rules"), Items):
        return False
    return "winner" in _by_plain_key(rules.items[0]) if rules.items else "ties" in record or "unlisted" in record


def _label(node: Node) -> Text:
    """A name, or the name of a record."""
    named = {key: value for key, value in _by_plain_key(node).items() if isinstance(value, Text) and value.text}
    return node if isinstance(node, Text) else named.get(heading_for("name", named) or "id", Text("", node.place))


def _listed(around: ByKey, keys: Sequence[str] = _MOVES_KEYS) -> Sequence[Node]:
    return next((moves.items for key in keys if isinstance(moves := around.get(key), Items)), ())


def _surrounded(source: Source, around: ByKey, key: str) -> Source:
    """With what the mapping around the rules says of them."""
    name, credit, unlisted, total = (scalar(around.get(key)) for key in ("name", "credit", "unlisted", "out of"))
    if unlisted.text not in ("", "error", "tie"):
        raise Unreadable(f'"unlisted" at {unlisted.place} must be "error" or "tie"')
    ties = []
    for tie in chain(_listed(around, ["ties"]), _listed(around, ["draws"])):
        if len(pair := texts(tie)) != 2:
            raise Unreadable(f"The tie at {tie.place} must be a list of two moves")
        ties.append(Matchup(pair[0].text, pair[1].text, pair[1].place).decided(TIE))
    return replace(
        source,
        says=replace(source.says, unlisted=unlisted.text or None),
        name=checked(name.text, name.place) if name.text else None,
        credit=checked(credit.text, credit.place, "credit") if credit.text else None,
        out_of=out_of(total.text, total.place) or source.out_of,
        ties=ties,
        notes=[*source.notes, *ignored("keys", (name for name in around if name not in (plain(key), *_DOCUMENT_KEYS)))],
    )


def _orders(node: Node, path: list[str]) -> Iterator[Found]:
    """Lists of names, in which each may beat the half that follows it round a circle."""
    if 2 < len(names := texts(node)) <= MAX_MOVES and says("".join(path[-1:]), "moves", "order"):
        reach = (len(names) - 1) // 2
        after = [Matchup(a.text, b.text, b.place) for i, a in enumerate(names, 1) for b in (names * 2)[i : i + reach]]
        question = f"The file is only an order of moves: does each beat the next {reach}, or lose to them?"
        yield ".".join(path), Source(Lists({"": after}, {"": None}), moves=named(names), question=question)
    for name, value in node.pairs if isinstance(node, Fields) else ():
        yield from _orders(value, [*path, name.text])
