"""Formats, and the record of who met whom. Standings and pairings are both worked out from these alone."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rpsls.match.seats import BySeat
from rpsls.match.terms import Result

Format = Literal["round-robin", "swiss", "knockout"]
RankBy = Literal["points", "rounds"]

MAX_PLAYERS: dict[Format, int] = {"round-robin": 64, "swiss": 256, "knockout": 256}
MAX_SWISS_STAGES = 20

Pair = tuple[str, str | None]
"""The players in seats a and b, or one player and None for a bye."""


class PairingScore(BySeat[int], frozen=True):
    """The rounds that each player won."""


class Pairing(Struct, frozen=True, gc=False):
    """Two players who meet in a stage, or one who has a bye. Its last match gives the result and the score."""

    a: Annotated[str, Meta(description="The player who was listed, or joined, first.")]
    b: Annotated[str, Meta(description="The other player. A bye has null.")] | None
    match_ids: Annotated[tuple[str, ...], Meta(description="Empty for a bye, or a walkover with no match.")]
    result: Result | None
    score: PairingScore | None

    @property
    def advancing(self) -> str | None:
        """Who goes on in a knockout. A draw that stands goes to the higher seed."""
        if not self.result or self.result.outcome == "void":
            return None
        return self.b if self.result.outcome == "b" else self.a


class Stage(Struct, frozen=True, gc=False):
    """Pairings that are played at the same time."""

    number: int
    pairings: tuple[Pairing, ...]


def bye(format_: Format) -> Result:
    """Everybody in a round robin sits out once, so its bye is worth nothing."""
    return Result("void" if format_ == "round-robin" else "a", "bye")


def stage_count(format_: Format, players: int) -> int:
    """How many stages this many players have, unless a Swiss tournament asks for another number."""
    return players - 1 + players % 2 if format_ == "round-robin" else (players - 1).bit_length()
