"""A seat as it is saved. rpsls.js reads and writes the same JSON, and every later release must still open it."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from msgspec import Meta, Struct, ValidationError, convert, json
from msgspec.structs import replace

from rpsls.client.errors import ClientError
from rpsls.match.seats import BySeat, Seat
from rpsls.match.terms import StatedTerms
from rpsls.match.view import MatchView

FORMAT = 2


class Application(Struct, frozen=True):
    """A create, or with `match_id` a join. It is kept until round 1 is over, in case the server loses it."""

    key: str
    match_id: str | None
    body: dict[str, Any]


class Agreement(StatedTerms, frozen=True, kw_only=True):
    """What may never change in a match."""

    id: str
    rule_set_id: str

    @classmethod
    def of(cls, match: MatchView) -> Self:
        return convert(match, cls, from_attributes=True)


class Ticket(Struct, omit_defaults=True):
    """Which seat this is, and the secrets that came with it."""

    seat: Seat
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
    total: BySeat[float] | None = None
    """The totals that go with `score`. Format 1 has none, since all of its rounds weigh the same."""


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
            return convert(document, cls)._upgraded()
        except ValidationError as error:
            raise ClientError(
                "unreadable-seat", f"This is not a saved seat of format {FORMAT} or earlier: {error}"
            ) from None

    def _upgraded(self) -> Self:
        if self.format == 1 and self.ticket and (terms := self.ticket.terms).max_rounds < (terms.best_of or 0):
            # Format 1 leaves out `rounds`, and only a match of fixed length has so high a `best_of`.
            self.ticket.terms = replace(terms, rounds=terms.max_rounds)
        self.format = FORMAT
        return self

    def document(self) -> dict[str, Any]:
        return json.decode(json.encode(self), type=dict[str, Any])
