"""The hash that binds a player to a move."""

from hashlib import sha256
from typing import Annotated

from msgspec import Struct

from rpsls.match.seats import Seat
from rpsls.rules.game import TypedMove
from rpsls.text import matching

# 22 of these characters can hold 128 bits. There is no colon among them, so the hashed text splits only one way.
Salt = Annotated[str, matching("[A-Za-z0-9_-]{22,128}", "22 to 128 random characters of A-Z, a-z, 0-9, _ and -")]
Commitment = Annotated[str, matching("[0-9A-Fa-f]{64}", "a SHA-256 as 64 hex digits")]


class Reveal(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    """The move and the salt, exactly as they were hashed."""

    move: TypedMove
    salt: Salt


def commitment_to(match_id: str, rule_set_id: str, number: int, seat: Seat, salt: str, move: str) -> str:
    """The match, round and seat are in the hash, so a commitment is of no use anywhere else."""
    return sha256(f"rpsls-v1:{match_id}:{rule_set_id}:{number}:{seat}:{salt}:{move}".encode()).hexdigest()
