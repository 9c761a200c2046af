"""A repair's changes in words."""

from rpsls.balance.repair import Change
from rpsls.rules.document import decimal

_LEADS = {"reverse": "Reverse, so that", "reweight": "Reweight, so that"}


def worded(change: Change) -> str:
    """`Reverse, so that Rock beats Well`."""
    if change.op == "tie":
        return f"Let {change.winner} tie with {change.loser}"
    lead = _LEADS.get(change.op, f"{change.op.capitalize()} the rule that")
    by = "" if change.weight in (0, 1) and change.op != "reweight" else f" by {decimal(change.weight)}"
    return f"{lead} {change.winner} {'beats' if change.weight else 'ties with'} {change.loser}{by}"
