"""The one view of a match, for players and spectators alike. Whatever is not copied here stays secret."""

from datetime import UTC, datetime
from typing import Annotated

from msgspec import Meta, Struct

from rpsls.match.hosting import NoShow
from rpsls.match.rounds import Round, SideName
from rpsls.match.scoring import Result
from rpsls.match.seats import BySeat, Seat
from rpsls.match.state import Match
from rpsls.match.terms import Sides, Status
from rpsls.rules.document import UNIT

Time = Annotated[datetime, Meta(tz=True)]


class SeatView(Struct, frozen=True, gc=False):
    """A seat in the current round. `commitment` is null until both seats have committed."""

    name: str | None
    joined: bool
    score: Annotated[int, Meta(description="How many rounds this seat has won.")]
    committed: bool
    revealed: bool
    commitment: str | None
    player: Annotated[str, Meta(description="The host's id for this player.")] | None = None
    total: Annotated[float, Meta(description="The sum of the weights of the rounds that it has won.")] = 0
    side: SideName | None = None

    @classmethod
    def of(cls, match: Match, seat: Seat) -> "SeatView":
        occupant, locked = match.seats[seat], match.locked
        return cls(
            name=occupant.name,
            joined=occupant.joined,
            score=occupant.score,
            total=occupant.total / UNIT,
            committed=occupant.commitment is not None,
            revealed=locked and occupant.reveal is not None,
            commitment=occupant.commitment if locked else None,
            player=occupant.player,
            side=match.side_name(seat, match.round),
        )


class Seats(BySeat[SeatView], frozen=True):
    """Seat `a` is the creator's."""


class MatchView(Struct, frozen=True, gc=False):
    """A match as everybody sees it. Count down from `server_time` to `deadline`, and not from your own clock."""

    id: str
    rule_set_id: str
    best_of: Annotated[int, Meta(description="Null if the match has first_to.")] | None
    turn_seconds: int
    start_seconds: int
    max_rounds: int
    opponent: Annotated[str, Meta(description="The kind of bot in seat b, if one sits there.")] | None
    status: Status
    version: int
    round: int
    deadline: Time | None
    server_time: Time
    finished_at: Time | None
    expires_at: Time
    seats: Seats
    last_round: Round | None
    result: Result | None
    rounds: Annotated[int, Meta(description="How many rounds are played, if that is fixed.")] | None = None
    first_to: Annotated[float, Meta(description="The total that wins, if the match is a race.")] | None = None
    sides: Annotated[Sides, Meta(description="Whether the seats swap a game's two sides each round.")] = "alternate"
    rematch_of: Annotated[str, Meta(description="The id of the match that this is a rematch of.")] | None = None
    offered_by: Annotated[Seat, Meta(description="The seat that offered this rematch.")] | None = None
    cancelled_by: Annotated[Seat, Meta(description="The seat that cancelled this match, or declined it.")] | None = None
    host: Annotated[str, Meta(description="The id of the host that runs this match.")] | None = None
    no_show: Annotated[NoShow, Meta(description="Whether a seat that never comes to play loses.")] = "void"
    metadata: Annotated[dict[str, str], Meta(description="The host's notes on this match.")] = {}
    tournament: Annotated[str, Meta(description="The id of the tournament that this is part of.")] | None = None

    @classmethod
    def of(cls, match: Match, now: int) -> "MatchView":
        terms, hosting = match.terms.stated, match.hosting
        return cls(
            id=match.id,
            rule_set_id=match.rule_set_id,
            best_of=terms.best_of,
            turn_seconds=match.terms.turn_seconds,
            start_seconds=match.terms.start_seconds,
            max_rounds=terms.max_rounds,
            opponent=match.bot.kind if match.bot else None,
            status=match.status,
            version=match.version,
            round=match.round,
            deadline=_time(match.deadline) if match.deadline else None,
            server_time=_time(now),
            finished_at=_time(match.since) if match.result else None,
            expires_at=_time(match.expires_at),
            seats=Seats(SeatView.of(match, "a"), SeatView.of(match, "b")),
            last_round=match.last_round,
            result=match.result,
            rounds=terms.rounds,
            first_to=terms.first_to,
            sides=terms.sides,
            rematch_of=match.rematch_of,
            offered_by=match.offered_by,
            cancelled_by=match.cancelled_by,
            host=hosting.host if hosting else None,
            no_show=match.no_show,
            metadata=dict(hosting.metadata) if hosting else {},
            tournament=hosting.tournament if hosting else None,
        )


def _time(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds / 1000, UTC)
