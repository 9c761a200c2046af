"""Validating and comparing rule sets, and finding the best reply to an opponent."""

from typing import Annotated

from msgspec import Meta, Struct

from rpsls.balance.budget import Budget
from rpsls.balance.comparison import Comparison, compare
from rpsls.balance.report import Report, report
from rpsls.balance.strategy import Strategy, habits_of, strategy
from rpsls.match.terms import BestOf, Terms
from rpsls.rules.document import MAX_MOVES, RuleSet, RuleSetDraft
from rpsls.rules.game import Game, TypedMove
from rpsls.rules.review import review
from rpsls.services import costs
from rpsls.services.access import Caller
from rpsls.services.pairs import both_games
from rpsls.services.rule_sets import Rules, RuleSets
from rpsls.services.work import Encoded, Work

Habits = Annotated[
    dict[TypedMove, Annotated[float, Meta(ge=0, le=10**9)]],
    Meta(max_length=MAX_MOVES, description="Counts or probabilities by move, to six decimals. Default: all alike."),
]


class CompareRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """Two valid rule sets."""

    first: Rules
    second: Rules


class StrategyRequest(Rules, frozen=True, kw_only=True):
    """An opponent's habits, and the length of the match, which is 3 by default."""

    opponent: Habits | None = None
    best_of: BestOf | None = None


class Analysis:
    def __init__(self, rule_sets: RuleSets, work: Work) -> None:
        self._rule_sets, self._work = rule_sets, work

    async def validate(self, request: Rules, caller: Caller) -> Encoded[Report]:
        found = await self._rule_sets.draft(request)
        rules = found.rule_set if isinstance(found, Game) else found
        return await self._work.analyse(caller, costs.report(rules), _report, rules)

    async def compare(self, request: CompareRequest, caller: Caller) -> Comparison:
        first, second = await both_games(self._rule_sets, request.first, request.second, caller)
        cost = costs.comparison(max(len(first.names), len(second.names)))
        return await self._work.analyse(caller, cost, compare, first.names, first.margins, second.names, second.margins)

    async def strategy(self, request: StrategyRequest, caller: Caller) -> Encoded[Strategy]:
        best_of, game = Terms.agreed(request.best_of).best_of, await self._rule_sets.game(request, caller)
        cost = costs.strategy(len(game.names), best_of) + costs.names(request.opponent or ())
        return await self._work.analyse(caller, cost, _strategy, game, request.opponent, best_of)


def _report(rules: RuleSetDraft | RuleSet, budget: Budget) -> Encoded[Report]:
    return Encoded(report(review(rules), budget))


def _strategy(game: Game, opponent: Habits | None, best_of: int, budget: Budget) -> Encoded[Strategy]:
    return Encoded(strategy(game.names, game.margins, habits_of(game.roster, opponent), best_of, budget))
