"""How rounds add up to a result. The state machine, the verifier and the Python client all count with this.

web/rpsls.js has its own copy, which web/scorings.json holds to this one.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rpsls.match.seats import BySeat, Seat
from rpsls.rules.document import UNIT
from rpsls.rules.game import FIRST, Game, Outcome
from rpsls.text import listed

REASONS = ("score", "timeout", "resigned", "round-limit", "expired", "cancelled", "walkover", "aborted")


class Result(Struct, frozen=True, gc=False):
    """How a match ended."""

    outcome: Literal["a", "b", "draw", "void"]
    reason: Annotated[str, Meta(description=f"So far: {listed(REASONS, 'or')}.", examples=list(REASONS))]


class Scoreline(Struct, frozen=True, gc=False):
    """What the finished rounds add up to."""

    rounds: int = 0
    score: BySeat[int] = BySeat(0, 0)
    """How many rounds each seat has won."""
    total: BySeat[int] = BySeat(0, 0)
    """The sum of those rounds' weights, in millionths, so that it is exact."""

    @classmethod
    def even(cls, rounds: int, score: BySeat[int], game: Game) -> "Scoreline":
        """For records from before release 2.0.0, which have no totals. All of such a game's rules weigh the same."""
        weight = max(map(max, game.payoffs[FIRST]))
        return cls(rounds, score, BySeat(score.a * weight, score.b * weight))

    def after(self, outcome: Outcome, weight: float) -> "Scoreline":
        if outcome == "draw":
            return Scoreline(self.rounds + 1, self.score, self.total)
        score, total = self.score[outcome] + 1, self.total[outcome] + millionths(weight)
        return Scoreline(self.rounds + 1, self.score.setting(outcome, score), self.total.setting(outcome, total))

    @property
    def leader(self) -> Seat | None:
        """Where every weight is the same, the higher total is also the higher score."""
        return None if self.total.a == self.total.b else "a" if self.total.a > self.total.b else "b"


class _Scoring(Struct, frozen=True, gc=False, kw_only=True):
    max_rounds: int

    def result(self, scoreline: Scoreline, *, in_pairs: bool) -> Result | None:
        """The result, if this scoreline ends the match.

        Seats that swap sides play `in_pairs` of rounds. Otherwise seat a could win by having had the better side once
        more than seat b.
        """
        leader = scoreline.leader
        if leader and self.is_reached(scoreline, leader) and not (in_pairs and scoreline.rounds % 2):
            return Result(leader, "score")
        return Result(leader or "draw", "round-limit") if scoreline.rounds >= self.max_rounds else None

    def is_reached(self, scoreline: Scoreline, seat: Seat) -> bool:
        """Whether this seat has what it takes to win before the last round."""
        raise NotImplementedError


class BestOf(_Scoring, frozen=True):
    """A majority of so many rounds wins, and draws do not count."""

    best_of: int

    def is_reached(self, scoreline: Scoreline, seat: Seat) -> bool:
        return scoreline.score[seat] > self.best_of // 2


class Rounds(_Scoring, frozen=True):
    """All of `max_rounds` are played, and the higher total wins."""

    def is_reached(self, scoreline: Scoreline, seat: Seat) -> bool:
        return False


class FirstTo(_Scoring, frozen=True):
    """A race to a total."""

    target: int
    """In millionths."""

    def is_reached(self, scoreline: Scoreline, seat: Seat) -> bool:
        return scoreline.total[seat] >= self.target


Scoring = BestOf | Rounds | FirstTo


def millionths(amount: float) -> int:
    return round(amount * UNIT)
