"""The one view of a tournament, for its host, its players and spectators. Whatever is not copied here stays secret."""

from typing import Annotated

from msgspec import Meta, Struct

from rpsls.match.receipt import SignedTerms
from rpsls.match.seats import Seat
from rpsls.match.view import MatchView
from rpsls.tournament.stages import Format, RankBy, Stage
from rpsls.tournament.standings import Standing, standings, winner
from rpsls.tournament.state import Status, Tournament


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
    terms: SignedTerms
    planned_stages: Annotated[int, Meta(description="How many stages these players will have, unless it ends early.")]
    stages: Annotated[tuple[Stage, ...], Meta(description="The stages that have begun.")]
    standings: Annotated[list[Standing], Meta(description="Every player, best first, and in seed order where level.")]
    winner: Annotated[str, Meta(description="The player who alone ranks first, once it has finished.")] | None

    @classmethod
    def of(cls, tournament: Tournament) -> "TournamentView":
        plan, terms = tournament.plan, tournament.plan.terms
        table = standings(plan.format, plan.rank_by, tournament.entrants, tournament.stages)
        return cls(
            id=tournament.id,
            host=plan.hosting.host,
            name=plan.name,
            format=plan.format,
            rank_by=plan.rank_by,
            status=tournament.status,
            version=tournament.version,
            rule_set_id=plan.rule_set_id,
            terms=SignedTerms(terms.best_of, terms.turn_seconds, terms.start_seconds, terms.max_rounds, terms.rounds),
            planned_stages=tournament.planned_stages,
            stages=tournament.stages,
            standings=table,
            winner=winner(plan.format, table) if tournament.status == "finished" else None,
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

    tournament: TournamentView
    player: str
    match: MatchView | None
    seat: Seat | None
    done: Annotated[bool, Meta(description="Whether the player will have no more matches.")]
