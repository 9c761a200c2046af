"""Reports as a terminal shows them. Click drops the colours when the output is not one."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import TYPE_CHECKING
from unicodedata import category, east_asian_width

from click import style

from rpsls.balance.comparison import Comparison, Differences, PairChange, RateChange
from rpsls.balance.estimate import Estimate
from rpsls.balance.gate import FAIR, GateResult
from rpsls.balance.multipliers import Multipliers
from rpsls.balance.report import MoveReport, Report
from rpsls.balance.scores import Band, rounded, scoreline
from rpsls.balance.strategy import Strategy
from rpsls.cli.advice import EVEN, mean_multipliers, priorities, repair_lines
from rpsls.cli.files import printable
from rpsls.formats.write.figures import DEAD_MEANS, DOUBTFUL_MEANS, SHARE_MEANS, advantage, between, chance
from rpsls.offline import Checked
from rpsls.rules.document import decimal, margin_of
from rpsls.rules.findings import Finding
from rpsls.rules.names import label
from rpsls.text import counted, listed, percent

if TYPE_CHECKING:
    from rpsls.match.verification import Verdict

# Lists of opponents, and exact fractions, give way to counts and percentages when they are longer than these.
_LONGEST_LIST = 36
_LONGEST_FRACTION = 9
# These take the observed win rates for the truth, so the estimate replaces them.
_ABOUT_OBSERVED_RATES = ("unbalanced-move", "even-move-count", "dominated-move", "dead-move", "idle-move")


def checked(result: Checked, band: Band | None = None, *, limited: bool = False) -> str:
    """It leads with the moves that are furthest outside the band, or with none, from even.

    Results get their estimate in place of the report, and a repair only if limits were set on one.
    """
    report, estimate = result.report, result.estimate
    assumed = [_assumption(each.option, each.message) for each in result.assumed]
    skipped = [f"Not worked out in the time allowed: {listed(report.skipped)}."] if report.skipped else []
    repair = list(repair_lines(report.repair, result.out_of, limited=limited))
    two_sided, findings = report.rule_set.payoffs is not None, report.findings
    if result.sampled:
        games = f"{counted(result.sampled.games or 0, 'game')} among {counted(len(result.sampled.moves), 'move')}"
        headline = f"{style('Estimated:', bold=True)} {games}."
        figures = [*_estimate(result.sampled), *(_sides(report, result.out_of) if two_sided else ())]
        # Only the repair takes unplayed pairs for ties.
        hidden = _ABOUT_OBSERVED_RATES if limited else (*_ABOUT_OBSERVED_RATES, "unplayed-pairs")
        findings, repair = [finding for finding in findings if finding.code not in hidden], repair if limited else []
    elif two_sided:
        headline, figures = _headline_of_sides(report), list(_sides(report, result.out_of))
    else:
        table = _table(report.moves, result.multipliers, rated=result.out_of is not None)
        headline, figures = _headline(report), [table, _one_of_many(report)]
        figures += _estimate(estimate) if estimate and not report.valid else ()
    return _paragraphs(
        assumed,
        [headline, printable(result.read_as)],
        # Two sides need not be even, so a win rate alone does not show that a move needs changing.
        [] if two_sided else priorities(result, band or (FAIR if result.sampled else EVEN)),
        *figures,
        _against(result.against, rated=result.out_of is not None) if result.against else [],
        [_finding(finding) for finding in findings],
        [*repair, *skipped],
    )


def judged(result: GateResult | None) -> str:
    if result and result.passed:
        return f"{_word('Passes', good=True)} {result.requirement}."
    failures = result.failures if result else ["the intervals were not worked out in time"]
    return "\n".join(f"{_word('Fails', good=False)} {failure}." for failure in failures)


def compared(comparison: Comparison, out_of: float | None, *, sampled: bool = False) -> str:
    """With `out_of`, pairs are told as scores. `sampled` says that results were compared."""
    found = comparison.differences
    moves = [
        f"{what}: {listed(names)}." for what, names in (("Added", found.added), ("Removed", found.removed)) if names
    ]
    if not (sampled or moves or found.pairs or found.shares):
        return "No move, winner or weight differs."
    if moves and comparison.same_game:
        moves.append("It is the same game under other names.")

    pairs = [[f"{pair.a} against {pair.b}", *_before_and_after(pair, out_of)] for pair in found.pairs]
    shares = [
        [label(share.side, share.name), percent(share.before), percent(share.after)] for share in found.shares or ()
    ]
    return _paragraphs(
        [_beyond_chance(found), *moves] if sampled else moves,
        _rate_changes(found.moves),
        aligned(["Pair" if out_of else "Margin", "Before", "After"], pairs),
        aligned(["Optimal play", "Before", "After"], shares),
        ["Optimal play was not worked out in the time allowed."] if found.shares is None else [],
    )


def verdict(result: "Verdict", summary: str) -> str:
    if result.valid:
        return f"{_word('Valid', good=True)} " + "\n".join(map(printable, summary.split("\n")))
    headline = f"{_word('Invalid', good=False)} the check found {_errors(result.findings)}."
    return _paragraphs([headline], [_finding(finding) for finding in result.findings])


def _beyond_chance(found: Differences) -> str:
    changed = [label(move.side, move.name) for move in found.moves if move.changed]
    changed += [counted(len(found.pairs), "pair")] if found.pairs else []
    if not found.moves:
        return "No pair met in both, so there is nothing to compare."
    if not changed:
        return "No move or pair differs by more than chance."
    return f"{style('Changed by more than chance:', bold=True)} {listed(changed)}."


def _rate_changes(moves: Sequence[RateChange]) -> list[str]:
    rows = [
        [
            label(move.side, move.name),
            percent(move.before),
            percent(move.after),
            f"{100 * move.change:+z.1f}",
            f"{100 * move.change_low:+z.1f} to {100 * move.change_high:+z.1f}",
            "changed" if move.changed else "",
        ]
        for move in moves
    ]
    table = aligned(["Win rate", "Before", "After", "Change", "90% interval", ""], rows, numbers=True)
    return table and [*table, "Both rates are against the same mix of opponents."]


def _against(found: Strategy, *, rated: bool) -> list[str]:
    """The moves, best first. A chart of scores has no draws."""
    columns = ["win"] if rated else ["win", "draw", "lose"]
    rows = [
        [
            label(found.side, move.name),
            *(percent(float(Fraction(getattr(move, column)))) for column in columns),
            _signed(round(float(Fraction(move.payoff)), 3)),
        ]
        for move in sorted(found.moves, key=lambda move: -Fraction(move.payoff))
    ]
    return aligned(["Against the field", *map(str.capitalize, columns), "Margin"], rows, numbers=True)


def _one_of_many(report: Report) -> list[str]:
    many = "This optimal play is one of many. It uses every move that any of them does."
    return [many] if report.unique_equilibrium is False else []


def _before_and_after(pair: PairChange, out_of: float | None) -> list[str]:
    """Scores are rounded, unless that would hide the change."""
    if not out_of:
        return [_signed(pair.before), _signed(pair.after)]
    exact = [margin_of(pair.before), margin_of(pair.after)]
    short = [rounded(margin, out_of) for margin in exact]
    return [scoreline(margin, out_of) for margin in (exact if short[0] == short[1] else short)]


def _headline(report: Report) -> str:
    game, moves = report.rule_set.name or "the game", counted(len(report.moves), "move")
    if not report.valid:
        return f"{_word('Invalid', good=False)} {game} has {moves} and {_errors(report.findings)}."
    if report.balanced:
        return f"{_word('Balanced', good=True)} {game} has {moves}, and each wins as much as it loses."
    uneven = sum(1 for move in report.moves if move.net)
    return f"{_word('Not balanced', good=False)} {game} has {moves}, of which {uneven} do not break even."


def _headline_of_sides(report: Report) -> str:
    game = report.rule_set.name or "the game"
    if not report.valid:
        return f"{_word('Invalid', good=False)} {game} has {_errors(report.findings)}."
    sides = " and ".join(f"{counted(len(side.moves), 'move')} for {side.name}" for side in report.rule_set.sides or ())
    if report.balanced:
        return f"{_word('Balanced', good=True)} {game} has {sides}, and each wins as much as it loses."
    uneven = sum(1 for move in report.moves if move.net)
    return f"{_word('Not balanced', good=False)} {game} has {sides}, of which {uneven} do not break even."


def _sides(report: Report, out_of: float | None) -> Iterator[list[str]]:
    """Paragraphs: a table for each side, and which side optimal play favours."""
    for _, moves in groupby(report.moves, lambda move: move.side):
        yield _table(list(moves), None, rated=out_of is not None)
    yield _one_of_many(report)
    if report.value_approx is not None and report.rule_set.sides:
        yield [advantage(report.rule_set.sides, report.value_approx, out_of)]


def _table(moves: Sequence[MoveReport], multipliers: Multipliers | None, *, rated: bool) -> list[str]:
    opponents = {"Beats": [move.beats for move in moves], "Loses to": [move.loses_to for move in moves]}
    if any(move.ties for move in moves):
        opponents["Ties with"] = [move.ties for move in moves]
    short = all(_width(", ".join(names)) <= _LONGEST_LIST for column in opponents.values() for names in column)

    columns = [[next((move.side for move in moves), None) or "Move", *(move.name for move in moves)]]
    for heading, column in opponents.items():
        columns.append([heading, *((", ".join(names) or "-") if short else str(len(names)) for names in column)])
    if multipliers:
        dealt, taken = zip(*(mean_multipliers(multipliers, move) for move in range(len(moves))), strict=True)
        columns += [["Deals", *dealt], ["Takes", *taken]]
    columns.append(["Net", *(_signed(move.net) for move in moves)])
    if rated and any(move.win_rate is not None for move in moves):
        columns.append(["Win rate", *(percent(move.win_rate) for move in moves)])
    if shares := [move.probability for move in moves if move.probability is not None]:
        if rated or max(map(len, shares)) > _LONGEST_FRACTION:
            shares = [percent(move.probability_approx) for move in moves]
        columns.append(["Optimal play", *shares])
    headings, *rows = zip(*columns, strict=True)
    return aligned(headings, rows)


def _estimate(estimate: Estimate) -> list[list[str]]:
    """Paragraphs: the moves that need attention, the ranking, and what was assumed."""
    moves = estimate.moves
    if estimate.games is None:
        rows = [[move.name, percent(move.win_rate), percent(move.share)] for move in moves]
        return [estimate.notes, aligned(["Move", "Win rate", "Optimal play"], rows)]
    if estimate.rule_set.sides:
        rows = [
            [move.label, f"{move.games:,}", percent(move.win_rate), between(move.win_rate_low, move.win_rate_high)]
            for move in moves
        ]
        return [aligned(["Move", "Games", "Win rate", "90% interval"], rows, numbers=True), estimate.notes]
    attention = [
        f"{style(f'{word}:', fg=colour, bold=True)} {listed(names)} ({meaning})."
        for word, colour, names, meaning in (
            ("Dead", "red", [move.name for move in reversed(moves) if move.dead], DEAD_MEANS),
            ("Doubtful", "yellow", [move.name for move in reversed(moves) if move.doubtful], DOUBTFUL_MEANS),
        )
        if names
    ]
    rows = [
        [
            move.name,
            f"{move.games:,}",
            percent(move.win_rate),
            between(move.win_rate_low, move.win_rate_high),
            percent(move.share),
            between(move.share_low, move.share_high),
            chance(move.chance_played),
        ]
        for move in moves
    ]
    headings = ["Move", "Games", "Win rate", "90% interval", "Share", "90% interval", "Chance played"]
    return [attention, aligned(headings, rows, numbers=True), [SHARE_MEANS, *estimate.notes]]


def _assumption(option: str, message: str) -> str:
    return f"{style('Assumed:', fg='yellow', bold=True)} {printable(message)} (--{option.replace('_', '-')})"


def _finding(finding: Finding) -> str:
    severity = style(finding.severity, fg="red" if finding.severity == "error" else "yellow")
    place = f" at {finding.location}" if finding.location else ""
    return severity + printable(f"{place}: {finding.message} [{finding.code}]")


def _word(text: str, *, good: bool) -> str:
    return style(f"{text}:", fg="green" if good else "red", bold=True)


def _errors(findings: Sequence[Finding]) -> str:
    return counted(sum(finding.count for finding in findings if finding.severity == "error"), "error")


def _paragraphs(*paragraphs: Sequence[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def _signed(amount: float) -> str:
    return f"{'+' if amount > 0 else ''}{decimal(amount)}"


def aligned(headings: Sequence[str], rows: Sequence[Sequence[str]], *, numbers: bool = False) -> list[str]:
    """A table's lines. With `numbers`, every column but the first is set to the right."""
    columns = [_padded(cells, right=numbers and at > 0) for at, cells in enumerate(zip(headings, *rows, strict=True))]
    top, *lines = ("  ".join(row).rstrip() for row in zip(*columns, strict=True))
    return [style(top, bold=True), *lines] if lines else []


def _padded(cells: Sequence[str], *, right: bool) -> list[str]:
    widest = max(map(_width, cells))
    return [f"{gap}{cell}" if right else f"{cell}{gap}" for cell in cells for gap in [" " * (widest - _width(cell))]]


def _width(text: str) -> int:
    """In a terminal's columns."""
    return sum(2 if east_asian_width(c) in "WF" else 1 for c in text if category(c) not in ("Mn", "Me", "Cf"))
