"""Records, which are a table's rows or a file's objects: one for each rule, or one for each move."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, combinations

from rpsls.formats.read.chart import Cell, is_result, phrase_of, read_chart
from rpsls.formats.read.claims import Claims
from rpsls.formats.read.entries import Entry, entries
from rpsls.formats.read.nodes import Node, Text, texts
from rpsls.formats.read.numbers import number_of, refuse_thousands
from rpsls.formats.read.options import Ambiguous, Unreadable
from rpsls.formats.read.words import LOSS, ROLES, TIE, WIN, is_vivid, plain, quoted, side_of, side_of_key, some
from rpsls.rules.document import MAX_MOVES
from rpsls.rules.names import fold

Record = Mapping[str, Node]
Lists = list[tuple[str, Entry]]
"""Every entry under one key, each with the move whose list it is in."""

OWN_KEY = "\0key"
"""Where a record that was a mapping's value keeps that mapping's key."""

MAX_KEYS = 2 * MAX_MOVES


def read_records(records: Sequence[Record], claims: Claims) -> bool:
    """Whether the records are rules at all."""
    keys = list(dict.fromkeys(chain(*records)))
    if not 0 < len(keys) <= MAX_KEYS:
        return False
    winner, loser = _key(keys, "winner"), _key(keys, "loser")
    if not (winner and loser) and len(keys) == 2 and sorted(side_of_key(key) or 0 for key in keys) == [LOSS, WIN]:
        # A move beats what is under its `Prey`, but beside `Predator` alone that column holds the losers.
        loser, winner = sorted(keys, key=lambda key: side_of_key(key) or 0, reverse="prey" in map(plain, keys))
    if winner and loser and OWN_KEY not in keys:
        _read_wins(records, keys, winner, loser, claims)
        return True
    if not any(map(side_of_key, keys)) and not claims.options.key and _read_pairings(records, keys, claims):
        return True
    return _read_moves(records, keys, claims)


def read_lists(lists: Lists, side: int | None, claims: Claims, key: str = "", question: str | None = None) -> None:
    """Take each move's entries as wins, losses or ties. With no side, their remarks or the caller must say which."""
    if side is None:
        remarks = Counter(entry.remark for _, entry in lists)
        if 2 * sum(count for remark, count in remarks.items() if is_result(remark)) > len(lists):
            _read_cells(lists, claims, key)
            return
        spoken = lists and not key and all(side_of(remark) is not None for remark in remarks)
        side = WIN if spoken else claims.direction(question)
    _admit_outright_losers(lists, claims)
    own_verb = key if is_vivid(key) else None
    for move, (opponent, remark, weight) in lists:
        number = number_of(remark) if remark else None
        if number is None:
            said, verb = phrase_of(move, remark, opponent.text) if remark else (None, own_verb)
            claims.add(move, side if key or said is None else said, opponent, verb, _weight(weight, opponent.place))
        elif number:
            claims.add(move, side, opponent, own_verb, float(number))
    does = {WIN: "beats", LOSS: "loses to", TIE: "ties with"}[side]
    clause = f"the moves that it {does}" + (f" under {quoted(key)}" if key else "")
    claims.how = f"{claims.how}, and {clause}" if claims.how else f"each move with {clause}"


def _read_cells(lists: Lists, claims: Claims, corner: str) -> None:
    cells = (Cell(move, claims.mention(entry.opponent), entry.remark, entry.opponent.place) for move, entry in lists)
    read_chart(cells, claims, corner)


def _key(keys: Iterable[str], role: str) -> str | None:
    spellings = {plain(key): key for key in keys if key != OWN_KEY}
    return next((spellings[word] for word in ROLES[role] if word in spellings), None)


def _text(record: Record, key: str | None) -> str:
    value = record.get(key) if key else None
    if value is None or isinstance(value, Text):
        return value.text if value else ""
    raise Unreadable(f"Expected one value for {quoted(key or '')} at {value.place}")


def _required(record: Record, key: str) -> Text:
    if not _text(record, key):
        place = (record.get(key) or next(iter(record.values()))).place
        raise Unreadable(f"The entry at {place} has no move under {quoted(key)}")
    return Text(_text(record, key), record[key].place)


def _weight(text: str, place: str) -> float | None:
    if text and (number := number_of(text)) is None:
        raise Unreadable(f"The weight {quoted(text)} at {place} is not a number")
    return float(number) if text and number is not None else None


def _read_wins(records: Sequence[Record], keys: list[str], winner: str, loser: str, claims: Claims) -> None:
    verb, weight, result = _key(keys, "verb"), _key(keys, "weight"), _key(keys, "result")
    weight = weight or (result if plain(result or "") == "score" else None)
    refuse_thousands({_text(record, weight) for record in records})
    for record in records:
        first = claims.mention(_required(record, winner))
        for second in texts(record.get(loser)) or [_required(record, loser)]:
            phrase = _text(record, verb)
            if " " in phrase and plain(verb or "") != "verb":
                phrase = phrase_of(first, phrase, second.text)[1] or ""
            side = TIE if result and plain(_text(record, result)) in ("tie", "draw") else WIN
            claims.add(first, side, second, phrase, _weight(_text(record, weight), second.place) if side else None)
    claims.how = f"a list of rules, where {quoted(winner)} beats {quoted(loser)}"
    claims.ignore("fields", (key for key in keys if key not in (winner, loser, verb, weight)))


def _read_pairings(records: Sequence[Record], keys: list[str], claims: Claims) -> bool:
    """Records that name two moves, with or without a word on how it goes between them."""
    result = _key(keys, "result") or _key(keys, "winner") or _key(keys, "verb")
    weight = _key(keys, "weight")
    names = {
        key: {fold(_text(record, key)) for record in records}
        for key in keys
        if key not in (result, weight, OWN_KEY) and all(isinstance(record.get(key), Text) for record in records)
    }
    pairs = [(a, b) for a, b in combinations(names, 2) if 2 * len(names[a] & names[b]) >= len(names[b] - {""}) > 0]
    if len(pairs) != 1 or OWN_KEY in keys:
        return False
    first, second = pairs[0]
    winners = {fold(first): "win", fold(second): "lose"}
    lists = []
    for record in records:
        remark = winners.get(fold(_text(record, result)), _text(record, result))
        entry = Entry(_required(record, second), remark, _text(record, weight))
        lists.append((claims.mention(_required(record, first)), entry))
    if result and all(entry.remark and not entry.weight for _, entry in lists):
        _read_cells(lists, claims, first)
        claims.notes.append(f"The move is under {quoted(first)} and its opponent under {quoted(second)}.")
    else:
        read_lists(lists, None, claims, second, f"Does {quoted(first)} beat {quoted(second)}, or lose to it?")
    claims.ignore("fields", (key for key in keys if key not in (first, second, result, weight)))
    return True


def _read_moves(records: Sequence[Record], keys: list[str], claims: Claims) -> bool:
    unsided = [key for key in keys if side_of_key(key) is None]
    identity = OWN_KEY if OWN_KEY in keys else _key(keys, "id")
    name = _key(unsided, "name")
    if identity == OWN_KEY and (plain(name or "") not in ("name", "title") or not all(name in r for r in records)):
        name = OWN_KEY
    name = name or next((key for key in unsided if key != identity), identity)
    if name is None or not any(isinstance(record.get(name), Text) for record in records):
        return False

    moves = [_required(record, name) for record in records]
    others = [key for key in keys if key not in (name, identity, _key(keys, "id"))]
    # A long list of something else is not a rule set with too many moves.
    if not others or (len({move.text for move in moves}) > MAX_MOVES and not any(map(side_of_key, others))):
        return False
    _declare(records, moves, others, claims)
    owners = [claims.mention(move) for move in moves]
    for record, owner in zip(records, owners, strict=True):
        for key in (identity, _key(keys, "id")):
            claims.nickname(_text(record, key) or owner, owner)

    if 2 * sum(claims.find(key) is not None for key in others) > max(len(others), 2):
        values = [(owner, key, r.get(key)) for r, owner in zip(records, owners, strict=True) for key in others]
        _read_cells([(o, Entry(Text(k, v.place), v.text)) for o, k, v in values if isinstance(v, Text)], claims, name)
        return True

    def lists_under(key: str) -> Lists:
        return [(o, e) for r, o in zip(records, owners, strict=True) if key in r for e in entries(r[key], claims)]

    chosen = _choose_lists({key: lists_under(key) for key in _wanted(others, claims)}, claims)
    verb, weight = _key(keys, "verb"), _key(keys, "weight")
    for key, lists in chosen.items():
        if (verb or weight) and len(chosen) == 1 and len(lists) == len(records):
            beside = zip(lists, records, strict=True)
            lists = [(o, Entry(e.opponent, e.remark or _text(r, verb), _text(r, weight))) for (o, e), r in beside]
            others = [other for other in others if other not in (verb, weight)]
        question = f"Does each move beat the moves under {quoted(key)}, or lose to them?"
        overruled = claims.options.key and claims.options.direction
        read_lists(lists, None if overruled else side_of_key(key), claims, key, question)
    if {WIN, LOSS} <= set(map(side_of_key, chosen)):
        claims.expect_both_sides()
    claims.ignore("fields", (key for key in others if key not in chosen))
    return bool(chosen)


def _declare(records: Sequence[Record], moves: list[Text], keys: list[str], claims: Claims) -> None:
    """A move may have a record for each of its rules, but only one record of lists."""
    values = [record[key] for record in records for key in keys if key in record and side_of_key(key) is not None]
    one_rule_each = OWN_KEY not in records[0] and all(isinstance(v, Text) and "," not in v.text for v in values)
    listed = claims.declared
    for move in moves:
        if not listed and not (one_rule_each and claims.find(move.text)):
            claims.declare(move)


def _wanted(keys: list[str], claims: Claims) -> list[str]:
    if claims.options.key is None:
        return [key for key in keys if side_of_key(key) is not None] or keys
    wanted = [key for key in keys if fold(key) == fold(claims.options.key)]
    if not wanted:
        raise Ambiguous(f"No move has {quoted(claims.options.key)}. Set key to {some(keys, 'or')}.", "key")
    return wanted


def _choose_lists(candidates: dict[str, Lists], claims: Claims) -> dict[str, Lists]:
    """The keys whose entries are opponents, and not counts, pictures or descriptions."""
    chosen = {}
    for key, lists in candidates.items():
        known = sum(claims.find(entry.opponent.text) not in (None, move) for move, entry in lists)
        if 2 * known > len(lists) or (known and side_of_key(key) is not None):
            chosen[key] = lists
    if len(chosen) > 1 and all(side_of_key(key) is None for key in chosen):
        raise Ambiguous(f"More than one key lists opponents. Set key to {some(chosen, 'or')}.", "key")
    return chosen


def _admit_outright_losers(lists: Lists, claims: Claims) -> None:
    """A move that beats nothing often has no entry of its own. Unlike a slip, it is in everyone's list."""
    owners = {move for move, _ in lists}
    strangers = {(move, fold(e.opponent.text)): e.opponent for move, e in lists if not claims.find(e.opponent.text)}
    counts = Counter(name for _, name in strangers)
    for (_, name), opponent in strangers.items():
        if claims.declared and counts[name] == len(owners) > 1 and not claims.resembles_a_move(name):
            claims.declare(opponent)
