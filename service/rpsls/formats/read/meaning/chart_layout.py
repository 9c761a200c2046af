"""A chart laid out as a table: which column names the rows, and which move each heading means."""

import re

from rpsls.formats.read.meaning.matchups import codes_of, read_chart
from rpsls.formats.read.meaning.numbers import is_result, most, number_of
from rpsls.formats.read.meaning.roles import figure_of
from rpsls.formats.read.meaning.rulebook import Matchup, Rulebook
from rpsls.formats.read.meaning.scales import OWN_CORNER
from rpsls.formats.read.meaning.vocabulary import NOTHING, has, loose, plain, says
from rpsls.formats.read.options import NotRules, Unreadable, quoted, some
from rpsls.formats.read.syntax.parts import BLANK, Row, Table, Text
from rpsls.rules.document import MAX_MOVES
from rpsls.rules.names import fold


def cell_at(row: Row, column: int) -> Text:
    return row[column] if column < len(row) else BLANK


def name_in(cell: Text) -> str:
    return re.sub(r"^(?:vs\.?|against) ", "", loose(cell.text) or fold(cell.text))


def chart_under(header: Row, body: Table) -> Table | None:
    """The table with its rows' names first, if the header names the same moves."""
    if OWN_CORNER.fullmatch(header[0].text):
        return [header, *body]
    if len(body) > 2 * MAX_MOVES:
        return None
    if len(body[0]) > len(header) and {*map(name_in, header)} <= {name_in(row[0]) for row in body}:
        return [[BLANK, *header], *body]
    worded = [i for i, cell in enumerate(body[0]) if cell.text not in NOTHING and not is_result(cell.text)]
    words = [cell.text for cell in header if cell.text[1:]]
    counts = sum(bool(figure_of(text)) or has(text, "points") or says(text, "result", "opponent") for text in words) > 1
    for column in dict.fromkeys([*worded[: len(worded) == 1], *range(min(3, len(header)))]):
        # Whatever stands to the left of the names is a number or a caption, unless the names are on the right.
        start = 0 if column > 1 and worded == [column] and column >= len(header) - 1 else column
        rows: Table = [[cell_at(row, column), *row[start:column], *row[column + 1 :]] for row in (header, *body)]
        if _is_chart(rows[0], [row for row in rows[1:] if row[1:]], counts):
            return rows
    return None


def _is_chart(header: Row, body: Table, counts: bool) -> bool:
    corner, headings = header[0].text, [name_in(cell) for cell in header[1:] if cell.text]
    inside = [cell.text for row in body[:8] for cell in row[1:] if cell.text]
    worded = not all(is_result(cell.text) for cell in header[1:])
    # A row of the body is no header: it is all results, or its first cell is a name that comes again below.
    if not worded if is_result(corner) else plain(corner) and fold(corner) in map(fold, inside):
        return False
    names = {name for row in body if (name := name_in(row[0])) in headings or not says(name, "summary")}
    named = len(names.intersection(headings))
    # Headings need not be the rows' names, if they stand over results and are not results, counts or roles.
    first_column = [row[1].text for row in body[:8] if fold(row[1].text) not in NOTHING]
    over_results = most(map(is_result, inside)) and sum(not is_result(text) for text in first_column) < 2
    if over_results and worded and not counts and len(names) > 1 and not all(map(is_result, names)):
        short = sum(any(_abbreviates(heading, name) for name in names) for heading in headings)
        named = len(names) if len(headings) == len(names) else max(named, short * (len(headings) > len(names)))
    return named >= 2 and 2 * named >= min(len(headings), 2 * len(names))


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
    return [[BLANK, *(row[0] for row in rows)], *rows]


def different_things(across: list[str], down: list[str], book: Rulebook) -> NotRules:
    seen = f"The rows ({some(down, most=3)}) and the columns ({some(across, most=3)}) are different things"
    advice = "A game needs the same moves across and down. Set columns if each row is a pair of moves."
    return NotRules(f"{seen}. {advice}", "columns", book.choices)


def read_laid_out(header: Row, body: Table, book: Rulebook) -> None:
    book.offer("columns", (cell.text for cell in header))
    if nameless := next((row for row in body if not row[0].text), None):
        raise Unreadable(f"The row with {nameless[-1].place} has results but no move's name")
    book.moves.declare(row[0] for row in body)
    moves = [book.moves.mention(row[0].text, row[0].place) for row in body]
    headings = {i: c for i, c in enumerate(header) if i and c.text}
    headings = {i: c for i, c in headings.items() if book.moves.find(c.text) or not says(c.text, "summary")}
    opponents, codes = _match_columns(headings, moves, body, book), codes_of(book)
    for i, cell in headings.items():
        texts = {cell_at(row, i).text for row in body if i not in opponents}
        if not any(is_result(text) or fold(text) in codes for text in texts):
            continue
        if i == max(headings) and moves[0] not in opponents.values() and not book.moves.resemble(cell.text):
            # The upper half of a chart needs no first column and no last row.
            book.moves.declare([cell])
            opponents[i] = cell.text
        elif len(opponents) < len(moves):
            book.findings.error("unknown-move", f"The column {quoted(cell.text)} has no row", (), cell.place)
    book.ignore("columns", (cell.text for i, cell in enumerate(header) if i and i not in opponents))
    cells = ((a, b, cell_at(row, i)) for a, row in zip(moves, body, strict=True) for i, b in opponents.items())
    read_chart([Matchup(move, opponent, cell.place, cell.text) for move, opponent, cell in cells], book, header[0].text)


def _abbreviates(short: str, name: str) -> bool:
    letters = iter(name)
    return bool(short) and short[0] == name[:1] and all(letter in letters for letter in short.rstrip("."))


def _match_columns(headings: dict[int, Text], moves: list[str], body: Table, book: Rulebook) -> dict[int, str]:
    """Each column's move: by name, then by abbreviation, and by position only if no heading says otherwise."""
    matched = {i: move for i, cell in headings.items() if (move := book.moves.find(cell.text))}
    free = {move: name_in(Text(move)) for move in moves if move not in matched.values()}
    short = {i: name_in(cell) for i, cell in headings.items() if i not in matched}
    fits = {i: [move for move, name in free.items() if _abbreviates(text, name)] for i, text in short.items()}
    # `GR` is Grave sooner than Geiger.
    fits = {i: [move for move in fit if free[move].startswith(short[i])] or fit for i, fit in fits.items()}
    in_order, square = dict(zip(headings, moves, strict=False)), len(headings) == len(moves)
    guessed = {i: fit[0] for i, fit in fits.items() if len(fit) == 1}
    if len(headings) >= len(moves) and all(in_order.get(i) in fit for i, fit in fits.items() if fit):
        guessed = {i: in_order[i] for i, fit in fits.items() if fit}
        # Pictures, or names in another language, will do if each move is even with the one in its own position.
        diagonal = {cell_at(row, i).text for i, row in zip(headings, body, strict=False)} - NOTHING
        pictures = not any(re.search(r"[^\W\d]", text) for text in short.values())
        even = len(diagonal) < 2 and not any(number_of(text) in (1, 100) for text in diagonal)
        by_position = 2 * len(guessed) > len(fits) or (not matched and not guessed and (pictures or even))
        if square and by_position and matched.items() <= in_order.items():
            guessed = {i: in_order[i] for i in fits}
    elif unclear := [headings[i].text for i, fit in fits.items() if len(fit) > 1]:
        raise Unreadable(f"The headings {some(unclear)} could each mean several rows: write them out in full")
    if 2 * len(matched | guessed) < min(len(moves), len(headings)) or not moves:
        raise different_things([cell.text for cell in headings.values()], moves, book)
    if i := next(iter(guessed), None):
        book.notes.append(f"Headings differ from the rows' names: {quoted(headings[i].text)} is {guessed[i]}.")
    return dict(sorted((matched | guessed).items()))
