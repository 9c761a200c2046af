"""The one view of a tournament, for its host, its players and spectators. Whatever is not copied here stays secret."""

from datetime import UTC, datetime
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from rpsls.match.seats import Seat
from rpsls.match.terms import StatedTerms
from rpsls.match.view import MatchView, Time
from rpsls.tournament.entrants import Departure
from rpsls.tournament.stages import Format, RankBy, Stage
from rpsls.tournament.standings import Joined, Ranking, Standing, standings, winner
from rpsls.tournament.state import EndReason, Status, Tournament


class DepartedPlayer(Struct, frozen=True, gc=False):
    """Somebody who withdrew, or was removed, before the start."""

    player: str
    name: str | None
    joined: Joined
    left: Departure


class TournamentView(Struct, frozen=True, gc=False):
    """A tournament as everybody sees it."""

    id: str
    host: str
    name: str | None
    format: Format
    rank_by: RankBy
    status: Status
    version: int
    rule_set_id: str
    terms: StatedTerms
    planned_stages: Annotated[int, Meta(description="How many stages these players will have, unless it ends early.")]
    stages: Annotated[tuple[Stage, ...], Meta(description="The stages that have begun.")]
    standings: Annotated[list[Standing], Meta(description="Every player, best first, and in seed order where level.")]
    winner: Annotated[str, Meta(description="The player who alone ranks first, once it has finished.")] | None
    # An event that release 1.1.0 stored has none of these.
    end_reason: Annotated[EndReason, Meta(description="Why it has ended, if it has.")] | None = None
    expires_at: (
        Annotated[Time, Meta(description="If it is open, when it ends unless it changes. If over, when it is deleted.")]
        | None
    ) = None
    departed: Annotated[tuple[DepartedPlayer, ...], Meta(description="The last 256 who left before the start.")] = ()
    edition: Annotated[int, Meta(description="Of the rules that rank it: 2, or 1 for those of release 1.1.0.")] = 1
    max_weight: Annotated[float, Meta(description="The most that a round is worth, if totals count.")] | None = None

    @classmethod
    def of(cls, tournament: Tournament) -> "TournamentView":
        plan = tournament.plan
        ranking = Ranking(tournament.edition, plan.format, plan.rank_by, plan.terms, plan.max_weight)
        table = standings(ranking, tournament.entrants, tournament.stages)
        return cls(
            id=tournament.id,
            host=plan.hosting.host,
            name=plan.name,
            format=plan.format,
            rank_by=plan.rank_by,
            status=tournament.status,
            version=tournament.version,
            rule_set_id=plan.rule_set_id,
            terms=plan.terms,
            planned_stages=tournament.planned_stages,
            stages=tournament.stages,
            standings=table,
            winner=winner(ranking, table) if tournament.status == "finished" else None,
            end_reason=tournament.end_reason,
            expires_at=datetime.fromtimestamp(tournament.expires_at / 1000, UTC) if tournament.expires_at else None,
            departed=tuple(
                DepartedPlayer(each.player, each.name, each.joined, each.left)
                for each in tournament.departed
                if each.player and each.left
            ),
            edition=tournament.edition,
            max_weight=plan.max_weight,
        )

    def about(self, player: str) -> "TournamentView":
        """With only this player's pairings and row, so that it is small however many play."""
        stages = (
            Stage(stage.number, tuple(each for each in stage.pairings if player in (each.a, each.b)))
            for stage in self.stages
        )
        return replace(
            self,
            stages=tuple(stages),
            standings=[row for row in self.standings if row.player == player],
            departed=tuple(each for each in self.departed if each.player == player),
        )


class HostedTournament(Struct, frozen=True):
    """A tournament with its secrets, for its host. They are empty if the key that made it has been removed."""

    tournament: TournamentView
    tokens: Annotated[dict[str, str], Meta(description="Each player's token, which acts in all of their matches.")]
    invite: Annotated[str, Meta(description="Lets anyone join, until the start.")]


class Entry(Struct, frozen=True):
    """A place in a tournament. Keep the token, which acts in all of the player's matches."""

    tournament: TournamentView
    player: str
    token: str


class TournamentSeat(Struct, frozen=True):
    """A player's unfinished match and their seat in it, or nulls."""

    tournament: Annotated[TournamentView, Meta(description="With only this player's pairings and row of the table.")]
    player: str
    match: MatchView | None
    seat: Seat | None
    done: Annotated[bool, Meta(description="Whether the player will have no more matches.")]
