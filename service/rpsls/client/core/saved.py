"""A seat as it is saved. rpsls.js reads and writes the same JSON, and every later release must still open it."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from msgspec import Meta, Struct, ValidationError, convert, json

from rpsls.client.errors import ClientError
from rpsls.match.seats import BySeat
from rpsls.match.seats import Seat as Side
from rpsls.match.view import MatchView

FORMAT = 1


class Application(Struct, frozen=True):
    """A create, or with `match_id` a join. It is kept until round 1 is over, in case the server loses it."""

    key: str
    match_id: str | None
    body: dict[str, Any]


class Agreement(Struct, frozen=True):
    """What may never change in a match."""

    id: str
    rule_set_id: str
    best_of: int
    turn_seconds: int
    start_seconds: int
    max_rounds: int

    @classmethod
    def of(cls, match: MatchView) -> Self:
        return convert(match, cls, from_attributes=True)


class Ticket(Struct, omit_defaults=True):
    """Which seat this is, and the secrets that came with it."""

    seat: Side
    token: str
    invite: str | None
    terms: Agreement
    shared: bool = False
    """Whether others may have the token, and so may play rounds of which this copy knows nothing."""


class Choice(Struct, omit_defaults=True):
    """This seat's part in a round."""

    round: int
    move: str
    salt: str
    opponent_commitment: str | None
    """Set once: before the first reveal, or for a held move when the round is over."""
    score: BySeat[int] | None
    """The score after the round, once that has been checked."""
    held: bool = False
    """Whether the move was given up, here or elsewhere, before this copy had the opponent's commitment."""


class Saved(Struct, omit_defaults=True, rename={"application": "request", "ticket": "held", "choices": "turns"}):
    format: Annotated[int, Meta(ge=1, le=FORMAT)]
    server: str
    application: Application | None
    ticket: Ticket | None
    choices: list[Choice]
    unreported: int | None = None
    """The first finished round that neither `play` nor `catch_up` has returned."""

    def __post_init__(self) -> None:
        if not (self.application or self.ticket):
            raise ValueError("It has neither a request nor a seat")

    @classmethod
    def read(cls, document: Mapping[str, Any]) -> Self:
        try:
            return convert(document, cls)
        except ValidationError as error:
            raise ClientError("unreadable-seat", f"This is not a saved seat of format {FORMAT}: {error}") from None

    def document(self) -> dict[str, Any]:
        return json.decode(json.encode(self), type=dict[str, Any])
