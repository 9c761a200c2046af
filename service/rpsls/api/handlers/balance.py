"""Validating and comparing rule sets, estimating from results, and finding the best reply to an opponent."""

from litestar import Router, post
from litestar.di import NamedDependency
from litestar.params import JSONBody

from rpsls.api.handlers.problems import COMPUTING, FINDING_RULES
from rpsls.api.http.bodies import LARGE
from rpsls.api.http.request import Request
from rpsls.balance.comparison import Comparison, Differences, PairChange
from rpsls.balance.estimate import Estimate
from rpsls.balance.gate import InvalidGate
from rpsls.balance.limits import InvalidRepair
from rpsls.balance.multipliers import InvalidMultipliers
from rpsls.balance.report import Report
from rpsls.balance.results import NoGames
from rpsls.balance.scores import MarginOutOfRange, NoWinRates
from rpsls.balance.strategy import EmptyOpponent, Strategy, UnknownSide
from rpsls.match.refusals import InvalidTerms
from rpsls.rules.game import TwoSidedRuleSet
from rpsls.rules.names import UnknownMove
from rpsls.rules.review import InvalidRuleSet, TooManyMoves
from rpsls.services.design.analysis import (
    Analysis,
    CompareRequest,
    CompareResultsRequest,
    EstimateRequest,
    StrategyRequest,
    ValidateRequest,
)
from rpsls.services.rule_sets.library import AmbiguousRules, UnknownRuleSet
from rpsls.services.runtime.work import Encoded
from rpsls.store.errors import StoreUnavailable

SOME_RESULTS = {
    "results": [
        {"a": "Rush", "b": "Wall", "wins": 120, "losses": 80},
        {"a": "Wall", "b": "Trick", "wins": 28, "losses": 12},
        {"a": "Trick", "b": "Rush", "wins": 45, "losses": 30, "draws": 5},
    ]
}


@post(
    "/v1/validate",
    status_code=200,
    request_max_body_size=LARGE,
    problems=[
        AmbiguousRules,
        UnknownRuleSet,
        TooManyMoves,
        UnknownMove,
        InvalidRepair,
        InvalidGate,
        NoWinRates,
        InvalidMultipliers,
        InvalidRuleSet,
        MarginOutOfRange,
        TwoSidedRuleSet,
        StoreUnavailable,
        *COMPUTING,
    ],
    example={"rule_set_id": "well"},
)
async def validate(
    data: JSONBody[ValidateRequest], request: Request, analysis: NamedDependency[Analysis]
) -> Encoded[Report]:
    """Report on a rule set: its mistakes, its balance and the smallest repair.

    The reply is 200 however wrong the rules are.
    """
    return await analysis.validate(data, request.caller)


@post(
    "/v1/estimate",
    status_code=200,
    request_max_body_size=LARGE,
    problems=[NoGames, TooManyMoves, InvalidRuleSet, InvalidGate, *COMPUTING],
    example=SOME_RESULTS,
)
async def estimate_balance(
    data: JSONBody[EstimateRequest], request: Request, analysis: NamedDependency[Analysis]
) -> Encoded[Estimate]:
    """Estimate win rates and optimal play from games that were played, with how sure each figure is."""
    return await analysis.estimate(data, request.caller)


@post(
    "/v1/compare",
    status_code=200,
    request_max_body_size=LARGE,
    problems=[*FINDING_RULES, TwoSidedRuleSet],
    example={"first": {"rule_set_id": "rpsls"}, "second": {"rule_set_id": "fire-water"}},
    sample=lambda: Comparison(False, None, Differences(["Fire", "Water"], ["Lizard", "Spock"], [], [])),
)
async def compare_rule_sets(
    data: JSONBody[CompareRequest], request: Request, analysis: NamedDependency[Analysis]
) -> Encoded[Comparison]:
    """Tell whether one rule set is another with its moves renamed, and what differs by name."""
    return await analysis.compare(data, request.caller)


@post(
    "/v1/estimate/compare",
    status_code=200,
    request_max_body_size=LARGE,
    problems=[NoGames, TooManyMoves, InvalidRuleSet, *COMPUTING],
    example={"first": SOME_RESULTS["results"], "second": SOME_RESULTS["results"][:2]},
    sample=lambda: Comparison(False, None, Differences([], [], [PairChange("Rush", "Wall", 20, -10)], [])),
)
async def compare_results(
    data: JSONBody[CompareResultsRequest], request: Request, analysis: NamedDependency[Analysis]
) -> Encoded[Comparison]:
    """Tell which moves and pairs differ between two sets of results by more than chance."""
    return await analysis.compare_results(data, request.caller)


@post(
    "/v1/strategy",
    status_code=200,
    request_max_body_size=LARGE,
    problems=[*FINDING_RULES, UnknownMove, UnknownSide, EmptyOpponent, InvalidTerms, MarginOutOfRange],
    example={"opponent": {"rock": 5, "spock": 3, "paper": 2}, "best_of": 3},
)
async def find_strategy(
    data: JSONBody[StrategyRequest], request: Request, analysis: NamedDependency[Analysis]
) -> Encoded[Strategy]:
    """Give each move's exact chances against an opponent, and the best replies."""
    return await analysis.strategy(data, request.caller)


router = Router(
    "/",
    tags=["balance"],
    route_handlers=[validate, estimate_balance, compare_rule_sets, compare_results, find_strategy],
)
