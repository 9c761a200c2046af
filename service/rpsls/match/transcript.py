"""The record of a match, as it is given out and as it is handed in."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from rpsls.match.commitment import Commitment, Salt
from rpsls.match.rounds import Round
from rpsls.match.seats import BySeat
from rpsls.match.terms import MAX_ROUNDS, RoundCount, Sides, Status, Target
from rpsls.match.view import MatchView, Time
from rpsls.rules.document import MAX_MOVES, MAX_PAIRS, MoveDraft, RuleDraft, RuleSet, RuleSetDraft, SideDraft
from rpsls.rules.game import Outcome, TypedMove
from rpsls.text import Name, Phrase


class Transcript(Struct, frozen=True):
    """A match with its rules, its finished rounds and, once it has finished, its receipt."""

    match: MatchView
    rule_set: RuleSet
    rounds: list[Round]
    receipt: str | None = None


# A transcript as it is handed in. These name only what is checked and ignore the rest, so that transcripts
# from earlier and later releases can be read. Those from before release 2.0.0 have no weights and no totals.


class ClaimedMove(MoveDraft, frozen=True, forbid_unknown_fields=False):
    pass


class ClaimedRule(RuleDraft, frozen=True, forbid_unknown_fields=False):
    pass


class ClaimedSide(SideDraft, frozen=True, forbid_unknown_fields=False):
    moves: Annotated[Sequence[Name | ClaimedMove], Meta(min_length=1, max_length=MAX_MOVES)]


class ClaimedRuleSet(RuleSetDraft, frozen=True, kw_only=True, forbid_unknown_fields=False):
    moves: Annotated[Sequence[Name | ClaimedMove], Meta(max_length=MAX_MOVES)] | None = None
    rules: Annotated[Sequence[ClaimedRule], Meta(max_length=MAX_PAIRS)] | None = None
    sides: Annotated[Sequence[ClaimedSide], Meta(min_length=2, max_length=2)] | None = None


class ClaimedPlay(Struct, frozen=True):
    move: TypedMove
    move_as_sent: TypedMove
    salt: Salt
    commitment: Commitment
    held: bool = False
    side: str | None = None


class ClaimedRound(BySeat[ClaimedPlay], frozen=True):
    round: int
    outcome: Outcome
    text: str
    weight: float | None = None


class ClaimedSeat(Struct, frozen=True):
    score: int
    committed: bool
    revealed: bool
    commitment: str | None = None
    player: str | None = None
    name: str | None = None
    total: float | None = None
    side: str | None = None


class ClaimedSeats(BySeat[ClaimedSeat], frozen=True):
    pass


class ClaimedResult(Struct, frozen=True):
    outcome: Literal["a", "b", "draw", "void"]
    reason: Phrase


class ClaimedMatch(Struct, frozen=True):
    id: Phrase
    rule_set_id: Phrase
    best_of: Annotated[int, Meta(ge=1, le=2 * MAX_ROUNDS + 1)] | None
    max_rounds: RoundCount
    status: Status
    round: int
    seats: ClaimedSeats
    last_round: ClaimedRound | None = None
    result: ClaimedResult | None = None
    rounds: RoundCount | None = None
    first_to: Target | None = None
    sides: Sides | None = None
    host: str | None = None
    no_show: str | None = None
    # Only a receipt can vouch for the rest.
    turn_seconds: int | None = None
    start_seconds: int | None = None
    opponent: str | None = None
    finished_at: Time | None = None
    metadata: dict[str, str] | None = None
    tournament: str | None = None
    rematch_of: str | None = None


class ClaimedTranscript(Struct, frozen=True):
    """A transcript to check. Fields that are not listed here are ignored."""

    match: ClaimedMatch
    rule_set: ClaimedRuleSet
    rounds: Annotated[list[ClaimedRound], Meta(max_length=MAX_ROUNDS)]
    receipt: str | None = None
