"""Changes to the service's replies: lies that a client must notice, and novelties that it must ignore.

Each lie is told in every reply that could carry it, and is right in every other detail, so that only one check can
catch it. In truth the client has seat a and wins: by default, its Spock beats the opponent's Rock.
"""

from collections.abc import Callable
from functools import wraps
from typing import TypeAlias

from rpsls.conformance.proxy import Json
from rpsls.match.commitment import commitment_to

Edit: TypeAlias = Callable[[Json], None]

_OTHER_SALT = "4f1c9a7be2d05836c1a94e7b30d8f265"


def of_match(edit: Edit) -> Edit:
    """Applies an edit to the match in a reply, if it has one, and keeps a transcript's rounds in step with it."""

    @wraps(edit)
    def editing(body: Json) -> None:
        if isinstance(match := body.get("match", body), dict) and "seats" in match:
            edit(match)
            if isinstance(rounds := body.get("rounds"), list) and rounds:
                rounds[-1] = match["last_round"]

    return editing


def _of_ending(edit: Edit) -> Edit:
    return of_match(lambda match: edit(match) if match["result"] and match["last_round"] else None)


def _awarding_b(match: Json) -> None:
    match["last_round"]["outcome"] = match["result"]["outcome"] = "b"
    match["seats"]["a"] |= {"score": 0, "total": 0}
    match["seats"]["b"] |= {"score": 1, "total": 1}


def _showing_paper(match: Json) -> None:
    match["last_round"]["b"]["move"], match["last_round"]["text"] = "Paper", "Paper disproves Spock"
    _awarding_b(match)


false_outcome = _of_ending(_awarding_b)
false_move = _of_ending(_showing_paper)


@_of_ending
def false_salt(match: Json) -> None:
    match["last_round"]["b"]["salt"] = _OTHER_SALT


@_of_ending
def swapped_move(match: Json) -> None:
    hashed = commitment_to(match["id"], match["rule_set_id"], 1, "b", _OTHER_SALT, "Paper")
    match["last_round"]["b"] |= {"move_as_sent": "Paper", "salt": _OTHER_SALT, "commitment": hashed}
    match["seats"]["b"]["commitment"] = hashed
    _showing_paper(match)


@_of_ending
def false_score(match: Json) -> None:
    match["seats"]["b"]["score"] += 1


@_of_ending
def false_total(match: Json) -> None:
    match["seats"]["b"]["total"] = 0.05


@_of_ending
def false_weight(match: Json) -> None:
    match["last_round"]["weight"] = match["seats"]["a"]["total"] = 0.7


@_of_ending
def false_side(match: Json) -> None:
    for seats in match["seats"], match["last_round"]:
        seats["a"]["side"], seats["b"]["side"] = seats["b"]["side"], seats["a"]["side"]


@_of_ending
def false_result(match: Json) -> None:
    match["result"]["outcome"] = "b"


@of_match
def false_terms(match: Json) -> None:
    match["turn_seconds"] += 1


@of_match
def changed_terms(match: Json) -> None:
    if match["last_round"]:
        match["turn_seconds"] += 1


def false_rules(body: Json) -> None:
    for rule in body.get("rule_set", {}).get("rules", ()):
        if (rule["winner"], rule["loser"]) == ("Lizard", "Paper"):
            rule["winner"], rule["loser"] = "Paper", "Lizard"


@_of_ending
def new_reason(match: Json) -> None:
    match["result"]["reason"] = "abandoned"


def new_fields(body: Json) -> None:
    for name, value in body.items():
        # A rule set is fixed by its id, and the host chooses what is in `metadata`.
        if isinstance(value, dict) and name not in ("rule_set", "metadata"):
            new_fields(value)
    body["added_later"] = {"list": [1, None]}
