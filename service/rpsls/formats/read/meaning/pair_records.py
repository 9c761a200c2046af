"""Records that each name two moves: a rule, a pair's figures, or one game of a log."""

import re
from itertools import combinations

from rpsls.formats.read.meaning.cells import Cell, named
from rpsls.formats.read.meaning.columns import FIGURES, Columns, Roles, as_cell, roles_among, scalars
from rpsls.formats.read.meaning.numbers import is_result, most, refuse_thousands, weight_of
from rpsls.formats.read.meaning.opponents import read_cells, read_lists
from rpsls.formats.read.meaning.results import is_log, read_counts, read_log
from rpsls.formats.read.meaning.roles import Values, move_and_opponent, winner_and_loser, words_of
from rpsls.formats.read.meaning.rulebook import Rulebook
from rpsls.formats.read.meaning.vocabulary import NOTHING, TIE, WIN, has, heading_for, phrase_of, plain, says
from rpsls.formats.read.options import Ambiguous, Unreadable, quoted, some
from rpsls.formats.read.syntax.parts import Text, scalar, texts
from rpsls.rules.names import fold
from rpsls.text import counted

_FIGURE = re.compile(r"[0-9.,]*(?:e-?[0-9]+)? ?%?")


def read_pair_records(columns: Columns, book: Rulebook) -> bool:
    """Whether the records are of this kind."""
    distinct = {key: {v.text if isinstance(v, Text) else None for v in column} for key, column in columns.items()}
    values = {key: {fold(t) for t in found if t} - NOTHING for key, found in distinct.items() if None not in found}
    given = roles_among(values, book.options)
    roles = given if "move" in given else winner_and_loser(list(columns)) | given
    book.hints_at_games = any(has(k, "occasion") for k in columns) + (sum(has(k, "points") for k in columns) > 1)
    if "winner" in roles and "loser" in roles:
        roles = {role: key for role, key in roles.items() if role in ("winner", "loser", "result", "wins", "games")}
        used = _read_wins(columns, roles, book)
    elif not book.options.key and (roles := move_and_opponent(values, given)):
        used = _read_pairings(columns, values, roles, book)
    else:
        return False
    if (book.tally or book.rates) and {*map(plain, roles.values())} != {"winner", "loser"}:
        what = ", ".join(f"{role} is {quoted(heading)}" for role, heading in roles.items())
        spelled = ",".join(f"{role}={heading}" for role, heading in roles.items())
        book.assume("columns", spelled, f"The columns are taken by their headings: {what}.")
    book.ignore("fields", (key for key in columns if key not in (*roles.values(), *used)))
    return True


def _played(rows: list[tuple[Text, Text, str, str]], book: Rulebook) -> list[Cell]:
    """The rows that have two moves."""
    absent = {name for name in {move.text for row in rows for move in row[:2]} if not name or says(name, "bye")}
    if byes := [a.place or b.place for a, b, *_ in rows if a.text in absent or b.text in absent]:
        book.notes.append(f"Left out {counted(len(byes), 'row')} with a bye or no move, from {byes[0]}.")
    return [Cell(book.moves.mention(a), b, text, by) for a, b, text, by in rows if absent.isdisjoint((a.text, b.text))]


def _read_wins(columns: Columns, roles: Roles, book: Rulebook) -> list[str | None]:
    verb, weight, result = (roles.get(kind) or heading_for(kind, columns) for kind in ("verb", "weight", "result"))
    weight = weight or (result if plain(result or "") == "score" else None)
    winners, verbs, weights, results = (scalars(columns, key) for key in (roles["winner"], verb, weight, result))
    losers = [texts(loser) or [scalar(loser)] for loser in columns[roles["loser"]]]
    sides = [TIE if cell.text != "0" and says(cell.text, "drawn") else WIN for cell in results]
    rows = [(winners[row], loser, row) for row, several in enumerate(losers) for loser in several]
    ties = result if TIE in sides else None
    if count := roles.get("wins") or roles.get("games"):
        times = [cell.text for cell in scalars(columns, count)]
        records = [(a, b, f"{times[row]}-0" if sides[row] else f"0-0-{times[row]}", "") for a, b, row in rows]
        read_counts(named(_played(records, book), book), WIN, book)
        return [ties]
    if is_log([(min(a.text, b.text), max(a.text, b.text)) for a, b, _ in rows], book):
        games = _played([(a, b, "win" if sides[row] else "draw", "") for a, b, row in rows], book)
        read_log(named(games, book), WIN, book)
        return [ties]
    refuse_thousands({cell.text for cell in weights})
    for winner, loser, row in rows:
        if not (winner.text and loser.text):
            raise Unreadable(f"The rule at {winner.place or loser.place} does not have both a winner and a loser")
        move, said = book.moves.mention(winner), verbs[row].text
        if " " in said and plain(verb or "") != "verb":
            said = phrase_of(move, said, loser.text)[1] or ""
        book.add(move, sides[row], loser, said, weight_of(weights[row]) if sides[row] else None)
    book.how = f"a list of rules, where {quoted(roles['winner'])} beats {quoted(roles['loser'])}"
    return [verb, weight, ties]


def _read_pairings(columns: Columns, values: Values, roles: Roles, book: Rulebook) -> list[str | None]:
    first, second, weight = roles["move"], roles["opponent"], heading_for("weight", values)
    figures = [role for role in roles if role in FIGURES]
    remarks = _figures(columns, roles, figures, book) if figures else _outcomes(columns, values, roles, book)
    moves, opponents, weights = (scalars(columns, key) for key in (first, second, weight))
    lists = _played([*zip(moves, opponents, remarks, (by.text for by in weights), strict=True)], book)
    rest = [key for key in values if key not in roles.values() and not says(key, "id", "weight")]
    if not weight and most(bool(cell.text) for cell in lists):
        book.direction_is_named = bool(figures or book.options.columns) or has(roles.get("result", ""), "winner")
        book.consider("" if book.options.columns else roles.get("result", ""), names_rows=True)
        read_cells(lists, book, "win rate" if figures else first)
        book.notes.append(f"The move is under {quoted(first)} and its opponent under {quoted(second)}.")
    elif len(rest) > 1 and not any(remarks) and not book.options.direction:
        detail = f"{quoted(first)} and {quoted(second)} are moves, but which of {some(rest, 'or')} says who won?"
        advice = "Set columns to say which is what. Set direction if the same column always wins."
        raise Ambiguous(f"{detail} {advice}", "columns", book.choices)
    else:
        read_lists(lists, None, book, second, f"Does {quoted(first)} beat {quoted(second)}, or lose to it?")
    return [weight]


def _figures(columns: Columns, roles: Roles, figures: list[str], book: Rulebook) -> list[str]:
    """Each row's figures as one cell, which is empty if one of them cannot be."""
    cells = []
    for row in zip(*(scalars(columns, roles[role]) for role in figures), strict=True):
        values = {role: "" if (text := fold(c.text)) in NOTHING else text for role, c in zip(figures, row, strict=True)}
        wrong = [cell for cell, text in zip(row, values.values(), strict=True) if not _FIGURE.fullmatch(text)]
        for cell in wrong:
            book.findings.error("unreadable-cell", f"{quoted(cell.text)} is not a count or a rate", (), cell.place)
        cells.append("" if wrong else as_cell(values))
    # Points make a scoreline, which is one game, and not a record of many.
    return [cell.removesuffix("-0") for cell in cells] if has(roles.get("wins", ""), "points") else cells


def _outcomes(columns: Columns, values: Values, roles: Roles, book: Rulebook) -> list[str]:
    """A column of results may name the winning move, the winning player, or the winner's column."""
    first, second, result = roles["move"], roles["opponent"], roles.get("result", "")
    said, cells = values.get(result, set()), [cell.text for cell in scalars(columns, result)]
    win, lose = ("lose", "win") if result == roles_among(values, book.options).get("loser") else ("win", "lose")
    players = [key for key in values if key != result and has(result, "winner") and values[key] & said]
    for a, b in () if all(map(is_result, said)) else ((first, second), *combinations(players[:8], 2)):
        if most(text in values[a] or text in values[b] for text in said):
            rows = zip(cells, scalars(columns, a), scalars(columns, b), strict=True)
            return [{fold(y.text): lose, fold(x.text): win}.get(fold(cell), cell) for cell, x, y in rows]
    seats = {plain(first): win, plain(second): lose}
    if has(result, "winner") and not book.options.codes:
        ours, theirs = words_of(first), words_of(second)
        if said and said <= {"0", "1"}:
            detail = f"{quoted(result)} holds 0 and 1. Set codes to their meaning for {quoted(first)}, as 1=win,0=lose."
            raise Ambiguous(detail, "codes", book.offer("codes", cells))
        seats |= dict.fromkeys(ours - theirs, "win") | dict.fromkeys(theirs - ours, "lose") | {"0": "draw"}
    meanings = {cell: seats.get(plain(cell)) or seats.get(plain(cell).removeprefix("p "), cell) for cell in set(cells)}
    return [meanings[cell] for cell in cells]
