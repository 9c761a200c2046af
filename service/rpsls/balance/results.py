"""Games that were played, and their tally. Results are measurements, so a pair may come many times."""

from collections.abc import Iterable
from itertools import combinations
from math import sqrt
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from rpsls.problems import Problem
from rpsls.rules.document import MAX_MOVES, UNIT, Move, Pair, assemble
from rpsls.rules.findings import Findings
from rpsls.rules.names import Roster
from rpsls.rules.review import Review, TooManyMoves, review_chart
from rpsls.text import Name, counted

PERCENT = 100
"""What a pair's two win rates add up to, in a chart that is made from results."""

# A normal variable is within this many standard deviations of its mean 90 times in 100.
_Z = 1.6448536

Count = Annotated[int, Meta(ge=0, le=10**9)]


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
    def rate(self) -> float:
        return self.won / self.games

    def interval(self) -> tuple[float, float]:
        """Wilson's 90% interval for the rate."""
        # A draw varies less than a win or a loss, so it counts for more. One more of each of those keeps this finite.
        even = (self.won + 1) / (self.games + 2)
        games = self.games / (1 - self.draws / (4 * (self.games + 2) * even * (1 - even)))
        middle = (self.rate * games + _Z**2 / 2) / (games + _Z**2)
        reach = _Z * sqrt(max(self.rate * (1 - self.rate), 0) * games + _Z**2 / 4) / (games + _Z**2)
        return max(middle - reach, 0), min(middle + reach, 1)


class Tally(NamedTuple):
    """The moves in order of mention, and for each pair that was played, the record of its earlier move."""

    names: list[str]
    records: dict[Pair, Record]

    def totals(self) -> list[Record]:
        """Each move's record against all its opponents."""
        totals = [Record()] * len(self.names)
        for (i, j), (won, games, draws) in self.records.items():
            totals[i], totals[j] = totals[i].plus(won, games, draws), totals[j].plus(games - won, games, draws)
        return totals

    def unplayed(self) -> list[tuple[str, str]]:
        """The pairs that never met."""
        pairs = combinations(range(len(self.names)), 2)
        return [(self.names[i], self.names[j]) for i, j in pairs if (i, j) not in self.records]


def tally(results: Iterable[Result | ResultDraft]) -> Tally:
    """Mirror games are left out. Names are matched as moves are, whatever their case."""
    roster, records = Roster(), dict[Pair, Record]()

    def position(name: str) -> int:
        if roster.get(name) is None:
            if len(roster.moves) == MAX_MOVES:
                raise TooManyMoves(f"The results name more than {MAX_MOVES} moves, which is the limit", "results")
            roster.add(Move(name.strip()))
        return roster.find(name)

    for result in results:
        i, j = position(result.a), position(result.b)
        if i != j and (games := result.wins + result.losses + result.draws):
            pair, wins = ((i, j), result.wins) if i < j else ((j, i), result.losses)
            records[pair] = records.get(pair, Record()).plus(wins + result.draws / 2, games, result.draws)
    if not records:
        raise NoGames("The results have no game between two different moves", "results")
    return Tally(roster.names, dict(sorted(records.items())))


def margins_of(size: int, rates: Iterable[tuple[Pair, float]]) -> list[list[int]]:
    """The chart out of 100 with these win rates, from 0 to 1. Any other pair ties."""
    margins = [[0] * size for _ in range(size)]
    for (i, j), rate in rates:
        margins[i][j] = round((2 * rate - 1) * PERCENT * UNIT)
        margins[j][i] = -margins[i][j]
    return margins


def observed(played: Tally) -> Review:
    """The win rates as they were seen, taken for rules."""
    names, records = played
    margins = margins_of(len(names), ((pair, record.rate) for pair, record in records.items()))
    seen = review_chart(assemble([Move(name) for name in names], margins))
    findings = Findings()
    if unplayed := played.unplayed():
        first, second = unplayed[0]
        message = f"{first} never met {second}, so the pair is taken as a tie"
        if len(unplayed) > 1:
            message = f"{counted(len(unplayed), 'pair')} never met and are taken as ties, such as {first} and {second}"
        findings.warning("unplayed-pairs", message, unplayed[0])
    return replace(seen, findings=findings.in_order() + seen.findings)
