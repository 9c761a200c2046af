"""Who is in a tournament."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from rpsls.match.refusals import InvalidTerms
from rpsls.tournament.stages import MAX_PLAYERS, Format

Departure = Literal["withdrew", "removed"]


class Entrant(Struct, frozen=True, gc=False, omit_defaults=True):
    player: str
    name: str | None
    token_digest: str
    joined: int
    """1 for the first to be listed or to join, and so on."""
    fingerprint: str | None = None
    """Of the request by which they joined, if the host did not list them."""
    left: Departure | None = None

    @property
    def withdrawn(self) -> bool:
        return self.left is not None


def check_entries(format_: Format, players: Sequence[str]) -> None:
    if len(players) > (most := MAX_PLAYERS[format_]):
        raise InvalidTerms(f"The format {format_} takes at most {most} players, not {len(players):,}", "players")
    if twice := [player for player, count in Counter(players).items() if count > 1]:
        raise InvalidTerms(f"The player {twice[0]} is listed more than once", "players")
