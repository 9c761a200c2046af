"""Reading the tournaments that release 1.1.0 stored, as format 1."""

from typing import Any

from msgspec import convert, json

from rpsls.tournament.state import FORMAT, Tournament


def upgrade(record: bytes) -> Tournament:
    """It stays at edition 1 of the rules until it changes, so one that has ended keeps its winner."""
    old: dict[str, Any] = json.decode(record)
    progress = old.pop("progress")
    for joined, entrant in enumerate(old["entrants"], 1):
        entrant |= {"joined": joined, "left": "withdrew" if entrant.pop("withdrawn", False) else None}
    settled = all(pairing["result"] for stage in old["stages"] for pairing in stage["pairings"])
    given_up = settled and progress["expired"] and not progress["moved"]
    # Of those who left before the start, it kept only what recognises their tokens.
    nameless = {"player": "", "name": None, "joined": 0, "left": "withdrew"}
    new = {
        "format": FORMAT,
        "edition": 1,
        "end_reason": {"finished": "played-out", "aborted": "given-up" if given_up else "stopped"}.get(old["status"]),
        "departed": [nameless | {"token_digest": digest} for digest in old["departed"]],
        "replayed_draws": progress["replayed_draws"],
    }
    return convert(old | new, Tournament)
