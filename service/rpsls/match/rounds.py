"""A finished round, which everybody may see."""

from typing import Annotated

from msgspec import Meta, Struct

from rpsls.match.seats import BySeat
from rpsls.rules.game import Outcome

SideName = Annotated[str, Meta(description="The side that this seat has in the round, in a game of two sides.")]


class Play(Struct, frozen=True, gc=False):
    """One seat's part in a finished round. `move_as_sent` is what was hashed."""

    move: str
    move_as_sent: str
    salt: str
    commitment: str
    held: Annotated[bool, Meta(description="The server had this move before both commitments were in.")] = False
    side: SideName | None = None


class Round(BySeat[Play], frozen=True):
    """A finished round."""

    round: int
    outcome: Outcome
    text: str
    weight: Annotated[float, Meta(description="What the winner gains, and 0 for a draw.")] = 0
