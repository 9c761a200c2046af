"""Games that were played, and their tally. Results are measurements, so a pair may come many times."""

from collections.abc import Iterable, Sequence
from itertools import combinations, product
from math import sqrt
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from rpsls.problems import Problem
from rpsls.rules.document import MAX_MOVES, UNIT, Move, Pair, RuleSet, Side, assemble
from rpsls.rules.findings import Findings
from rpsls.rules.names import Roster, fold, label
from rpsls.rules.review import AnyReview, InvalidRuleSet, Origins, TooManyMoves, review_chart, review_sides
from rpsls.text import Name, counted

PERCENT = 100
"""What a pair's two win rates add up to, in a chart that is made from results."""

# A normal variable is within this many standard deviations of its mean 90 times in 100.
Z = 1.6448536

Count = Annotated[int, Meta(ge=0, le=10**9)]
SideNames = Annotated[
    list[Name],
    Meta(min_length=2, max_length=2, description="The names of two sides. `a` is then the first one's move."),
]


class NoGames(Problem):
    """No game was played between two different moves."""

    status = 422
    code = "no-games"


class ResultDraft(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """Games between two moves. `wins` and `losses` are those of `a`. A count that is left out is 0."""

    a: Name
    b: Name
    wins: Count = 0
    losses: Count = 0
    draws: Count = 0


class Result(NamedTuple):
    """Games between two moves, as a file tells them. A count that was worked out from a rate need not be whole."""

    a: str
    b: str
    wins: float
    losses: float
    draws: float = 0


class Record(NamedTuple):
    """How one side did, with a draw as half a win."""

    won: float = 0
    games: float = 0
    draws: float = 0

    def plus(self, won: float, games: float, draws: float) -> "Record":
        return Record(self.won + won, self.games + games, self.draws + draws)

    @property
    def turned(self) -> "Record":
        """How the opponent did."""
        return Record(self.games - self.won, self.games, self.draws)

    @property
    def rate(self) -> float:
        return self.won / self.games

    def interval(self) -> tuple[float, float]:
        """Wilson's 90% interval for the rate."""
        # A draw varies less than a win or a loss, so it counts for more. One more of each of those keeps this finite.
        even = (self.won + 1) / (self.games + 2)
        games = self.games / (1 - self.draws / (4 * (self.games + 2) * even * (1 - even)))
        middle = (self.rate * games + Z**2 / 2) / (games + Z**2)
        reach = Z * sqrt(max(self.rate * (1 - self.rate), 0) * games + Z**2 / 4) / (games + Z**2)
        return max(middle - reach, 0), min(middle + reach, 1)


class Tally(NamedTuple):
    """The moves in order of mention, and for each pair that was played, the record of its earlier move.

    With two `sides`, the first side's moves come first, and `split` is how many they are.
    """

    names: list[str]
    records: dict[Pair, Record]
    sides: Sequence[str] | None = None
    split: int = 0

    @property
    def games(self) -> int:
        return round(sum(record.games for record in self.records.values()))

    def side_of(self, move: int) -> str | None:
        return self.sides[move >= self.split] if self.sides else None

    def label(self, move: int) -> str:
        return label(self.side_of(move), self.names[move])

    def totals(self) -> list[Record]:
        """Each move's record against all its opponents."""
        totals = [Record()] * len(self.names)
        for (i, j), record in self.records.items():
            totals[i], totals[j] = totals[i].plus(*record), totals[j].plus(*record.turned)
        return totals

    def unplayed(self) -> list[tuple[str, str]]:
        """The pairs that never met."""
        moves = range(len(self.names))
        pairs = product(moves[: self.split], moves[self.split :]) if self.sides else combinations(moves, 2)
        return [(self.names[i], self.names[j]) for i, j in pairs if (i, j) not in self.records]


def tally(results: Iterable[Result | ResultDraft], sides: Sequence[str] | None = None) -> Tally:
    """Names are matched as moves are, whatever their case.

    With the names of two `sides`, `a` is the first side's move. Without, mirror games are left out.
    """
    if sides and fold(sides[0]) == fold(sides[1]):
        raise InvalidRuleSet(f"Both sides are named {sides[0]}", "sides")
    ours, records = Roster(), dict[Pair, Record]()
    theirs = Roster() if sides else ours

    def position(name: str, roster: Roster) -> int:
        if roster.get(name) is None:
            if len(roster.moves) == MAX_MOVES:
                raise TooManyMoves(f"The results name more than {MAX_MOVES} moves, which is the limit", "results")
            roster.add(Move(name.strip()))
        return roster.find(name)

    for result in results:
        i, j = position(result.a, ours), position(result.b, theirs)
        if (sides or i != j) and (games := result.wins + result.losses + result.draws):
            pair, wins = ((i, j), result.wins) if sides or i < j else ((j, i), result.losses)
            records[pair] = records.get(pair, Record()).plus(wins + result.draws / 2, games, result.draws)
    if not records:
        raise NoGames("The results have no game between two different moves", "results")
    if not sides:
        return Tally(ours.names, dict(sorted(records.items())))
    split = len(ours.names)
    across = {(i, split + j): record for (i, j), record in sorted(records.items())}
    return Tally([*ours.names, *theirs.names], across, [side.strip() for side in sides], split)


def margins_of(size: int, rates: Iterable[tuple[Pair, float]]) -> list[list[int]]:
    """The chart out of 100 with these win rates, from 0 to 1. Any other pair ties."""
    margins = [[0] * size for _ in range(size)]
    for (i, j), rate in rates:
        margins[i][j] = round((2 * rate - 1) * PERCENT * UNIT)
        margins[j][i] = -margins[i][j]
    return margins


def observed(played: Tally) -> AnyReview:
    """The win rates as they were seen, taken for rules."""
    margins = margins_of(len(played.names), ((pair, record.rate) for pair, record in played.records.items()))
    moves, split = [Move(name) for name in played.names], played.split
    if played.sides:
        (first, second), errors = played.sides, Findings()
        # A tie would mean nothing, since even rates are not what two unlike sides expect.
        for a, b in played.unplayed():
            errors.error("missing-pair", f"{first}'s {a} never met {second}'s {b}", (a, b))
        sides = [Side(first, moves[:split]), Side(second, moves[split:])]
        payoffs = [[margin / UNIT for margin in row[split:]] for row in margins[:split]]
        rule_set = RuleSet(out_of=PERCENT, moves=[], rules=[], sides=sides, payoffs=payoffs)
        return review_sides(rule_set, Origins(findings=errors.in_order()))
    seen = review_chart(assemble(moves, margins, out_of=PERCENT))
    findings = Findings()
    if unplayed := played.unplayed():
        first, second = unplayed[0]
        message = f"{first} never met {second}, so the pair is taken as a tie"
        if len(unplayed) > 1:
            message = f"{counted(len(unplayed), 'pair')} never met and are taken as ties, such as {first} and {second}"
        findings.warning("unplayed-pairs", message, unplayed[0])
    return replace(seen, findings=findings.in_order() + seen.findings)
