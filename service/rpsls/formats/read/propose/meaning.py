"""What a file's cells are: outcomes or a code, rules or games, one chart or two sides, and on which scale."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import chain, permutations
from math import comb

from rpsls.formats.read.apply.cells import CROSSES
from rpsls.formats.read.apply.matchups import Matchups
from rpsls.formats.read.apply.results import are_records, lopsided_mirrors
from rpsls.formats.read.apply.scales import (
    Values,
    agreed_total,
    is_numeric,
    opposites_in,
    rough_total,
    scale_of,
    values_of,
)
from rpsls.formats.read.language.numbers import is_result, most, number_of, total_of
from rpsls.formats.read.language.vocabulary import LOSS, NOTHING, TIE, WIN, has, outcome_of, plain
from rpsls.formats.read.options import Options, quoted, some
from rpsls.formats.read.propose.guess import Guess, ask, assume
from rpsls.formats.read.shapes import OUTCOMES, Chart, Matchup, Pairs, Sentences, Source, texts_of

_USUAL_MULTIPLIERS = {0, Decimal("0.25"), Decimal("0.5"), 1, 2, 4}
_CHESS = {"1-0": "win", "0-1": "lose", "0.5-0.5": "draw"}
_ARE_GAMES = "The rows are taken to be games that were played, and not rules."
_SHARED = assume("sides", False, "Both players are taken to choose from the same moves, with the same stakes.")
_APART = assume("sides", True, "Rows and columns are taken to be different players, each with their own moves.")
ASK_SIDES = ask("sides", [False, True], "Are rows and columns different players, such as a kicker and a keeper?")


def guess_marks(found: Matchups, options: Options) -> Guess | None:
    """Marks whose meaning depends on the others."""
    is_plain = all(len(text) > 2 for text in texts_of(found.cells)) and all(cell.text for cell in found.cells)
    cells = [] if options.codes or is_plain else [cell for cell in found.cells if not cell.stated]
    texts = Counter(cell.text for cell in cells if cell.move != cell.opponent)
    if "winner" in options.roles() and texts and ({*texts} <= {"0", "1", ""} or "-1" in texts):
        meanings = permutations(OUTCOMES.values(), len(marks := sorted({*texts} - {""})[:3]))
        codes = [_codes(marks, each) for each in meanings if "draw" not in each or len(marks) == 3]
        return ask("codes", codes, f"{quoted(options.roles()['winner'])} holds {some(marks)}. Who won which?")
    # In a chart of attacks some moves hit themselves hard, and most cells are blank.
    selves = [cell.text for cell in cells if cell.move == cell.opponent and outcome_of(cell.text)]
    if len(selves) > 1 and 2 * texts[""] >= texts.total() > 0 and not found.is_rows:
        marks = sorted({*texts, *selves} - {""}, key=lambda text: outcome_of(text) != WIN)
        question = f"{len(selves)} moves have {some(selves, 'or')} against themselves, as in a chart of attacks."
        return ask("codes", [_codes(marks, ["2", "0.5", "0"])], f"{question} What do {some(marks)} mean?")
    # A dash is a loss beside plus signs. A cross is one beside any sign for a win, and alone it marks the wins.
    meant = dict.fromkeys(CROSSES, "lose" if WIN in map(outcome_of, texts) else "win")
    meant |= dict.fromkeys("-−–", "lose") if "+" in texts else {}
    marks = [text for text in texts if text in meant]
    if marks and all(text in meant or text in NOTHING or outcome_of(text) is not None for text in texts):
        message = "" if meant[marks[0]] == "lose" else f"{quoted(marks[0])} is taken to mark a win."
        return assume("codes", _codes(marks, [meant[mark] for mark in marks]), message)
    return None


def _codes(marks: Sequence[str], meanings: Sequence[str]) -> str:
    return ",".join(f"{mark}={meaning}" for mark, meaning in zip(marks, meanings, strict=False))


def guess_codes(_: Source, found: Matchups, options: Options) -> Guess | None:
    """A few cells that cannot be read are findings. Many are a code of the file's own."""
    texts = texts_of(found.cells)
    marks = [text for text in texts if not is_result(text)]
    if sum(map(texts.__getitem__, marks)) <= max(2, texts.total() / 4):
        return None
    meanings = [OUTCOMES[side] for side in (WIN, LOSS, TIE) if side not in map(outcome_of, texts)][: len(marks)]
    codes = [_codes(marks, each) for each in permutations(meanings) if len(each) == len(marks)]
    question = f"Cells such as {some(marks)} are not results. What do they mean?"
    question += "" if codes else " Give codes as A=win,B=lose or A=2,B=0.5."
    return ask("codes", [f"{options.codes},{each}" if options.codes else each for each in codes], question)


def guess_log(source: Source, found: Matchups, options: Options) -> Guess | None:
    """Rules decide each pair once. Games come again, go either way and leave gaps, and have dates and scores."""
    if options.scale or are_records(found.cells):
        return None if options.scale else assume("scale", "record")
    cells = [cell for cell in found.cells if cell.text]
    if isinstance(source.shape, Sentences):
        is_log = len(cells) > 9 and 3 * len({cell[:2] + cell[3:4] for cell in cells}) < 2 * len(cells) and _clash(cells)
        return assume("scale", "record", _ARE_GAMES) if is_log else None
    texts = texts_of(cells)
    numbers = {number_of(text) or 0 for text in texts if total_of(text) is None}
    could_be_games = numbers <= {0, 0.5, 1} or min(numbers, default=0) < 0
    is_rows = isinstance(source.shape, Pairs) and not source.moves and "rate" not in options.roles()
    rows = [cell._replace(text=_CHESS[cell.text]) for cell in cells] if texts.keys() <= _CHESS.keys() else cells
    guess = _guess_rows(source, rows, options) if is_rows and could_be_games and cells else None
    if guess and (guess.ways[0]["scale"] == "record" or not is_numeric(rows)):
        return guess
    totals = defaultdict(set)
    for cell in cells if any(map(total_of, texts)) and most(total_of(c.text) is not None for c in cells) else ():
        totals[frozenset(cell.pair)].add(total_of(cell.text))
    # Within a pair, two totals are a slip.
    if len({sums.pop() for sums in totals.values() if len(sums) == 1} - {None}) > 1:
        return assume("scale", "record", "The scorelines' totals differ, so they are taken to be wins and losses.")
    return None


def _guess_rows(source: Source, cells: list[Matchup], options: Options) -> Guess | None:
    roles, headings = options.roles(), source.shape.columns if isinstance(source.shape, Pairs) else ()
    pairs = {cell[:2] for cell in cells}
    met = {frozenset(pair) for pair in pairs}
    # A table of results may give each pair from both sides, and a list of winners may not.
    has_results = "move" in roles and not roles.keys().isdisjoint(("result", "winner", "loser", "wins", "verb"))
    repeats, possible = len(cells) - len(pairs if has_results else met), comb(len({*chain(*pairs)}), 2)
    gaps = 0 if _are_apart(cells) or options.unlisted else possible - sum(len(pair) == 2 for pair in met)
    is_counted, has_scores = any(cell.games for cell in cells), sum(has(key, "points") for key in headings) > 1
    hints = any(has(key, "occasion") for key in headings) + has_scores + is_counted
    is_bare = not any(cell.verb or cell.weight for cell in cells)  # Games have no verbs or weights.
    clash, is_irregular = is_bare and _clash(cells), bool(repeats or gaps or len(cells) == 1)
    if repeats > max(1, len(cells) / 5) or hints + is_irregular > 1 or (clash and gaps):
        return assume("scale", "record", _ARE_GAMES)
    fails_as_rules = clash or (is_bare and gaps and (repeats or 2 * gaps > possible))
    if is_counted or (fails_as_rules and (repeats or not is_numeric(cells))):
        rules = "score" if {cell.text for cell in cells} <= {"0", "0.5", "1"} else "margin"
        ways = ["record", rules, *[{"scale": rules, "unlisted": "tie"}] * bool(gaps)]
        return ask("scale", ways, "Is each row a game that was played, or a rule?")
    message = "The rows are taken to be rules, and not records of games that were played."
    return assume("scale", "margin", message) if hints or repeats or (gaps and "move" in roles) else None


def _clash(cells: Sequence[Matchup]) -> bool:
    """Whether two of these would contradict each other as rules."""
    results = defaultdict(set)
    for move, opponent, text in {(cell.move, cell.opponent, cell.text) for cell in cells}:
        results[move, opponent].add(text if (side := outcome_of(text)) is None or text == "0" else side)
        results[opponent, move].update(() if side is None or text == "0" else [-side])
    return any(len(each) > 1 for each in results.values())


def _are_apart(cells: Sequence[Matchup]) -> bool:
    """Whether two or more moves only ever come first, and two or more others only second."""
    moves, opponents = {cell.move for cell in cells}, {cell.opponent for cell in cells}
    return moves.isdisjoint(opponents) and min(len(moves), len(opponents)) > 1 and not all(c.stated for c in cells)


def guess_sides(source: Source, found: Matchups, options: Options) -> Guess | None:
    """Different names are two sides. With the same names, it takes a file that one chart cannot account for."""
    cells = [cell for cell in found.cells if cell.text]
    if options.sides is not None or all(cell.stated or (cell.text == "win" and found.how) for cell in cells):
        return None
    pairs, moves, opponents = {c[:2] for c in cells}, {c.move for c in cells}, {c.opponent for c in cells}
    is_full = len(pairs) == len(moves) * len(opponents)
    if source.is_last_resort and source.second_moves:
        return _APART
    if isinstance(source.shape, Pairs) and _are_apart(cells):
        return _APART if is_full or len(cells) > 2 * len(pairs) else ASK_SIDES
    has_roles = all(has(name, "role") for name in found.side_names or [""])
    both_attack = any(has(name, "attacker") for name in found.side_names or ())  # As they may in a chart of types.
    if options.scale == "record":
        if has_roles and is_full and (not both_attack or lopsided_mirrors(found)):
            return _APART
        return ASK_SIDES if has_roles or source.second_moves else _SHARED if is_full and moves & opponents else None
    if not source.second_moves and not (is_full and moves & opponents):
        return None
    name = options.scale or (_likely_scale(source, found, options) if is_numeric(cells) else "margin")
    if name == "multiplier" and moves == opponents:
        return _SHARED
    # In one chart a move is even with itself, and a pair's two cells agree.
    values = values_of(cells, scale := scale_of(cells, name or "score", source.out_of))
    diagonal = [value for (a, b), value in values.items() if a == b]
    disagree = sum(-count if scale.agree(*pair) else count for pair, count in opposites_in(values).items()) > 0
    is_uneven = not scale.is_even(diagonal)
    clash = disagree if name else is_uneven
    is_named = has_roles or (isinstance(source.shape, Chart) and found.side_names is not None)
    is_named = is_named and (scale.signed or scale.total is not None or not both_attack)
    if (clash and is_uneven and is_named) if moves == opponents else (clash or is_uneven):
        return _APART
    if is_uneven and (clash or (scale.signed and most(map(bool, diagonal)))):
        return ASK_SIDES._replace(ways=ASK_SIDES.ways[::-1])
    if source.second_moves or (clash and len(moves) > 2 and not scale.total):
        return ASK_SIDES
    return _SHARED if clash else None  # Rates that were measured from each side in turn seldom add up.


def guess_scale(source: Source, found: Matchups, options: Options) -> Guess | None:
    if options.scale or not is_numeric(found.cells):
        return None
    if name := _likely_scale(source, found, options):
        meaning = scale_of(found.cells, name, source.out_of, sides=bool(options.sides)).meaning
        meaning = meaning.partition(",")[0] if options.sides else meaning
        return assume("scale", name, f"The numbers are taken to be {meaning}.")
    texts = sorted(texts_of(found.cells))
    is_coded = {*"012"} <= {*texts} <= {*"0123"} and not options.codes
    codes = [{"codes": "0=1,1=2,2=0.5,3=0", "scale": "multiplier"}, {"codes": "0=draw,1=win,2=lose"}] * is_coded
    ways: list[object] = [*codes, "score", "multiplier", "margin", *["record"] * all(map(str.isdecimal, texts))]
    ways += [{"sides": True}] * (options.sides is None and all(cell.text for cell in found.cells))
    what = "each side's score, attack multipliers, the row's margin, counts of wins, or codes for something else"
    return ask("scale", ways, f"The numbers, such as {some(texts, most=4)}, could be {what}.")


def _likely_scale(source: Source, found: Matchups, options: Options) -> str | None:
    """The one that the file names, or else the only likely one for its numbers."""
    values, roles = values_of(found.cells), options.roles()
    texts = texts_of(found.cells)
    seen = {value for (a, b), value in values.items() if a != b or options.sides} or {Decimal(0)}
    labels, signs = [*source.labels[-2:], roles.get("result", "")], {*"".join(texts).lower().replace("×", "x")}
    if any("margin" in plain(label) for label in labels):
        return "margin"
    if any(total_of(text) for text in texts):
        return "score"
    if min(seen) < 0:
        return "margin"
    if "rate" in roles or any(has(label, "rate") for label in labels):
        return "score"
    if "x" in signs or any(has(label, "multiplier") for label in labels):
        return "multiplier"
    if options.sides:
        is_share = max(seen) <= 1 or (
            10 < max(seen) <= 100 and ("%" in signs or (min(seen) > 0 and sum(seen) > 30 * len(seen)))
        )
        return "score" if is_share else "multiplier" if _are_multipliers(values, seen) else "margin"
    are_wins = seen <= {0, 1} and not any(value for (a, b), value in values.items() if a == b)
    if are_wins or agreed_total(values) or ("%" in signs and max(seen) <= 100 and not opposites_in(values)):
        return "score"
    return "multiplier" if _are_multipliers(values, seen) else "score" if rough_total(values) else None


def _are_multipliers(values: Values, seen: set[Decimal]) -> bool:
    neutral = Decimal(100 if max(seen) > 10 else 1)
    ratios, diagonal = {value / neutral for value in seen}, {value for (a, b), value in values.items() if a == b}
    weak_and_strong = any(0 < ratio < 1 for ratio in ratios) and 1 < max(ratios) <= 4
    is_usual = ratios <= _USUAL_MULTIPLIERS
    return (is_usual and diagonal == {neutral}) or (weak_and_strong and (is_usual or neutral == 1 or neutral in seen))
