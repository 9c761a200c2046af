"""Every transition of a match.

    waiting --join or accept--> committing --both commit--> revealing --both reveal--> committing, or finished

A deadline, a resignation or its host finishes a match from any status. What always holds:

- A match is a value. A transition returns the next one, with `version` raised by one, or raises a refusal.
- A write that was accepted before returns the same match, in whatever round or status it comes again.
- A write is checked in this order: token, replay, deadline, phase, hash, move. The deadline is checked by `at`, which
  the caller applies and saves first, so that a late write meets a finished match.
- A held move counts as a commitment until both commitments are in, and as a reveal from then on.
- A finished match never changes.

Times are milliseconds since the epoch.
"""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from rpsls.match.commitment import Reveal, commitment_to
from rpsls.match.credentials import Applicant, digest
from rpsls.match.hosting import Hosting, NoShow
from rpsls.match.occupants import Bot, Occupant, Opponent
from rpsls.match.refusals import (
    AlreadyCommitted,
    CommitmentMismatch,
    RematchNotAllowed,
    SeatTaken,
    WrongInvite,
    WrongPhase,
    WrongToken,
)
from rpsls.match.rounds import Play, Round
from rpsls.match.seats import OTHER, SEATS, BySeat, Seat
from rpsls.match.terms import Result, Status, Terms
from rpsls.rules.game import Game

Outage = tuple[int, int]
"""When the service stopped answering, and when it answered again."""


class Moment(Struct, frozen=True, gc=False):
    """What a transition needs from outside the match."""

    now: int
    game: Game
    past: Round | None = None
    """The round that a write names, if it came before the match's `last_round`."""


class Setup(Struct, frozen=True, gc=False, omit_defaults=True):
    """All that is settled about a match before anybody is seated."""

    rule_set_id: str
    terms: Terms
    keep_seconds: int
    leased: bool = False
    """The rules are kept only for as long as a match needs them."""
    hosting: Hosting | None = None


class Match(Struct, frozen=True, gc=False, kw_only=True, omit_defaults=True):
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
    seats: BySeat[Occupant]
    last_round: Round | None = None
    result: Result | None = None
    leased: bool = False
    hosting: Hosting | None = None
    rematch_of: str | None = None
    offered_by: Seat | None = None

    @classmethod
    def open(cls, match_id: str, setup: Setup, a: Occupant, now: int, invite: str | None = None) -> "Match":
        """A match that waits for seat b."""
        return cls(
            id=match_id,
            rule_set_id=setup.rule_set_id,
            terms=setup.terms,
            keep_seconds=setup.keep_seconds,
            invite_digest=invite and digest(invite),
            version=1,
            status="waiting",
            round=1,
            since=now,
            deadline=now + 1000 * setup.terms.start_seconds,
            seats=BySeat(a, Occupant()),
            leased=setup.leased,
            hosting=setup.hosting and replace(setup.hosting, created=now),
        )

    @classmethod
    def between(cls, match_id: str, setup: Setup, a: Occupant, b: Occupant | Opponent, now: int) -> "Match":
        """A match that starts at once, against a player or a bot."""
        match = cls.open(match_id, setup, a, now)
        if isinstance(b, Occupant):
            return match._starting("b", b, now)
        bot = Bot(b)
        return replace(match, bot=bot)._starting("b", bot.occupant, now)

    def rematch(self, token: str, now: int) -> "Match":
        """Another match, which this seat offers and the other has yet to accept. A bot accepts at once."""
        seat = self.seat_of(token)
        if self.hosting and not self.hosting.rematch:
            raise RematchNotAllowed("This match's host did not allow a rematch")
        if not (self.result and self.seats.a.joined and self.seats.b.joined):
            raise WrongPhase(f"A rematch needs a finished match with both seats taken, and this is {self._standing}")
        hosting = self.hosting and replace(self.hosting, no_show="void", tokens_of=self.hosting.tokens_of or self.id)
        setup = Setup(self.rule_set_id, self.terms, self.keep_seconds, self.leased, hosting)
        a, b = (Occupant(old.name, old.token_digest, player=old.player) for old in (self.seats.a, self.seats.b))
        if self.bot:
            match = Match.between(self.rematch_id, setup, a, self.bot.kind, now)
        else:
            match = replace(Match.open(self.rematch_id, setup, a, now), seats=BySeat(a, b))
            match = match._seat(OTHER[seat], invited=True)
        return replace(match, rematch_of=self.id, offered_by=seat)

    # Transitions.

    def join(self, guest: Applicant, invite: str | None, moment: Moment) -> "Match":
        """A quick match has no invite, and its guests come with none."""
        occupant = Occupant.admitting(guest, self.id, "b")
        if occupant.token_digest == self.seats.b.token_digest:
            self.seats.b.require_same_request(occupant)
            return self
        if (invite and digest(invite)) != self.invite_digest:
            raise WrongInvite("That is not this match's invite", "invite")
        if self.seats.b.token_digest:
            raise SeatTaken("Seat b is taken")
        self._require("waiting", 1)
        return self._starting("b", occupant, moment.now)._next_version()

    def accept(self, token: str, moment: Moment) -> "Match":
        """Start this rematch, if it is still on offer to this seat."""
        seat = self.seat_of(token)
        if self.result or not self.seats[seat].invited:
            return self
        return self._starting(seat, replace(self.seats[seat], invited=False), moment.now)._next_version()

    def commit(self, token: str, number: int, commitment: str, moment: Moment) -> "Match":
        seat, commitment = self.seat_of(token), commitment.lower()
        earlier = self._commitment(seat, number, moment)
        if earlier == commitment:
            return self
        if earlier:
            raise AlreadyCommitted(f"Seat {seat} has already sent another commitment for round {number}", "commitment")
        self._require("committing", number)
        return self.locking(seat, commitment, moment)._next_version()

    def reveal(self, token: str, number: int, reveal: Reveal, moment: Moment) -> "Match":
        return self._open(self.seat_of(token), number, reveal, "revealing", moment)

    def move(self, token: str, number: int, move: str, salt: str | None, spare_salt: str, moment: Moment) -> "Match":
        """Commit and reveal in one call, or hand over the opening of a commitment that was sent before."""
        seat = self.seat_of(token)
        if not self._commitment(seat, number, moment):
            self._require("committing", number)
            moment.game.roster.find(move, "move")
            reveal = Reveal(move, salt or spare_salt)
            commitment = self.commitment_to(seat, number, reveal)
            return self._holding(seat, reveal).locking(seat, commitment, moment)._next_version()
        held = self._held_move(seat, number, moment)
        if held and moment.game.roster.get(move) == moment.game.roster.get(held):
            return self
        if held or not salt:
            cause = "another move" if held else "a commitment, which only its salt can open,"
            raise AlreadyCommitted(f"Seat {seat} has already sent {cause} for round {number}", "move")
        return self._open(seat, number, Reveal(move, salt), "revealing" if self.locked else "committing", moment)

    def resign(self, token: str, moment: Moment) -> "Match":
        return self.resigning(self.seat_of(token), moment)

    def resigning(self, seat: Seat, moment: Moment) -> "Match":
        """With no token, for a player who has withdrawn from the match's tournament."""
        if self.seats[seat].resigned:
            return self
        if self._under_way:
            result = Result(OTHER[seat], "resigned")
        else:
            result = Result(OTHER[seat], "walkover") if self.no_show == "forfeit" else Result("void", "cancelled")
        return self._seat(seat, resigned=True)._cutting_short(result, moment.now)

    def abort(self, moment: Moment) -> "Match":
        aborted = Result("void", "aborted")
        return self if self.result == aborted else self._cutting_short(aborted, moment.now)

    def at(self, now: int, outages: Sequence[Outage] = ()) -> "Match":
        """What time alone does next: give back the time lost to an outage, or else enforce the deadline."""
        if self.deadline is None:
            return self
        if outages and outages[-1][1] > self.since:
            start, end = next(outage for outage in outages if outage[1] > self.since)
            if start < self.deadline:
                # Moving `since` past the outage means that it is given back only once.
                return replace(self, deadline=self.deadline + end - max(start, self.since), since=end)._next_version()
        if now < self.deadline:
            return self
        acted = next((seat for seat in SEATS if self._has_acted(seat)), None)
        if self._under_way:
            result = Result(acted or "void", "timeout")
        else:
            result = Result(acted, "walkover") if acted and self.no_show == "forfeit" else Result("void", "expired")
        return self._cutting_short(result, self.deadline)

    # The steps that an accepted write takes. A bot takes the first two directly, within its opponent's version.

    def locking(self, seat: Seat, commitment: str, moment: Moment) -> "Match":
        match = self._seat(seat, commitment=commitment)
        if not match.locked:
            return match
        return match._entering("revealing", moment.now, self.terms.turn_seconds)._resolving(moment)

    def opening(self, seat: Seat, reveal: Reveal, moment: Moment) -> "Match":
        return self._seat(seat, reveal=reveal)._resolving(moment)

    def _open(self, seat: Seat, number: int, reveal: Reveal, phase: Status, moment: Moment) -> "Match":
        opens = self.commitment_to(seat, number, reveal) == self._commitment(seat, number, moment)
        if opens and (number < self.round or self.seats[seat].reveal):
            return self
        self._require(phase, number)
        if not opens:
            raise CommitmentMismatch(f"This move and salt do not hash to seat {seat}'s commitment for round {number}")
        moment.game.roster.find(reveal.move, "move")
        return (self.opening(seat, reveal, moment) if self.locked else self._holding(seat, reveal))._next_version()

    def _holding(self, seat: Seat, reveal: Reveal) -> "Match":
        return self._seat(seat, reveal=reveal, held=True)

    def _resolving(self, moment: Moment) -> "Match":
        """Decide the round, if both reveals are in."""
        a, b = self.seats.a.reveal, self.seats.b.reveal
        if not (a and b):
            return self
        resolution = moment.game.resolve(a.move, b.move)
        played = Round(
            Play(resolution.a, a.move, a.salt, self.commitment_to("a", self.round, a), self.seats.a.held),
            Play(resolution.b, b.move, b.salt, self.commitment_to("b", self.round, b), self.seats.b.held),
            self.round,
            resolution.outcome,
            resolution.text,
        )
        match = replace(self, last_round=played)
        if played.outcome != "draw":
            match = match._seat(played.outcome, score=self.seats[played.outcome].score + 1)
        if result := self.terms.result(self.round, match.seats.a.score, match.seats.b.score):
            return match._finishing(result, moment.now)
        fresh = BySeat(*(replace(match.seats[seat], commitment=None, reveal=None, held=False) for seat in SEATS))
        match = replace(match, round=self.round + 1, seats=fresh)
        return match._entering("committing", moment.now, self.terms.turn_seconds)

    def _starting(self, seat: Seat, occupant: Occupant, now: int) -> "Match":
        match = replace(self, seats=self.seats.setting(seat, occupant))
        return match._entering("committing", now, self.terms.start_seconds)

    def _entering(self, status: Status, now: int, seconds: int) -> "Match":
        return replace(self, status=status, since=now, deadline=now + 1000 * seconds)

    def _cutting_short(self, result: Result, now: int) -> "Match":
        if self.result:
            raise WrongPhase(f"The match is {self._standing}")
        return self._finishing(result, now)._next_version()

    def _finishing(self, result: Result, now: int) -> "Match":
        return replace(self, status="finished", result=result, since=now, deadline=None)

    def _seat(self, seat: Seat, **changes: object) -> "Match":
        return replace(self, seats=self.seats.setting(seat, replace(self.seats[seat], **changes)))

    def _next_version(self) -> "Match":
        return replace(self, version=self.version + 1)

    # Questions.

    def find_seat(self, token: str) -> Seat | None:
        shown = digest(token)
        return "a" if self.seats.a.token_digest == shown else "b" if self.seats.b.token_digest == shown else None

    def seat_of(self, token: str) -> Seat:
        if seat := self.find_seat(token):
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
    def no_show(self) -> NoShow:
        return self.hosting.no_show if self.hosting else "void"

    @property
    def rematch_id(self) -> str:
        """It follows from the finished match, so two seats that ask at once get the same rematch."""
        return digest(f"rematch:{self.id}:{self.since}")

    @property
    def _under_way(self) -> bool:
        """Until round 1 has both commitments, the two have not both shown that they came to play."""
        return self.round > 1 or self.locked

    @property
    def _standing(self) -> str:
        if self.result:
            return f"finished ({self.result.reason})"
        if self.status == "waiting":
            return f"waiting for seat {OTHER[self.offered_by or 'a']}"
        return f"{self.status} in round {self.round}"

    def _has_acted(self, seat: Seat) -> bool:
        return bool(self.seats[seat].reveal if self.locked else self.seats[seat].commitment)

    def _commitment(self, seat: Seat, number: int, moment: Moment) -> str | None:
        if number == self.round:
            return self.seats[seat].commitment
        play = self._past_play(seat, number, moment)
        return play.commitment if play else None

    def _held_move(self, seat: Seat, number: int, moment: Moment) -> str | None:
        if number == self.round:
            reveal = self.seats[seat].reveal
            return reveal.move if reveal and self.seats[seat].held else None
        play = self._past_play(seat, number, moment)
        return play.move if play and play.held else None

    def _past_play(self, seat: Seat, number: int, moment: Moment) -> Play | None:
        past = self.last_round if self.last_round and self.last_round.round == number else moment.past
        return past[seat] if past else None

    def _require(self, status: Status, number: int) -> None:
        if not self.is_in(status, number):
            raise WrongPhase(f"That needs the match to be {status} in round {number}, and it is {self._standing}")
