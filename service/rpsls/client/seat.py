"""A player's side of the protocol. What always holds:

- A secret is saved before the request that depends on it: the key before a create or join, the move and salt before
  the commitment, the opponent's commitment before the reveal.
- A round has one move and salt, and is revealed under one commitment of the opponent's, however often it is sent.
- Every match that the seat shows has been checked against the seat's own record.
"""

from collections.abc import Callable, Iterator
from math import ceil
from secrets import token_hex
from time import sleep
from typing import Any, TypeVar

from msgspec import Struct, convert

from rpsls.client.checks import check_round, check_seating, check_standing, is_hash
from rpsls.client.errors import ClientError, insist, unverified
from rpsls.client.patience import MAX_HOLD_SECONDS, PAUSE_SECONDS, Query, follow
from rpsls.client.saved import Agreement, Held, Saved, Turn
from rpsls.client.server import Server, match_path
from rpsls.match.commitment import commitment_to
from rpsls.match.rounds import Round
from rpsls.match.seats import OTHER, SEATS, BySeat
from rpsls.match.seats import Seat as Side
from rpsls.match.view import MatchView

# A server that loses its latest writes goes back a round or two, and the seat then plays those rounds as before.
TURNS_KEPT = 16
NO_SCORE = BySeat(0, 0)

T = TypeVar("T")
Save = Callable[[dict[str, Any]], object]


class _Seated(Struct):
    match: MatchView
    seat: Side
    token: str
    invite: str | None = None


class Seat:
    """One player in one match, for one thread at a time. `Client.create`, `join` and `resume` give one."""

    match: MatchView
    """The match as last seen. Its rules, last round, score and result have been checked."""

    def __init__(self, server: Server, state: Saved, save: Save | None) -> None:
        self._server, self._state, self._hook = server, state, save
        self._written: dict[str, Any] | None = None
        self._save()
        if held := state.held:
            match = server.retrying(lambda: server.send(MatchView, "GET", match_path(held.terms.id)))
        else:
            match = server.retrying(self._sit)
        self._game = server.game(self._held.terms.rule_set_id)
        self._accept(match)

    @property
    def side(self) -> Side:
        return self._held.seat

    @property
    def invite(self) -> str | None:
        """What a friend needs to join. None for seat b, in a quick match and against a bot."""
        return self._held.invite

    @property
    def invite_link(self) -> str | None:
        """The invite as a link, which a browser and `rpsls play` both open."""
        return self.invite and f"{self._server.url}/#match={self.match.id}&invite={self.invite}"

    @property
    def moves(self) -> list[str]:
        return list(self._game.names)

    @property
    def pending(self) -> str | None:
        """The move of a round that was begun and not finished. `play(seat.pending)` finishes it."""
        turns = self._state.turns
        return turns[-1].move if turns and not turns[-1].score and not self.match.result else None

    @property
    def saved(self) -> dict[str, Any]:
        """Plain JSON for `Client.resume`. It holds secrets."""
        return self._state.document()

    def play(self, move: str) -> Round | None:
        """Play one round, waiting for the opponent as needed. None if the match ends first, as by a timeout."""
        turn, fresh = self._choose(move), False

        def step() -> None:
            nonlocal fresh
            was_fresh, version, fresh = fresh, self.match.version, False
            self._advance(was_fresh)
            if was_fresh and self.match.version == version:
                sleep(PAUSE_SECONDS)
            fresh = True

        while not turn.score and not self.match.result:
            self._retrying(step)
        return self.match.last_round if turn.score else None

    def resign(self) -> MatchView:
        """Give up, unless the match is over already."""
        if not self.match.result:
            self._retrying(lambda: self._write("POST", "/resign"))
        return self.match

    def watch(self) -> Iterator[MatchView]:
        """Like `Client.watch`, but each match is checked and becomes `seat.match`."""
        return follow(lambda query: self._send("GET", "", query))

    def _choose(self, typed: str) -> Turn:
        position, turns = self._game.roster.get(typed), self._state.turns
        if position is None:
            raise ClientError("unknown-move", self._game.roster.explain_unknown(typed), "move")
        if self.match.result:
            raise ClientError("wrong-phase", "The match is finished")
        move = self._game.names[position]
        if self.pending not in (None, move):
            detail = f"{self.pending} is already chosen for this round. Play it again to go on"
            raise ClientError("move-pending", detail)
        if not self.pending:
            turns.append(Turn(turns[-1].round + 1 if turns else 1, move, token_hex(16)))
            del turns[:-TURNS_KEPT]
        return turns[-1]

    def _advance(self, fresh: bool) -> None:
        """Do whatever the match lacks from this seat, which after lost writes may belong to an earlier round.

        A reveal needs a `fresh` match, since the opponent's commitment may have changed while a request was failing.
        """
        match, mine = self.match, self.match.seats[self.side]
        # Short enough that a connection which has gone dead is noticed within the turn.
        hold = {"wait": min(ceil(match.turn_seconds / 3), MAX_HOLD_SECONDS)}
        self._save()
        if match.status == "waiting" and self.side == "b" and self._state.request:
            self._accept(self._sit())
        elif match.status == "committing" and not mine.committed:
            body = {"commitment": self._commitment(self._turn(match.round))}
            self._write("PUT", f"/rounds/{match.round}/commitment", hold, body)
        elif match.status == "revealing" and not mine.revealed and fresh:
            turn = self._lock(self._turn(match.round))
            self._write("PUT", f"/rounds/{match.round}/reveal", hold, {"move": turn.move, "salt": turn.salt})
        else:
            self._send("GET", "", {"after": match.version, **hold} if fresh else None)

    def _lock(self, turn: Turn) -> Turn:
        mine, theirs = (self.match.seats[seat].commitment for seat in (self.side, OTHER[self.side]))
        insist(mine == self._commitment(turn), f"Round {turn.round} lacks this seat's commitment")
        insist(is_hash(theirs), f"Round {turn.round} lacks the opponent's commitment")
        turn.opponent_commitment = turn.opponent_commitment or theirs
        insist(turn.opponent_commitment == theirs, f"The opponent's commitment for round {turn.round} has changed")
        self._save()
        return turn

    def _sit(self) -> MatchView:
        """Ask for the seat. The key makes it safe to ask again, whether the reply was lost or the write."""
        request = self._state.request
        assert request
        path = "/v1/matches" if request.match_id is None else f"{match_path(request.match_id)}/join"
        seated = self._server.send(_Seated, "POST", path, body=request.body, headers={"Idempotency-Key": request.key})
        check_seating(request, seated.match, seated.seat)
        self._state.held = self._state.held or Held(seated.seat, seated.token, seated.invite, _terms(seated.match))
        return seated.match

    def _write(self, method: str, path: str, query: Query | None = None, body: object = None) -> None:
        try:
            self._send(method, path, query, body)
        except ClientError as error:
            if error.code != "wrong-phase":
                raise
            self._send("GET", "")

    def _send(self, method: str, path: str, query: Query | None = None, body: object = None) -> MatchView:
        if self.match.result:
            return self.match
        path, headers = match_path(self.match.id) + path, {"Authorization": f"Bearer {self._held.token}"}
        try:
            match = self._server.send(MatchView, method, path, query, body, headers, slack=5)
        except ClientError as error:
            if error.code not in ("unknown-match", "wrong-token") or not self._state.request:
                raise
            self._sit()
            match = self._server.send(MatchView, method, path, query, body, headers, slack=5)
        self._accept(match)
        return match

    def _accept(self, match: MatchView) -> None:
        insist(_terms(match) == self._held.terms, "The match's id, rules or terms have changed")
        played = match.last_round
        score = self._score_after(match, played) if played else NO_SCORE
        check_standing(match, score)
        if played:
            self._turn(played.round).score, self._state.request = score, None
        self.match = match
        self._save()

    def _score_after(self, match: MatchView, played: Round) -> BySeat[int]:
        turn = self._turn(played.round)
        for seat in SEATS:
            kept = self._commitment(turn) if seat == self.side else turn.opponent_commitment
            insist(played[seat].commitment == kept, f"Round {turn.round} has another commitment for seat {seat}")
        check_round(match, self._game, played)
        if turn.score:
            return turn.score
        before = (turn.round > 1 and self._turn(turn.round - 1).score) or NO_SCORE
        return BySeat(before.a + (played.outcome == "a"), before.b + (played.outcome == "b"))

    def _turn(self, number: int) -> Turn:
        for turn in self._state.turns:
            if turn.round == number:
                return turn
        raise unverified(f"This copy of the seat has no record of round {number}")

    def _commitment(self, turn: Turn) -> str:
        terms = self._held.terms
        return commitment_to(terms.id, terms.rule_set_id, turn.round, self.side, turn.salt, turn.move)

    def _retrying(self, attempt: Callable[[], T]) -> T:
        deadline = self.match.deadline or self.match.server_time
        return self._server.retrying(attempt, (deadline - self.match.server_time).total_seconds())

    def _save(self) -> None:
        """A save that fails is tried again before the next request."""
        if self._hook and (document := self.saved) != self._written:
            self._hook(self.saved)
            self._written = document

    @property
    def _held(self) -> Held:
        assert self._state.held
        return self._state.held


def _terms(match: MatchView) -> Agreement:
    return convert(match, Agreement, from_attributes=True)
