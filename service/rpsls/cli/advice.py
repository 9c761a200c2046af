"""What to do about a game, in its file's own units: which moves to buff or nerf, and the repair."""

from collections.abc import Iterator
from math import exp
from statistics import fmean

from click import style

from rpsls.balance.estimate import Estimate
from rpsls.balance.exact import roughly
from rpsls.balance.gate import outside
from rpsls.balance.multipliers import Multipliers
from rpsls.balance.repair import Repair
from rpsls.balance.scores import Band
from rpsls.formats.imported import Imported
from rpsls.formats.write.changes import multiplier_unit, worded, worded_cells
from rpsls.formats.write.figures import between
from rpsls.rules.document import decimal
from rpsls.rules.findings import MAX_RUN
from rpsls.text import counted, percent

EVEN = Band(0.5, 0.5)
# Of each kind. The table below has the rest.
_FEW = 3


def priorities(result: Imported, band: Band) -> list[str]:
    """The few moves that are furthest outside the band, the worst first."""
    outliers = _sampled(result.sampled, band) if result.sampled else _exact(result, band)
    worst = sorted(outliers, key=lambda move: -abs(move[0]))
    nerfs, buffs = ([move for move in worst if sign * move[0] > 0][:_FEW] for sign in (1, -1))
    return [
        f"{style('Nerf' if excess > 0 else 'Buff', bold=True)} {line}."
        for excess, line in worst
        if (excess, line) in nerfs + buffs
    ]


def mean_multipliers(chart: Multipliers, move: int) -> tuple[str, str]:
    """What the move deals to the others and takes from them, on average."""
    others = [other for other in range(len(chart)) if other != move]
    dealt, taken = fmean(chart[move][other] for other in others), fmean(chart[other][move] for other in others)
    unit = multiplier_unit(chart)
    return f"{roughly(dealt)}{unit}", f"{roughly(taken)}{unit}"


def repair_lines(repair: Repair, out_of: float | None, *, limited: bool) -> Iterator[str]:
    if repair.status == "impossible":
        yield f"No repair is possible. {repair.reason}."
        return
    if repair.status == "found":
        command = "`rpsls convert --repair`" + (" with the same limits" if limited else "")
        if repair.handicaps:
            moves = sorted((move for move in repair.handicaps if move.change), key=lambda move: move.change)
            yield f"The repair has {counted(len(moves), 'handicap')}; {command} writes the result."
            edits = [_handicap(move.name, move.change, out_of) for move in moves]
        else:
            cells = worded_cells(repair.cells, repair.multipliers)
            edits = cells or [worded(change, out_of) for change in repair.changes]
            kind = "The smallest repair" if repair.minimal else "A repair"
            yield f"{kind} has {counted(len(edits), 'change')}; {command} writes the result."
        yield from (f"  {edit}" for edit in edits[:MAX_RUN])
        if len(edits) > MAX_RUN:
            yield f"  and {len(edits) - MAX_RUN:,} more, which --json lists"
    if repair.reason:
        yield f"{repair.reason}."


def _handicap(name: str, change: float, out_of: float | None) -> str:
    edit = f"{'Buff' if change > 0 else 'Nerf'} {name} by {roughly(abs(change))}"
    if not out_of:
        return f"{edit} against every move"
    share = 1 / (1 + exp(-max(change, -700)))
    won, lost = (f"{out_of * part:.{4 - len(str(int(out_of)))}f}" for part in (share, 1 - share))
    return f"{edit} in log-odds, which would take an even pair to {won}-{lost}"


def _excess(rate: float, band: Band) -> float:
    return rate - min(max(rate, band.low), band.high)


def _sampled(estimate: Estimate, band: Band) -> Iterator[tuple[float, str]]:
    for move in estimate.moves:
        if move.win_rate is not None and outside(move, band):
            record = f"{percent(move.win_rate)} of {counted(move.games or 0, 'game')}"
            interval = between(move.win_rate_low, move.win_rate_high)
            yield _excess(move.win_rate, band), f"{move.label}: it wins {record} (90% interval {interval})"


def _exact(result: Imported, band: Band) -> Iterator[tuple[float, str]]:
    report, out_of = result.report, result.out_of
    for position, move in enumerate(report.moves if report.valid else ()):
        rate, mean = move.win_rate, move.net / (len(report.moves) - 1)
        if not mean or (rate is not None and not band.misses(rate, rate)):
            continue
        if result.multipliers:
            dealt, taken = mean_multipliers(result.multipliers, position)
            yield mean, f"{move.name}: on average it deals {dealt} and takes {taken}"
        elif rate is None:
            yield (
                mean,
                f"{move.name} by {roughly(abs(mean))}: that is what it {'gains' if mean > 0 else 'loses'} on average",
            )
        elif out_of:
            excess, score = _excess(rate, band), decimal(round(rate * out_of, 3))
            scored = f"on average it scores {score} out of {decimal(out_of)}"
            yield excess, f"{move.name} by {roughly(abs(excess) * out_of)}: {scored}"
        else:
            yield mean, f"{move.name}: it beats {counted(len(move.beats), 'move')} and loses to {len(move.loses_to)}"
