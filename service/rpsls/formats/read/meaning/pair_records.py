"""Records that each name two moves: a rule, a pair's figures, or one game of a log."""

from collections.abc import Iterator
from itertools import combinations

from rpsls.formats.read.meaning.chart import codes_of, read_chart
from rpsls.formats.read.meaning.columns import FIGURES, Columns, Roles, as_cell, figure_of, roles_among, scalars
from rpsls.formats.read.meaning.numbers import is_result, number_of, refuse_thousands, weight_of
from rpsls.formats.read.meaning.opponents import Entry, read_lists
from rpsls.formats.read.meaning.results import Cell, read_log
from rpsls.formats.read.meaning.rulebook import Rulebook
from rpsls.formats.read.meaning.vocabulary import LOSS, NOTHING, TIE, WIN, has, heading_for, phrase_of, plain, says
from rpsls.formats.read.meaning.vocabulary import side_of_key as side_of
from rpsls.formats.read.options import Unreadable, quoted
from rpsls.formats.read.syntax.parts import BLANK, Text, texts
from rpsls.rules.names import fold
from rpsls.text import counted

Values = dict[str, set[str]]
"""The distinct texts of each column that has only scalars."""


def read_pair_records(columns: Columns, book: Rulebook) -> bool:
    """Whether the records are of this kind."""
    distinct = {key: {v.text if isinstance(v, Text) else None for v in column} for key, column in columns.items()}
    values = {key: {fold(t) for t in found if t} - NOTHING for key, found in distinct.items() if None not in found}
    given = roles_among(columns, book.options)
    roles = given if "move" in given else _winner_and_loser(list(columns)) | given
    if "winner" in roles and "loser" in roles:
        used = _read_wins(columns, roles, book)
    elif not book.options.key and (roles := _pairing(values, given)):
        used = _read_pairings(columns, values, roles, book)
    else:
        return False
    if roles != given and (book.tally or book.rates) and {*map(plain, roles.values())} != {"winner", "loser"}:
        what = ", ".join(f"{role} is {quoted(heading)}" for role, heading in roles.items())
        spelled = ",".join(f"{role}={heading}" for role, heading in roles.items())
        book.assumed.pop("direction", None)
        book.assume("columns", spelled, f"The columns are taken by their headings: {what}.")
    book.ignore("fields", (key for key in columns if key not in used))
    return True


def _winner_and_loser(keys: list[str]) -> Roles:
    """`Winner` and `Loser`, or the like of `winner_deck` and `loser_deck`, which come before the players' names."""
    pairs = [
        (not has(winner, "piece"), plain(winner).count(" "), winner, loser)
        for winner in keys
        if (rest := _beside(winner, "winner")) is not None and figure_of(winner) is None and not has(winner, "points")
        for loser in keys
        if _beside(loser, "loser") == rest
    ]
    if pairs:
        return dict(zip(("winner", "loser"), min(pairs)[2:], strict=True))
    if len(keys) == 2 and {side_of(key) for key in keys} == {LOSS, WIN}:
        # A move beats what is under its `Prey`, but beside `Predator` alone that column holds the losers.
        loser, winner = sorted(keys, key=lambda key: side_of(key) or 0, reverse="prey" in map(plain, keys))
        return {"winner": winner, "loser": loser}
    return {}


def _beside(heading: str, kind: str) -> list[str] | None:
    words = plain(heading).split()
    return rest if (rest := [word for word in words if not says(word, kind)]) != words else None


def _pairing(values: Values, given: Roles) -> Roles:
    """The two columns of moves, and those that say how it went."""
    free = [key for key in values if key not in given.values() and values[key]]
    numeric = [key for key in free if 2 * sum(number_of(text) is not None for text in values[key]) > len(values[key])]
    figures = {key: figure for key in numeric if (figure := figure_of(key))}
    result = given.get("result") or given.get("winner") or _result_column([key for key in free if key not in figures])
    if "move" in given and "opponent" in given:
        move, opponent = given["move"], given["opponent"]
    elif any(side_of(key) for key in free if key not in figures and key != result):
        return {}
    else:
        named = [key for key in values if key in free or key in (given.get("move"), given.get("opponent"))]
        keys = [key for key in named if key not in figures and key != result and not says(key, "weight")]
        pairs = [
            pair for pair in _alike(keys, values) if {*pair} >= {given[r] for r in ("move", "opponent") if r in given}
        ]
        ranked = sorted(pairs, key=lambda pair: (-has(" ".join(pair), "piece"), pair[0] in numeric))
        if not pairs or (len(pairs) > 1 and not (result or figures or any(has(key, "points") for key in numeric))):
            return {}
        move, opponent = ranked[0][:: -1 if ranked[0][1] == given.get("move") else 1]
    roles = {"move": move, "opponent": opponent}
    theirs = {*plain(opponent).split(), "opponent", "opp"} - {*plain(move).split()}
    for key, figure in sorted(figures.items(), key=lambda item: bool(theirs & {*plain(item[0]).split()})):
        # The opponent's wins are the move's losses.
        of_opponent = figure == "wins" and ("wins" in roles or theirs & {*plain(key).split()})
        roles.setdefault("losses" if of_opponent else figure, key)
    points = [key for key in numeric if has(key, "points")]
    if given.keys() & {*FIGURES, "result", "winner"}:
        roles = {"move": move, "opponent": opponent} | {role: key for role, key in given.items() if role in FIGURES}
    elif len(points) > 1 and "wins" not in roles and (not result or result in points):
        roles["wins"], roles["losses"] = sorted(points[:2], key=lambda key: bool(theirs & {*plain(key).split()}))
    if as_cell(dict.fromkeys(roles, "1")) and not given.keys() & {"result", "winner"}:
        if theirs & {*plain(roles.get("rate", "")).split()} and "losses" not in roles:
            roles["move"], roles["opponent"] = opponent, move
        return roles
    result = result or roles.get("wins")
    return {"move": move, "opponent": opponent} | ({"result": result} if result else {})


def _result_column(keys: list[str]) -> str | None:
    exact = heading_for("result", keys) or heading_for("winner", keys) or heading_for("verb", keys)
    return exact or next((key for key in keys if has(key, "winner") or has(key, "outcome")), None)


def _alike(keys: list[str], values: Values) -> Iterator[tuple[str, str]]:
    """Pairs of columns with much the same texts, or with headings such as `Deck` and `Opponent's deck`."""
    for a, b in combinations([key for key in keys if not all(says(t, "won", "lost", "drawn") for t in values[key])], 2):
        twins = has(a, "piece") and _beside(a, "seat") != _beside(b, "seat") and _bare(a) == _bare(b)
        if (
            2 * len(values[a] & values[b]) >= len(values[b])
            or twins
            or (_bare(a) == _bare(b) and values[a] & values[b])
        ):
            yield a, b


def _bare(heading: str) -> list[str]:
    return [word for word in plain(heading).split() if not says(word, "seat", "opponent")]


def _is_log(pairs: list[tuple[str, str]], columns: Columns, book: Rulebook) -> bool:
    """A few rules that come twice are mistakes. Many are games, as are any beside a date or a round."""
    repeats = len(pairs) - len(set(pairs))
    if book.options.scale:
        return book.options.scale == "record"
    dated = any(has(key, "occasion") and not figure_of(key) for key in columns)
    gaps = (
        len({frozenset(pair) for pair in pairs})
        < (size := len({name for pair in pairs for name in pair})) * (size - 1) / 2
    )
    if log := repeats > max(1, len(pairs) / 5) or (dated and bool(repeats or gaps)):
        book.assume("scale", "record", "The rows are taken to be games that were played, and not rules.")
    return log


def _played(firsts: list[Text], seconds: list[Text], book: Rulebook) -> list[int]:
    """The rows that have two moves."""
    absent = {text for text in {cell.text for cell in (*firsts, *seconds)} if not text or says(text, "bye")}
    rows = [row for row, (a, b) in enumerate(zip(firsts, seconds, strict=True)) if not {a.text, b.text} & absent]
    if len(rows) < len(firsts):
        first = next(a.place or b.place for a, b in zip(firsts, seconds, strict=True) if {a.text, b.text} & absent)
        book.notes.append(f"Left out {counted(len(firsts) - len(rows), 'row')} with a bye or no move, from {first}.")
    return rows


def _read_wins(columns: Columns, roles: Roles, book: Rulebook) -> list[str | None]:
    verb, weight, result = (heading_for(kind, columns) for kind in ("verb", "weight", "result"))
    weight = weight or (result if plain(result or "") == "score" else None)
    winners, losers = scalars(columns, roles["winner"]), columns[roles["loser"]]
    verbs, weights, results = (scalars(columns, k) if k else [BLANK] * len(winners) for k in (verb, weight, result))
    sides = [TIE if plain(cell.text) in ("tie", "draw") else WIN for cell in results]
    seconds = [cell if isinstance(cell, Text) else BLANK for cell in losers]
    if all(isinstance(cell, Text) for cell in losers) and not (verb and book.moves.declared):
        pairs = [(min(a.text, b.text), max(a.text, b.text)) for a, b in zip(winners, seconds, strict=True)]
        if _is_log(pairs, columns, book):
            name, words = book.moves.mention, {WIN: Text("win"), TIE: Text("draw")}
            rows = _played(winners, seconds, book)
            read_log([Cell(name(winners[row]), name(seconds[row]), words[sides[row]]) for row in rows], WIN, book)
            return [*roles.values(), result if TIE in sides else None]
    refuse_thousands({cell.text for cell in weights})
    for winner, loser, side, phrase, margin in zip(winners, losers, sides, verbs, weights, strict=True):
        for second in texts(loser) or [loser if isinstance(loser, Text) else BLANK]:
            if not (winner.text and second.text):
                raise Unreadable(f"The rule at {winner.place or second.place} does not have both a winner and a loser")
            first, said = book.moves.mention(winner), phrase.text
            if " " in said and plain(verb or "") != "verb":
                said = phrase_of(first, said, second.text)[1] or ""
            book.add(first, side, second, said, weight_of(margin) if side else None)
    book.how = f"a list of rules, where {quoted(roles['winner'])} beats {quoted(roles['loser'])}"
    return [*roles.values(), verb, weight]


def _read_pairings(columns: Columns, values: Values, roles: Roles, book: Rulebook) -> list[str | None]:
    first, second, weight = roles["move"], roles["opponent"], heading_for("weight", values)
    moves, opponents = scalars(columns, first), scalars(columns, second)
    figures = {role: scalars(columns, heading) for role, heading in roles.items() if role in FIGURES}
    if "wins" in figures and "losses" in figures and has(roles["wins"], "points"):
        remarks = [
            a.saying(a.text and f"{a.text}-{b.text}") for a, b in zip(figures["wins"], figures["losses"], strict=True)
        ]
    elif figures:
        rows = zip(*figures.values(), strict=True)
        remarks = [
            row[0].saying(as_cell({role: cell.text for role, cell in zip(figures, row, strict=True)})) for row in rows
        ]
    else:
        remarks = _outcomes(columns, values, roles, book) if "result" in roles else [BLANK] * len(moves)
    name = book.moves.mention
    rows_played = _played(moves, opponents, book)
    cells = [Cell(name(moves[row]), name(opponents[row]), remarks[row]) for row in rows_played]
    if not weight and 2 * sum(bool(cell.value.text) for cell in cells) > len(cells):
        counts = len(figures) > 1 and not has(roles.get("wins", ""), "points")
        log = not counts and "rate" not in roles and _is_log([cell[:2] for cell in cells], columns, book)
        book.direction_is_named = bool(figures or book.options.columns)
        read_chart(cells, book, "win rate" if figures else first, log=log)
        book.notes.append(f"The move is under {quoted(first)} and its opponent under {quoted(second)}.")
    else:
        weights = scalars(columns, weight) if weight else [BLANK] * len(moves)
        lists = [(name(moves[row]), Entry(opponents[row], remarks[row].text, weights[row].text)) for row in rows_played]
        read_lists(lists, None, book, second, f"Does {quoted(first)} beat {quoted(second)}, or lose to it?")
    return [*roles.values(), weight]


def _outcomes(columns: Columns, values: Values, roles: Roles, book: Rulebook) -> list[Text]:
    """A column of results may name the winning move, the winning player, or the winner's column."""
    first, second, result = roles["move"], roles["opponent"], roles["result"]
    said, cells = values.get(result, set()), scalars(columns, result)
    pairs = [(first, second), *combinations([key for key in values if key != result and values[key] & said], 2)]
    owners = next((pair for pair in pairs if 2 * len(said & (values[pair[0]] | values[pair[1]])) > len(said)), None)
    if owners and (owners == pairs[0] or has(result, "winner")) and not all(map(is_result, said)):
        rows = zip(cells, *(scalars(columns, owner) for owner in owners), strict=True)
        return [
            cell.saying({fold(b.text): "lose", fold(a.text): "win"}.get(fold(cell.text), cell.text))
            for cell, a, b in rows
        ]
    ours, theirs = {*plain(first).split()}, {*plain(second).split()}
    seats = {plain(first): "win", plain(second): "lose"}
    if has(result, "winner") and not codes_of(book) and ("2" in said or "1" not in said):
        seats |= dict.fromkeys(ours - theirs, "win") | dict.fromkeys(theirs - ours, "lose") | {"0": "draw"}
    return [cell.saying(seats.get(plain(cell.text), cell.text)) for cell in cells]
