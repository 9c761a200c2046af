"""Every transition of a match.

    waiting --join--> committing --both commit--> revealing --both reveal--> committing, or finished

A deadline or a resignation finishes a match from any status. What always holds:

- A match is a value. A transition returns the next one, with `version` raised by one, or raises a refusal.
- A write that was accepted before returns the very same match, in whatever round or status it comes again.
- A write is checked in this order: token, replay, deadline, phase, hash, move. The deadline is checked by `at`, which
  the caller applies and saves first, so that a late write meets a finished match.
- A finished match never changes.

Times are milliseconds since the epoch. These structs are also the stored record, so a new field needs a default.
"""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rpsls.match.commitment import Reveal, commitment_to
from rpsls.match.credentials import Applicant, digest
from rpsls.match.refusals import (
    AlreadyCommitted,
    CommitmentMismatch,
    IdempotencyMismatch,
    SeatTaken,
    WeightedRuleSet,
    WrongInvite,
    WrongPhase,
    WrongToken,
)
from rpsls.match.seats import OTHER, SEATS, BySeat, Seat
from rpsls.match.terms import Result, Status, Terms
from rpsls.rules.game import Game, Outcome

FORMAT = 1

Outage = tuple[int, int]
"""When the service stopped answering, and when it answered again."""

Opponent = Literal["optimal", "adaptive"]


class Play(Struct, frozen=True, gc=False):
    """One seat's part in a finished round. `move_as_sent` is what was hashed."""

    move: str
    move_as_sent: str
    salt: str
    commitment: str


class Round(BySeat[Play], frozen=True):
    """A finished round."""

    round: int
    outcome: Outcome
    text: str


class Player(Struct, frozen=True, gc=False, omit_defaults=True):
    name: str | None = None
    token_digest: str | None = None
    fingerprint: str | None = None
    score: int = 0
    commitment: str | None = None
    reveal: Reveal | None = None
    resigned: bool = False

    @classmethod
    def admitting(cls, applicant: Applicant, match_id: str, seat: Seat) -> "Player":
        return cls(applicant.name, digest(applicant.token(match_id, seat)), applicant.fingerprint)

    def repeats(self, other: "Player") -> bool:
        """Whether this is the other's request again."""
        if self.token_digest == other.token_digest and self.fingerprint != other.fingerprint:
            raise IdempotencyMismatch("This Idempotency-Key was first sent with another body", "Idempotency-Key")
        return self.token_digest == other.token_digest


class Bot(Struct, frozen=True, gc=False, omit_defaults=True):
    """What a bot in seat b keeps to itself."""

    kind: Opponent
    choice: Reveal | None = None
    memory: bytes = b""


class Moment(Struct, frozen=True, gc=False):
    """What a transition needs from outside the match."""

    now: int
    game: Game
    past: Round | None = None
    """The round that a write names, if it came before the match's `last_round`."""


class Match(Struct, frozen=True, gc=False, kw_only=True, omit_defaults=True):
    format: int
    id: str
    rule_set_id: str
    terms: Terms
    keep_seconds: int
    invite_digest: str | None = None
    bot: Bot | None = None
    version: int
    status: Status
    round: int
    since: int
    """When the phase began, or the end of the last outage that it was given back. Once finished, when it finished."""
    deadline: int | None = None
    seats: BySeat[Player]
    last_round: Round | None = None
    result: Result | None = None

    @classmethod
    def open(cls, host: Applicant, terms: Terms, keep_seconds: int, moment: Moment, *, invited: bool) -> "Match":
        if moment.game.weighted:
            raise WeightedRuleSet("A match counts rounds, so it cannot use rules with unequal weights")
        match_id = host.match_id
        return cls(
            format=FORMAT,
            id=match_id,
            rule_set_id=moment.game.id,
            terms=terms,
            keep_seconds=keep_seconds,
            invite_digest=digest(host.invite) if invited else None,
            version=1,
            status="waiting",
            round=1,
            since=moment.now,
            deadline=moment.now + 1000 * terms.start_seconds,
            seats=BySeat(Player.admitting(host, match_id, "a"), Player()),
        )

    def join(self, guest: Applicant, invite: str | None, moment: Moment) -> "Match":
        """A quick match has no invite, and its guests come with none."""
        player = Player.admitting(guest, self.id, "b")
        if player.repeats(self.seats.b):
            return self
        if (invite and digest(invite)) != self.invite_digest:
            raise WrongInvite("That is not this match's invite", "invite")
        if self.seats.b.token_digest:
            raise SeatTaken("Seat b is taken")
        self._require("waiting", 1)
        return self.seating(player, moment)._raised()

    def commit(self, token: str, number: int, commitment: str, moment: Moment) -> "Match":
        seat, commitment = self.seat_of(token), commitment.lower()
        earlier = self._commitment(seat, number, moment)
        if earlier == commitment:
            return self
        if earlier:
            raise AlreadyCommitted(f"Seat {seat} has already sent another commitment for round {number}", "commitment")
        self._require("committing", number)
        return self.locking(seat, commitment, moment)._raised()

    def reveal(self, token: str, number: int, reveal: Reveal, moment: Moment) -> "Match":
        seat = self.seat_of(token)
        opens = self.commitment_to(seat, number, reveal) == self._commitment(seat, number, moment)
        if opens and (number < self.round or self.seats[seat].reveal):
            return self
        self._require("revealing", number)
        if not opens:
            raise CommitmentMismatch(f"This move and salt do not hash to seat {seat}'s commitment for round {number}")
        moment.game.roster.find(reveal.move, "move")
        return self.opening(seat, reveal, moment)._raised()

    def resign(self, token: str, moment: Moment) -> "Match":
        seat = self.seat_of(token)
        if self.seats[seat].resigned:
            return self
        if self.result:
            raise WrongPhase(f"The match is {self._standing}")
        result = Result(OTHER[seat], "resigned") if self._under_way else Result("void", "cancelled")
        return self._seat(seat, resigned=True)._finishing(result, moment.now)._raised()

    def at(self, now: int, outages: Sequence[Outage] = ()) -> "Match":
        """What time alone does next: give back the time lost to an outage, or else enforce the deadline."""
        if self.deadline is None:
            return self
        if outages and outages[-1][1] > self.since:
            start, end = next(outage for outage in outages if outage[1] > self.since)
            if start < self.deadline:
                # Moving `since` past the outage means that it is given back only once.
                return replace(self, deadline=self.deadline + end - max(start, self.since), since=end)._raised()
        if now < self.deadline:
            return self
        if not self._under_way:
            return self._finishing(Result("void", "expired"), self.deadline)._raised()
        acted = [seat for seat in SEATS if self._has_acted(seat)]
        return self._finishing(Result(acted[0] if acted else "void", "timeout"), self.deadline)._raised()

    # The steps that an accepted write takes. A bot takes them directly, within its opponent's version.

    def seating(self, guest: Player, moment: Moment) -> "Match":
        match = replace(self, seats=BySeat(self.seats.a, guest))
        return match._entering("committing", moment.now, self.terms.start_seconds)

    def locking(self, seat: Seat, commitment: str, moment: Moment) -> "Match":
        match = self._seat(seat, commitment=commitment)
        if not match.locked:
            return match
        return match._entering("revealing", moment.now, self.terms.turn_seconds)

    def opening(self, seat: Seat, reveal: Reveal, moment: Moment) -> "Match":
        match = self._seat(seat, reveal=reveal)
        a, b = match.seats.a.reveal, match.seats.b.reveal
        return match._resolving(a, b, moment) if a and b else match

    def _resolving(self, a: Reveal, b: Reveal, moment: Moment) -> "Match":
        resolution = moment.game.resolve(a.move, b.move)
        played = Round(
            Play(resolution.a, a.move, a.salt, self.commitment_to("a", self.round, a)),
            Play(resolution.b, b.move, b.salt, self.commitment_to("b", self.round, b)),
            self.round,
            resolution.outcome,
            resolution.text,
        )
        match = replace(self, last_round=played)
        if played.outcome != "draw":
            match = match._seat(played.outcome, score=self.seats[played.outcome].score + 1)
        if result := self.terms.result(self.round, match.seats.a.score, match.seats.b.score):
            return match._finishing(result, moment.now)
        fresh = BySeat(*(replace(match.seats[seat], commitment=None, reveal=None) for seat in SEATS))
        match = replace(match, round=self.round + 1, seats=fresh)
        return match._entering("committing", moment.now, self.terms.turn_seconds)

    def _entering(self, status: Status, now: int, seconds: int) -> "Match":
        return replace(self, status=status, since=now, deadline=now + 1000 * seconds)

    def _finishing(self, result: Result, now: int) -> "Match":
        return replace(self, status="finished", result=result, since=now, deadline=None)

    def _seat(self, seat: Seat, **changes: object) -> "Match":
        return replace(self, seats=self.seats.setting(seat, replace(self.seats[seat], **changes)))

    def _raised(self) -> "Match":
        return replace(self, version=self.version + 1)

    # Questions.

    def seat_of(self, token: str) -> Seat:
        shown = digest(token)
        for seat in SEATS:
            if self.seats[seat].token_digest == shown:
                return seat
        raise WrongToken("That token holds no seat in this match", "Authorization")

    def commitment_to(self, seat: Seat, number: int, reveal: Reveal) -> str:
        return commitment_to(self.id, self.rule_set_id, number, seat, reveal.salt, reveal.move)

    def is_in(self, status: Status, number: int) -> bool:
        return self.status == status and self.round == number

    @property
    def locked(self) -> bool:
        """Whether both commitments of the current round are in."""
        return bool(self.seats.a.commitment and self.seats.b.commitment)

    @property
    def expires_at(self) -> int:
        return (self.deadline or self.since) + 1000 * self.keep_seconds

    @property
    def _under_way(self) -> bool:
        """Until round 1 has both commitments, nobody has shown that they came to play, so nobody can lose."""
        return self.round > 1 or self.locked

    @property
    def _standing(self) -> str:
        if self.result:
            return f"finished ({self.result.reason})"
        return "waiting for seat b" if self.status == "waiting" else f"{self.status} in round {self.round}"

    def _has_acted(self, seat: Seat) -> bool:
        return bool(self.seats[seat].reveal if self.locked else self.seats[seat].commitment)

    def _commitment(self, seat: Seat, number: int, moment: Moment) -> str | None:
        if number == self.round:
            return self.seats[seat].commitment
        past = self.last_round if self.last_round and self.last_round.round == number else moment.past
        return past[seat].commitment if past else None

    def _require(self, status: Status, number: int) -> None:
        if not self.is_in(status, number):
            raise WrongPhase(f"That needs the match to be {status} in round {number}, and it is {self._standing}")
