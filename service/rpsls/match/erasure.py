"""Taking a player out of a match. Commitments name seats and not players, so what is left still verifies."""

from typing import TypeVar

from msgspec.structs import replace

from rpsls.match.seats import SEATS, Seat
from rpsls.match.state import Match
from rpsls.match.view import MatchView

ERASED = "#erased"
"""The alias that stands for an erased player's id. A tournament adds a number to it. No host's id can have a #."""

AnyMatch = TypeVar("AnyMatch", Match, MatchView)


def is_erased(player: str | None) -> bool:
    return player is not None and player.startswith(ERASED)


def seats_of(match: Match | MatchView, player: str) -> list[Seat]:
    return [seat for seat in SEATS if match.seats[seat].player == player]


def erased_seats(match: Match) -> dict[Seat, str]:
    """Each with its alias."""
    return {seat: player for seat in SEATS if (player := match.seats[seat].player) and is_erased(player)}


def anonymous(match: AnyMatch, seat: Seat, alias: str) -> AnyMatch:
    """Without this seat's id and name, or the match's metadata."""
    seats = match.seats.setting(seat, replace(match.seats[seat], player=alias, name=None))
    if isinstance(match, MatchView):
        return replace(match, seats=seats, metadata={})
    return replace(match, seats=seats, hosting=match.hosting and replace(match.hosting, metadata=()))
