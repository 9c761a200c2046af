"""What a match is played to, and how it can end."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rpsls.match.refusals import InvalidTerms
from rpsls.match.seats import Seat
from rpsls.text import listed

DAY = 24 * 60 * 60
MAX_BEST_OF = 1001
MAX_ROUNDS = 10_000

BestOf = Annotated[int, Meta(ge=1, le=MAX_BEST_OF, extra_json_schema={"not": {"multipleOf": 2}})]
Seconds = Annotated[int, Meta(ge=1, le=7 * DAY)]
RoundCount = Annotated[int, Meta(ge=1, le=MAX_ROUNDS)]

Status = Literal["waiting", "committing", "revealing", "finished"]
REASONS = ("score", "timeout", "resigned", "round-limit", "expired", "cancelled", "walkover", "aborted")


class Result(Struct, frozen=True, gc=False):
    """How a match ended."""

    outcome: Literal["a", "b", "draw", "void"]
    reason: Annotated[str, Meta(description=f"So far: {listed(REASONS, 'or')}.", examples=list(REASONS))]


class Terms(Struct, frozen=True, gc=False, omit_defaults=True):
    best_of: int
    turn_seconds: int
    start_seconds: int
    max_rounds: int
    rounds: int | None = None

    @classmethod
    def agreed(
        cls,
        best_of: int | None = None,
        turn_seconds: int | None = None,
        start_seconds: int | None = None,
        max_rounds: int | None = None,
        rounds: int | None = None,
    ) -> "Terms":
        turn_seconds, start_seconds = turn_seconds or 60, start_seconds or DAY
        if rounds:
            if best_of or max_rounds:
                raise InvalidTerms("With rounds, leave out best_of and max_rounds", "rounds")
            # Nobody can win a majority of so many, so a client that knows nothing of `rounds` finds the same result.
            return cls(2 * rounds + 1, turn_seconds, start_seconds, rounds, rounds)
        best_of = best_of or 3
        if best_of % 2 == 0:
            raise InvalidTerms(f"best_of must be odd, and {best_of} is not", "best_of")
        if max_rounds and max_rounds < best_of:
            raise InvalidTerms(f"max_rounds must be at least best_of, which is {best_of}", "max_rounds")
        return cls(best_of, turn_seconds, start_seconds, max_rounds or max(100, 5 * best_of))

    def result(self, rounds: int, a: int, b: int) -> Result | None:
        """The result, if these scores after this many rounds end the match."""
        leader: Seat = "a" if a > b else "b"
        if max(a, b) > self.best_of // 2:
            return Result(leader, "score")
        if rounds >= self.max_rounds:
            return Result("draw" if a == b else leader, "round-limit")
        return None
