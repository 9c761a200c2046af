"""The charts that some results make plausible. Importing this module imports numpy.

A pair's log-odds are the difference of its two moves' strengths (the Bradley-Terry model), plus a matchup of its own.
Strengths and matchups are both normal round 0, and how widely each spreads is learnt from the results. So a pair with
few games leans on how its moves did elsewhere, as far as the other pairs show that to be a good guide.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rpsls.balance.budget import Budget
from rpsls.balance.highs import least_cover
from rpsls.balance.results import Tally

Array = NDArray[np.float64]

# The standard deviations that strengths and matchups may have, in log-odds. One of 0.4 is a pair that goes 60-40.
_SPREADS = np.geomspace(0.03, 6, 18)
# Before any results, a spread is likeliest near 0.4, and e times more or less than that is no surprise.
_LOG_PRIOR = -(np.log(_SPREADS / 0.4) ** 2) / 2
_REFITS = 4
# Log-odds past this are a certainty, in floating point.
_CERTAIN = 25


class _Fit(NamedTuple):
    """What the results say of the strengths, for one spread of matchups, along axes on which they are independent."""

    spread: float
    axes: Array
    precision: Array
    pull: Array
    log_chances: Array
    """Of this spread of matchups together with each spread of strengths, up to a constant."""


class Posterior:
    """Each pair's games are taken as one normal measurement of its log-odds, made afresh round each better fit."""

    def __init__(self, played: Tally, budget: Budget) -> None:
        won = np.zeros((len(played.names),) * 2)
        for (i, j), record in played.records.items():
            won[i, j], won[j, i] = record.won, record.games - record.won
        games = won + won.T
        # A matchup shows only as agreement between a pair's games, so the first of them says nothing of the spread.
        self._repeated = 1 - 1 / games.clip(1)
        self._alphabetical = np.argsort(np.argsort(played.names))
        log_odds = np.log((won + 0.5) / (won.T + 0.5))
        for _ in range(_REFITS):
            budget.check()
            rates = _rates(log_odds)
            self._precision = games * rates * rates.T
            surprise = won * rates.T - won.T * rates
            self._measured = log_odds + np.divide(surprise, self._precision, out=np.zeros_like(won), where=games > 0)
            self._fits = [self._fit(spread, prior) for spread, prior in zip(_SPREADS, _LOG_PRIOR, strict=True)]
            log_chances = np.array([fit.log_chances for fit in self._fits])
            self._chances = np.exp(log_chances - log_chances.max())
            self._chances /= self._chances.sum()
            log_odds = self._mean().clip(-_CERTAIN, _CERTAIN)
        self.rates = _rates(log_odds)
        """The best estimate of each row's win rate against each column."""

    def optimal_plays(self, moves: Sequence[int], seed: int, budget: Budget) -> Iterator[Array]:
        """Optimal play among these moves in one plausible chart after another, until `OutOfTime`."""
        random, among = np.random.default_rng(seed), np.ix_(moves, moves)
        precision, measured = self._precision[among], self._measured[among]
        while True:
            row, column = divmod(random.choice(self._chances.size, p=self._chances.ravel()), len(_SPREADS))
            fit = self._fits[row]
            variance = 1 / (fit.precision + _SPREADS[column] ** -2)
            # The noise is turned onto the axes first, so that it does not matter which way LAPACK points them.
            jitter = fit.axes.T @ random.standard_normal(len(variance))[self._alphabetical]
            strengths = fit.axes @ (fit.pull * variance + np.sqrt(variance) * jitter)
            doubt = 1 / (1 + precision * fit.spread**2)
            noise = np.triu(random.standard_normal(precision.shape), 1)
            log_odds = _blend(strengths[moves], measured, doubt) + fit.spread * np.sqrt(doubt) * (noise - noise.T)
            yield _optimal_play(np.tanh(log_odds / 2), budget)

    def _fit(self, spread: float, log_prior: float) -> _Fit:
        widening = 1 + self._precision * self._repeated * spread**2
        weights = self._precision / widening
        precision, axes = np.linalg.eigh(np.diag(weights.sum(axis=1)) - weights)
        precision, pull = precision.clip(0), axes.T @ (weights * self._measured).sum(axis=1)
        # Each pair is in the matrix twice.
        misfit = (weights * self._measured**2 + np.log(widening)).sum() / 2
        variances = _SPREADS[:, None] ** 2
        explained = (pull**2 / (precision + 1 / variances) - np.log1p(precision * variances)).sum(axis=1)
        return _Fit(spread, axes, precision, pull, log_prior + _LOG_PRIOR + (explained - misfit) / 2)

    def _mean(self) -> Array:
        mean = np.zeros_like(self._measured)
        for fit, chances in zip(self._fits, self._chances, strict=True):
            if chance := chances.sum():
                variance = (chances / chance) @ (1 / (fit.precision + _SPREADS[:, None] ** -2))
                doubt = 1 / (1 + self._precision * fit.spread**2)
                mean += chance * _blend(fit.axes @ (fit.pull * variance), self._measured, doubt)
        return mean


def summary(plays: Sequence[Array]) -> list[list[float]]:
    """For each move: its mean share, the ends of its 90% interval, and how often it has a share at all."""
    shares = np.array(plays)
    low, high = np.quantile(shares, [0.05, 0.95], axis=0)
    return [list(map(float, row)) for row in zip(shares.mean(0), low, high, (shares > 1e-9).mean(0), strict=True)]


def _rates(log_odds: Array) -> Array:
    rates: Array = 1 / (1 + np.exp(-log_odds))
    return rates


def _blend(strengths: Array, measured: Array, doubt: Array) -> Array:
    """Each pair's log-odds: as measured, or so far as that is in doubt, as the strengths would have them."""
    return doubt * (strengths[:, None] - strengths) + (1 - doubt) * measured


def _optimal_play(margins: Array, budget: Budget) -> Array:
    # Once every payoff is positive, the least amounts that earn 1 against each move are in optimal proportions.
    amounts: Array = np.array(least_cover(2 + margins / (np.abs(margins).max() or 1), budget)).clip(0)
    return amounts / float(amounts.sum())
