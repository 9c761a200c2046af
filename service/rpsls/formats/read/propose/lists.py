"""Moves that each have a value or a record, which names their opponents under one key, several or none."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from rpsls.formats.read.apply.matchups import keys_of
from rpsls.formats.read.apply.pairs import among
from rpsls.formats.read.language.numbers import is_result, most, number_of
from rpsls.formats.read.language.vocabulary import LOSS, WIN, has, heading_for, plain, says, side_of_key
from rpsls.formats.read.moves import Moves, Named, first_mentions
from rpsls.formats.read.options import Options, Unreadable, ignored, quoted
from rpsls.formats.read.propose.columns import columns_of, find_pairs
from rpsls.formats.read.propose.guess import Guess, ask
from rpsls.formats.read.propose.opponents import Entry, entries
from rpsls.formats.read.shapes import Lists, Matchup, Source
from rpsls.formats.read.syntax.parts import MAX_COLUMNS, Fields, Items, Node, Text, scalar, texts
from rpsls.rules.document import MAX_MOVES
from rpsls.rules.findings import Finding
from rpsls.rules.names import fold

NONE, HALF, DOUBLE, WEAK = "0×", "½×", "2×", "a weakness"
_DAMAGE = {"no_damage": NONE, "half_damage": HALF, "double_damage": DOUBLE, "weakness": WEAK}

Owned = list[tuple[str, Node]]  # Values, each with the move that it is about.


def find_records(records: Sequence[Fields], options: Options, keys: Sequence[Text] = ()) -> Source | None:
    """Records that are each about one move. If they are a mapping's values, `keys` are its keys."""
    rows = [{key.text: value for key, value in record.pairs} for record in records]
    headings = dict.fromkeys(heading for row in rows for heading in row)
    unsided, number = [key for key in headings if side_of_key(key) is None], heading_for("id", headings)
    name = among(headings, options.roles()).get("move") or heading_for("name", unsided)
    name = name or next((key for key in unsided if key != number), number) or ""
    names = [
        Text(scalar(row.get(name)).text, row.get(name, each).place) for row, each in zip(rows, records, strict=True)
    ]
    if keys and not (plain(name) in ("name", "title") and all(move.text for move in names)):
        name, names = "", list(keys)
    count = sum(bool(move.text) for move in names)
    lists = [value for row in rows for key, value in row.items() if side_of_key(key) is not None]
    # A long list of something else is not a rule set with too many moves.
    if not count or len(headings) > MAX_COLUMNS or not (lists or count == len(names) <= MAX_MOVES):
        return None
    if nameless := next((move for move in names if not move.text), None):
        raise Unreadable(f"The entry at {nameless.place} has no move under {quoted(name)}")
    ids = ((key.text, scalar(row.get(number or "")).text) for key, row in zip(keys or names, rows, strict=True))
    moves = [Named(move.text, move.place, ids=each) for move, each in zip(names, ids, strict=True)]
    rest = (Fields([pair for pair in record.pairs if pair[0].text not in (name, number)], "") for record in records)
    owned: Owned = [(move.text, fields) for move, fields in zip(names, rest, strict=True)]
    # A move may have a record for each of its rules, but only one record of lists.
    may_repeat = not keys and all(isinstance(value, Text) and "," not in value.text for value in lists)
    return find_lists(owned, first_mentions(moves) if may_repeat else moves, options, corner=name)


def find_lists(
    owned: Owned, declared: Sequence[Named], options: Options, key: str = "", corner: str = ""
) -> Source | None:
    """Values that name opponents. `key` is what they all stand under, and `corner` heads the moves' names."""
    moves = Moves(declared)
    fields = dict(_fields(owned, key, moves, bool(corner)))
    found = {path: [e for move, value in fields[path] for e in entries(move, value, moves)] for path in fields}
    sides = {path: _side(path) for path in found}

    def lists_opponents(path: str) -> bool:
        pairs = ((moves.find(cell.move), moves.find(cell.opponent)) for cell, _ in found[path])
        known = (bool(other) for move, other in pairs if other != move or damage_of(path))
        if path and sides[path] is None and not damage_of(path):
            return most(known) and not all(move.name.isdecimal() for move in declared)
        return any(known)

    if not (found := {path: found[path] for path in filter(lists_opponents, found)}):
        return None
    used, (path, *others) = [*found], found
    if not others and (pairs := _as_pairs(found[path], sides[path], options)):
        return replace(pairs, moves=declared, labels=[path])
    lists = {path: [cell for cell, _ in each if cell.opponent] for path, each in found.items()}
    # With one opponent to a record, the record's verb and weight are that rule's.
    for kind, field in () if others else (("verb", "text"), ("weight", "weight")):
        if (beside := heading_for(kind, fields)) and len(lists[path]) == len(fields[beside]) == len(owned):
            said = [{field: scalar(value).text} if scalar(value).text else {} for _, value in fields[beside]]
            lists[path], used = [c._replace(**new) for c, new in zip(lists[path], said, strict=True)], [*used, beside]  # type: ignore[arg-type]
    is_single = len(lists[path]) == len(owned) and not others
    numbers = {k: {scalar(v).text for _, v in fields[k]} for k in fields if is_single and k not in used}
    stakes = [
        k for k, seen in numbers.items() if len(seen) > 1 and all(map(number_of, seen)) and not has(k, "incidental")
    ]
    details, more = _strangers([cell for cells in lists.values() for cell in cells], moves)
    lists = {path: [cell for cell in cells if cell.opponent not in details] for path, cells in lists.items()}
    blanks = (cell for each in found.values() for cell, _ in each if not cell.opponent)
    return Source(
        Lists(lists, sides, _attacks(lists, moves), stakes),
        moves=[*declared, *more],
        labels=[corner],
        asides=[aside for path in fields if path not in used for aside in fields[path]],
        notes=[*ignored("keys", details), *ignored("fields", (path for path in fields if path not in used))],
        findings=[
            Finding("unread-line", "warning", f"An entry of {c.move} names no move", (), c.place) for c in blanks
        ],
    )


def guess_key(source: Source, options: Options) -> Guess | None:
    if not isinstance(lists := source.shape, Lists) or "" in lists.entries:
        return None
    keys = keys_of(lists, options)
    if options.key and [*map(fold, keys)] != [fold(options.key)]:
        return ask("key", lists.entries, f"No move has {quoted(options.key)}. Which key lists its opponents?")
    if keys[1:] and not lists.damage and lists.sides[keys[0]] is None:
        return ask("key", keys, "More than one key lists moves. Which lists each move's opponents?")
    return None


def _as_pairs(found: list[Entry], side: int | None, options: Options) -> Source | None:
    """Opponents that come with figures, such as `{"wins": 3, "losses": 1}`, are a table with a pair in each row."""
    figures = (
        (k.text, v.text) for _, details in found for k, v in details if v.text[:1].isdigit() or v.text[:1] == "-"
    )
    if side == 0 or not any(
        is_result(text) and not says(key, "weight", "result") and not has(key, "incidental") for key, text in figures
    ):
        return None
    first, second = {None: ("move", "opponent"), WIN: ("winner", "loser"), LOSS: ("loser", "winner")}[side]
    names = ([(Text(first), Text(c.move, c.place)), (Text(second), Text(c.opponent, c.place))] for c, _ in found)
    rest = ([pair for pair in details if pair[0].text not in (first, second)] for _, details in found)
    return find_pairs(columns_of([Fields([*a, *b], "") for a, b in zip(names, rest, strict=True)])[0], options)


def _side(path: str) -> int | None:
    return side_of_key(path.rpartition(".")[2])


def _fields(owned: Owned, path: str, moves: Moves, headed: bool = False) -> Iterator[tuple[str, Owned]]:
    """The values under each path of keys. A path ends where the keys are moves: any, or most among headings."""
    inner = defaultdict[str, Owned](list)
    for move, key, value in ((move, *pair) for move, node in owned if isinstance(node, Fields) for pair in node.pairs):
        inner[key.text].append((move, value))
    # `Beats` is a heading, and `2` over a list is double damage, even where a move has that name or id.
    sided = {key for key in inner if side_of_key(key) is not None or (damage_of(key) and texts(inner[key][0][1]))}
    known = [key not in sided and bool(moves.find(key)) for key in inner]
    has_lists = any(scalar(node).text or (isinstance(node, Items) and node.items) for _, node in owned)
    are_moves = 2 * sum(known) > max(len(known), 2) if sided or headed else any(known)
    if are_moves or has_lists or not 0 < len(inner) <= MAX_COLUMNS or _side(path) is not None:
        yield path, owned
    else:
        for name, values in inner.items():
            yield from _fields(values, f"{path}.{name}" if path else name, moves)


def _strangers(cells: list[Matchup], moves: Moves) -> tuple[dict[str, None], list[Named]]:
    """A name that is in everyone's list is no slip. It is a detail such as a picture, or a move that beats nothing."""
    size, strangers = len(moves.listed), [cell for cell in cells if not moves.find(cell.opponent)]
    if not strangers:
        return {}, []
    counts = Counter(name for _, name in {(cell.move, fold(cell.opponent)) for cell in strangers})
    owners, details, more = len({cell.move for cell in cells}), dict[str, None](), []
    # Once a chart is whole, an entry that few moves have is not about a move.
    whole = sum(bool(c.text) and moves.find(c.opponent) not in (None, moves.find(c.move)) for c in cells) == size * (
        size - 1
    )
    for _, name, place, text, *_ in {cell.opponent: cell for cell in reversed(strangers)}.values():
        everywhere = counts[fold(name)] == owners > 1
        is_detail = (
            says(name, "name", "id", "summary") or has(name, "statistic") or (not is_result(text) and "." in text[:-1])
        )
        if (whole and not (everywhere and is_result(text))) or (everywhere and text and is_detail):
            details[name] = None
        elif everywhere and not moves.resemble(name):
            more.append(Named(name, place))
    return details, first_mentions(more)


def damage_of(key: str) -> str:
    return next((factor for kind, factor in _DAMAGE.items() if has(key, kind)), "")


def _attacks(lists: Mapping[str, list[Matchup]], moves: Moves) -> dict[str, tuple[str, str]]:
    """Unlike lists of wins, lists of attacks speak of damage, or have moves in their own lists."""
    pairs = {
        key: {(moves.find(c.move), moves.find(c.opponent)) for c in lists[key]} for key in filter(damage_of, lists)
    }
    like_wins = all(side_of_key(key) is not None and damage_of(key) in (DOUBLE, WEAK) for key in pairs)
    if len(pairs) < 2 or (like_wins and sum(a == b for found in pairs.values() for a, b in found) < 2):
        return {}
    meanings = {key: (damage_of(key), "taken" if has(key, "taken") else "dealt") for key in pairs}
    known = set(meanings.values())
    struck = {(b, a) for key in pairs if meanings[key] == (DOUBLE, "dealt") for a, b in pairs[key]}
    # A weakness is double damage taken, or else half damage dealt, as the other lists suggest. So with immunity.
    for key in (key for key in pairs if damage_of(key) == WEAK):
        taken = (DOUBLE, "taken") not in known and (HALF in dict(known) or pairs[key] == struck)
        meanings[key] = (DOUBLE, "taken") if taken else (HALF, "dealt")
    for key in (key for key in pairs if plain(key) in ("immune", "immunes")):
        meanings[key] = NONE, "dealt" if (HALF, "dealt") in meanings.values() else "taken"
    return meanings
