"""Validating and comparing rule sets, and finding the best reply to an opponent."""

from litestar import Router, post
from litestar.di import NamedDependency
from litestar.params import JSONBody

from rpsls.api.bodies import LARGE
from rpsls.api.handlers.problems import COMPUTING, FINDING_RULES
from rpsls.api.request import Request
from rpsls.balance.comparison import Comparison
from rpsls.balance.report import Report
from rpsls.balance.strategy import EmptyOpponent, Strategy
from rpsls.match.refusals import InvalidTerms
from rpsls.rules.names import UnknownMove
from rpsls.rules.review import TooManyMoves
from rpsls.services.analysis import Analysis, CompareRequest, StrategyRequest
from rpsls.services.rule_sets import AmbiguousRules, Rules, UnknownRuleSet
from rpsls.services.work import Encoded
from rpsls.store.errors import StoreUnavailable


@post(
    "/v1/validate",
    status_code=200,
    request_max_body_size=LARGE,
    problems=[AmbiguousRules, UnknownRuleSet, TooManyMoves, StoreUnavailable, *COMPUTING],
    example={"rule_set_id": "well"},
)
async def validate(data: JSONBody[Rules], request: Request, analysis: NamedDependency[Analysis]) -> Encoded[Report]:
    """Report on a rule set: its mistakes, its balance and the smallest repair.

    The reply is 200 however wrong the rules are.
    """
    return await analysis.validate(data, request.caller)


@post(
    "/v1/compare",
    status_code=200,
    request_max_body_size=LARGE,
    problems=FINDING_RULES,
    example={"first": {"rule_set_id": "rpsls"}, "second": {"rule_set_id": "fire-water"}},
    sample=lambda: Comparison(False, None),
)
async def compare_rule_sets(
    data: JSONBody[CompareRequest], request: Request, analysis: NamedDependency[Analysis]
) -> Comparison:
    """Tell whether one rule set is another with its moves renamed."""
    return await analysis.compare(data, request.caller)


@post(
    "/v1/strategy",
    status_code=200,
    request_max_body_size=LARGE,
    problems=[*FINDING_RULES, UnknownMove, EmptyOpponent, InvalidTerms],
    example={"opponent": {"rock": 5, "spock": 3, "paper": 2}, "best_of": 3},
)
async def find_strategy(
    data: JSONBody[StrategyRequest], request: Request, analysis: NamedDependency[Analysis]
) -> Encoded[Strategy]:
    """Give each move's exact chances against an opponent, and the best replies."""
    return await analysis.strategy(data, request.caller)


router = Router("/", tags=["balance"], route_handlers=[validate, compare_rule_sets, find_strategy])
