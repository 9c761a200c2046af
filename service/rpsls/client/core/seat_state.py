"""What a seat knows for itself, against which it checks every match that it is shown. What always holds:

- A round has one move and salt, and is revealed under one commitment of the opponent's, however often it is sent.
- `match` has passed every check, and the first result that it has is final.
"""

from collections.abc import Sequence
from secrets import token_hex

from rpsls.client.core.checks import check_round, check_scoreline, check_terms, is_hash
from rpsls.client.core.saved import Agreement, Choice, Saved, Ticket
from rpsls.client.errors import ClientError, insist, unverified
from rpsls.match.commitment import commitment_to
from rpsls.match.rounds import Round
from rpsls.match.scoring import Scoreline, millionths
from rpsls.match.seats import OTHER, BySeat
from rpsls.match.view import MatchView
from rpsls.rules.document import UNIT
from rpsls.rules.game import Game

# A server that loses its latest writes goes back a round or two, and the seat then plays those rounds as before.
ROUNDS_KEPT = 16


class SeatState:
    match: MatchView

    def __init__(self, saved: Saved, ticket: Ticket, game: Game) -> None:
        self.saved, self.ticket, self.game = saved, ticket, game
        self._terms = check_terms(ticket.terms, game)

    def choose(self, typed: str, held: bool) -> Choice:
        """The choice for the coming round, which is the pending one if there is one."""
        position = self.game.rosters[self.side].get(typed)
        if position is None:
            raise ClientError("unknown-move", self.game.explain_unknown(self.side, typed), "move")
        if self.match.result:
            raise ClientError("wrong-phase", "The match is finished")
        if self.moved_elsewhere:
            raise ClientError("already-committed", "This seat has already moved in this round")
        move = self.game.rosters[self.side].names[position]
        choice = self.pending or self._begin(move, token_hex(16))
        if choice.move != move:
            raise ClientError("move-pending", f"{choice.move} is already chosen for this round. Play it again to go on")
        choice.held |= held and not choice.opponent_commitment
        return choice

    def lock(self, choice: Choice) -> None:
        """Keep the opponent's commitment, which must come before a reveal."""
        seat = self.ticket.seat
        mine, theirs = self.match.seats[seat].commitment, self.match.seats[OTHER[seat]].commitment
        insist(mine == self.commitment(choice), f"Round {choice.round} lacks this seat's commitment")
        insist(is_hash(theirs), f"Round {choice.round} lacks the opponent's commitment")
        choice.opponent_commitment = choice.opponent_commitment or theirs
        insist(choice.opponent_commitment == theirs, f"The opponent's commitment for round {choice.round} has changed")

    def accept(self, match: MatchView, missed: Sequence[Round], delivered: Choice | None) -> None:
        """`missed` are the rounds since the last that was counted, if others may have played them.

        Such a round replaces this copy's own choice, unless the server is known to have taken that choice.
        """
        insist(Agreement.of(match) == self.ticket.terms, "The match's id, rules or terms have changed")
        for played in missed:
            choice = self.find(played.round)
            if choice and not (choice.opponent_commitment or choice is delivered or self._is_own(played, choice)):
                self.saved.choices = [kept for kept in self.saved.choices if kept is not choice]
            if played.round > self._last_chosen:
                self._begin(played[self.ticket.seat].move_as_sent, played[self.ticket.seat].salt).held = True
            if self.find(played.round):
                self._count(played, self._scoreline_after(played))
        scoreline = self._scoreline_after(match.last_round) if match.last_round else Scoreline()
        check_scoreline(match, self.game, self._terms, scoreline)
        if match.last_round:
            self._count(match.last_round, scoreline)
        self.match = match

    def check(self, played: Round) -> None:
        """A finished round follows the rules, and agrees with whatever this seat has kept of it."""
        seat = self.ticket.seat
        theirs = played[OTHER[seat]]
        if choice := self.find(played.round):
            differs = f"Round {played.round} has another commitment for seat"
            insist(self._is_own(played, choice), f"{differs} {seat}")
            kept = choice.opponent_commitment or (choice.held and theirs.commitment)
            insist(theirs.commitment == kept, f"{differs} {OTHER[seat]}")
        check_round(self.ticket.terms, self.game, played)

    def commitment(self, choice: Choice) -> str:
        terms = self.ticket.terms
        return commitment_to(terms.id, terms.rule_set_id, choice.round, self.ticket.seat, choice.salt, choice.move)

    def find(self, number: int) -> Choice | None:
        return next((choice for choice in self.saved.choices if choice.round == number), None)

    def is_superseded(self, choice: Choice) -> bool:
        """Whether another holder of the token moved first, so that this choice was dropped."""
        return not choice.score and self.find(choice.round) is not choice

    @property
    def side(self) -> int:
        """This seat's side in the round that it is playing, which after lost writes is later than the match's."""
        following = self._last_chosen if self.pending or self.match.result else self._last_chosen + 1
        return self._terms.side(self.ticket.seat, max(self.match.round, following))

    @property
    def pending(self) -> Choice | None:
        last = self.find(self._last_chosen)
        return last if last and not last.score and not self.match.result else None

    @property
    def moved_elsewhere(self) -> bool:
        return self.match.seats[self.ticket.seat].committed and not self.find(self.match.round)

    @property
    def last_counted(self) -> int:
        return max((choice.round for choice in self.saved.choices if choice.score), default=0)

    @property
    def _last_chosen(self) -> int:
        return self.saved.choices[-1].round if self.saved.choices else 0

    def _is_own(self, played: Round, choice: Choice) -> bool:
        mine = played[self.ticket.seat]
        # The server takes the same held move from two holders of a token, and keeps the first one's salt.
        return mine.commitment == self.commitment(choice) or (choice.held and mine.move == choice.move)

    def _begin(self, move: str, salt: str) -> Choice:
        choice = Choice(self._last_chosen + 1, move, salt, None, None)
        self.saved.choices = [*self.saved.choices, choice][-ROUNDS_KEPT:]
        return choice

    def _scoreline_after(self, played: Round) -> Scoreline:
        choice = self._require(played.round)
        self.check(played)
        if choice.score:
            return self._counted(choice)
        before = self._counted(self._require(choice.round - 1)) if choice.round > 1 else Scoreline()
        return before.after(played.outcome, played.weight)

    def _counted(self, choice: Choice) -> Scoreline:
        if not (score := choice.score):
            raise unverified(f"This copy of the seat never saw the end of round {choice.round}")
        if total := choice.total:
            return Scoreline(choice.round, score, BySeat(millionths(total.a), millionths(total.b)))
        return Scoreline.even(choice.round, score, self.game)

    def _count(self, played: Round, scoreline: Scoreline) -> None:
        choice = self._require(played.round)
        if not choice.score:
            self.saved.unreported = self.saved.unreported or choice.round
        choice.score, choice.total = scoreline.score, BySeat(scoreline.total.a / UNIT, scoreline.total.b / UNIT)
        choice.opponent_commitment = played[OTHER[self.ticket.seat]].commitment
        self.saved.application = None

    def _require(self, number: int) -> Choice:
        if choice := self.find(number):
            return choice
        raise unverified(f"This copy of the seat has no record of round {number}")
