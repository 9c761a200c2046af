"""The one view of a match, for players and spectators alike. Whatever is not copied here stays secret."""

from datetime import UTC, datetime
from typing import Annotated

from msgspec import Meta, Struct

from rpsls.match.seats import BySeat
from rpsls.match.state import Match, Player, Round
from rpsls.match.terms import Result, Status

Time = Annotated[datetime, Meta(tz=True)]


class SeatView(Struct, frozen=True, gc=False):
    """A seat in the current round. `commitment` is null until both seats have committed."""

    name: str | None
    joined: bool
    score: int
    committed: bool
    revealed: bool
    commitment: str | None

    @classmethod
    def of(cls, player: Player, locked: bool) -> "SeatView":
        return cls(
            name=player.name,
            joined=player.token_digest is not None,
            score=player.score,
            committed=player.commitment is not None,
            revealed=player.reveal is not None,
            commitment=player.commitment if locked else None,
        )


class Seats(BySeat[SeatView], frozen=True):
    """Seat `a` is the creator's."""


class MatchView(Struct, frozen=True, gc=False):
    """A match as everybody sees it. Count down from `server_time` to `deadline`, and not from your own clock."""

    id: str
    rule_set_id: str
    best_of: int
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

    @classmethod
    def of(cls, match: Match, now: int) -> "MatchView":
        locked = match.locked
        return cls(
            id=match.id,
            rule_set_id=match.rule_set_id,
            best_of=match.terms.best_of,
            turn_seconds=match.terms.turn_seconds,
            start_seconds=match.terms.start_seconds,
            max_rounds=match.terms.max_rounds,
            opponent=match.bot.kind if match.bot else None,
            status=match.status,
            version=match.version,
            round=match.round,
            deadline=_time(match.deadline) if match.deadline else None,
            server_time=_time(now),
            finished_at=_time(match.since) if match.result else None,
            expires_at=_time(match.expires_at),
            seats=Seats(SeatView.of(match.seats.a, locked), SeatView.of(match.seats.b, locked)),
            last_round=match.last_round,
            result=match.result,
        )


def _time(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds / 1000, UTC)
