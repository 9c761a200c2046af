"""What clients sent and were told, and the rules that one match's history must keep.

The rules know the protocol only as a client does. Their clock is the clients' own, which they all share.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from math import inf

from msgspec import json

MOVES = "Rock", "Paper", "Scissors", "Lizard", "Spock"
NAMED_MOVE = re.compile(f'"({"|".join(MOVES)})"')
OTHER = {"a": "b", "b": "a"}
# A client asks for a reply to be held this long, and gives a silent server this long.
WAIT, PATIENCE = 2, 4
# Long enough to give up on one silent server, and be answered by another.
TURN_SECONDS = 10
# A client that is later than this with its next request has stopped trying.
IDLE_SECONDS = 1
# What a write gives up, and the writes of the other seat after which that may be shown.
SECRETS = {"commitment": ("commitment", "move"), "salt": ("reveal", "move")}


@dataclass
class Exchange:
    """One request. If its connection was lost, it has no status, and may or may not have been served."""

    action: str
    body: dict | None
    sent: float
    seat: str | None = None
    round: int | None = None
    received: float = inf
    resumes: float = inf
    """When the next request is due: at once, or when Retry-After says."""
    status: int | None = None
    text: str = ""

    @property
    def accepted(self):
        return self.status in (200, 201)

    @cached_property
    def reply(self):
        return json.decode(self.text)

    @property
    def code(self):
        """A refusal's."""
        return self.reply.get("code") if self.status and not self.accepted else None

    @property
    def view(self):
        """The match in the reply, if it has one."""
        if self.accepted:
            return self.reply if "version" in self.reply else self.reply.get("match")
        return None


def violations(history):
    """(rule, what broke it) for one match's history, which ends with its transcript and the verdict on that."""
    views = [(exchange, view) for exchange in history if (view := exchange.view)]
    transcript = [exchange for exchange, _ in views if exchange.action == "transcript"][-1].reply
    findings = {
        "write lost": _lost_writes(views, transcript["rounds"]),
        "result changed": _changed_results(views),
        "seen early": _early_sights(history, views),
        "lost on time": _unfair_losses(history, views),
        "transcript rejected": _rejections(history),
    }
    return [(rule, finding) for rule, found in findings.items() for finding in dict.fromkeys(found)]


def _after(earlier, views):
    return (view for exchange, view in views if exchange.sent > earlier.received)


def _lost_writes(views, rounds):
    states = {}
    for exchange, view in views:
        state = {**view, "server_time": None}
        if states.setdefault(view["version"], state) != state:
            yield f"version {view['version']} named two states"
        if exchange.round and exchange.round <= len(rounds):
            played = rounds[exchange.round - 1][exchange.seat]
            if any(played[field] != value for field, value in exchange.body.items()):
                yield f"{exchange.seat}'s {exchange.action} ({exchange.round}) is not in the transcript"
        for later in view, *_after(exchange, views):
            if later["version"] < view["version"]:
                yield f"version {view['version']} went back to {later['version']}"
            if exchange.seat and not _holds(later, exchange):
                yield f"{exchange.seat}'s {exchange.action} ({exchange.round}) is not in version {later['version']}"


def _holds(view, write):
    seat = view["seats"][write.seat]
    if write.action == "resign":
        return view["result"] is not None
    if write.round is None:
        return seat["joined"]
    return (view["round"], seat["revealed" if write.action == "reveal" else "committed"]) >= (write.round, True)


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
    writes = [exchange for exchange in history if exchange.round]
    for write in writes:
        step = write.action, write.round, write.seat
        first_sent[step] = min(first_sent[step], write.sent)

    for write in writes:
        for field in SECRETS.keys() & write.body.keys():
            allowed = min(first_sent[action, write.round, OTHER[write.seat]] for action in SECRETS[field])
            if any(exchange.received < allowed and write.body[field] in exchange.text for exchange in history):
                yield f"{write.seat}'s {field} for round {write.round} was shown too soon"
    for _, view in views:
        if named := NAMED_MOVE.search(json.encode({**view, "last_round": None}).decode()):
            yield f"version {view['version']} names {named[0]} outside a finished round"


def _unfair_losses(history, views):
    """Only a seat that stopped trying may be on the wrong end of a deadline."""
    known = min(exchange.received for exchange, view in views if view["result"])
    result = next(view["result"] for _, view in views if view["result"])
    if result["reason"] in ("timeout", "expired", "walkover"):
        for seat in OTHER.keys() - {result["outcome"]}:
            if _tried_until(known, [exchange for exchange in history if exchange.seat == seat]):
                yield f"{seat} never stopped trying, and the result was {result}"


def _tried_until(end, exchanges):
    exchanges = sorted(exchanges, key=lambda exchange: exchange.sent)
    due = exchanges[0].sent if exchanges else -inf
    for exchange in exchanges:
        if exchange.sent > due + IDLE_SECONDS:
            break
        due = max(due, exchange.resumes)
    return end <= due + IDLE_SECONDS


def _rejections(history):
    verdict = [exchange for exchange in history if exchange.action == "verify" and exchange.status][-1]
    if not (verdict.accepted and verdict.reply["valid"] and verdict.reply["signed"]):
        yield verdict.text
