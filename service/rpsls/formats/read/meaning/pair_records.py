"""Records that each name two moves: a rule, a pair's figures, or one game of a log."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from rpsls.formats.read.meaning.matchups import read_chart, read_list
from rpsls.formats.read.meaning.numbers import is_result, most, refuse_thousands
from rpsls.formats.read.meaning.results import is_log, read_log
from rpsls.formats.read.meaning.roles import FIGURES, Roles, Values, among, as_record, figure_of, roles_of, words_of
from rpsls.formats.read.meaning.rulebook import Matchup, Rulebook
from rpsls.formats.read.meaning.vocabulary import NOTHING, TIE, WIN, has, heading_for, phrase_of, plain, says
from rpsls.formats.read.options import Ambiguous, NotRules, Unreadable, quoted, some
from rpsls.formats.read.syntax import parts
from rpsls.formats.read.syntax.parts import BLANK, MAX_COLUMNS, Fields, Items, Node, Text, limit, scalar, texts
from rpsls.rules.names import fold
from rpsls.text import counted

_FIGURE = re.compile(r"[0-9.,]*(?:[eE][-+]?[0-9]+)? ?%?")
_VERSUS = re.compile(r"(?i)[ _-]vs\.?[ _-]")

Columns = Mapping[str, Sequence[Node]]


def read_pairs(columns: Columns, book: Rulebook) -> bool:
    """Whether the records are of this kind."""
    columns, wanted = _split_matchups(columns), book.options.roles()
    choices, given = book.offer("columns", columns), among(columns, wanted)
    if missing := [name for role, name in wanted.items() if role not in given]:
        raise NotRules(f"There is no column {some(missing, 'or')} among {some(columns, most=32)}.", "columns", choices)
    distinct = {key: {v.text if isinstance(v, Text) else None for v in column} for key, column in columns.items()}
    values = {key: {fold(t) for t in found if t} - NOTHING for key, found in distinct.items() if None not in found}
    roles = roles_of(list(columns), values, given)
    if not roles or (book.options.key and "move" in roles):
        return False
    by_winner = "move" not in roles
    # A date or a round, two scores and a count of games are each a hint that the rows are not rules.
    hints = any(has(k, "occasion") for k in columns), sum(has(k, "points") for k in columns) > 1
    counts = by_winner or "result" in roles
    book.hints_at_games = sum(hints) + counts * (2 if given.keys() & {"games", "wins"} else "games" in roles)
    book.used.add("columns")
    used = _read_wins(columns, values, roles, book) if by_winner else _read_pairings(columns, values, roles, book)
    roles = {role: key for role, key in roles.items() if book.tally or role != "games"}
    if (book.tally or book.rates) and {*map(plain, roles.values())} != {"winner", "loser"}:
        what = ", ".join(f"{role} is {quoted(heading)}" for role, heading in roles.items())
        spelled = ",".join(f"{role}={heading}" for role, heading in roles.items())
        book.assume("columns", spelled, f"The columns are taken by their headings: {what}.")
    book.ignore("fields", (key for key in columns if key not in (*roles.values(), *used)))
    return True


def columns_of(records: Sequence[Fields], book: Rulebook) -> Columns:
    """A repeated key keeps all its values. A player's details, or a set of figures, have columns of their own."""
    columns: dict[str, list[Node]] = {}
    for row, record in enumerate(records):
        for heading, key, value in _flattened(record):
            if heading not in columns and len(columns) < min(MAX_COLUMNS, parts.MAX_VALUES / len(records)):
                columns[heading] = [BLANK] * len(records)
            if (column := columns.get(heading)) and column[row] is not BLANK:
                book.findings.warning("repeated-key", f"{quoted(key.text)} is given twice", (), key.place)
                both = [text for each in (column[row], value) for text in texts(each) or [scalar(each)]]
                limit(len(both), MAX_COLUMNS, "values under one repeated key")
                column[row] = Items(both, key.place)
            elif column:
                column[row] = value
    return columns


def _flattened(record: Fields, path: str = "") -> Iterator[tuple[str, Text, Node]]:
    for key, value in record.pairs:
        if isinstance(value, Fields) and figure_of(key.text) == "wins":
            # In `{a: Rush, b: Wall, wins: {Rush: 3, Wall: 1}}` the columns are the wins of a and of b.
            seats = {scalar(name).text: seat.text for seat, name in record.pairs[:9]}
            for whose, count in value.pairs:
                heading = f"{path}{key.text}.{seats.get(whose.text, whose.text)}"
                yield path + whose.text if says(whose.text, "drawn") else heading, whose, count
        elif isinstance(value, Fields) and any(has(k.text, "name") or figure_of(k.text) for k, _ in value.pairs[:9]):
            yield from _flattened(value, f"{path}{key.text}.")
        else:
            yield path + key.text, key, value


def _split_matchups(columns: Columns) -> Columns:
    """A column of the like of `Rush vs Wall` is two."""
    for heading, column in columns.items():
        if column and all(_VERSUS.search(scalar(value).text) for value in column):
            sides = ([Text(name, v.place) for name in _VERSUS.split(scalar(v).text, 1)] for v in column)
            moves, opponents = zip(*sides, strict=True)
            return {"move": moves, "opponent": opponents} | {key: columns[key] for key in columns if key != heading}
    return columns


def _texts(columns: Columns, heading: str | None) -> list[str]:
    """A column of single values. With no heading, a column of blanks."""
    column = columns[heading] if heading else [BLANK] * len(next(iter(columns.values())))
    if nested := next((value for value in column if not isinstance(value, Text)), None):
        raise Unreadable(f"Expected one value for {quoted(heading or '')} at {nested.place}")
    return [value.text for value in column if isinstance(value, Text)]


def _figures(columns: Columns, heading: str, book: Rulebook) -> list[str]:
    """A column of counts or rates. One that cannot be either is a finding, and becomes a question mark."""
    figures = ["" if fold(text) in NOTHING else text for text in _texts(columns, heading)]
    for row, (text, cell) in enumerate(zip(figures, columns[heading], strict=True)):
        if not _FIGURE.fullmatch(text):
            book.findings.error("unreadable-cell", f"{quoted(text)} is not a count or a rate", (), cell.place)
            figures[row] = "?"
    return figures


def _games(columns: Columns, heading: str | None, book: Rulebook) -> list[str]:
    """How many games each row of a log stands for, if a column says."""
    games = _figures(columns, heading, book) if heading else _texts(columns, None)
    if heading and "" in games:
        book.notes.append("A row with a blank count of games is taken as one game.")
    return games


def _played(cells: list[Matchup], book: Rulebook) -> list[Matchup]:
    """The rows that have two moves."""
    absent = {name for name in {name for cell in cells for name in cell.pair} if not name or says(name, "bye")}
    if byes := [cell.place for cell in cells if absent and not absent.isdisjoint(cell.pair)]:
        book.notes.append(f"Left out {counted(len(byes), 'row')} with a bye or no move, from {byes[0]}.")
    return [cell for cell in cells if absent.isdisjoint(cell.pair)]


def _read_wins(columns: Columns, values: Values, roles: Roles, book: Rulebook) -> list[str | None]:
    verb, weight = heading_for("verb", columns), heading_for("weight", columns)
    result = roles.get("result") or heading_for("result", values)
    weight = weight or (result if plain(result or "") == "score" else None)
    outcomes = ["draw" if text != "0" and says(text, "drawn") else "win" for text in _texts(columns, result)]
    games = _games(columns, roles.get("wins") or roles.get("games"), book)
    details = zip(outcomes, _texts(columns, weight), _texts(columns, verb), games, strict=True)
    rows = zip(columns[roles["winner"]], columns[roles["loser"]], details, strict=True)
    cells = [
        Matchup(scalar(a).text, b.text, b.place or a.place, *rest)
        for a, losers, rest in rows
        for b in texts(losers) or [scalar(losers)]
    ]
    ties = result if "draw" in outcomes else None
    if is_log(cells, book, either_order=True):
        read_log(book.named(_played(cells, book)), WIN, book)
        return [ties]
    refuse_thousands({cell.weight for cell in cells})
    for cell in cells:
        if not all(cell.pair):
            raise Unreadable(f"The rule at {cell.place} does not have both a winner and a loser")
        if " " in cell.verb and plain(verb or "") != "verb":
            cell = cell._replace(verb=phrase_of(cell.move, cell.verb, cell.opponent)[1] or "")
        book.add(cell, TIE if cell.text == "draw" else WIN)
    book.how = f"a list of rules, where {quoted(roles['winner'])} beats {quoted(roles['loser'])}"
    return [verb, weight, ties]


def _read_pairings(columns: Columns, values: Values, roles: Roles, book: Rulebook) -> list[str | None]:
    first, second, result = roles["move"], roles["opponent"], roles.get("result", "")
    weight = heading_for("weight", values)
    if figures := {role: _figures(columns, key, book) for role, key in roles.items() if role in FIGURES and not result}:
        rows = zip(*figures.values(), strict=True)
        remarks = ["" if "?" in row else as_record(dict(zip(figures, row, strict=True)), book) for row in rows]
        # Points make a scoreline, which is one game, and not a record of many.
        remarks = [text.removesuffix("-0") for text in remarks] if has(roles.get("wins", ""), "points") else remarks
    else:
        remarks = _outcomes(columns, values, roles, book)
    places = [b.place or a.place for a, b in zip(columns[first], columns[second], strict=True)]
    moves, opponents, weights, verbs = (_texts(columns, key) for key in (first, second, weight, None))
    games = _games(columns, roles.get("games") if result else None, book)
    cells = _played([*map(Matchup, moves, opponents, places, remarks, weights, verbs, games)], book)
    for cell in cells:
        book.moves.mention(cell.move, cell.place)  # The first column gives the moves their order.
    rest = [key for key in values if key not in roles.values() and not says(key, "id", "weight")]
    if not weight and (any if has(result, "winner") else most)(bool(cell.text) for cell in cells):
        book.direction_is_named = bool(figures or book.options.columns) or has(result, "winner")
        book.consider("" if book.options.columns else result, names_rows=True)
        read_chart(cells, book, "win rate" if figures else first)
        book.notes.append(f"The move is under {quoted(first)} and its opponent under {quoted(second)}.")
    elif figures and not any(remarks) and not book.options.direction:
        detail = f"No row has usable figures under {some(roles[role] for role in figures)}."
        raise NotRules(f"{detail} Write them as 12 or 55%, or set columns to others.", "columns", book.choices)
    elif len(rest) > 1 and not any(remarks) and not book.options.direction:
        detail = f"{quoted(first)} and {quoted(second)} are moves, but which of {some(rest, 'or')} says who won?"
        advice = "Set columns to say which is what. Set direction if the same column always wins."
        raise Ambiguous(f"{detail} {advice}", "columns", book.choices)
    else:
        read_list(cells, None, book, second, f"Does {quoted(first)} beat {quoted(second)}, or lose to it?")
    return [weight]


def _outcomes(columns: Columns, values: Values, roles: Roles, book: Rulebook) -> list[str]:
    """A column of results may name the winning move, the winning player, or the winner's column."""
    first, second, result = roles["move"], roles["opponent"], roles.get("result", "")
    said, cells = values.get(result, set()), _texts(columns, result)
    win, lose = ("lose", "win") if result == among(values, book.options.roles()).get("loser") else ("win", "lose")
    players = [key for key in values if key != result and has(result, "winner") and values[key] & said]
    for a, b in () if all(map(is_result, said)) else ((first, second), *combinations(players[:8], 2)):
        if most(text in values[a] or text in values[b] for text in said):
            rows = zip(cells, _texts(columns, a), _texts(columns, b), strict=True)
            return [{fold(y): lose, fold(x): win}.get(fold(cell), cell) for cell, x, y in rows]
    seats, ours, theirs = {plain(first): win, plain(second): lose}, words_of(first), words_of(second)
    if has(result, "winner") and not book.options.codes:
        if (said and said <= {"0", "1"}) or "-1" in said:
            advice = f"Set codes to their meaning for {quoted(first)}, as 1=win,0=lose."
            raise Ambiguous(
                f"{quoted(result)} holds {some(sorted(said))}. {advice}", "codes", book.offer("codes", cells)
            )
        seats |= dict.fromkeys(ours - theirs, "win") | dict.fromkeys(theirs - ours, "lose") | {"0": "draw"}
    return [seats.get(plain(cell)) or seats.get(plain(cell).removeprefix("p "), cell) for cell in cells]
