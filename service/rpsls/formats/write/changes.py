"""A repair's changes in words."""

from rpsls.balance.multipliers import CellChange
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


def worded_cell(cell: CellChange) -> str:
    return f"{cell.attacker} attacking {cell.defender}: from {decimal(cell.before)}× to {decimal(cell.after)}×"
