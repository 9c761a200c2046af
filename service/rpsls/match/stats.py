"""How a host's matches on one rule set were played: what each match adds to the counts, and what the counts say."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from operator import mul
from typing import Annotated

from msgspec import Meta, Struct

from rpsls.match.rounds import Round
from rpsls.match.seats import SEATS
from rpsls.match.state import Match
from rpsls.rules.document import UNIT
from rpsls.rules.game import FIRST, SECOND, Game
from rpsls.rules.names import label

MAX_DAYS = 90

Counts = Counter[tuple[str, ...]]
"""By ("matches",), ("rounds",), ("ending", reason), ("picks", side, move) and ("half-wins", side, move).

A side is known by its name, which is empty in a game of one chart.
"""
Shares = Sequence[Sequence[float]]
"""For each side, how often optimal play picks each move."""


class MoveStats(Struct, frozen=True):
    """How often a move was picked, and how it did. A bot's picks do not count."""

    name: str
    side: Annotated[str, Meta(description="Its side's name, in a game with two sides.")] | None
    picks: int
    pick_rate: Annotated[float, Meta(description="Its part of its side's picks. Null if there are none.")] | None
    win_rate: Annotated[float, Meta(description="Of its rounds, with a draw as half a win. Null with no picks.")] | None
    optimal_share: Annotated[float, Meta(description="Its `pick_rate` under optimal play.")] | None
    payoff: Annotated[float, Meta(description="What it gains a round, by weight, against these picks.")] | None


class Stats(Struct, frozen=True):
    """The sum of a host's finished matches on one rule set.

    Once leased rules have expired it has only the moves that were picked, with no `optimal_share` or `payoff`.
    """

    rule_set_id: str
    days: int
    matches: int
    rounds: int
    endings: Annotated[dict[str, int], Meta(description="How many matches ended for each `reason`.")]
    moves: list[MoveStats]
    best_replies: Annotated[
        list[str],
        Meta(description="Those with the highest `payoff`, for each side: `Keeper's Left`."),
    ]


def counts_of(match: Match, rounds: Iterable[Round]) -> Counts:
    assert match.result
    counts: Counts = Counter({("matches",): 1, ("ending", match.result.reason): 1})
    seats = SEATS[:1] if match.bot else SEATS
    for played in rounds:
        counts["rounds",] += 1
        for seat in seats:
            move = played[seat].side or "", played[seat].move
            counts["picks", *move] += 1
            counts["half-wins", *move] += 2 if played.outcome == seat else played.outcome == "draw"
    return +counts


def summary(rule_set_id: str, days: int, counts: Counts, game: Game | None, shares: Shares) -> Stats:
    """`game` is None if its rules have expired."""
    endings = {name[1]: count for name, count in sorted(counts.items()) if name[0] == "ending"}
    picked = Counter[str]()
    for name, count in counts.items():
        if name[0] == "picks":
            picked[name[1]] += count

    def move_stats(side: str, move: str, share: float | None = None, payoff: float | None = None) -> MoveStats:
        picks = counts["picks", side, move]
        pick_rate, win_rate = _ratio(picks, picked[side]), _ratio(counts["half-wins", side, move], 2 * picks)
        return MoveStats(move, side or None, picks, pick_rate, win_rate, share, payoff)

    moves, best_replies = [], []
    if not game:
        moves = [move_stats(name[1], name[2]) for name in sorted(counts) if name[0] == "picks"]
    else:
        for side in (FIRST, SECOND) if game.side_names[FIRST] else (FIRST,):
            mine, names = game.side_names[side] or "", game.rosters[side].names
            met = _picks(counts, game, 1 - side)
            gains, total = [sum(map(mul, row, met)) for row in game.payoffs[side]], sum(met)
            for move, share, gain in zip(names, shares[side], gains, strict=True):
                moves.append(move_stats(mine, move, share, _ratio(gain, total * UNIT)))
            best = max(gains) if total else None
            best_replies += [label(mine, move) for move, gain in zip(names, gains, strict=True) if gain == best]
    return Stats(rule_set_id, days, counts["matches",], counts["rounds",], endings, moves, best_replies)


def _picks(counts: Mapping[tuple[str, ...], int], game: Game, side: int) -> list[int]:
    return [counts["picks", game.side_names[side] or "", move] for move in game.rosters[side].names]


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
