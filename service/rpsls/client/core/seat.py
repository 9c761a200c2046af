"""A player's side of the protocol. What always holds:

- A secret is saved before the request that depends on it: the key before a create or join, the move and salt before
  the commitment, the opponent's commitment before the reveal.
- Each step sends whatever the match lacks from this seat, so a call that failed or was cancelled can be made again.
- Under asyncio a seat's calls may overlap, so nothing that was read before an effect is trusted after it.
"""

from collections.abc import Callable
from math import ceil, inf
from time import monotonic
from typing import Any, Literal, Self, TypeAlias

from msgspec.structs import asdict, replace

from rpsls.client.core.checks import check_seating, is_hash
from rpsls.client.core.connection import ApiRequest, Connection, bearer, route
from rpsls.client.core.effects import Call, Sleep, Steps, Stream
from rpsls.client.core.retry import MAX_WAIT_SECONDS, PAUSE_SECONDS, follow, poll
from rpsls.client.core.saved import FORMAT, Agreement, Application, Choice, Saved, Ticket
from rpsls.client.core.seat_state import SeatState
from rpsls.client.errors import ClientError, insist
from rpsls.match.replies import Opened, Seated
from rpsls.match.rounds import Round
from rpsls.match.transcript import Transcript
from rpsls.match.view import MatchView

Save: TypeAlias = Callable[[dict[str, Any]], object]
Write: TypeAlias = Literal["commitment", "reveal", "move"]


class SeatCore:
    state: SeatState

    def __init__(self, connection: Connection, saved: Saved, save: Save | None) -> None:
        self._connection, self._saved, self._hook = connection, saved, save
        self._written: dict[str, Any] | None = None
        self._deadline = inf
        # The choice whose opening the server is known to hold, which the match does not show.
        self._delivered: Choice | None = None

    @classmethod
    def open(cls, connection: Connection, saved: Saved, save: Save | None) -> Steps[Self]:
        seat = cls(connection, saved, save)
        yield from seat._save()
        if saved.ticket:
            match = yield from connection.call(
                MatchView, ApiRequest("GET", route("/v1/matches/{}", saved.ticket.terms.id))
            )
        else:
            match = yield from connection.retrying(seat._apply)
        return (yield from seat._begin(match))

    @classmethod
    def given(cls, connection: Connection, ticket: Ticket, match: MatchView, save: Save | None) -> Steps[Self]:
        """A seat that needs no create or join."""
        return cls(connection, Saved(FORMAT, connection.url, None, ticket, []), save)._begin(match)

    def play(self, move: str, *, held: bool = False) -> Steps[Round | None]:
        """Play one round, waiting for the opponent as needed. None if the match ends first, as by a timeout.

        A `held` move goes in one call: the server keeps it and reveals it, and this seat trusts it to.
        """
        choice = self.state.choose(move, held)
        # Short enough that a connection which has gone dead is noticed within the turn.
        wait = min(ceil(self._match.turn_seconds / 3), MAX_WAIT_SECONDS)
        yield from self._advance_until(lambda _: choice.score or self.state.is_superseded(choice), wait)
        self._require_kept(choice)
        if not choice.score:
            return None
        played, *_ = yield from self._rounds_from(choice.round, self._match)
        yield from self._mark_reported(choice.round)
        return played

    def submit(self, move: str, *, held: bool = False) -> Steps[MatchView]:
        """Send a move without waiting for the opponent. Unless it is `held`, `catch_up` must reveal it in time."""
        choice = self.state.choose(move, held)
        yield from self._settle()
        self._require_kept(choice)
        return self._match

    def catch_up(self) -> Steps[list[Round]]:
        """Send whatever the match lacks from this seat, and give the rounds since `play` or this last gave one."""
        yield from self._settle()
        if not self._saved.unreported:
            return []
        rounds = yield from self._rounds_from(self._saved.unreported, self._match)
        if rounds:
            yield from self._mark_reported(rounds[-1].round)
        return rounds

    def hand_over(self) -> Steps[MatchView]:
        """Give the server the pending move, if there is one, to reveal while this seat is away."""
        if choice := self.state.pending:
            yield from self.submit(choice.move, held=True)
        return self._match

    @property
    def handed_over(self) -> bool:
        choice = self.state.pending
        return bool(choice and choice is self._delivered and self._match.seats[self.state.ticket.seat].committed)

    def share(self) -> Steps[None]:
        """From now on, accept rounds that were played elsewhere. Call it before giving out the token or the link."""
        self.state.ticket.shared = True
        return self._save()

    def resign(self) -> Steps[MatchView]:
        """Give up, unless the match is over already."""
        yield from self._connection.retrying(lambda: self._write(ApiRequest("POST", "/resign")), self._deadline)
        return self._match

    def watch(self) -> Stream[MatchView]:
        """Like the client's `watch`, but each match is checked and becomes `seat.match`."""
        return follow(self._look)

    def rematch(self, save: Save | None) -> Steps["SeatCore"]:
        ticket = self.state.ticket
        seated = yield from self._connection.call(Seated, self._authorised(ApiRequest("POST", "/rematch")))
        check_seating(asdict(ticket.terms) | {"id": None, "rematch_of": ticket.terms.id}, seated.match)
        insist(seated.seat == ticket.seat, "This is the wrong seat")
        ticket = replace(ticket, invite=None, terms=Agreement.of(seated.match))
        return (yield from self.given(self._connection, ticket, seated.match, save))

    def find_rematch(self, *, wait: float = 0) -> Steps[MatchView | None]:
        """The rematch that either seat has offered, or None if there is none after `wait` seconds."""
        return find_rematch(self._connection, self._authorised(ApiRequest("GET", "/rematch")), wait)

    # Moving the match on.

    def _require_kept(self, choice: Choice) -> None:
        if self.state.is_superseded(choice):
            raise ClientError("already-committed", f"This seat had already moved in round {choice.round}")

    def _settle(self) -> Steps[None]:
        return self._advance_until(lambda fresh: fresh and not (self._is_unseated or self._owed), wait=0)

    def _advance_until(self, done: Callable[[bool], object], wait: int) -> Steps[None]:
        """`done` is told whether the match is fresh, which is to say that the last request was answered."""
        fresh = False

        def attempt() -> Steps[None]:
            nonlocal fresh
            was_fresh, version, fresh = fresh, self._match.version, False
            yield from self._advance(was_fresh, wait)
            if was_fresh and self._match.version == version and not done(True):
                yield Sleep(PAUSE_SECONDS)
            fresh = True

        while not done(fresh) and not self._match.result:
            yield from self._connection.retrying(attempt, self._deadline)

    def _advance(self, fresh: bool, wait: int) -> Steps[None]:
        choice, owed = self.state.find(self._match.round), self._owed
        if choice and owed == "reveal":
            # The opponent's commitment may have changed while a request was failing.
            if fresh:
                self.state.lock(choice)
            else:
                owed = None
        yield from self._save()
        if self._is_unseated:
            yield from self._accept((yield from self._apply()), self._match)
        elif choice and owed:
            yield from self._put(owed, choice, wait)
        elif fresh:
            yield from self._look(self._match.version, wait)
        else:
            yield from self._look()

    @property
    def _owed(self) -> Write | None:
        """What the match lacks from this seat, which after lost writes may belong to an earlier round."""
        match = self._match
        choice, mine = self.state.find(match.round), match.seats[self.state.ticket.seat]
        if not choice or mine.revealed or match.status == "waiting":
            return None
        if choice.held and not choice.opponent_commitment:
            return None if mine.committed and self._delivered is choice else "move"
        if match.status == "revealing":
            return "reveal"
        return None if mine.committed else "commitment"

    @property
    def _is_unseated(self) -> bool:
        """Whether the server has lost this seat's join."""
        return self._match.status == "waiting" and self.state.ticket.seat == "b" and bool(self._saved.application)

    def _put(self, part: Write, choice: Choice, wait: int) -> Steps[None]:
        opening = {"move": choice.move, "salt": choice.salt}
        body = {"commitment": self.state.commitment(choice)} if part == "commitment" else opening
        try:
            yield from self._write(ApiRequest("PUT", f"/rounds/{choice.round}/{part}", body, wait=wait))
        except ClientError as error:
            if error.code not in ("already-committed", "commitment-mismatch") or not self.state.ticket.shared:
                raise
            self._saved.choices = [kept for kept in self._saved.choices if kept is not choice]
            yield from self._look()
            detail = f"This seat had already moved in round {choice.round}"
            raise ClientError("already-committed", detail, status=error.status) from error
        if part == "move":
            self._delivered = choice

    # Requests.

    def _apply(self) -> Steps[MatchView]:
        """Ask for the seat. The key makes it safe to ask again, whether the reply was lost or the write."""
        application = self._saved.application
        assert application
        shape = Opened if application.match_id is None else Seated
        seated = yield from self._connection.send(shape, _request_for(application))
        asked = application.body | {"id": application.match_id}
        if not is_hash(asked.get("rule_set_id")):
            # A preset's name means whatever the server says that it does.
            asked["rule_set_id"] = None
        check_seating(asked, seated.match)
        insist(asked.get("pool") or seated.seat == ("b" if application.match_id else "a"), "This is the wrong seat")
        invite = seated.invite if isinstance(seated, Opened) else None
        ticket = Ticket(seated.seat, seated.token, invite, Agreement.of(seated.match))
        self._saved.ticket = self._saved.ticket or ticket
        return seated.match

    def _look(self, after: int | None = None, wait: int = 0) -> Steps[MatchView]:
        return self._send(ApiRequest("GET", "", query={"after": after}, wait=wait))

    def _write(self, request: ApiRequest) -> Steps[None]:
        try:
            yield from self._send(request)
        except ClientError as error:
            if error.code != "wrong-phase":
                raise
            yield from self._look()

    def _send(self, request: ApiRequest) -> Steps[MatchView]:
        before, request = self._match, replace(self._authorised(request), slack=5)
        if before.result:
            return before
        try:
            match = yield from self._connection.send(MatchView, request)
        except ClientError as error:
            if error.code not in ("unknown-match", "wrong-token") or not self._saved.application:
                raise
            yield from self._apply()
            match = yield from self._connection.send(MatchView, request)
        yield from self._accept(match, before)
        return self._match

    def _authorised(self, request: ApiRequest) -> ApiRequest:
        """The request, with its path taken as relative to the match's."""
        ticket = self.state.ticket
        path = route("/v1/matches/{}", ticket.terms.id) + request.path
        return replace(request, path=path, headers=bearer(ticket.token))

    # Keeping the state.

    def _begin(self, match: MatchView) -> Steps[Self]:
        ticket = self._saved.ticket
        assert ticket
        self.state = SeatState(self._saved, ticket, (yield from self._connection.game(ticket.terms.rule_set_id)))
        yield from self._accept(match, None)
        return self

    def _accept(self, match: MatchView, before: MatchView | None) -> Steps[None]:
        """`before` is the match as it stood when this one was asked for."""
        shared = self.state.ticket.shared
        missed = (yield from self._rounds_from(self.state.last_counted + 1, match)) if shared else []
        # A reply that was overtaken by another is not a sign of lost writes.
        if before and self._match is not before and (self._match.result or match.version < self._match.version):
            return
        self.state.accept(match, missed, self._delivered)
        self._deadline = monotonic() + ((match.deadline or match.server_time) - match.server_time).total_seconds()
        yield from self._save()

    def _rounds_from(self, first: int, match: MatchView) -> Steps[list[Round]]:
        """Only the last finished round is in the match, and earlier ones take a transcript."""
        last = match.last_round
        if not last or last.round < first:
            return []
        if last.round == first:
            return [last]
        transcript = yield from self._connection.call(Transcript, self._authorised(ApiRequest("GET", "/transcript")))
        rounds = [*transcript.rounds[first - 1 : last.round - 1], last]
        for number, played in enumerate(rounds, first):
            insist(played.round == number, f"The transcript lacks round {number}")
            self.state.check(played)
        return rounds

    def _mark_reported(self, number: int) -> Steps[None]:
        before = self._saved.unreported
        self._saved.unreported = number + 1 if self.state.last_counted > number else None
        try:
            yield from self._save()
        except BaseException:
            # The caller never gets these rounds, so the next `catch_up` must give them.
            self._saved.unreported = before
            raise

    def _save(self) -> Steps[None]:
        """A save that fails is tried again before the next request."""
        if self._hook and (document := self._saved.document()) != self._written:
            self._written = None
            yield Call(self._hook, (self._saved.document(),))
            self._written = document

    @property
    def _match(self) -> MatchView:
        return self.state.match


def find_rematch(connection: Connection, request: ApiRequest, seconds: float) -> Steps[MatchView | None]:
    def ask(wait: int) -> Steps[MatchView | None]:
        try:
            return (yield from connection.call(MatchView, replace(request, wait=wait)))
        except ClientError as error:
            if error.code != "no-rematch":
                raise
            return None

    return poll(ask, bool, seconds)


def _request_for(application: Application) -> ApiRequest:
    path = "/v1/matches" if application.match_id is None else route("/v1/matches/{}/join", application.match_id)
    return ApiRequest("POST", path, application.body, {"Idempotency-Key": application.key})
