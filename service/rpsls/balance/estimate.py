"""How each move stands, and how sure that is, from games that were played or from a chart of win rates."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, islice
from statistics import fmean
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from rpsls.balance.budget import UNLIMITED, Budget, OutOfTime
from rpsls.balance.equilibrium import optimal_play
from rpsls.balance.gate import GateResult
from rpsls.balance.results import PERCENT, Record, Tally, margins_of, observed
from rpsls.balance.scores import win_rates
from rpsls.rules.document import Move, Pair, RuleSet, assemble
from rpsls.rules.names import label
from rpsls.text import abridged, counted

MIN_GAMES = 30
SAMPLES = 1000
# Past this many moves there are fewer samples, in step with what each costs, so that all fit the default budget.
_FULLY_SAMPLED = 100
# Fewer than this give no 90% interval.
_FEWEST_SAMPLES = 20
# A move is dead if its chance of being played is below the first, and in doubt if below the second.
DEAD, DOUBTFUL = 0.05, 0.5
# A pair's two rates may miss 1 by this much through rounding.
_ROUNDING = 0.0101
_NO_TIME = "There was no time to work out the shares."

MinGames = Annotated[int, Meta(ge=0, le=10**9, description="A move with fewer games gets no share. Default: 30.")]
Seed = Annotated[int, Meta(ge=0, le=2**31 - 1, description="Chooses the plausible charts that are drawn. Default: 0.")]


class MoveEstimate(Struct, frozen=True, kw_only=True):
    """How one move stands. Rates and shares are from 0 to 1, and `_low` and `_high` are the ends of 90% intervals."""

    name: str
    side: Annotated[str | None, Meta(description="Its side's name, in results with two sides.")] = None
    games: int | None = None
    win_rate: Annotated[float | None, Meta(description="Against the opponents it met. A draw is half a win.")] = None
    win_rate_low: float | None = None
    win_rate_high: float | None = None
    share: Annotated[float | None, Meta(description="Its average part in optimal play, over plausible charts.")] = None
    share_low: float | None = None
    share_high: float | None = None
    chance_played: Annotated[float | None, Meta(description="The chance that it has any part in optimal play.")] = None

    @property
    def label(self) -> str:
        return label(self.side, self.name)

    @property
    def dead(self) -> bool:
        return self.share == 0 if self.chance_played is None else self.chance_played < DEAD

    @property
    def doubtful(self) -> bool:
        return self.chance_played is not None and DEAD <= self.chance_played < DOUBTFUL


class PairEstimate(Struct, frozen=True, gc=False):
    """How `a` did against `b`."""

    a: str
    b: str
    games: int | None
    win_rate: float
    win_rate_low: float | None = None
    win_rate_high: float | None = None

    @property
    def turned(self) -> "PairEstimate":
        """How `b` did against `a`."""
        low, high = (None if end is None else 1 - end for end in (self.win_rate_high, self.win_rate_low))
        return PairEstimate(self.b, self.a, self.games, 1 - self.win_rate, low, high)


class Estimate(Struct, frozen=True, kw_only=True):
    """Win rates and optimal play, with how sure they are. With no counts, there are no games, intervals or samples."""

    games: Annotated[int | None, Meta(description="All but mirror games.")]
    moves: Annotated[list[MoveEstimate], Meta(description="Best first: by share, and then by win rate.")]
    pairs: Annotated[list[PairEstimate], Meta(description="Those that were played.")]
    rule_set: Annotated[RuleSet, Meta(description="The best estimate of the true chart, out of 100.")]
    min_games: int | None
    samples: Annotated[int | None, Meta(description="How many plausible charts were drawn for the shares.")]
    notes: Annotated[list[str], Meta(description="What was assumed or left out, in sentences.")]
    gate: Annotated[GateResult | None, Meta(description="In an import, the report has it.")] = None


def estimate(
    played: Tally, budget: Budget = UNLIMITED, *, min_games: int | None = None, seed: int | None = None
) -> Estimate:
    """Raises `OutOfTime` if the budget is spent before the chart is fitted. After that it takes fewer samples."""
    if played.sides:
        return _of_two_sides(played)
    from rpsls.balance.posterior import Posterior, summary

    names, min_games = played.names, MIN_GAMES if min_games is None else min_games
    moves = [_seen(name, record) for name, record in zip(names, played.totals(), strict=True)]
    # Chance is dealt out in order of name, so that the order of the results does not matter.
    ranked = sorted((i for i, move in enumerate(moves) if (move.games or 0) >= min_games), key=names.__getitem__)
    ranked = ranked if len(ranked) > 1 else []  # A move alone would have all the play, however badly it did.
    posterior = Posterior(played, budget)

    planned = min(SAMPLES, round(SAMPLES * (_FULLY_SAMPLED / len(ranked)) ** 2.5)) if ranked else 0
    plays = []
    with suppress(OutOfTime):
        for play in islice(posterior.optimal_plays(ranked, seed or 0, budget.share(0.95)), planned):
            plays.append(play)  # noqa: PERF402 (those drawn before the time ran out are kept)
    if len(plays) < _FEWEST_SAMPLES:
        plays = []
    for i, figures in zip(ranked, summary(plays) if plays else (), strict=False):
        share, low, high, chance = (round(figure, 6) for figure in figures)
        moves[i] = replace(moves[i], share=share, share_low=low, share_high=high, chance_played=chance)

    rates = posterior.rates.round(4).tolist()
    chart = margins_of(len(names), (((i, j), rates[i][j]) for i, j in combinations(range(len(names)), 2)))
    few = [move.name for move in moves if (move.games or 0) < min_games]
    return Estimate(
        games=played.games,
        moves=_best_first(moves),
        pairs=_pairs(played),
        rule_set=assemble([Move(name) for name in names], chart, out_of=PERCENT),
        min_games=min_games,
        samples=len(plays),
        notes=[*_result_notes(played, few, min_games), *_sampling_notes(len(plays), planned)],
    )


def estimate_chart(names: Sequence[str], rates: Mapping[Pair, float], budget: Budget = UNLIMITED) -> Estimate:
    """From each row's win rate against each column, from 0 to 1, where the chart gives one."""
    agreed, notes = reconciled(names, rates)
    margins = margins_of(len(names), agreed.items())
    moves = [
        MoveEstimate(name=name, win_rate=rate)
        for name, rate in zip(names, win_rates(margins, PERCENT) or (), strict=True)
    ]
    try:
        shares = optimal_play(margins, budget).evenest(budget).probabilities
        moves = [replace(move, share=float(share)) for move, share in zip(moves, shares, strict=True)]
    except OutOfTime:
        notes.append(_NO_TIME)
    return Estimate(
        games=None,
        moves=_best_first(moves),
        pairs=[PairEstimate(names[i], names[j], None, round(rate, 8)) for (i, j), rate in agreed.items()],
        rule_set=assemble([Move(name) for name in names], margins, out_of=PERCENT),
        min_games=None,
        samples=None,
        notes=notes,
    )


def reconciled(names: Sequence[str], rates: Mapping[Pair, float]) -> tuple[dict[Pair, float], list[str]]:
    """One win rate for each pair that a chart gives, and notes on the pairs that are empty or do not add up."""
    agreed: dict[Pair, float] = {}
    empty, uneven = [], []
    for i, j in combinations(range(len(names)), 2):
        sides = [*([rates[i, j]] if (i, j) in rates else []), *([1 - rates[j, i]] if (j, i) in rates else [])]
        if not sides:
            empty.append(f"{names[i]} against {names[j]}")
            continue
        agreed[i, j] = min(max(fmean(sides), 0), 1)
        if max(sides) - min(sides) > _ROUNDING:
            uneven.append(f"{names[i]} against {names[j]}")
    notes = [
        f"{lead}: {abridged(pairs, 'other pair', 3)}."
        for lead, pairs in (("Empty, and taken as even", empty), ("Averaged, as the two sides do not add up", uneven))
        if pairs
    ]
    return agreed, notes


def _of_two_sides(played: Tally) -> Estimate:
    """Raises `InvalidRuleSet` if a pair never met."""
    seen = enumerate(map(_seen, played.names, played.totals()))
    moves = [replace(move, side=played.side_of(position)) for position, move in seen]
    return Estimate(
        games=played.games,
        moves=_best_first(moves[: played.split]) + _best_first(moves[played.split :]),
        pairs=_pairs(played),
        rule_set=observed(played).game().rule_set,
        min_games=None,
        samples=None,
        notes=["With two sides, shares are not estimated. Optimal play takes the observed win rates as exact."],
    )


def _pairs(played: Tally) -> list[PairEstimate]:
    return [
        PairEstimate(played.names[i], played.names[j], round(record.games), *_rate_and_interval(record))
        for (i, j), record in played.records.items()
    ]


def _seen(name: str, record: Record) -> MoveEstimate:
    if not record.games:
        return MoveEstimate(name=name, games=0)
    rate, low, high = _rate_and_interval(record)
    return MoveEstimate(name=name, games=round(record.games), win_rate=rate, win_rate_low=low, win_rate_high=high)


def _rate_and_interval(record: Record) -> tuple[float, float, float]:
    low, high = record.interval()
    return round(record.rate, 12), round(low, 12), round(high, 12)


def _best_first(moves: list[MoveEstimate]) -> list[MoveEstimate]:
    return sorted(moves, key=lambda move: (move.share is None, -(move.share or 0), -(move.win_rate or 0)))


def _result_notes(played: Tally, few: list[str], min_games: int) -> Iterator[str]:
    if few:
        yield f"No share for {abridged(few, 'other move')}, with fewer than {counted(min_games, 'game')}."
    if len(few) == len(played.names) - 1:
        yield "That leaves one move, and shares need two."
    if unplayed := len(played.unplayed()):
        yield f"{counted(unplayed, 'pair')} never met. Such a pair is judged by how its moves did against the others."


def _sampling_notes(samples: int, planned: int) -> Iterator[str]:
    if planned and not samples:
        yield _NO_TIME
    elif samples < planned:
        yield f"There was time to draw only {samples} of {planned:,} plausible charts, so another run may differ."
    elif 0 < samples < SAMPLES:
        yield f"With this many moves, shares rest on {samples} plausible charts in place of {SAMPLES:,}."
