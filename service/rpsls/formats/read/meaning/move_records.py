"""Moves that each have a value or a record, which names their opponents under one key, several or none."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from rpsls.formats.read.meaning.attack_lists import damage_of, read_attack_lists
from rpsls.formats.read.meaning.matchups import read_list
from rpsls.formats.read.meaning.moves import Moves
from rpsls.formats.read.meaning.numbers import is_result, most
from rpsls.formats.read.meaning.opponents import entries
from rpsls.formats.read.meaning.roles import among
from rpsls.formats.read.meaning.rulebook import Matchup, Rulebook
from rpsls.formats.read.meaning.vocabulary import LOSS, WIN, heading_for, plain, says, side_of_key
from rpsls.formats.read.options import Ambiguous, Unreadable, quoted, some
from rpsls.formats.read.syntax.parts import MAX_COLUMNS, Fields, Items, Node, Text, scalar, texts
from rpsls.rules.document import MAX_MOVES
from rpsls.rules.names import fold

Owned = list[tuple[str, Node]]  # Values, each with the move that it is about.
Sides = dict[str, int | None]


def read_records(records: Sequence[Fields], book: Rulebook, keys: Sequence[Text] = ()) -> bool:
    """Whether the records are each about one move. If they are a mapping's values, `keys` are its keys."""
    rows = [{key.text: value for key, value in record.pairs} for record in records]
    headings = dict.fromkeys(heading for row in rows for heading in row)
    unsided, number = [key for key in headings if side_of_key(key) is None], heading_for("id", headings)
    name = among(headings, book.options.roles()).get("move") or heading_for("name", unsided)
    name = name or next((key for key in unsided if key != number), number) or ""
    moves = [
        Text(scalar(row.get(name)).text, row.get(name, each).place) for row, each in zip(rows, records, strict=True)
    ]
    if keys and not (plain(name) in ("name", "title") and all(move.text for move in moves)):
        name, moves = "", list(keys)
    named = sum(bool(move.text) for move in moves)
    lists = [value for row in rows for key, value in row.items() if side_of_key(key) is not None]
    # A long list of something else is not a rule set with too many moves.
    if not named or len(headings) > MAX_COLUMNS or not (lists or named == len(moves) <= MAX_MOVES):
        return False
    if nameless := next((move for move in moves if not move.text), None):
        raise Unreadable(f"The entry at {nameless.place} has no move under {quoted(name)}")
    if not book.moves.declared:
        # A move may have a record for each of its rules, but only one record of lists.
        book.moves.declare(moves, repeats=not keys and all(isinstance(v, Text) and "," not in v.text for v in lists))
    owned: Owned = []
    for move, row, record, key in zip(moves, rows, records, keys or moves, strict=True):
        owner = book.moves.mention(move.text, move.place)
        book.moves.nickname(owner, key.text, scalar(row[number]).text if number in row else "")
        owned.append((owner, Fields([pair for pair in record.pairs if pair[0].text not in (name, number)], "")))
    if not (found := read_moves(owned, book, corner=name)):
        book.moves = Moves()  # Another row may yet be tried as the header.
    return found


def read_moves(owned: Owned, book: Rulebook, key: str = "", *, ask: str | None = None, corner: str = "") -> bool:
    """Whether the values name opponents. `key` is what they all stand under, and `corner` heads the moves' names."""
    fields = dict(_fields(owned, key, book.moves, bool(corner)))
    lists = {path: [c for move, value in fields[path] for c in entries(move, value, book)] for path in fields}
    sides = _sides(lists)
    wanted = None if key in lists else book.options.key
    used = [] if wanted else read_attack_lists({path: lists[path] for path in lists if damage_of(path)}, book)
    for path in (chosen := [] if used else _choose(lists, sides, wanted, book)):
        cells = lists[path]
        used.append(path)
        # With one opponent to a record, the record's verb and weight are that rule's.
        for kind, field in (("verb", "text"), ("weight", "weight")) if len(chosen) == 1 else ():
            if (beside := heading_for(kind, fields)) and len(cells) == len(fields[beside]) == len(owned):
                said = [{field: scalar(value).text} if scalar(value).text else {} for _, value in fields[beside]]
                cells, used = [c._replace(**new) for c, new in zip(cells, said, strict=True)], [*used, beside]
        question = f"Does each move beat the moves under {quoted(path)}, or lose to them?" if path else ask
        side = None if wanted and book.options.direction else sides[path]
        read_list(_without_strangers(cells, book), side, book, path or corner, question)
    if {WIN, LOSS} <= {sides[path] for path in chosen}:
        book.expect_both_sides()
    book.ignore("fields", (path for path in lists if used and path not in used))
    return bool(used)


def _choose(lists: dict[str, list[Matchup]], sides: Sides, wanted: str | None, book: Rulebook) -> list[str]:
    """The keys that list opponents. Others hold counts, pictures or descriptions."""

    def lists_opponents(path: str) -> bool:
        known = [bool(other) for cell in lists[path] if (other := book.moves.find(cell.opponent)) != cell.move]
        return most(known) if path and sides[path] is None else any(known)

    expected = [path for path in lists if (fold(path) == fold(wanted) if wanted else sides[path] is not None)]
    chosen = list(filter(lists_opponents, expected or lists))
    if not expected and (wanted or len(chosen) > 1):
        doubt = f"No move has {quoted(wanted)}" if wanted else "More than one key lists opponents"
        choices = lists if wanted else chosen
        raise Ambiguous(f"{doubt}. Set key to {some(choices, 'or')}.", "key", book.offer("key", choices))
    book.used |= {"key"} if wanted else set()
    return chosen


def _sides(paths: Collection[str]) -> Sides:
    """`Counters` is said both of the moves that one beats and of those that beat it. Beside `Countered by` it wins."""
    beside_passive = any(plain(path) == "countered by" for path in paths)
    return {path: WIN if beside_passive and plain(path) == "counters" else _side(path) for path in paths}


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


def _without_strangers(cells: list[Matchup], book: Rulebook) -> list[Matchup]:
    """A name that is in everyone's list is no slip. It is a detail such as a picture, or a move that beats nothing."""
    size, strangers = len(book.moves.drafts), [cell for cell in cells if not book.moves.find(cell.opponent)]
    counts = Counter(name for _, name in {(cell.move, fold(cell.opponent)) for cell in strangers})
    owners, details = len({cell.move for cell in cells}), dict[str, None]()
    # Once a chart is whole, any other entry is not about a move.
    whole = sum(bool(c.text) and book.moves.find(c.opponent) not in (None, c.move) for c in cells) == size * (size - 1)
    is_chart = bool(strangers) and (book.options.codes or most(is_result(cell.text) for cell in cells))
    for _, name, place, text, *_ in strangers:
        everywhere = counts[fold(name)] == owners > 1
        if (whole and is_chart) or (everywhere and text and (says(name, "name", "id") or "." in text[:-1])):
            details[name] = None
        elif everywhere and not is_chart and not book.moves.resemble(name):
            book.moves.declare([Text(name, place)], repeats=True)
    book.ignore("keys", details)
    return [cell for cell in cells if cell.opponent not in details]
