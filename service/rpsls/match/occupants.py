"""Who sits in a seat, and what they have done in the current round."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from rpsls.match.commitment import Reveal
from rpsls.match.credentials import Applicant, digest
from rpsls.match.refusals import IdempotencyMismatch, InvalidTerms
from rpsls.match.seats import Seat

Opponent = Literal["optimal", "adaptive", "scripted"]


class Occupant(Struct, frozen=True, gc=False, omit_defaults=True):
    name: str | None = None
    token_digest: str | None = None
    fingerprint: str | None = None
    """Of the request that took the seat."""
    score: int = 0
    total: int = 0
    """In millionths."""
    commitment: str | None = None
    reveal: Reveal | None = None
    resigned: bool = False
    player: str | None = None
    """The host's id for this player."""
    held: bool = False
    """The reveal came before both commitments were in."""
    invited: bool = False
    """Offered this rematch, and has not accepted."""
    acted_at: int | None = None
    """When it last committed or revealed, while the match is in round 1."""

    @classmethod
    def admitting(cls, applicant: Applicant, match_id: str, seat: Seat) -> "Occupant":
        return cls(applicant.name, digest(applicant.token(match_id, seat)), applicant.fingerprint)

    @property
    def joined(self) -> bool:
        return self.token_digest is not None and not self.invited

    def require_same_request(self, other: "Occupant") -> None:
        if self.fingerprint != other.fingerprint:
            raise IdempotencyMismatch("This Idempotency-Key was first sent with another body", "Idempotency-Key")


class Bot(Struct, frozen=True, gc=False, omit_defaults=True):
    """What a bot in seat b keeps to itself."""

    kind: Opponent
    choice: Reveal | None = None
    memory: bytes = b""
    other_memory: bytes = b""
    """A bot that swaps sides learns each apart. This is its memory for the side that it does not have now."""
    moves: tuple[str, ...] = ()
    """A scripted bot's, which it plays in order and then again from the first."""

    @classmethod
    def asked_for(cls, opponent: Opponent | None, moves: Sequence[str] | None) -> "Bot | None":
        if (opponent == "scripted") != bool(moves):
            raise InvalidTerms('Give opponent_moves with "opponent": "scripted", and only then', "opponent_moves")
        return cls(opponent, moves=tuple(moves or ())) if opponent else None

    @property
    def occupant(self) -> Occupant:
        # No token has this digest, so nobody can act for a bot.
        return Occupant(f"{self.kind.title()} bot", token_digest="bot")
