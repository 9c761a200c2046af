"""Taking a player's id and name out of a tournament. Their results stay, under an alias, so that it still verifies."""

from collections.abc import Iterator
from typing import TypeVar

from msgspec.structs import replace

from rpsls.match.erasure import ERASED
from rpsls.match.seats import Seat
from rpsls.tournament.entrants import Entrant
from rpsls.tournament.stages import Pairing, Stage
from rpsls.tournament.standings import Standing
from rpsls.tournament.state import Tournament
from rpsls.tournament.view import TournamentView

Row = TypeVar("Row", Entrant, Standing)


def alias_of(tournament: Tournament, player: str) -> str | None:
    """None if the tournament does not have this player."""
    return next((f"{ERASED}-{each.joined}" for each in tournament.everybody if each.player == player), None)


def seats_in(tournament: Tournament, player: str) -> Iterator[tuple[str, Seat]]:
    """The id of each of the player's matches, made or not, and their seat in it."""
    for stage in tournament.stages:
        for pairing in stage.pairings:
            for seat, seated in pairing.players.items():
                if seated == player:
                    yield from ((match_id, seat) for match_id in pairing.match_ids)


def anonymous(tournament: Tournament, player: str, alias: str) -> Tournament:
    """It keeps its edition of the rules, and so its standings."""
    return replace(
        tournament,
        version=tournament.version + 1,
        entrants=tuple(_row(each, player, alias) for each in tournament.entrants),
        departed=tuple(_row(each, player, alias) for each in tournament.departed),
        stages=_stages(tournament.stages, player, alias),
    )


def anonymous_view(view: TournamentView, player: str, alias: str) -> TournamentView:
    """For an event that release 1.1.0 stored, which lists nobody who departed."""
    return replace(
        view,
        standings=[_row(each, player, alias) for each in view.standings],
        stages=_stages(view.stages, player, alias),
        winner=alias if view.winner == player else view.winner,
    )


def _row(row: Row, player: str, alias: str) -> Row:
    return replace(row, player=alias, name=None) if row.player == player else row


def _stages(stages: tuple[Stage, ...], player: str, alias: str) -> tuple[Stage, ...]:
    def renamed(pairing: Pairing) -> Pairing:
        return replace(pairing, **{seat: alias for seat, seated in pairing.players.items() if seated == player})

    return tuple(Stage(stage.number, tuple(map(renamed, stage.pairings))) for stage in stages)
