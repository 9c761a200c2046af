"""What a match is played to: as the model holds it, and as the API and stored records state it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, convert
from msgspec.structs import asdict, replace

from rpsls.match.refusals import InvalidTerms, WeightedRuleSet
from rpsls.match.scoring import BestOf, FirstTo, Result, Rounds, Scoreline, Scoring, millionths
from rpsls.match.seats import Seat
from rpsls.rules.document import UNIT
from rpsls.rules.game import Game, TwoSidedGame
from rpsls.text import counted

DAY = 24 * 60 * 60
MAX_BEST_OF = 1001
MAX_FIRST_TO = 1_000_000
MAX_ROUNDS = 10_000
RACE_ROUNDS = 1000
TURN_SECONDS = 60

OddCount = Annotated[int, Meta(ge=1, le=MAX_BEST_OF, extra_json_schema={"not": {"multipleOf": 2}})]
Target = Annotated[float, Meta(gt=0, le=MAX_FIRST_TO)]
Seconds = Annotated[int, Meta(ge=1, le=7 * DAY)]
RoundCount = Annotated[int, Meta(ge=1, le=MAX_ROUNDS)]

Sides = Literal["alternate", "fixed"]
Status = Literal["waiting", "committing", "revealing", "finished"]


class StatedTerms(Struct, frozen=True, gc=False):
    """A match's terms. It is scored by `first_to` if that is set, or else by `rounds`, or else by `best_of`."""

    best_of: int | None
    turn_seconds: int | None
    start_seconds: int | None
    max_rounds: int
    rounds: int | None = None
    first_to: float | None = None
    sides: Sides = "alternate"

    @classmethod
    def shown_in(cls, match: object) -> "StatedTerms":
        """The terms among the fields of a match's view, or of a transcript's match, which may leave out `sides`."""
        shown = {name: getattr(match, name) for name in cls.__struct_fields__}
        return convert(shown | {"sides": shown["sides"] or "alternate"}, cls)

    def brief(self) -> dict[str, object]:
        """Without the terms that are left as they are by default, so that a new term changes no key made from these."""
        usual = asdict(StatedTerms(0, 0, 0, 0))
        return {name: value for name, value in asdict(self).items() if value != usual[name]}


class Terms(Struct, frozen=True, gc=False):
    scoring: Scoring
    turn_seconds: int
    start_seconds: int
    sides: Sides = "alternate"

    @classmethod
    def agreed(
        cls,
        best_of: int | None = None,
        turn_seconds: int | None = None,
        start_seconds: int | None = None,
        max_rounds: int | None = None,
        rounds: int | None = None,
        first_to: float | None = None,
        sides: Sides | None = None,
    ) -> "Terms":
        """The terms that a request asks for, with a default for each that it leaves out."""
        scoring = _scoring(best_of, max_rounds, rounds, first_to)
        return cls(scoring, turn_seconds or TURN_SECONDS, start_seconds or DAY, sides or "alternate")

    @classmethod
    def of(cls, stated: StatedTerms) -> "Terms":
        """The inverse of `stated`. It refuses what no terms would state."""
        if stated.rounds:
            scoring = _scoring(None, None, stated.rounds, stated.first_to)
        elif stated.best_of or stated.first_to:
            scoring = _scoring(stated.best_of, stated.max_rounds, None, stated.first_to)
        else:
            raise InvalidTerms("A match has best_of or first_to", "best_of")
        if stated.rounds and (stated.best_of, stated.max_rounds) != (_unreachable(stated.rounds), stated.rounds):
            needs = f"max_rounds {stated.rounds} and best_of {_unreachable(stated.rounds)}"
            raise InvalidTerms(f"A match of {counted(stated.rounds, 'round')} has {needs}", "rounds")
        return cls(scoring, stated.turn_seconds or TURN_SECONDS, stated.start_seconds or DAY, stated.sides)

    @property
    def stated(self) -> StatedTerms:
        best_of = rounds = first_to = None
        match scoring := self.scoring:
            case BestOf():
                best_of = scoring.best_of
            case Rounds():
                best_of, rounds = _unreachable(scoring.max_rounds), scoring.max_rounds
            case FirstTo():
                first_to = scoring.target / UNIT
        return StatedTerms(
            best_of, self.turn_seconds, self.start_seconds, scoring.max_rounds, rounds, first_to, self.sides
        )

    @property
    def longest_seconds(self) -> int:
        """How long a match can last once it has started. Each seat may be given `start_seconds` again."""
        return 3 * self.start_seconds + 2 * self.scoring.max_rounds * self.turn_seconds

    def side(self, seat: Seat, number: int) -> int:
        """Which of a game's two sides this seat has in this round: 0 for the first, and 1 for the second."""
        return int((seat == "b") != (self.sides == "alternate" and number % 2 == 0))

    def swaps_sides(self, game: Game) -> bool:
        return self.sides == "alternate" and isinstance(game, TwoSidedGame)

    def result(self, scoreline: Scoreline, game: Game) -> Result | None:
        return self.scoring.result(scoreline, in_pairs=self.swaps_sides(game))

    def require_playable(self, game: Game) -> None:
        if game.weighted and isinstance(self.scoring, BestOf):
            raise WeightedRuleSet(
                "best_of counts rounds, and these rules have unequal weights. Give first_to or rounds instead"
            )

    def evened(self, game: Game) -> "Terms":
        """With `max_rounds` rounded up to an even number, if the seats swap sides."""
        rounds = self.scoring.max_rounds
        if not (self.swaps_sides(game) and rounds % 2):
            return self
        return replace(self, scoring=replace(self.scoring, max_rounds=rounds + 1))

    def require_even_turns(self, game: Game) -> None:
        """For players who do not choose their seats, as in a pool or a tournament."""
        if self.swaps_sides(game) and self.scoring.max_rounds % 2:
            term = "rounds" if isinstance(self.scoring, Rounds) else "max_rounds"
            raise InvalidTerms(f"{term} must be even here, so that each player has each side equally often", term)


def checked_best_of(asked: int | None) -> int:
    best_of = asked or 3
    if best_of % 2 == 0:
        raise InvalidTerms(f"best_of must be odd, and {best_of} is not", "best_of")
    if best_of > MAX_BEST_OF:
        raise InvalidTerms(f"best_of is at most {MAX_BEST_OF}, unless the match has a number of rounds", "best_of")
    return best_of


def _scoring(best_of: int | None, max_rounds: int | None, rounds: int | None, first_to: float | None) -> Scoring:
    if first_to:
        if best_of or rounds:
            raise InvalidTerms("With first_to, leave out best_of and rounds", "first_to")
        return FirstTo(max(millionths(first_to), 1), max_rounds=max_rounds or RACE_ROUNDS)
    if rounds:
        if best_of or max_rounds:
            raise InvalidTerms("With rounds, leave out best_of and max_rounds", "rounds")
        return Rounds(max_rounds=rounds)
    best_of = checked_best_of(best_of)
    if max_rounds and max_rounds < best_of:
        raise InvalidTerms(f"max_rounds must be at least best_of, which is {best_of}", "max_rounds")
    return BestOf(best_of, max_rounds=max_rounds or max(100, 5 * best_of))


def _unreachable(rounds: int) -> int:
    """The `best_of` that is shown beside `rounds`. Nobody can win a majority of so many."""
    return 2 * rounds + 1
