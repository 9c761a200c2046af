"""What clients sent and were told, and the checker that looks through it for a broken promise.

It knows the protocol only as a client does. Its clock is the clients' own, which they all share.
"""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from math import inf

MOVES = "Rock", "Paper", "Scissors", "Lizard", "Spock"
OTHER = {"a": "b", "b": "a"}


@dataclass
class Exchange:
    """One request. If its connection was lost, it has no status, and may or may not have been served."""

    seat: str
    action: str
    round: int | None
    body: dict | None
    sent: float
    received: float = inf
    status: int | None = None
    text: str = ""

    @property
    def accepted(self):
        return self.status in (200, 201)

    @property
    def reply(self):
        return json.loads(self.text)

    @property
    def view(self):
        reply = self.reply
        return reply.get("match", reply)


def violations(history):
    """Each broken promise in one match's history, which ends with a reading of its transcript."""
    views = [(exchange, exchange.view) for exchange in history if exchange.accepted]
    return {
        **dict.fromkeys(_lost_writes(views, history[-1].reply["rounds"]), "write lost"),
        **dict.fromkeys(_changed_results(views), "result changed"),
        **dict.fromkeys(_early_sights(history, views), "seen early"),
    }


def _after(earlier, views):
    return (view for exchange, view in views if exchange.sent > earlier.received)


def _lost_writes(views, rounds):
    states = {}
    for exchange, view in views:
        state = {**view, "server_time": None}
        if states.setdefault(view["version"], state) != state:
            yield f"version {view['version']} named two states"
        for later in view, *_after(exchange, views):
            if later["version"] < view["version"]:
                yield f"version {view['version']} went back to {later['version']}"
            if not _holds(later, exchange, rounds):
                yield f"{exchange.seat}'s {exchange.action} ({exchange.round}) is not in version {later['version']}"


def _holds(view, write, rounds):
    seat = view["seats"][write.seat]
    if write.action == "resign":
        return view["result"] is not None
    if write.round is None:
        return seat["joined"]
    if write.round <= len(rounds):
        played = rounds[write.round - 1][write.seat]
        if any(played[field] != value for field, value in write.body.items()):
            return False
    done = seat["committed" if write.action == "commitment" else "revealed"]
    return (view["round"], done) >= (write.round, True)


def _changed_results(views):
    for exchange, view in views:
        for later in _after(exchange, views) if view["result"] else ():
            if later["result"] != view["result"]:
                yield f"{view['result']} became {later['result']}"
    if len(results := {str(view["result"]) for _, view in views if view["result"]}) > 1:
        yield f"the results were {sorted(results)}"


def _early_sights(history, views):
    """A reply may show one seat's part only if the other seat had at least set out to send its own."""
    first_sent = defaultdict(lambda: inf)
    for exchange in history:
        step = exchange.action, exchange.round, exchange.seat
        first_sent[step] = min(first_sent[step], exchange.sent)

    for write in (exchange for exchange in history if exchange.round):
        secret = write.body.get("salt") or write.body["commitment"]
        allowed = first_sent[write.action, write.round, OTHER[write.seat]]
        if any(secret in exchange.text and exchange.received < allowed for exchange in history):
            yield f"{write.seat}'s {write.action} for round {write.round} was shown too soon"
    for _, view in views:
        if named := re.search("|".join(MOVES), json.dumps({**view, "last_round": None})):
            yield f"version {view['version']} names {named[0]} outside a finished round"
