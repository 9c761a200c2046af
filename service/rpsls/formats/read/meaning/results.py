"""Games that were played: a log with one a row, or a record or a counted rate for each pair."""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import chain
from math import comb

from rpsls.balance.results import PERCENT, Result, tally
from rpsls.formats.read.meaning.numbers import COUNTED_RATE, RECORD, decimal_of, most, number_of, total_of
from rpsls.formats.read.meaning.rulebook import Matchup, Rulebook
from rpsls.formats.read.meaning.vocabulary import LOSS, NOTHING, TIE, WIN, outcome_of, phrase_of, plain
from rpsls.formats.read.options import Ambiguous, Unreadable, quoted, some
from rpsls.rules.names import fold
from rpsls.text import counted

Counts = tuple[float, float, float]  # Wins, losses and draws.
Totals = dict[tuple[str, str], Counts]

_POINTS = {1: WIN, 0.5: TIE, 0: LOSS}
_THOUSANDS = re.compile(r"(?<![0-9.,])([1-9][0-9]{0,2})[.,]([0-9]{3})(?![0-9.,%])")


def filled(cells: list[Matchup]) -> list[Matchup]:
    return [cell for cell in cells if cell.move != cell.opponent and fold(cell.text) not in NOTHING]


def report_unread(cells: list[Matchup], among: int, expected: str, book: Rulebook) -> None:
    """A few cells that cannot be read are findings. Many are a code of the file's own."""
    if len(cells) > max(2, among / 4):
        seen = f"Cells such as {some(cell.text for cell in cells)} are not {expected}"
        raise Ambiguous(f"{seen}. Set codes to what they mean, as A=win,B=lose or A=2,B=0.5.", "codes", book.choices)
    for cell in cells:
        message = f"{quoted(cell.text)}, for {cell.move} against {cell.opponent}, is not {expected}"
        book.findings.error("unreadable-cell", message, cell.pair, cell.place)


def is_log(cells: list[Matchup], book: Rulebook, *, either_order: bool = False) -> bool:
    """A few rules that come twice are mistakes. Many are games, as are any beside a date, a round or two scores."""
    pairs = {cell.pair for cell in cells}
    met = set(map(frozenset, pairs))
    repeats, gaps = len(cells) - len(met if either_order else pairs), len(met) < comb(len(set(chain(*pairs))), 2)
    likely = repeats > max(1, len(cells) / 5) or book.hints_at_games + bool(repeats or gaps) > 1
    likely = likely and not (book.moves.declared or book.says_rules)
    if likely or book.options.scale == "record":
        book.assume("scale", "record", "The rows are taken to be games that were played, and not rules.")
    elif book.hints_at_games:
        book.assume("scale", "margin", 'The rows are taken to be rules. If they are games, set scale to "record".')
    return book.options.scale == "record" if book.options.scale else likely


def has_uneven_scores(cells: list[Matchup]) -> bool:
    """Whether most cells are scorelines whose totals differ from pair to pair. Within a pair, that is a slip."""
    totals = defaultdict(set)
    for cell in cells if most(total_of(cell.text) is not None for cell in cells) else ():
        totals[frozenset(cell.pair)].add(total_of(cell.text))
    return len({sums.pop() for sums in totals.values() if len(sums) == 1} - {None}) > 1


def read_log(cells: list[Matchup], side: int, book: Rulebook) -> None:
    """Each row is one game whatever its score, unless it says how many games it stands for."""
    signed = any((number_of(text) or 0) < 0 for text in {cell.text for cell in cells})

    def count(cell: Matchup) -> Counts | None:
        if (number := number_of(cell.text)) is None:
            said = outcome_of(cell.text)
            said = phrase_of(cell.move, cell.text, cell.opponent)[0] if said is None else said
        else:
            is_margin = signed or total_of(cell.text) is not None
            said = (number > 0) - (number < 0) if is_margin else _POINTS.get(float(number))
        games = float(number_of(_THOUSANDS.sub(r"\1\2", cell.games)) or 0) if cell.games else 1
        return None if said is None else (games * (said == WIN), games * (said == LOSS), games * (said == TIE))

    what = f"a log with {'a count of games in each' if any(cell.games for cell in cells) else 'one game a'} row"
    _tally(_add_up(cells, count, "win, lose or draw", book), side, what, book)


def read_counts(cells: list[Matchup], side: int, book: Rulebook) -> None:
    rates = [match[1] for cell in cells if (match := COUNTED_RATE.fullmatch(cell.text))]
    whole = PERCENT if any("%" in rate or (number_of(rate) or 0) > 1 for rate in rates) else 1
    # Among bare numbers, each is its row's wins, and the opposite cell has its losses.
    bare = most(cell.text.isdecimal() for cell in filled(cells))
    wins = {cell.pair: cell.text for cell in cells if bare and cell.text.isdecimal()}
    # `1.200` is a fraction only beside other fractions.
    records = " ".join(cell.text for cell in cells if RECORD.fullmatch(cell.text))
    fractions = re.search(r"[0-9][.,][0-9]*[1-9][0-9]*+(?! ?%)", _THOUSANDS.sub("", records))
    if grouped := not fractions and _THOUSANDS.search(records):
        book.notes.append(f"Counts such as {quoted(grouped[0])} are taken to be whole numbers, over a thousand.")

    def count(cell: Matchup) -> Counts | None:
        text = f"{cell.text}-{wins.get(cell.pair[::-1], 0)}" if cell.pair in wins else cell.text
        if match := RECORD.fullmatch(_THOUSANDS.sub(r"\1\2", text) if grouped else text):
            won, lost, drawn = (float(decimal_of(match[part] or "0")) for part in ("wins", "losses", "draws"))
            # In `12/20 (60%)` the second number is all the games.
            percent = match["mark"] == "/" and (match["rate"] or match["rate_after"])
            of_all = percent and won <= lost and abs(100 * won - float(decimal_of(percent)) * lost) < lost
            return won, lost - won if of_all else lost, drawn
        if (match := COUNTED_RATE.fullmatch(text)) and (share := float(number_of(match[1]) or 0) / whole) <= 1:
            games = int(match[2].replace(",", ""))
            return share * games, (1 - share) * games, 0
        return None

    totals = _add_up(cells, count, "a record or a rate with its count", book)
    _tally(_counted_once(totals, book), side, "records of games", book)


def _add_up(cells: list[Matchup], count: Callable[[Matchup], Counts | None], expected: str, book: Rulebook) -> Totals:
    played, totals, unread = filled(cells), Totals(), []
    for cell in played:
        if counts := count(cell):
            wins, losses, draws = totals.get(cell.pair, (0, 0, 0))
            totals[cell.pair] = wins + counts[0], losses + counts[1], draws + counts[2]
        else:
            unread.append(cell)
    report_unread(unread, len(played), expected, book)
    if len(played) < len(cells) and not book.moves.declared:
        book.notes.append(f"Left out {counted(len(cells) - len(played), 'row')} with a mirror game or no result.")
    return totals


def _counted_once(totals: Totals, book: Rulebook) -> Totals:
    """A chart tells of each game from both sides. Where most pairs' two sides disagree, they are different games."""
    twice = {(a, b): (totals[a, b], totals[b, a]) for a, b in totals if (b, a) in totals and a < b}
    # A difference of one part in 90 may be no more than the rounding of a rate.
    unequal = [pair for pair, (x, y) in twice.items() if abs(sum(x) - sum(y)) + abs(x[0] - y[1]) > sum(x) / 90]
    if 2 * len(unequal) > len(twice):
        book.notes.append("The two sides of a pair differ, so they are added up as different games.")
        return totals
    for a, b in unequal:
        message = f"The games of {a} against {b} differ from those of {b} against {a}, so the mean is taken"
        book.findings.warning("unequal-records", message, [a, b])
    return {p: (w / 2, x / 2, d / 2) if (min(p), max(p)) in twice else (w, x, d) for p, (w, x, d) in totals.items()}


def _tally(totals: Totals, side: int, what: str, book: Rulebook) -> None:
    if not any(map(sum, totals.values())):
        raise Unreadable(f"Read as {what}, the file has no game between two different moves")
    results = [Result(a, b, *counts) if side == WIN else Result(b, a, *counts) for (a, b), counts in totals.items()]
    # An empty result puts a move in its place, so that a chart keeps its order.
    listed = [Result(move.name, move.name, 0, 0) for move in book.moves.drafts if book.moves.declared]
    book.tally, book.out_of, spellings = tally(listed + results), PERCENT, dict[str, str]()
    for name in book.tally.names:
        if (other := spellings.setdefault(plain(name) or name, name)) != name:
            message = f"{quoted(other)} and {quoted(name)} are counted as two moves, but may be one"
            book.findings.warning("similar-names", message, [other, name])
    (first, second), record = next(iter(book.tally.records.items()))
    example = f"{book.tally.names[first]} wins {record.rate:.0%} of {counted(round(record.games), 'game')}"
    book.how = f"{what}: for example, {example} against {book.tally.names[second]}"
