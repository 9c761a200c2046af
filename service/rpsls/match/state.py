"""Every transition of a match.

    waiting --join or accept--> committing --both commit--> revealing --both reveal--> committing, or finished

A deadline, a resignation or its host finishes a match from any status. What always holds:

- A match is a value. A transition returns the next one, with `version` raised by one, or raises a refusal.
- A write that was accepted before returns the same match, in whatever round or status it comes again.
- A write is checked in this order: token, replay, deadline, phase, hash, move. The deadline is checked by `at`, which
  the caller applies and saves first, so that a late write meets a finished match.
- A held move counts as a commitment until both commitments are in, and as a reveal from then on.
- A seat that acted in round 1, and was then kept waiting for longer than a turn, may have left. The phase of its next
  action lasts `start_seconds`, until it acts. Only its opponent's lateness earns this, so no seat can give itself time.
- A finished match never changes.

Times are milliseconds since the epoch.
"""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from rpsls.match.commitment import Reveal, commitment_to
from rpsls.match.credentials import Applicant, digest
from rpsls.match.hosting import Hosting, NoShow
from rpsls.match.occupants import Bot, Occupant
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
from rpsls.match.scoring import Result, Scoreline
from rpsls.match.seats import OTHER, SEATS, BySeat, Seat
from rpsls.match.terms import Status, Terms
from rpsls.rules.game import Game

SideNames = tuple[str | None, str | None]
NO_SIDES: SideNames = (None, None)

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
    side_names: SideNames = NO_SIDES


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
    nonce: str = ""
    """Goes into the tokens and the invite of a match that has no host."""
    side_names: SideNames = NO_SIDES
    """The game's. They are kept here so that a match can be shown without its rules."""
    excused: Seat | None = None
    """The seat that was kept waiting, for which this phase lasts longer than a turn."""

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
            side_names=setup.side_names,
        )

    @classmethod
    def between(cls, match_id: str, setup: Setup, a: Occupant, b: Occupant | Bot, now: int) -> "Match":
        """A match that starts at once, against a player or a bot."""
        match = cls.open(match_id, setup, a, now)
        if isinstance(b, Occupant):
            return match._starting("b", b, now)
        return replace(match, bot=b)._starting("b", b.occupant, now)

    def rematch(self, token: str, now: int) -> "Match":
        """Another match, which this seat offers and the other has yet to accept. A bot accepts at once.

        An offer that ended unaccepted has a rematch too, which is how the same two offer again.
        """
        seat = self.seat_of(token)
        if self.hosting and not self.hosting.rematch:
            raise RematchNotAllowed("This match's host did not allow a rematch")
        if not (self.result and (self.seats.b.joined or self.rematch_of)):
            raise WrongPhase(f"A rematch needs a finished match with both seats taken, and this is {self._progress}")
        hosting = self.hosting and replace(self.hosting, no_show="void", tokens_of=self.hosting.tokens_of or self.id)
        setup = Setup(self.rule_set_id, self.terms, self.keep_seconds, self.leased, hosting, self.side_names)
        a, b = (Occupant(old.name, old.token_digest, player=old.player) for old in (self.seats.a, self.seats.b))
        if self.bot:
            match = Match.between(self.rematch_id, setup, a, Bot(self.bot.kind, moves=self.bot.moves), now)
        else:
            match = replace(Match.open(self.rematch_id, setup, a, now), seats=BySeat(a, b))
            match = match._seat(OTHER[seat], invited=True)
        return replace(match, rematch_of=self.id, offered_by=seat)

    # Transitions.

    def join(self, guest: Applicant, invite: str | None, moment: Moment) -> "Match":
        """A quick match has no invite, and its guests come with none."""
        occupant = Occupant.admitting(guest.under(self.nonce), self.id, "b")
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
        game, side = moment.game, self.terms.side(seat, number)
        if not self._commitment(seat, number, moment):
            self._require("committing", number)
            game.find(side, move, "move")
            reveal = Reveal(move, salt or spare_salt)
            commitment = self.commitment_to(seat, number, reveal)
            return self._holding(seat, reveal).locking(seat, commitment, moment)._next_version()
        held = self._held_move(seat, number, moment)
        if held and game.rosters[side].get(move) == game.rosters[side].get(held):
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
        match = self._acting(seat, moment.now, commitment=commitment)
        return match._next_phase("revealing", moment.now)._resolving(moment) if match.locked else match

    def opening(self, seat: Seat, reveal: Reveal, moment: Moment) -> "Match":
        return self._acting(seat, moment.now, reveal=reveal)._resolving(moment)

    def _open(self, seat: Seat, number: int, reveal: Reveal, phase: Status, moment: Moment) -> "Match":
        opens = self.commitment_to(seat, number, reveal) == self._commitment(seat, number, moment)
        if opens and (number < self.round or self.seats[seat].reveal):
            return self
        self._require(phase, number)
        if not opens:
            raise CommitmentMismatch(f"This move and salt do not hash to seat {seat}'s commitment for round {number}")
        moment.game.find(self.terms.side(seat, number), reveal.move, "move")
        return (self.opening(seat, reveal, moment) if self.locked else self._holding(seat, reveal))._next_version()

    def _holding(self, seat: Seat, reveal: Reveal) -> "Match":
        return self._seat(seat, reveal=reveal, held=True)

    def _acting(self, seat: Seat, now: int, **changes: object) -> "Match":
        match = self._seat(seat, acted_at=now if self.round == 1 else None, **changes)
        if seat != self.excused:
            return match
        # The long deadline was for this seat alone, so the other now has a turn at most.
        deadline = min(self.deadline or now, now + 1000 * self.terms.turn_seconds)
        return replace(match, excused=None, since=now, deadline=deadline)

    def _resolving(self, moment: Moment) -> "Match":
        """Decide the round, if both reveals are in."""
        a, b = self.seats.a, self.seats.b
        if not (a.reveal and b.reveal):
            return self
        played = self.round_of(moment.game, self.round, a.reveal, b.reveal, BySeat(a.held, b.held))
        scoreline = self.scoreline.after(played.outcome, played.weight)
        a = replace(a, score=scoreline.score.a, total=scoreline.total.a)
        b = replace(b, score=scoreline.score.b, total=scoreline.total.b)
        if result := self.terms.result(scoreline, moment.game):
            return replace(self, last_round=played, seats=BySeat(a, b))._finishing(result, moment.now)
        fresh = BySeat(*(replace(each, commitment=None, reveal=None, held=False) for each in (a, b)))
        return replace(self, last_round=played, round=self.round + 1, seats=fresh)._next_phase("committing", moment.now)

    def _next_phase(self, status: Status, now: int) -> "Match":
        turn, start = self.terms.turn_seconds, self.terms.start_seconds
        for seat in SEATS:
            if self._was_kept_waiting(seat, now):
                return replace(self._entering(status, now, max(turn, start)), excused=seat)
        return self._entering(status, now, turn)

    def _starting(self, seat: Seat, occupant: Occupant, now: int) -> "Match":
        match = replace(self, seats=self.seats.setting(seat, occupant))
        return match._entering("committing", now, self.terms.start_seconds)

    def _entering(self, status: Status, now: int, seconds: int) -> "Match":
        return replace(self, status=status, since=now, deadline=now + 1000 * seconds)

    def _cutting_short(self, result: Result, now: int) -> "Match":
        if self.result:
            raise WrongPhase(f"The match is {self._progress}")
        return self._finishing(result, now)._next_version()

    def _finishing(self, result: Result, now: int) -> "Match":
        seats = BySeat(replace(self.seats.a, acted_at=None), replace(self.seats.b, acted_at=None))
        return replace(self, status="finished", result=result, since=now, deadline=None, seats=seats, excused=None)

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

    def side_name(self, seat: Seat, number: int) -> str | None:
        return self.side_names[self.terms.side(seat, number)]

    def round_of(self, game: Game, number: int, a: Reveal, b: Reveal, held: BySeat[bool]) -> Round:
        """A finished round, worked out from its two reveals."""
        resolution = game.resolve(a.move, b.move, self.terms.side("a", number))
        return Round(
            self._play("a", number, resolution.a, a, held.a),
            self._play("b", number, resolution.b, b, held.b),
            number,
            resolution.outcome,
            resolution.text,
            resolution.weight,
        )

    def is_in(self, status: Status, number: int) -> bool:
        return self.status == status and self.round == number

    @property
    def locked(self) -> bool:
        """Whether both commitments of the current round are in."""
        return bool(self.seats.a.commitment and self.seats.b.commitment)

    @property
    def scoreline(self) -> Scoreline:
        a, b, rounds = self.seats.a, self.seats.b, self.last_round.round if self.last_round else 0
        return Scoreline(rounds, BySeat(a.score, b.score), BySeat(a.total, b.total))

    @property
    def expires_at(self) -> int:
        return (self.deadline or self.since) + 1000 * self.keep_seconds

    @property
    def no_show(self) -> NoShow:
        return self.hosting.no_show if self.hosting else "void"

    @property
    def cancelled_by(self) -> Seat | None:
        if self.result and self.result.reason == "cancelled":
            return next((seat for seat in SEATS if self.seats[seat].resigned), None)
        return None

    @property
    def rematch_id(self) -> str:
        """It follows from the finished match, so two seats that ask at once get the same rematch."""
        return digest(f"rematch:{self.id}:{self.since}")

    @property
    def _under_way(self) -> bool:
        """Until round 1 has both commitments, the two have not both shown that they came to play."""
        return self.round > 1 or self.locked

    @property
    def _progress(self) -> str:
        if self.result:
            return f"finished ({self.result.reason})"
        if self.status == "waiting":
            return f"waiting for seat {OTHER[self.offered_by or 'a']}"
        return f"{self.status} in round {self.round}"

    def _has_acted(self, seat: Seat) -> bool:
        return bool(self.seats[seat].reveal if self.locked else self.seats[seat].commitment)

    def _was_kept_waiting(self, seat: Seat, now: int) -> bool:
        acted_at = self.seats[seat].acted_at
        return acted_at is not None and now - acted_at > 1000 * self.terms.turn_seconds and not self._has_acted(seat)

    def _play(self, seat: Seat, number: int, move: str, reveal: Reveal, held: bool) -> Play:
        commitment = self.commitment_to(seat, number, reveal)
        return Play(move, reveal.move, reveal.salt, commitment, held, self.side_name(seat, number))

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
            raise WrongPhase(f"That needs the match to be {status} in round {number}, and it is {self._progress}")
