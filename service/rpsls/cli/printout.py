"""Reports as a terminal shows them. Click drops the colours when the output is not one."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING
from unicodedata import category, east_asian_width

from click import style

from rpsls.balance.report import Report
from rpsls.cli.files import printable
from rpsls.formats.imported import Imported
from rpsls.formats.write.changes import worded
from rpsls.rules.document import decimal
from rpsls.rules.findings import MAX_RUN, Finding
from rpsls.text import counted, listed

if TYPE_CHECKING:
    from rpsls.match.verification import Verdict

# Lists of opponents, and exact fractions, give way to counts and percentages when they are longer than these.
_LONGEST_LIST = 36
_LONGEST_FRACTION = 9


def checked(result: Imported) -> str:
    report = result.report
    skipped = [f"Not worked out in the time allowed: {listed(report.skipped)}."] if report.skipped else []
    return _paragraphs(
        [_headline(report), printable(result.read_as)],
        _table(report),
        [_finding(finding) for finding in report.findings],
        [*_repair(report), *skipped],
    )


def verdict(result: "Verdict", summary: str) -> str:
    if result.valid:
        return f"{_word('Valid', good=True)} " + "\n".join(map(printable, summary.split("\n")))
    headline = f"{_word('Invalid', good=False)} the check found {_errors(result.findings)}."
    return _paragraphs([headline], [_finding(finding) for finding in result.findings])


def _headline(report: Report) -> str:
    game, moves = report.rule_set.name or "the game", counted(len(report.moves), "move")
    if not report.valid:
        return f"{_word('Invalid', good=False)} {game} has {moves} and {_errors(report.findings)}."
    if report.balanced:
        return f"{_word('Balanced', good=True)} {game} has {moves}, and each wins as much as it loses."
    uneven = sum(1 for move in report.moves if move.net)
    return f"{_word('Not balanced', good=False)} {game} has {moves}, of which {uneven} do not break even."


def _table(report: Report) -> list[str]:
    moves = report.moves
    opponents = {"Beats": [move.beats for move in moves], "Loses to": [move.loses_to for move in moves]}
    if any(move.ties for move in moves):
        opponents["Ties with"] = [move.ties for move in moves]
    short = all(_width(", ".join(names)) <= _LONGEST_LIST for column in opponents.values() for names in column)

    columns = [["Move", *(move.name for move in moves)]]
    for heading, column in opponents.items():
        columns.append([heading, *((", ".join(names) or "-") if short else str(len(names)) for names in column)])
    columns.append(["Net", *(f"{'+' if move.net > 0 else ''}{decimal(move.net)}" for move in moves)])
    if shares := [move.probability for move in moves if move.probability is not None]:
        if max(map(len, shares)) > _LONGEST_FRACTION:
            shares = [f"{100 * move.probability_approx:.3g}%" if move.probability_approx else "0" for move in moves]
        columns.append(["Optimal play", *shares])

    heading, *rows = ("  ".join(row).rstrip() for row in zip(*map(_padded, columns), strict=True))
    return [style(heading, bold=True), *rows] if rows else []


def _finding(finding: Finding) -> str:
    severity = style(finding.severity, fg="red" if finding.severity == "error" else "yellow")
    place = f" at {finding.location}" if finding.location else ""
    return severity + printable(f"{place}: {finding.message} [{finding.code}]")


def _repair(report: Report) -> Iterator[str]:
    repair = report.repair
    if repair.status == "impossible":
        yield "No change to the rules can balance these moves."
    if repair.status == "found":
        kind = "The smallest repair" if repair.minimal else "A repair"
        yield f"{kind} has {counted(len(repair.changes), 'change')}; `rpsls convert --repair` writes the result."
        yield from (f"  {worded(change)}" for change in repair.changes[:MAX_RUN])
        if len(repair.changes) > MAX_RUN:
            yield f"  and {len(repair.changes) - MAX_RUN:,} more, which --json lists"


def _word(text: str, *, good: bool) -> str:
    return style(f"{text}:", fg="green" if good else "red", bold=True)


def _errors(findings: Sequence[Finding]) -> str:
    return counted(sum(finding.count for finding in findings if finding.severity == "error"), "error")


def _paragraphs(*paragraphs: Sequence[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def _padded(cells: Sequence[str]) -> list[str]:
    widest = max(map(_width, cells))
    return [cell + " " * (widest - _width(cell)) for cell in cells]


def _width(text: str) -> int:
    """In a terminal's columns."""
    return sum(2 if east_asian_width(c) in "WF" else 1 for c in text if category(c) not in ("Mn", "Me", "Cf"))
