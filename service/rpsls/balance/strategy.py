"""How each move fares against an opponent whose habits are known."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from operator import mul
from typing import Annotated

from msgspec import Meta, Struct

from rpsls.balance.budget import UNLIMITED, Budget
from rpsls.balance.exact import Exact, spelled
from rpsls.balance.scores import require_in_range, win_rate
from rpsls.problems import Problem
from rpsls.rules.document import MAX_MOVES, UNIT, margin_of
from rpsls.rules.game import FIRST, Game, TwoSidedGame, TypedMove
from rpsls.rules.names import fold
from rpsls.text import listed

Habits = Annotated[
    dict[TypedMove, Annotated[float, Meta(ge=0, le=10**9)]],
    Meta(max_length=MAX_MOVES, description="Counts or probabilities by move, to six decimals. Default: all alike."),
]


class EmptyOpponent(Problem):
    """The opponent plays no move."""

    status = 422
    code = "empty-opponent"


class UnknownSide(Problem):
    """The rule set has no such side."""

    status = 422
    code = "unknown-side"


class Prospect(Struct, frozen=True, kw_only=True):
    """What comes of playing one move every round."""

    name: str
    win: Exact
    draw: Exact
    lose: Exact
    payoff: Annotated[Exact, Meta(description="What it gains a round, by weight.")]
    match_win: Annotated[Exact, Meta(description="Its chance of taking the best of N, with draws played again.")]
    match_win_approx: float


class Strategy(Struct, frozen=True):
    """Each move's chances against the opponent."""

    best_of: int
    best_replies: Annotated[list[str], Meta(description="The moves with the highest payoff.")]
    moves: list[Prospect]
    side: Annotated[str | None, Meta(description="Whose moves these are. Null in a game of one chart.")] = None


def side_named(game: Game, name: str | None) -> int:
    """The first side, unless another is named."""
    if name is None:
        return FIRST
    if not isinstance(game, TwoSidedGame):
        raise UnknownSide("This game has one chart for both players, so it has no sides", "side")
    for side, known in enumerate(game.side_names):
        if fold(known) == fold(name):
            return side
    raise UnknownSide(f'"{name}" is not a side: they are {listed(game.side_names)}', "side")


def habits_of(
    game: Game, opponent: Mapping[str, float] | None, side: int = FIRST, field: str = "opponent"
) -> list[int]:
    """How often this side's opponent plays each move, in whole numbers. All alike if nothing is known."""
    size = len(game.payoffs[1 - side])
    if opponent is None:
        return [1] * size
    habits = [0] * size
    for name, amount in opponent.items():
        habits[game.find(1 - side, name, field)] += margin_of(amount)
    if not any(habits):
        raise EmptyOpponent("At least one move needs a count or probability of 0.000001 or more", field)
    return habits


def strategy(
    game: Game,
    habits: Sequence[int],
    best_of: int,
    budget: Budget = UNLIMITED,
    *,
    out_of: float | None = None,
    side: int = FIRST,
) -> Strategy:
    """With `out_of` a margin is a chance, and no round is drawn. Raises `OutOfTime` when the budget is spent."""
    names, margins, out_of = game.rosters[side].names, game.payoffs[side], out_of or game.rule_set.out_of
    require_in_range(game, out_of)
    total, match_win = sum(habits), cache(_match_win)
    payoffs = [Fraction(sum(map(mul, row, habits)), total * UNIT) for row in margins]
    moves = []
    for name, row, payoff in zip(names, margins, payoffs, strict=True):
        budget.check()
        if out_of:
            win = win_rate(payoff * UNIT, out_of)
            lose = 1 - win
        else:
            win = Fraction(sum(habit for habit, margin in zip(habits, row, strict=True) if margin > 0), total)
            lose = Fraction(sum(habit for habit, margin in zip(habits, row, strict=True) if margin < 0), total)
        chance = match_win(win / (win + lose), best_of) if win else win
        moves.append(
            Prospect(
                name=name,
                win=spelled(win),
                draw=spelled(1 - win - lose),
                lose=spelled(lose),
                payoff=spelled(payoff),
                match_win=spelled(chance),
                match_win_approx=float(chance),
            )
        )
    best = max(payoffs)
    replies = [name for name, payoff in zip(names, payoffs, strict=True) if payoff == best]
    return Strategy(best_of, replies, moves, game.side_names[side])


def _match_win(chance: Fraction, best_of: int) -> Fraction:
    """The chance of a majority, summed over how many rounds are lost on the way."""
    needed, (wins, rounds) = best_of // 2 + 1, chance.as_integer_ratio()
    total, term = 0, 1
    for lost in range(needed):
        total = total * rounds + term
        term = term * (rounds - wins) * (needed + lost) // (lost + 1)
    return Fraction(total * wins**needed, rounds**best_of)
