"""Records that are each about one move, with its opponents under one key or several."""

from collections.abc import Sequence

from rpsls.formats.read.meaning.attack_lists import damage_of, read_attack_lists
from rpsls.formats.read.meaning.cells import Cell
from rpsls.formats.read.meaning.columns import (
    OWN_KEY,
    Columns,
    figure_of,
    given_roles,
    roles_among,
    scalars,
    split_matchups,
)
from rpsls.formats.read.meaning.moves import Moves
from rpsls.formats.read.meaning.opponents import entries, read_cells, read_lists
from rpsls.formats.read.meaning.pair_records import read_pair_records
from rpsls.formats.read.meaning.rulebook import Rulebook
from rpsls.formats.read.meaning.sets import NotRules
from rpsls.formats.read.meaning.vocabulary import LOSS, WIN, has, heading_for, plain, side_of_key
from rpsls.formats.read.options import Ambiguous, Unreadable, quoted, some
from rpsls.formats.read.syntax.parts import Text, scalar
from rpsls.rules.document import MAX_MOVES
from rpsls.rules.names import fold


def read_records(columns: Columns, book: Rulebook) -> bool:
    """Whether records of either kind are rules or results at all."""
    columns = split_matchups(columns)
    choices = book.offer("columns", columns)
    found, wanted = roles_among(columns, book.options), given_roles(book.options)
    if OWN_KEY not in columns and (missing := [name for role, name in wanted.items() if role not in found]):
        raise NotRules(f"There is no column {some(missing, 'or')} among {some(columns, most=32)}.", "columns", choices)
    if (OWN_KEY not in columns and read_pair_records(columns, book)) or _read_moves(columns, found, book):
        return True
    book.moves = Moves()
    # The keys of a mapping of results may be no more than the games' numbers.
    rest = {key: column for key, column in columns.items() if key != OWN_KEY}
    counts = any(figure_of(key) or has(key, "winner") for key in rest)
    return OWN_KEY in columns and len(rest) > 2 and counts and read_pair_records(rest, book)


def _read_moves(columns: Columns, roles: dict[str, str], book: Rulebook) -> bool:
    unsided = [key for key in columns if side_of_key(key) is None]
    number = heading_for("id", columns)
    identity, name = OWN_KEY if OWN_KEY in columns else number, roles.get("move") or heading_for("name", unsided)
    titled = name and plain(name) in ("name", "title") and all(scalar(value).text for value in columns[name])
    if identity == OWN_KEY and not titled:
        name = OWN_KEY
    name = name or next((key for key in unsided if key != identity), identity)
    others = [key for key in columns if key not in (name, identity, number)]
    if name is None or not others or not all(isinstance(value, Text) for value in columns[name]):
        return False
    moves, sided = scalars(columns, name), [key for key in others if key not in unsided]
    # A long list of something else is not a rule set with too many moves.
    if not (sided or book.options.key) and (len(moves) > MAX_MOVES or not all(move.text for move in moves)):
        return False
    if nameless := [row for row, move in enumerate(moves) if not move.text]:
        place = next(filter(None, (column[nameless[0]].place for column in columns.values())), "the top")
        raise Unreadable(f"The entry at {place} has no move under {quoted(name)}")
    # A move may have a record for each of its rules, but only one record of lists.
    single = identity != OWN_KEY and all(isinstance(v, Text) and "," not in v.text for k in sided for v in columns[k])
    if not book.moves.declared:
        book.moves.declare_all(moves, repeats=single)
    owners = [book.moves.mention(move) for move in moves]
    for key in filter(None, (identity, number)):
        for owner, value in zip(owners, columns[key], strict=True):
            book.moves.nickname(scalar(value).text or owner, owner)
    if 2 * sum(book.moves.find(key) is not None for key in others) > max(len(others), 2):
        cells = ((o, key, columns[key][row]) for row, o in enumerate(owners) for key in others)
        read_cells([Cell(o, v.saying(key), v.text) for o, key, v in cells if isinstance(v, Text)], book, name)
        return True
    used = _read_lists({key: columns[key] for key in others}, owners, book)
    book.ignore("fields", (key for key in others if used and key not in used))
    return bool(used)


def _read_lists(columns: Columns, owners: list[str], book: Rulebook) -> Sequence[str | None]:
    """The keys that were read."""

    def lists_under(key: str) -> list[Cell]:
        return [cell for move, value in zip(owners, columns[key], strict=True) for cell in entries(move, value, book)]

    wanted = book.options.key
    keys = [key for key in columns if (fold(key) == fold(wanted) if wanted else side_of_key(key) is not None)]
    if wanted and not keys:
        detail = f"No move has {quoted(wanted)}. Set key to {some(columns, 'or')}."
        raise Ambiguous(detail, "key", book.offer("key", columns))
    if not wanted and (attacks := read_attack_lists({k: lists_under(k) for k in columns if damage_of(k)}, book)):
        return attacks
    chosen = {key: lists for key in keys or columns if _are_opponents(lists := lists_under(key), key, book)}
    if len(chosen) > 1 and not keys:
        detail = f"More than one key lists opponents. Set key to {some(chosen, 'or')}."
        raise Ambiguous(detail, "key", book.offer("key", chosen))
    used: list[str | None] = [*chosen]
    for key, lists in chosen.items():
        if len(chosen) == 1 and len(lists) == len(owners):
            used += (beside := [heading_for(kind, columns) for kind in ("verb", "weight")])
            verbs, weights = ([scalar(v).text for v in columns[k]] if k else [""] * len(owners) for k in beside)
            rows = zip(lists, verbs, weights, strict=True)
            lists = [cell._replace(text=cell.text or verb, weight=cell.weight or by) for cell, verb, by in rows]
        question = f"Does each move beat the moves under {quoted(key)}, or lose to them?"
        read_lists(lists, None if wanted and book.options.direction else side_of_key(key), book, key, question)
    if {WIN, LOSS} <= set(map(side_of_key, chosen)):
        book.expect_both_sides()
    return used


def _are_opponents(cells: list[Cell], key: str, book: Rulebook) -> bool:
    """Other keys hold counts, pictures or descriptions."""
    others = [opponent for cell in cells if (opponent := book.moves.find(cell.opponent.text)) != cell.move]
    return 2 * sum(map(bool, others)) > len(others) or (any(others) and side_of_key(key) is not None)
