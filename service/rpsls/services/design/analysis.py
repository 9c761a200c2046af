"""Validating and comparing rule sets, estimating from results, and finding the best reply to an opponent."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from rpsls.balance.budget import Budget
from rpsls.balance.comparison import Comparison, compare_games
from rpsls.balance.estimate import Estimate, MinGames, Seed, estimate
from rpsls.balance.gate import Bands, Gate
from rpsls.balance.limits import Limits
from rpsls.balance.multipliers import Multipliers
from rpsls.balance.report import Report, report
from rpsls.balance.results import NoGames, ResultDraft, SideNames, Tally, tally
from rpsls.balance.seasons import compare_results
from rpsls.balance.strategy import Habits, Strategy, habits_of, side_named, strategy
from rpsls.match.terms import OddCount, checked_best_of
from rpsls.rules.document import OutOf, RuleSet, RuleSetDraft
from rpsls.rules.game import Game
from rpsls.rules.review import TooManyMoves, review
from rpsls.services.design.pairs import both_games
from rpsls.services.rule_sets.library import Rules, RuleSets
from rpsls.services.runtime import costs
from rpsls.services.runtime.access import Caller
from rpsls.services.runtime.work import Encoded, Work
from rpsls.text import Name


class ValidateRequest(Rules, frozen=True, kw_only=True):
    """A rule set, its units if it is a chart of scores or multipliers, the limits on its repair, and its gate."""

    out_of: OutOf | None = None
    repair: Limits | None = None
    multipliers: Multipliers | None = None
    gate: Gate | None = None


class EstimateRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """Games that were played. A pair may come many times, in either order."""

    results: list[ResultDraft]
    min_games: MinGames | None = None
    seed: Seed | None = None
    sides: SideNames | None = None
    gate: Bands | None = None

    def estimated(self, budget: Budget) -> Estimate:
        found = estimate(tally(self.results, self.sides), budget, min_games=self.min_games, seed=self.seed)
        return replace(found, gate=(self.gate or Bands()).on_results(found))


class CompareResultsRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """Games that were played before a change, and after it."""

    first: list[ResultDraft]
    second: list[ResultDraft]
    min_games: MinGames | None = None
    sides: SideNames | None = None

    def tallied(self, field: Literal["first", "second"]) -> Tally:
        try:
            return tally(getattr(self, field), self.sides)
        except (NoGames, TooManyMoves) as problem:
            problem.field = field
            raise


class CompareRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """Two valid rule sets."""

    first: Rules
    second: Rules


class StrategyRequest(Rules, frozen=True, kw_only=True):
    """An opponent's habits, and the length of the match, which is 3 by default."""

    opponent: Habits | None = None
    best_of: OddCount | None = None
    out_of: OutOf | None = None
    side: Annotated[Name, Meta(description="With two sides, the one to advise. Default: the first.")] | None = None


class Analysis:
    def __init__(self, rule_sets: RuleSets, work: Work) -> None:
        self._rule_sets, self._work = rule_sets, work

    async def validate(self, request: ValidateRequest, caller: Caller) -> Encoded[Report]:
        found = await self._rule_sets.draft(request)
        rules = found.rule_set if isinstance(found, Game) else found
        # Even a small chart's multipliers can take seconds to repair.
        cost = costs.UNKNOWN if request.multipliers else costs.report(rules) + costs.limits(request.repair)
        return await self._work.analyse(caller, cost, _report, rules, replace(request, rule_set=None))

    async def estimate(self, request: EstimateRequest, caller: Caller) -> Encoded[Estimate]:
        return await self._work.analyse(caller, costs.ESTIMATE, _estimate, request)

    async def compare(self, request: CompareRequest, caller: Caller) -> Encoded[Comparison]:
        first, second = await both_games(self._rule_sets, request.first, request.second, caller)
        cost = costs.comparison(max(first.size, second.size))
        return await self._work.analyse(caller, cost, _compare, first, second)

    async def compare_results(self, request: CompareResultsRequest, caller: Caller) -> Encoded[Comparison]:
        return await self._work.analyse(caller, 2 * costs.ESTIMATE, _compare_results, request)

    async def strategy(self, request: StrategyRequest, caller: Caller) -> Encoded[Strategy]:
        best_of, game = checked_best_of(request.best_of), await self._rule_sets.game(request, caller)
        cost = costs.strategy(game.size, best_of) + costs.names(request.opponent or ())
        side = side_named(game, request.side)
        return await self._work.analyse(caller, cost, _strategy, game, side, request.opponent, best_of, request.out_of)


def _report(rules: RuleSetDraft | RuleSet, how: ValidateRequest, budget: Budget) -> Encoded[Report]:
    seen = review(rules)
    return Encoded(
        report(seen, budget, out_of=how.out_of, limits=how.repair, multipliers=how.multipliers, gate=how.gate)
    )


def _estimate(request: EstimateRequest, budget: Budget) -> Encoded[Estimate]:
    return Encoded(request.estimated(budget))


def _compare(first: Game, second: Game, budget: Budget) -> Encoded[Comparison]:
    return Encoded(compare_games(first, second, budget))


def _compare_results(request: CompareResultsRequest, budget: Budget) -> Encoded[Comparison]:
    first, second = request.tallied("first"), request.tallied("second")
    return Encoded(compare_results(first, second, budget, min_games=request.min_games))


def _strategy(
    game: Game, side: int, opponent: Habits | None, best_of: int, out_of: float | None, budget: Budget
) -> Encoded[Strategy]:
    habits = habits_of(game, opponent, side)
    return Encoded(strategy(game, habits, best_of, budget, out_of=out_of, side=side))
