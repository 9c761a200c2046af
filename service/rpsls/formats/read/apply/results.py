"""Matchups as games that were played: one a row, or a record or a counted rate for each pair."""

import re
from collections.abc import Sequence
from functools import partial
from math import sqrt

from msgspec.structs import replace

from rpsls.balance.results import PERCENT, Result, observed, tally
from rpsls.formats.read.apply.cells import similar_names, unreadable
from rpsls.formats.read.apply.matchups import Matchups, Unused
from rpsls.formats.read.apply.rules import Applied, names_of_sides, sign_of
from rpsls.formats.read.language.numbers import COUNTED_RATE, RECORD, decimal_of, is_count, most, number_of, total_of
from rpsls.formats.read.language.vocabulary import LOSS, TIE, WIN, outcome_of
from rpsls.formats.read.moves import checked
from rpsls.formats.read.options import Options, Unreadable, quoted
from rpsls.formats.read.shapes import Matchup, Source, texts_of
from rpsls.rules.findings import Finding, Findings
from rpsls.text import counted

Counts = tuple[float, float, float]  # Wins, losses and draws.
Totals = dict[tuple[str, str], Counts]

_POINTS = {1: WIN, 0.5: TIE, 0: LOSS}
_THOUSANDS = re.compile(r"(?<![0-9.,])([1-9][0-9]{0,2})[.,]([0-9]{3})(?![0-9.,%])")


def are_records(cells: Sequence[Matchup]) -> bool:
    """Whether most cells count games in a way that no rule could, as `12-8-1` and `60% (200)` do."""
    texts = texts_of(cells)
    return 2 * sum(n for text, n in texts.items() if number_of(text) is None and is_count(text)) > texts.total()


def played(source: Source, found: Matchups, options: Options) -> Applied:
    cells = [cell for cell in found.cells if cell.text]
    is_log = _is_log(cells, found)
    counts, notes = (_games(cells), []) if is_log else _records(cells)
    totals, findings, turned = Totals(), [*found.findings], sign_of(options) < 0
    for cell, each in zip(cells, counts, strict=True):
        if each:
            won, lost = (each[1], each[0]) if turned and not cell.stated else each[:2]
            wins, losses, draws = totals.get(pair := cell.pair, (0, 0, 0))
            totals[pair] = wins + won, losses + lost, draws + each[2]
        elif options.sides or cell.move != cell.opponent:
            findings.append(unreadable(cell, "win, lose or draw" if is_log else "a record or a rate with its count"))
    unused, left_out = [], len(found.cells) - len(cells)
    if not options.sides:
        left_out += sum(cell.move == cell.opponent for cell in cells)
        unused = lopsided_mirrors(found)
        totals = {(a, b): each for (a, b), each in totals.items() if a != b}
        if not is_log:
            totals, said, unequal = _counted_once(totals)
            notes, findings = notes + said, findings + unequal
    if left_out and not source.moves:
        notes.append(
            f"Left out {counted(left_out, 'row')} with {'' if options.sides else 'a mirror game or '}no result."
        )
    how = f"a log with {'a count of games in each' if any(c.games for c in cells) else 'one game a'} row"
    how = how if is_log else "records of games"
    if not any(map(sum, totals.values())):
        raise Unreadable(f"Read as {how}, the file has no game between two different moves")
    results = [Result(*pair, *each) for pair, each in totals.items()]
    if options.sides:
        sides = names_of_sides(source, found)
        games, how = tally(results, sides=sides), f"{how}, between the two sides {sides[0]} and {sides[1]}"
    else:
        # An empty result puts a move in its place, so that a chart keeps its order.
        listed = (checked(move.name, move.place) for move in source.moves)
        games = tally([Result(name, name, 0, 0) for name in listed] + results)
    seen = observed(games)
    findings = Findings([*findings, *similar_names(games.names[games.split :], cells), *seen.findings]).in_order()
    moves, record = next(iter(games.records.items()))
    a, b = (f"{games.side_of(i)}'s {games.names[i]}" if games.sides else games.names[i] for i in moves)
    example = f"{a} wins {record.rate:.0%} of {counted(round(record.games), 'game')} against {b}"
    return Applied(replace(seen, findings=findings), how, example, games, unused=unused, notes=notes)


def _is_log(cells: list[Matchup], found: Matchups) -> bool:
    return not are_records(cells) and (found.one_game_each or most(outcome_of(c.text) in (WIN, LOSS) for c in cells))


def _games(cells: list[Matchup]) -> list[Counts | None]:
    """Each row is one game whatever its score, unless it says how many games it stands for."""
    distinct = {(cell.text, cell.games) for cell in cells}
    signed = any((number_of(text) or 0) < 0 for text, _ in distinct)

    def count(text: str, times: str) -> Counts | None:
        if (number := number_of(text)) is None:
            said = outcome_of(text)
        else:
            said = (number > 0) - (number < 0) if signed or total_of(text) is not None else _POINTS.get(float(number))
        games = float(number_of(_THOUSANDS.sub(r"\1\2", times)) or 0) if times else 1
        return None if said is None else (games * (said == WIN), games * (said == LOSS), games * (said == TIE))

    counts = {each: count(*each) for each in distinct}
    return [counts[cell.text, cell.games] for cell in cells]


def _records(cells: list[Matchup]) -> tuple[list[Counts | None], list[str]]:
    rates = [match[1] for cell in cells if (match := COUNTED_RATE.fullmatch(cell.text))]
    whole = PERCENT if any("%" in rate or (number_of(rate) or 0) > 1 for rate in rates) else 1
    texts = [cell.text for cell in cells]
    # Among bare numbers, each is its row's wins, and the opposite cell has its losses.
    if most(map(str.isdecimal, texts)):
        wins = {cell.pair: cell.text for cell in cells if cell.text.isdecimal()}
        texts = [f"{c.text}-{wins.get(c.pair[::-1], 0)}" if c.pair in wins else c.text for c in cells]
    # `1.200` is a fraction only beside other fractions.
    records = " ".join(filter(RECORD.fullmatch, texts))
    fractions = re.search(r"[0-9][.,][0-9]*[1-9][0-9]*+(?! ?%)", _THOUSANDS.sub("", records))
    if fractions or not (grouped := _THOUSANDS.search(records)):
        return [_record(text, whole) for text in texts], []
    note = f"Counts such as {quoted(grouped[0])} are taken to be whole numbers, over a thousand."
    return [_record(text, whole) for text in map(partial(_THOUSANDS.sub, r"\1\2"), texts)], [note]


def _record(text: str, whole: int) -> Counts | None:
    if match := RECORD.fullmatch(text):
        won, lost, drawn = (float(decimal_of(match[part] or "0")) for part in ("wins", "losses", "draws"))
        # In `12/20 (60%)` the second number is all the games.
        percent = match["mark"] == "/" and (match["rate"] or match["rate_after"])
        of_all = percent and won <= lost and abs(100 * won - float(decimal_of(percent)) * lost) < lost
        return won, lost - won if of_all else lost, drawn
    if (match := COUNTED_RATE.fullmatch(text)) and (share := float(number_of(match[1]) or 0) / whole) <= 1:
        games = int(match[2].replace(",", ""))
        return share * games, (1 - share) * games, 0
    return None


def lopsided_mirrors(found: Matchups) -> list[Unused]:
    """Between equal players a move is even with itself. A small lead counts if the other games bear it out."""

    def lead(cells: list[Matchup]) -> tuple[float, float, float]:
        counts = [each for each in (_games(cells) if _is_log(cells, found) else _records(cells)[0]) if each]
        wins, losses = (sum(each[i] for each in counts) for i in (0, 1))
        return wins, losses, abs(wins - losses) / sqrt(max(wins + losses, 1))

    games = [cell for cell in found.cells if cell.text and not cell.stated]
    wins, losses, deviations = lead([cell for cell in games if cell.move == cell.opponent])
    if deviations < 1.3 or (deviations < 2.5 and lead(games)[2] < 4):
        return []
    return [
        Unused("sides", f"Where a move meets itself, the first player wins {wins:,.0f} games and loses {losses:,.0f}")
    ]


def _counted_once(totals: Totals) -> tuple[Totals, list[str], list[Finding]]:
    """A chart tells of each game from both sides. Where most pairs' two sides disagree, they are different games."""
    twice = {(a, b): (totals[a, b], totals[b, a]) for a, b in totals if (b, a) in totals and a < b}
    # A difference of one part in 90 may be no more than the rounding of a rate.
    unequal = [pair for pair, (x, y) in twice.items() if abs(sum(x) - sum(y)) + abs(x[0] - y[1]) > sum(x) / 90]
    if 2 * len(unequal) > len(twice):
        return totals, ["The two sides of a pair differ, so they are added up as different games."], []
    message = "The games of {0} against {1} differ from those of {1} against {0}, so the mean is taken"
    halved = {p: (w / 2, x / 2, d / 2) if (min(p), max(p)) in twice else (w, x, d) for p, (w, x, d) in totals.items()}
    return halved, [], [Finding("unequal-records", "warning", message.format(*pair), pair) for pair in unequal]
