"""What a host's feed and webhooks say of its matches and tournaments."""

from typing import Annotated

from msgspec import Meta, Struct

from rpsls.match.view import MatchView
from rpsls.tournament.view import TournamentView

TYPES = ["match.started", "round.finished", "match.finished", "tournament.finished"]


class Event(Struct, frozen=True):
    """Something that has happened. `match` or `tournament` is as it stood when the event was added."""

    id: Annotated[str, Meta(description="Unique in the host's feed, and usable as a `cursor`.")]
    type: Annotated[str, Meta(description="What happened.", examples=TYPES)]
    match: MatchView | None
    tournament: TournamentView | None
    receipt: Annotated[str, Meta(description="The signed result, in match.finished.")] | None


class Events(Struct, frozen=True):
    """Some of a host's events, oldest first."""

    events: list[Event]
    next: Annotated[str, Meta(description="The `cursor` for the next request.")]
