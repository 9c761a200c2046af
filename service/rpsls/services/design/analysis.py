"""Validating and comparing rule sets, estimating from results, and finding the best reply to an opponent."""

from typing import Annotated

from msgspec import Meta, Struct

from rpsls.balance.budget import Budget
from rpsls.balance.comparison import Comparison, compare_games
from rpsls.balance.estimate import Estimate, MinGames, Seed, estimate
from rpsls.balance.limits import Limits
from rpsls.balance.report import Report, report
from rpsls.balance.results import ResultDraft, SideNames, tally
from rpsls.balance.strategy import Strategy, habits_of, side_named, strategy
from rpsls.match.terms import OddCount, checked_best_of
from rpsls.rules.document import MAX_MOVES, OutOf, RuleSet, RuleSetDraft
from rpsls.rules.game import Game, TypedMove
from rpsls.rules.review import review
from rpsls.services.design.pairs import both_games
from rpsls.services.rule_sets.library import Rules, RuleSets
from rpsls.services.runtime import costs
from rpsls.services.runtime.access import Caller
from rpsls.services.runtime.work import Encoded, Work
from rpsls.text import Name

Habits = Annotated[
    dict[TypedMove, Annotated[float, Meta(ge=0, le=10**9)]],
    Meta(max_length=MAX_MOVES, description="Counts or probabilities by move, to six decimals. Default: all alike."),
]


class ValidateRequest(Rules, frozen=True, kw_only=True):
    """A rule set, its units if it is a chart of scores, and the limits on its repair."""

    out_of: OutOf | None = None
    repair: Limits | None = None


class EstimateRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """Games that were played. A pair may come many times, in either order."""

    results: list[ResultDraft]
    min_games: MinGames | None = None
    seed: Seed | None = None
    sides: SideNames | None = None

    def estimated(self, budget: Budget) -> Estimate:
        return estimate(tally(self.results, self.sides), budget, min_games=self.min_games, seed=self.seed)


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
        cost = costs.report(rules) + costs.limits(request.repair)
        return await self._work.analyse(caller, cost, _report, rules, request.out_of, request.repair)

    async def estimate(self, request: EstimateRequest, caller: Caller) -> Encoded[Estimate]:
        return await self._work.analyse(caller, costs.ESTIMATE, _estimate, request)

    async def compare(self, request: CompareRequest, caller: Caller) -> Encoded[Comparison]:
        first, second = await both_games(self._rule_sets, request.first, request.second, caller)
        cost = costs.comparison(max(first.size, second.size))
        return await self._work.analyse(caller, cost, _compare, first, second)

    async def strategy(self, request: StrategyRequest, caller: Caller) -> Encoded[Strategy]:
        best_of, game = checked_best_of(request.best_of), await self._rule_sets.game(request, caller)
        cost = costs.strategy(game.size, best_of) + costs.names(request.opponent or ())
        side = side_named(game, request.side)
        return await self._work.analyse(caller, cost, _strategy, game, side, request.opponent, best_of, request.out_of)


def _report(
    rules: RuleSetDraft | RuleSet, out_of: float | None, limits: Limits | None, budget: Budget
) -> Encoded[Report]:
    return Encoded(report(review(rules), budget, out_of=out_of, limits=limits))


def _estimate(request: EstimateRequest, budget: Budget) -> Encoded[Estimate]:
    return Encoded(request.estimated(budget))


def _compare(first: Game, second: Game, budget: Budget) -> Encoded[Comparison]:
    return Encoded(compare_games(first, second, budget))


def _strategy(
    game: Game, side: int, opponent: Habits | None, best_of: int, out_of: float | None, budget: Budget
) -> Encoded[Strategy]:
    habits = habits_of(game, opponent, side)
    return Encoded(strategy(game, habits, best_of, budget, out_of=out_of, side=side))
