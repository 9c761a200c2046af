"""Telling from headings and values which columns name the two moves, and which say how it went between them."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from rpsls.formats.read.apply.matchups import Unused
from rpsls.formats.read.apply.pairs import Roles, among, could_be_result
from rpsls.formats.read.language.numbers import is_count, is_result, most, number_of, total_of
from rpsls.formats.read.language.vocabulary import (
    NOTHING,
    TIE,
    VERSUS,
    figure_of,
    has,
    heading_for,
    outcome_of,
    plain,
    says,
    side_of,
    side_of_key,
    words_of,
)
from rpsls.formats.read.options import FIGURES, ROLES, NotRules, Options, quoted, some
from rpsls.formats.read.propose.guess import Guess, ask, assume
from rpsls.formats.read.shapes import Columns, Pairs, Source
from rpsls.formats.read.syntax.parts import (
    BLANK,
    MAX_COLUMNS,
    MAX_VALUES,
    Fields,
    Items,
    Node,
    Text,
    limit,
    scalar,
    texts,
)
from rpsls.rules.findings import Finding
from rpsls.rules.names import fold

# Every two columns are compared, so in a wider table the caller must say which are the moves.
_COLUMNS_COMPARED = 24
_ROWS_COMPARED = 200

Values = dict[str, set[str]]  # The distinct texts of each column that has only scalars.


def columns_of(records: Sequence[Fields]) -> tuple[Columns, list[Finding]]:
    """A repeated key keeps all its values. A player's details, or a set of figures, have columns of their own."""
    columns, findings = dict[str, list[Node]](), []
    for row, record in enumerate(records):
        for heading, key, value in _flattened(record):
            if heading not in columns and len(columns) < min(MAX_COLUMNS, MAX_VALUES / len(records)):
                columns[heading] = [BLANK] * len(records)
            if (column := columns.get(heading)) and column[row] is not BLANK:
                findings.append(Finding("repeated-key", "warning", f"{quoted(key.text)} is given twice", (), key.place))
                both = [text for each in (column[row], value) for text in texts(each) or [scalar(each)]]
                limit(len(both), MAX_COLUMNS, "values under one repeated key")
                column[row] = Items(both, key.place)
            elif column:
                column[row] = value
    return columns, findings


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


def find_pairs(columns: Columns, options: Options) -> Source | None:
    for heading, column in columns.items():
        if column and all(VERSUS.search(scalar(value).text) for value in column):
            sides = ([Text(name, v.place) for name in VERSUS.split(scalar(v).text, 1)] for v in column)
            moves, opponents = zip(*sides, strict=True)
            columns = {"move": moves, "opponent": opponents} | {key: columns[key] for key in columns if key != heading}
            break
    if missing := [name for role, name in options.roles().items() if not among(columns, {role: name})]:
        detail = f"There is no column {some(missing, 'or')} among {some(columns, most=32)}."
        raise NotRules(detail, "columns", {"columns": [*columns]})
    ways = _ways(columns, options)
    return Source(Pairs(columns)) if ways and not (options.key and "move" in ways[0]) else None


def guess_columns(source: Source, options: Options) -> Guess | None:
    if not isinstance(source.shape, Pairs):
        return None
    if not (ways := _ways(source.shape.columns, options)):
        raise NotRules("No two columns of moves were found. Set columns to say which is what.", "columns")
    if ways[1:]:
        return ask("columns", map(_spelled, ways), "Which columns hold the two moves, and which says who won?")
    if options.columns or all(plain(heading) == role for role, heading in ways[0].items()):
        return assume("columns", _spelled(ways[0]))
    what = ", ".join(f"{role} is {quoted(heading)}" for role, heading in ways[0].items())
    return assume("columns", _spelled(ways[0]), f"The columns are taken by their headings and values: {what}.")


def ask_of_columns(unused: Unused, options: Options) -> Guess:
    """A column that was left over may be each rule's weight, a count of games, the result itself, or nothing."""
    roles = options.roles()
    uses = [role for role in ("weight", "games") if role not in roles]
    uses += ["result"] * ({*roles} <= {"move", "opponent", "result", "verb"})
    ways = [roles | {role: heading} for heading in unused.columns[:3] for role in uses]
    return ask("columns", map(_spelled, [*ways, roles]), f"{unused.message}. What are they?")


def _spelled(roles: Roles) -> str:
    return ",".join(f"{role}={heading}" for role in ROLES if (heading := roles.get(role)) is not None)


def _ways(columns: Columns, options: Options) -> list[Roles]:
    """The best ways to fill the roles that the caller left open. There are none without two columns of moves."""
    given = among(columns, options.roles())
    distinct = {key: {v.text if isinstance(v, Text) else None for v in column} for key, column in columns.items()}
    values = {key: {fold(t) for t in found if t} - NOTHING for key, found in distinct.items() if None not in found}
    roles = given if "move" in given else _winner_and_loser([*columns]) | given
    details = {role: heading_for(role, values) for role in ("weight", "verb")}
    times = heading_for("times", values)
    if {"winner", "loser"} <= roles.keys() and "move" not in roles:
        ways, result = [roles], heading_for("result", values) or ""
        said = values.get(result, set())
        details["result"] = result if any(text != "0" and says(text, "drawn") for text in said) else None
    else:
        ways = _pairings(columns, values, among(values, given), is_whole=bool(options.direction and "move" in given))
    if times and not given and most(map(is_result, values[times])):
        ways = [way | {"games": times} if way.keys() & {"winner", "loser", "result"} else way for way in ways]
    return [way | {r: k for r, k in details.items() if k and r not in way and k not in way.values()} for way in ways]


def _winner_and_loser(keys: list[str]) -> Roles:
    """`Winner` and `Loser`, or the like of `winner_deck` and `loser_deck`, which come before the players' names."""
    winners = [key for key in keys if has(key, "winner") and not figure_of(key) and not has(key, "points")]
    pairs = [(w, k) for w in winners for k in keys if has(k, "loser") and words_of(w, "winner") == words_of(k, "loser")]
    pairs.sort(key=lambda pair: (not has(pair[0], "piece"), has(pair[0], "id"), len(pair[0])))
    return {"winner": pairs[0][0], "loser": pairs[0][1]} if pairs else {}


def _pairings(columns: Columns, values: Values, given: Roles, *, is_whole: bool) -> list[Roles]:
    free = [key for key in values if values[key] and key not in given.values() and not says(key, "weight")]
    numeric = [key for key in free if most(number_of(text) is not None for text in values[key])]
    figures = [key for key in numeric if figure_of(key) or has(key, "points")]
    said = {role: key for role, key in given.items() if role in ("result", "winner", "loser", *FIGURES)}
    result = {} if said else _result([key for key in free if key not in figures or says(key, "result")])
    names = [key for key in free if key not in (*figures, *result.values()) and not has(key, "occasion")]
    names = [key for key in names if not (key in numeric and any("." in text for text in values[key]))]
    names = [key for key in names if not all(outcome_of(text) is not None for text in values[key])][:_COLUMNS_COMPARED]
    rows = {key: [fold(scalar(cell).text) for cell in columns[key][:_ROWS_COMPARED]] for key in values}
    known = [given[role] for role in ("move", "opponent") if role in given]
    pairs = [pair for pair in combinations([*known, *names], 2) if {*known} <= {*pair}]
    if len(known) < 2:
        # A column such as `Beats` lists a move's opponents, unless it has only the like of `Loses to` beside it.
        if any(map(side_of_key, names)) and not (len(columns) == 2 and all(map(side_of_key, columns))):
            return []
        pairs = _best_pairs([pair for pair in pairs if TIE not in map(side_of_key, pair)], values, rows, numeric)
    ways = []
    for pair in pairs:
        theirs = [has(key, "opponent") or has(key, "other_side") for key in pair]
        is_turned = pair[0] == given.get("opponent") if known else theirs == [True, False]
        move, opponent = pair[::-1] if is_turned else pair
        roles = {"move": move, "opponent": opponent} | given
        rest = [key for key in free if key not in pair]
        told = [roles] if said else _with_figures(roles, figures, result, columns, values)
        told = told or ([] if is_whole else [way | roles for way in _by_values(pair, rest, columns, values, rows)])
        is_alike = known[1:] or _are_alike(*pair, values)
        if told and (is_alike or "verb" not in told[0]):
            ways += told
        elif is_alike and len(pairs) == 1:
            ways.append(roles)
    return [_with_records(way, columns, values) if not said else way for way in ways]


def _result(keys: list[str]) -> Roles:
    exact = [(role, heading_for(role, keys)) for role in ("result", "winner")]
    words = {"winner": "winner", "result": "outcome", "loser": "loser"}
    within = [(role, key) for role, word in words.items() for key in keys if has(key, word)]
    return next(({role: key} for role, key in exact + within if key), {})


def _best_pairs(
    pairs: list[tuple[str, str]], values: Values, rows: dict[str, list[str]], numeric: list[str]
) -> list[tuple[str, str]]:
    """Two columns of moves are alike, or else each move of one meets most of the other's, as two sides' do."""

    def rank(pair: tuple[str, str]) -> tuple[int, ...]:
        a, b = pair
        is_alike, met = _are_alike(a, b, values), len({*zip(rows[a], rows[b], strict=True)})
        sizes = len({*rows[a]}), len({*rows[b]})
        is_grid = a not in numeric and b not in numeric and min(sizes) > 1 and 2 * met > sizes[0] * sizes[1]
        has_winner = len(rows) < 9 and any(_names_one_of(pair, key, rows) for key in rows if key not in pair)
        pieces, roles = (has(a, kind) + has(b, kind) for kind in ("piece", "role"))
        share_word = bool(words_of(a) & words_of(b) - {"column"})
        # Any two columns of small numbers are alike, so it takes headings to make them the ids of moves.
        are_names = a not in numeric or share_word or _are_twins(a, b) or has(b, "opponent")
        fits = are_names and (is_alike or has_winner or is_grid or roles == 2)
        return fits, pieces, a not in numeric, has_winner, is_alike, share_word, roles

    ranks = {pair: rank(pair) for pair in pairs}
    best = max(ranks.values(), default=(False,))
    return [pair for pair in pairs if best[0] and ranks[pair] == best][:6]


def _names_one_of(pair: tuple[str, str], key: str, rows: dict[str, list[str]]) -> bool:
    """Whether a column names one of the two moves in each row, or a draw."""
    cells = [(said, both) for said, *both in zip(rows[key], *(rows[name] for name in pair), strict=True) if said]
    return most(said in both for said, both in cells) and all(s in both or outcome_of(s) == TIE for s, both in cells)


def _are_alike(a: str, b: str, values: Values) -> bool:
    """They have much the same texts, or headings such as `My deck` and `Opponent's deck`."""
    shared = values[a] & values[b]
    by_headings = _are_twins(a, b) and bool(shared or has(a, "piece") or not words_of(a, "seat"))
    return 2 * len(shared) >= len(values[b]) or by_headings


def _are_twins(a: str, b: str) -> bool:
    return says(b, "opponent") or words_of(a, "seat", "opponent") == words_of(b, "seat", "opponent")


def _with_figures(roles: Roles, figures: list[str], result: Roles, columns: Columns, values: Values) -> list[Roles]:
    """The opponent's wins are the move's losses. Two columns of points do for both, where nothing else tells."""
    theirs = (words_of(roles["opponent"]) | {"opponent", "opp"}) - words_of(roles["move"])
    found = dict(roles)
    for key in (figures := sorted(figures, key=lambda key: bool(theirs & words_of(key)))):
        if (figure := figure_of(key)) == "wins" and ("wins" in found or theirs & words_of(key)):
            figure = "losses"
        if figure:
            found.setdefault(figure, key)
    # A record such as `12-8` says more than the rate beside it.
    has_records = "result" in result and most(map(is_count, values[result["result"]]))
    if "wins" in found and found.keys() & {"losses", "games"}:
        return [found]
    if "rate" in found and not has_records:
        is_theirs = theirs & words_of(found["rate"])
        return [found | {"move": roles["opponent"], "opponent": roles["move"]} if is_theirs else found]
    if len(points := [key for key in figures if has(key, "points")]) > 1 and not result:
        return [roles | {"wins": points[0], "losses": points[1]}]
    return [roles | result] if result else []


def _by_values(
    pair: tuple[str, str], rest: list[str], columns: Columns, values: Values, rows: dict[str, list[str]]
) -> list[Roles]:
    """What may say who won, where no heading does."""
    if winners := [key for key in rest if _names_one_of(pair, key, rows)]:
        return [{role: key} for key in winners for role in ("winner", "loser")][: 1 if pair[0] == "column 1" else None]
    numbers = [key for key in rest if could_be_result(columns, key)][:4]
    words = [key for key in rest if all(is_result(text) and not text.isdecimal() for text in values[key])]
    counts = [key for key in numbers if all(map(str.isdecimal, values[key]))]
    ways = [
        {"wins": a, "games": b}
        for a, b in permutations(counts, 2)
        if all((len(x), x) <= (len(y), y) for x, y in zip(rows[a], rows[b], strict=True))
    ]
    ways += [{"wins": a, "losses": b} for a, b in combinations(counts, 2)]
    ways += [{"result": key} for key in dict.fromkeys([*words, *numbers]) if key in words or figure_of(key) != "games"]
    order = [*columns]
    between = order[order.index(pair[0]) + 1 : order.index(pair[1])] if len(order) == 3 else []
    rest = [key for key in rest if values[key].isdisjoint(values[pair[0]])]
    verbs = [key for key in rest if says(key, "verb") or key in between or any(map(side_of, values[key]))]
    return ways or [{"verb": key} for key in verbs[:1]]


def _with_records(roles: Roles, columns: Columns, values: Values) -> Roles:
    """With each pair on one row and no dates, a score such as `55-45` is the pair's record, and not one game."""
    if "result" not in roles or any(total_of(text) is None for text in values[roles["result"]]):
        return roles
    met = {
        (scalar(a).text, scalar(b).text)
        for a, b in zip(columns[roles["move"]], columns[roles["opponent"]], strict=True)
    }
    is_log = len(met) < len(columns[roles["move"]]) or any(has(key, "occasion") for key in columns)
    return roles if is_log else {"wins" if role == "result" else role: key for role, key in roles.items()}
