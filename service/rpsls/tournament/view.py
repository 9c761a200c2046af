"""The one view of a tournament, for its host, its players and spectators. Whatever is not copied here stays secret."""

from typing import Annotated

from msgspec import Meta, Struct

from rpsls.match.terms import Terms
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
    terms: Terms
    planned_stages: Annotated[int, Meta(description="How many stages these players will have, unless it ends early.")]
    stages: Annotated[tuple[Stage, ...], Meta(description="The stages that have begun.")]
    standings: Annotated[list[Standing], Meta(description="Every player, best first, and in seed order where level.")]
    winner: Annotated[str, Meta(description="The player who alone ranks first, once it has finished.")] | None

    @classmethod
    def of(cls, tournament: Tournament) -> "TournamentView":
        plan = tournament.plan
        table = standings(plan.format, plan.rank_by, tournament.entrants, tournament.stages)
        return cls(
            id=tournament.id,
            host=tournament.host,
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
            winner=winner(plan.format, table) if tournament.status == "finished" else None,
        )
