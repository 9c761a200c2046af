"""Estimates of how long work takes, in microseconds of one core. `Work` decides from them what is heavy.

They were measured on games of 5 to 101 moves, and need only be right within a factor of two or three.
"""

from collections.abc import Iterable, Mapping
from itertools import chain
from math import inf
from unicodedata import is_normalized

from rpsls.balance.limits import Limits
from rpsls.match.transcript import ClaimedTranscript
from rpsls.rules.document import MAX_MOVES, RuleSet, RuleSetDraft
from rpsls.rules.game import Batch
from rpsls.tournament.state import Tournament
from rpsls.tournament.swiss import must_look_ahead

TRIVIAL = 200
"""Work that takes no longer than receiving its request did is done at once."""

HEAVY = 10_000
"""Work that takes longer than this goes to a worker process."""

LIGHT = HEAVY
"""For work that takes its turn in this process whatever its size, such as encoding a reply."""

UNKNOWN = inf
"""For work whose input says little of its cost."""

ESTIMATE = 500_000
"""The least that one takes, since it solves a thousand games."""

AnyRules = RuleSetDraft | RuleSet


def decoding(size: int) -> float:
    return size * HEAVY / (256 << 10)


def names(texts: Iterable[str]) -> float:
    """Finding moves by these names. Unicode can expand one character to eighteen, unless it is normalized already."""
    return sum(0.5 if is_normalized("NFKC", text) else 6 * len(text) for text in texts)


def aliases(rules: AnyRules) -> float:
    """Indexing the moves under every name that they have."""
    moves = chain(rules.moves or (), *(side.moves for side in rules.sides or ()))
    return names(chain.from_iterable([m] if isinstance(m, str) else [m.name, *(m.aliases or ())] for m in moves))


def review(rules: AnyRules) -> float:
    return _by_pair(rules, 6)


def export(rules: AnyRules) -> float:
    return _by_pair(rules, 11)


def report(rules: AnyRules) -> float:
    return _by_pair(rules, 30) + _dominance(rules)


def limits(given: Limits | None) -> float:
    """Finding the moves that the limits on a repair name."""
    if given is None:
        return 0
    if (pairs := 5 * len(given.keep or ())) > HEAVY:
        return pairs
    return pairs + names(chain(*given.keep or (), given.target or ()))


def picture(rules: AnyRules, *, plain: bool) -> float:
    """One that is not plain shows a repair. With two sides, a long side's labels can outweigh the cells."""
    return _by_pair(rules, 11 if plain else 90) + sum(25 * len(side.moves) for side in rules.sides or ())


def batch(given: Batch) -> float:
    return 0.2 * len(given.rounds) + names(given.spellings)


def group(throws: Mapping[str, str]) -> float:
    return len(throws) + 0.5 * min(len(set(throws.values())), MAX_MOVES) ** 2 + names(throws.values())


def comparison(moves: int) -> float:
    return 10 * _pairs(moves) + 2 * equilibrium(moves)


def strategy(moves: int, best_of: int) -> float:
    """A long match's exact chance has thousands of digits."""
    return moves * (75 + moves / 2 + best_of**2 / 100)


def equilibrium(moves: int) -> float:
    return 12 * _pairs(moves)


def summary(moves: int) -> float:
    """Of a host's statistics."""
    return moves * (10 + moves / 10)


def construction(moves: int) -> float:
    return 5 * _pairs(moves)


def listing(moves: int) -> float:
    """Spelling out one game whose margins are known."""
    return 20 + _pairs(moves)


def census(size: int) -> float:
    return 1 << size


def verification(transcript: ClaimedTranscript) -> float:
    if (rounds := 15 * len(transcript.rounds) + 400 * bool(transcript.receipt)) > HEAVY:
        return rounds
    plays = chain.from_iterable((each.a, each.b) for each in transcript.rounds)
    return rounds + names(play.move_as_sent for play in plays) + review(transcript.rule_set)


def pairing(tournament: Tournament) -> float:
    """Only a Swiss stage weighs every pair of players, and in a small field searches the stages to come."""
    players = len(tournament.entrants)
    if tournament.plan.format != "swiss":
        return 10 * players
    return 3 * _pairs(players) * (players if must_look_ahead(players, tournament.planned_stages) else 1)


def _pairs(moves: int) -> int:
    return moves * (moves - 1) // 2


def _dominance(rules: AnyRules) -> float:
    """Comparing each move with the others of its side. In a game of 255 moves against 1, that is most of the work."""
    return sum(0.5 * _pairs(len(side.moves)) for side in rules.sides or ())


def _by_pair(rules: AnyRules, each: float) -> float:
    """Work that reviews the rules, and then takes `each` for a pair of moves."""
    wins, ties, cells = rules.rules or (), rules.ties or (), sum(map(len, rules.payoffs or ()))
    if (stated := each * (len(wins) + len(ties) + cells)) > HEAVY:
        return stated  # Looking closer would be heavy work itself.
    mentions = [*chain.from_iterable((rule.winner, rule.loser) for rule in wins), *chain.from_iterable(ties)]
    moves = max(len(rules.moves or ()), len(set(mentions)))
    return max(stated, each * _pairs(moves)) + aliases(rules) + names(mentions)
