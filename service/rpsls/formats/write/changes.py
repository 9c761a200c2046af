"""A repair's changes in words."""

from rpsls.balance.multipliers import CellChange, Multipliers
from rpsls.balance.repair import Change
from rpsls.balance.scores import scoreline
from rpsls.rules.document import decimal, margin_of

_LEADS = {"reverse": "Reverse, so that", "reweight": "Reweight, so that"}


def worded(change: Change, out_of: float | None = None) -> str:
    """`Reverse, so that Rock beats Well`. With `out_of`, a weight is told as the two scores."""
    if change.op == "tie":
        return f"Let {change.winner} tie with {change.loser}"
    lead = _LEADS.get(change.op, f"{change.op.capitalize()} the rule that")
    by = "" if change.weight in (0, 1) and change.op != "reweight" else f" by {decimal(change.weight)}"
    if out_of and 0 < change.weight <= out_of:
        by = f" {scoreline(margin_of(change.weight), out_of)}"
    return f"{lead} {change.winner} {'beats' if change.weight else 'ties with'} {change.loser}{by}"


def worded_cells(cells: list[CellChange], multipliers: Multipliers | None) -> list[str]:
    """`multipliers` are the chart that the cells are in."""
    unit = multiplier_unit(multipliers or [])
    return [
        f"{cell.attacker} attacking {cell.defender}: from {decimal(cell.before)}{unit} to {decimal(cell.after)}{unit}"
        for cell in cells
    ]


def multiplier_unit(multipliers: Multipliers) -> str:
    """A chart whose cells are mostly over 10 is in percent."""
    return "%" if 2 * sum(value > 10 for row in multipliers for value in row) > len(multipliers) ** 2 else "×"
