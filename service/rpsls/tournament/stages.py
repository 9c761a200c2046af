"""Formats, and the record of who met whom. Standings and pairings are both worked out from these alone."""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import Annotated, Literal

from msgspec import Meta, Struct

from rpsls.match.scoring import Result
from rpsls.match.seats import BySeat, Seat
from rpsls.match.terms import StatedTerms
from rpsls.rules.document import UNIT
from rpsls.rules.game import FIRST, Game

Format = Literal["round-robin", "swiss", "knockout"]
RankBy = Literal["points", "rounds"]

MAX_PLAYERS: dict[Format, int] = {"round-robin": 64, "swiss": 256, "knockout": 256}
MAX_SWISS_STAGES = 20
MAX_REPLAYED_DRAWS = 2
MAX_REPLAYED_ABORTS = 3

EDITION = 2
"""Of the rules by which tournaments are run and ranked. One that ended under release 1.1.0 stays at edition 1."""

Pair = tuple[str, str | None]
"""The players in seats a and b, or one player and None for a bye."""


class PairingScore(BySeat[int], frozen=True):
    """The rounds that each player won."""


class PairingTotal(BySeat[float], frozen=True):
    """The sum of the weights of the rounds that each player won."""


class Pairing(Struct, frozen=True, gc=False):
    """Two players who meet in a stage, or one who has a bye. Its last match gives the result and the score."""

    a: Annotated[str, Meta(description="The player who was listed, or joined, first.")]
    b: Annotated[str, Meta(description="The other player. A bye has null.")] | None
    match_ids: Annotated[tuple[str, ...], Meta(description="Empty for a bye, or a walkover with no match.")]
    result: Result | None
    score: PairingScore | None
    rounds_played: Annotated[int, Meta(description="In its last match, with the drawn ones.")] | None = None
    total: PairingTotal | None = None

    @property
    def players(self) -> dict[Seat, str]:
        return {"a": self.a, "b": self.b} if self.b else {"a": self.a}

    def forfeited_by(self, seat: Seat) -> bool:
        """Whether this seat resigned, ran out of time, stayed away or had withdrawn."""
        if not self.result or self.result.reason not in ("resigned", "timeout", "walkover", "expired"):
            return False
        return self.result.outcome != seat

    @property
    def unplayed(self) -> bool:
        """Whether it was settled before both players had moved."""
        return self.result is not None and self.result.reason in ("bye", "walkover", "expired")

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


def max_weight(game: Game, terms: StatedTerms) -> float | None:
    """The most that a round can be worth, if totals decide the matches. Otherwise rounds are simply counted."""
    return max(map(abs, chain(*game.payoffs[FIRST]))) / UNIT if game.weighted or terms.first_to else None


def stage_count(format_: Format, players: int) -> int:
    """How many stages this many players have, unless a Swiss tournament asks for another number."""
    return players - 1 + players % 2 if format_ == "round-robin" else (players - 1).bit_length()


def still_in(format_: Format, players: Sequence[str], withdrawn: Collection[str], stages: Sequence[Stage]) -> list[str]:
    """Those who have a right to play on after these stages."""
    through = {each.advancing for each in stages[-1].pairings} if stages and format_ == "knockout" else set(players)
    return [player for player in players if player in through and player not in withdrawn]


def deserted(remaining: Collection[str], stages: Sequence[Stage]) -> bool:
    """Whether every one of these players missed their latest match. One who has had none has missed none."""
    missed = {
        player: pairing.unplayed and pairing.forfeited_by(seat)
        for stage in stages
        for pairing in stage.pairings
        if pairing.match_ids
        for seat, player in pairing.players.items()
    }
    return all(missed.get(player) for player in remaining)
