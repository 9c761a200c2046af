"""Records that each name two moves, as matchups. The option `columns` says which column is what."""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import combinations

from rpsls.formats.read.apply.matchups import Matchups, Unused, of_list
from rpsls.formats.read.apply.results import are_records
from rpsls.formats.read.language.numbers import SCORELINE, is_result, most, number_of, refuse_thousands
from rpsls.formats.read.language.vocabulary import NOTHING, TIE, WIN, has, phrase_of, plain, says, words_of
from rpsls.formats.read.options import FIGURES, NotRules, Options, Unreadable, ignored, quoted, some
from rpsls.formats.read.shapes import Columns, Matchup, Pairs
from rpsls.formats.read.syntax.parts import Text, scalar, texts
from rpsls.rules.findings import Finding
from rpsls.rules.names import fold
from rpsls.text import counted

_FIGURE = re.compile(r"[0-9.,]*(?:[eE][-+]?[0-9]+)? ?%?")

Roles = dict[str, str]  # Headings by their role.


def among(headings: Collection[str], given: Roles) -> Roles:
    """The given roles, for those of their headings that are here."""
    spellings = {fold(heading): heading for heading in headings} if given else {}
    found = {role: name if name in headings else spellings.get(fold(name)) for role, name in given.items()}
    return {role: heading for role, heading in found.items() if heading is not None}


def of_pairs(pairs: Pairs, options: Options, *, has_byes: bool) -> Matchups:
    columns, roles = pairs.columns, among(pairs.columns, options.roles())
    by_winner = "move" not in roles
    first, second = (roles[role] for role in (("winner", "loser") if by_winner else ("move", "opponent")))
    is_counted = not by_winner and not roles.keys() & {"result", "winner", "loser"}
    figures = {role: _figures(columns, key) for role, key in roles.items() if role in FIGURES}
    findings = [
        Finding("unreadable-cell", "error", f"{quoted(scalar(cell).text)} is not a count or a rate", (), cell.place)
        for role, column in figures.items()
        for text, cell in zip(column, columns[roles[role]], strict=True)
        if text == "?"
    ]
    blanks = _texts(columns, None)
    games = blanks if is_counted else figures.get("games") or figures.get("wins") or blanks
    notes = ["A row with a blank count of games is taken as one game."] * (games is not blanks and "" in games)
    details = _texts(columns, roles.get("weight")), _texts(columns, roles.get("verb")), games
    refuse_thousands({*details[0]})
    if by_winner:
        cells, how = (
            [*_wins(columns, roles, *details)],
            f"a list of rules, where {quoted(first)} beats {quoted(second)}",
        )
    else:
        results = _records(figures, roles) if is_counted and figures else _results(columns, roles, options)
        places = [b.place or a.place for a, b in zip(columns[first], columns[second], strict=True)]
        cells, how = [*map(Matchup, _texts(columns, first), _texts(columns, second), places, results, *details)], ""
        if is_counted and not figures:
            cells = [*of_list([cell._replace(text=cell.verb, verb="") for cell in cells], None, "", options)]
            how = "a list of pairs"
        notes += _blank_counts(figures) if is_counted else []
        notes.append(f"The move is under {quoted(first)} and its opponent under {quoted(second)}.")
    absent = {
        name for name in {name for cell in cells for name in cell[:2]} if has_byes and (not name or says(name, "bye"))
    }
    if byes := [cell for cell in cells if absent and not absent.isdisjoint(cell.pair)]:
        notes.append(f"Left out {counted(len(byes), 'row')} with a bye or no move, from {byes[0].place}.")
        cells = [cell for cell in cells if absent.isdisjoint(cell.pair)]
    rest = [key for key in columns if key not in roles.values()]
    # Beside wins and losses, any other number follows from them. Rows that repeat are games, and not counts of games.
    is_whole = (
        (is_counted and len(figures) > 1)
        or are_records(cells)
        or len({cell[:2] + cell[3:4] for cell in cells}) < len(cells)
    )
    numeric = [] if is_whole else [key for key in rest if could_be_result(columns, key)]
    unused = [Unused("columns", f"The numbers under {some(numeric)} were not read", None, numeric)] * bool(numeric)
    return Matchups(
        cells,
        how,
        side_names=(first, second),
        is_rows=True,
        one_game_each=not is_counted or not figures or has(roles.get("wins", ""), "points"),
        unused=unused + [Unused("unread", "This row does not have two moves", bye.place) for bye in byes],
        asides=[aside for key in rest for aside in zip(_texts(columns, first), columns[key], strict=True)],
        notes=[*notes, *ignored("fields", rest)],
        findings=findings,
    )


def could_be_result(columns: Columns, heading: str) -> bool:
    """Whether a column holds numbers that are more than a date or a row's number."""
    filled = [text for cell in columns[heading] if (text := scalar(cell).text) not in NOTHING]
    numeric = most(number_of(text) is not None for text in {*filled})
    return numeric and not has(heading, "occasion") and not has(heading, "incidental")


def _texts(columns: Columns, heading: str | None) -> list[str]:
    """A column of single values. With no heading, a column of blanks."""
    if heading is None:
        return [""] * len(next(iter(columns.values())))
    if nested := next((value for value in columns[heading] if not isinstance(value, Text)), None):
        raise Unreadable(f"Expected one value for {quoted(heading)} at {nested.place}")
    return [value.text for value in columns[heading] if isinstance(value, Text)]


def _figures(columns: Columns, heading: str) -> list[str]:
    """A column of counts, records or rates, with a question mark for anything else."""
    column = _texts(columns, heading)
    usable = {text: text for text in {*column} if _FIGURE.fullmatch(text) or SCORELINE.fullmatch(text)}
    return [usable.get(text) or ("" if fold(text) in NOTHING else "?") for text in column]


def _wins(columns: Columns, roles: Roles, *details: list[str]) -> Iterator[Matchup]:
    is_phrase = plain(roles.get("verb", "verb")) != "verb"
    rows = columns[roles["winner"]], columns[roles["loser"]], _texts(columns, roles.get("result")), *details
    for first, losers, result, weight, verb, games in zip(*rows, strict=True):
        winner, is_tie = scalar(first).text, result and result != "0" and says(result, "drawn")
        for loser in [losers] if isinstance(losers, Text) else texts(losers) or [scalar(losers)]:
            said = phrase_of(winner, verb, loser.text)[1] if is_phrase and " " in verb else verb
            cell = Matchup(winner, loser.text, loser.place or first.place, "", weight, "", games)
            yield cell.decided(TIE if is_tie else WIN, said)


def _records(figures: Mapping[str, list[str]], roles: Roles) -> list[str]:
    """Each row's figures as a chart's cell would have them: `12-8-0`, `60% (200)` or `60%`."""

    def record(row: Mapping[str, str]) -> str:
        rate = row.get("rate", "")
        wins, losses, draws, games = (re.sub(r",(?=\d{3}\b)|\.0$", "", row.get(role, "")) for role in FIGURES[1:])
        if not losses and wins.isdecimal() and games.isdecimal() and len(wins + games + draws) < 30:
            return f"{wins}-{int(games) - int(wins) - int(draws if draws.isdecimal() else 0)}-{draws or 0}"
        if {"wins", "losses"} <= row.keys() and (wins or losses):
            # Points make a scoreline, which is one game.
            return f"{wins or 0}-{losses or 0}" + ("" if has(roles["wins"], "points") else f"-{draws or 0}")
        return f"{rate} ({games})" if rate and games else rate or wins

    rows = [*zip(*figures.values(), strict=True)]
    records = {row: "" if "?" in row else record(dict(zip(figures, row, strict=True))) for row in {*rows}}
    if not any(records.values()):
        detail = f"No row has usable figures under {some(roles[role] for role in figures)}."
        raise NotRules(f"{detail} Write them as 12 or 55%, or set columns to others.", "columns")
    return [records[row] for row in rows]


def _blank_counts(figures: Mapping[str, list[str]]) -> list[str]:
    rows = zip(figures.get("wins", ()), figures.get("losses", ()), strict=False)
    blank = {"losses" if wins else "wins" for wins, losses in rows if bool(wins) != bool(losses)}
    return [f"A blank count of {count} is taken as 0." for count in sorted(blank - {"losses" * ("games" in figures)})]


def _results(columns: Columns, roles: Roles, options: Options) -> list[str]:
    """A column of results may name the winning move, the winning player, or the winner's column."""
    first, second = roles["move"], roles["opponent"]
    heading = roles.get("result") or roles.get("winner") or roles.get("loser")
    cells, win, lose = _texts(columns, heading), *(("lose", "win") if "loser" in roles else ("win", "lose"))
    folded = {text: fold(text) for text in {*cells}}
    said = {*folded.values()} - NOTHING
    if "result" in roles and all(map(is_result, said)):
        return cells
    names = {key: {fold(text) for text in {scalar(cell).text for cell in columns[key]}} for key in columns}
    players = [key for key in columns if key != heading and "result" not in roles and names[key] & said]
    for a, b in ((first, second), *combinations(players[:8], 2)):
        if most(text in names[a] or text in names[b] for text in said):
            rows = [*zip(cells, _texts(columns, a), _texts(columns, b), strict=True)]
            results = {(c, x, y): {fold(y): lose, fold(x): win}.get(folded[c], c) if c else c for c, x, y in {*rows}}
            return [results[row] for row in rows]
    seats, ours, theirs = {plain(first): win, plain(second): lose}, words_of(first), words_of(second)
    # With 0 or -1 among them, numbers are not the seats 1 and 2.
    if "result" not in roles and not options.codes and not (said <= {"0", "1"} or "-1" in said):
        seats |= dict.fromkeys(ours - theirs, win) | dict.fromkeys(theirs - ours, lose) | {"0": "draw"}
    meant = {text: seats.get(plain(text)) or seats.get(plain(text).removeprefix("p "), text) for text in folded if text}
    return [meant.get(cell, "") for cell in cells]
