"""A chart laid out as a table: which column names the rows, and which move each heading means."""

import re

from msgspec import DecodeError, json
from msgspec.structs import replace

from rpsls.formats.read.language.numbers import DIGITS, is_result, most, number_of
from rpsls.formats.read.language.vocabulary import NOTHING, VERSUS, figure_of, has, loose, plain, says
from rpsls.formats.read.moves import Moves, Named, checked, named
from rpsls.formats.read.options import Options, Unreadable, ignored, quoted, some
from rpsls.formats.read.shapes import Chart, Source, out_of
from rpsls.formats.read.syntax.parts import BLANK, Row, Table, Text, cell_at
from rpsls.rules.document import MAX_MOVES
from rpsls.rules.findings import Finding
from rpsls.rules.names import fold

_UNIT = rf"row['’]s (?P<scale>margin|multiplier|score)(?: out of (?P<total>{DIGITS}))?"
_SIDE = r'"(?:[^"\\]|\\.)*+"|[\w -]+?'
# How the charts that we write are headed, with one side and with two.
_ONE_SIDE = re.compile(rf"(?i)(?:row|{_UNIT}) against column")
_TWO_SIDES = re.compile(rf"(?i)(?P<first>{_SIDE}) \\ (?P<second>{_SIDE}): {_UNIT}")


def own_corner(text: str) -> re.Match[str] | None:
    return _ONE_SIDE.fullmatch(text) or _TWO_SIDES.fullmatch(text[:1024])


def _name_in(cell: Text) -> str:
    return re.sub(r"^(?:vs\.?|against) ", "", loose(cell.text) or fold(cell.text))


def chart_under(header: Row, body: Table, options: Options) -> Table | None:
    """The table with its rows' names first, if it is a chart."""
    if own_corner(header[0].text):
        return [header, *body]
    if len(body) > 2 * MAX_MOVES:
        return None
    if len(body[0]) > len(header) and {*map(_name_in, header)} <= {_name_in(row[0]) for row in body}:
        return [[BLANK, *header], *body]
    worded = [i for i, cell in enumerate(body[0]) if cell.text not in NOTHING and not is_result(cell.text)]
    for column in dict.fromkeys([*worded[: len(worded) == 1], *range(min(3, len(header)))]):
        # Whatever stands to the left of the names is a number or a caption, unless the names are on the right.
        start = 0 if column > 1 and worded == [column] and column >= len(header) - 1 else column
        rows: Table = [[cell_at(row, column), *row[start:column], *row[column + 1 :]] for row in (header, *body)]
        if _is_chart(
            rows[0], [row for row in rows[1:] if row[1:]], options, is_only_name=column == 0 or worded == [column]
        ):
            return rows
    return None


def _is_chart(header: Row, body: Table, options: Options, *, is_only_name: bool) -> bool:
    corner, headings = header[0].text, [cell for cell in header[1:] if cell.text]
    inside = [cell.text for row in body[:8] for cell in row[1:] if cell.text not in NOTHING]
    worded = not all(is_result(cell.text) for cell in headings)
    # A row of the body is no header: it is all results, or its first cell is a name that comes again below.
    if not worded if is_result(corner) else plain(corner) and fold(corner) in map(fold, inside):
        return False
    across = [*map(_name_in, headings)]
    names = {name for row in body if (name := _name_in(row[0])) in across or not says(name, "summary")}
    # A log has its names again and again, and its winner twice in a row.
    if 2 * len(names) <= sum(not says(row[0].text, "summary") for row in body) or len(across) == 2 == len(
        {_name_in(header[0]), *across}
    ):
        return False
    if (shared := len(names.intersection(across))) >= 2 and 2 * shared >= min(len(across), 2 * len(names)):
        return True
    # Headings need not be the rows' names, if they stand over results and are not results, counts, roles or dates.
    words = [cell.text for cell in headings if cell.text[1:]]
    counts = [
        word
        for word in words
        if figure_of(word)
        or has(word, "points")
        or has(word, "statistic")
        or says(word, "result", "opponent", "period")
    ]
    are_names = len(names) > 1 and not all(map(is_result, names)) and not any(map(VERSUS.search, names))
    first_column = [row[1].text for row in body[:8] if row[1].text not in NOTHING] or inside
    is_grid = is_only_name and len(across) > 1 and most(map(is_result, inside)) and most(map(is_result, first_column))
    worded = worded and all(number_of(cell.text) is None for cell in headings)
    return (
        is_grid
        and worded
        and are_names
        and (options.sides or not (counts[1:] or any(says(w, "statistic") for w in words)))
    )


def named_square(rows: Table) -> Table | None:
    """A chart whose moves are named only across, only down or not at all, with the missing names filled in."""

    def results(part: Table, skip: int) -> bool:
        filled = ([cell.text for cell in row[skip:] if cell.text not in NOTHING] for row in part)
        square = max(map(len, part)) == len(part) + skip <= MAX_MOVES + 1
        return square and all(3 * sum(map(is_result, cells)) > 2 * len(cells) - (not cells) for cells in filled)

    if len(rows[0]) == len(rows) - 1 and results(rows[1:], 0):
        rows = [[name, *row] for name, row in zip(rows[0], rows[1:], strict=True)]
    elif results(rows, 0):
        rows = [[Text(str(number), row[-1].place), *row] for number, row in enumerate(rows, 1)]
    elif not results(rows, 1):
        return None
    # Any table of statistics may be square by chance, but its diagonal is far from even.
    diagonal = {number_of(cell_at(row, i).text) or 0 for i, row in enumerate(rows, 1)}
    is_chance = len(diagonal) == len(rows) and max(diagonal) > 2 * min(diagonal) + 2
    return None if is_chance else [[BLANK, *(row[0] for row in rows)], *rows]


def find_chart(header: Row, body: Table, options: Options) -> Source:
    if nameless := next((row for row in body if not row[0].text), None):
        raise Unreadable(f"The row with {nameless[-1].place} has results but no move's name")
    corner, own = header[0], own_corner(header[0].text)
    rows, headings = Moves(named(row[0] for row in body)), {i: c for i, c in enumerate(header) if i and c.text}
    moves, matched, findings = [*rows.listed], dict[int, str](), []
    if not own or own.re is _ONE_SIDE:
        headings = {i: c for i, c in headings.items() if rows.find(c.text) or not says(c.text, "summary")}
        matched = _match_columns(headings, rows, by_position=options.sides is False)
    opponents, marks = dict(matched), {cell_at(row, i).text for row in body for i in matched} - NOTHING
    for i, cell in headings.items():
        texts = {cell_at(row, i).text for row in body if i not in matched}
        if not any(is_result(text) or text in marks for text in texts):
            continue
        if matched and len(matched) < len(moves) and rows.resemble(cell.text):
            findings.append(
                Finding("unknown-move", "error", f"The column {quoted(cell.text)} has no row", (), cell.place)
            )
            continue
        opponents[i] = cell.text
        # The upper half of a chart needs no first column and no last row.
        is_half = matched and cell_at(body[-1], min(headings)).text in NOTHING and moves[0].name not in matched.values()
        moves += named([cell]) if is_half and i == max(headings) else []
    opponents = dict(sorted(opponents.items()))
    notes = ignored("columns", (cell.text for i, cell in enumerate(header) if i and i not in opponents))
    if i := next((i for i in matched if not rows.find(headings[i].text)), 0):
        notes.append(f"Headings differ from the rows' names: {quoted(headings[i].text)} is {matched[i]}.")
    differ = len(opponents) - len(matched) > len(moves) - len(body)
    source = Source(
        Chart(corner.text, body, opponents, has_verbs=bool(own)),
        moves=moves,
        second_moves=[Named(name, headings[i].place) for i, name in opponents.items() if differ],
        labels=[] if own else [corner.text],
        is_last_resort=not own and 2 * len(matched) < min(len(body), len(opponents)) + (not matched),
        notes=notes,
        findings=findings,
    )
    return _as_we_wrote_it(source, own, corner.place) if own else source


def _as_we_wrote_it(source: Source, corner: re.Match[str], place: str) -> Source:
    has_sides = corner.re is _TWO_SIDES
    try:
        names = [json.decode(n, type=str) if n[0] == '"' else n for n in (corner.groups()[:2] if has_sides else ())]
    except DecodeError as error:
        raise Unreadable(f"A side's name at {place} is not a JSON string: {error}") from None
    scale = corner["scale"] and corner["scale"].lower()
    return replace(
        source,
        says=Options(direction="beats", scale=scale, sides=has_sides if scale else None),  # type: ignore[arg-type]
        side_names=(checked(names[0], place), checked(names[1], place)) if names else None,
        out_of=out_of(corner["total"] or "", place),
    )


def _abbreviates(short: str, name: str) -> bool:
    letters = iter(name)
    return bool(short) and short[0] == name[:1] and all(letter in letters for letter in short.rstrip("."))


def _match_columns(headings: dict[int, Text], rows: Moves, *, by_position: bool) -> dict[int, str]:
    """Each column's move: by name, then by abbreviation, and by position only if no heading says otherwise."""
    moves = [rows.find(move.name) or move.name for move in rows.listed]
    matched = {i: move for i, cell in headings.items() if (move := rows.find(cell.text))}
    free = {move: _name_in(Text(move)) for move in moves if move not in matched.values()}
    short = {i: _name_in(cell) for i, cell in headings.items() if i not in matched}
    fits = {i: [move for move, name in free.items() if _abbreviates(text, name)] for i, text in short.items()}
    # `GR` is Grave sooner than Geiger.
    fits = {i: [move for move in fit if free[move].startswith(short[i])] or fit for i, fit in fits.items()}
    in_order = dict(zip(headings, moves, strict=False))
    guessed = {i: fit[0] for i, fit in fits.items() if len(fit) == 1}
    if len(headings) >= len(moves) and all(in_order.get(i) in fit for i, fit in fits.items() if fit):
        guessed = {i: in_order[i] for i, fit in fits.items() if fit}
        are_pictures = not any(re.search(r"[^\W\d]", text) for text in short.values())
        by_position = 2 * len(guessed) > len(fits) or (not matched and (by_position or are_pictures))
        if by_position and len(headings) == len(moves) and matched.items() <= in_order.items():
            guessed = {i: in_order[i] for i in fits}
    elif unclear := [headings[i].text for i, fit in fits.items() if len(fit) > 1]:
        raise Unreadable(f"The headings {some(unclear)} could each mean several rows: write them out in full")
    return matched | guessed if 2 * len(matched | guessed) >= min(len(moves), len(headings)) else matched
