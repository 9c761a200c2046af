"""A seat as it is saved. rpsls.js reads and writes the same JSON, and every later release must still open it."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta, Struct, ValidationError, convert, json

from rpsls.client.errors import ClientError
from rpsls.match.seats import BySeat, Seat

FORMAT = 1


class Request(Struct, frozen=True):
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


class Held(Struct, frozen=True):
    """The answer to the request."""

    seat: Seat
    token: str
    invite: str | None
    terms: Agreement


class Turn(Struct):
    """This seat's part in a round."""

    round: int
    move: str
    salt: str
    opponent_commitment: str | None = None
    """Set once, before the first reveal."""
    score: BySeat[int] | None = None
    """The score after the round, once that has been checked."""


class Saved(Struct):
    format: Annotated[int, Meta(ge=1, le=FORMAT)]
    server: str
    request: Request | None
    held: Held | None
    turns: list[Turn]

    def __post_init__(self) -> None:
        if not (self.request or self.held):
            raise ValueError("It has neither a request nor a seat")

    @classmethod
    def read(cls, document: Mapping[str, Any]) -> "Saved":
        try:
            return convert(document, cls)
        except ValidationError as error:
            raise ClientError("unreadable-seat", f"This is not a saved seat of format {FORMAT}: {error}") from None

    def document(self) -> dict[str, Any]:
        return json.decode(json.encode(self), type=dict[str, Any])
