"""Validating and comparing rule sets, and finding the best reply to an opponent."""

from typing import Annotated, cast

from msgspec import Meta, Raw, Struct, json

from rpsls.api.call import COMPUTING, FINDING_RULES, MAX_MOVES_IN_PLACE, AmbiguousRules, Call, Rules
from rpsls.api.inputs import LARGE
from rpsls.api.routing import route
from rpsls.api.sides import both_games
from rpsls.balance.budget import Budget
from rpsls.balance.comparison import Comparison, compare
from rpsls.balance.report import Report, report
from rpsls.balance.strategy import EmptyOpponent, Strategy, habits_of, strategy
from rpsls.match.refusals import InvalidTerms
from rpsls.match.terms import BestOf, Terms
from rpsls.rules.document import MAX_MOVES, RuleSet, RuleSetDraft
from rpsls.rules.game import Game, TypedMove
from rpsls.rules.names import UnknownMove
from rpsls.rules.review import TooManyMoves, review
from rpsls.store.line import StoreUnavailable
from rpsls.store.rule_sets import UnknownRuleSet

# Up to these, an answer takes some milliseconds. A long match's exact chance has thousands of digits.
MAX_MOVES_REPORTED_IN_PLACE = 25
MAX_BEST_OF_IN_PLACE = 101

Opponent = Annotated[
    dict[TypedMove, Annotated[float, Meta(ge=0, le=10**9)]],
    Meta(max_length=MAX_MOVES, description="Counts or probabilities by move, to six decimals. Default: all alike."),
]


class CompareRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """Two valid rule sets."""

    first: Rules
    second: Rules


class StrategyRequest(Rules, frozen=True, kw_only=True):
    """An opponent's habits, and the length of the match, which is 3 by default."""

    opponent: Opponent | None = None
    best_of: BestOf | None = None


@route(
    "POST",
    "/v1/validate",
    max_body=LARGE,
    raises=[AmbiguousRules, UnknownRuleSet, TooManyMoves, StoreUnavailable, *COMPUTING],
    example={"rule_set_id": "well"},
)
async def validate(body: Rules, call: Call) -> Report:
    """Report on a rule set: its mistakes, its balance and the smallest repair.

    The reply is 200 however wrong the rules are.
    """
    found = await call.draft(body)
    rules, size = (found.rule_set, len(found.names)) if isinstance(found, Game) else (found, found.size)
    return cast(Report, await call.analyse(_encoded_report, rules, heavy=size > MAX_MOVES_REPORTED_IN_PLACE))


@route(
    "POST",
    "/v1/compare",
    max_body=LARGE,
    raises=FINDING_RULES,
    example={"first": {"rule_set_id": "rpsls"}, "second": {"rule_set_id": "fire-water"}},
    sample=lambda: Comparison(False, None),
)
async def compare_rule_sets(body: CompareRequest, call: Call) -> Comparison:
    """Tell whether one rule set is another with its moves renamed."""
    first, second = await both_games(call, body.first, body.second)
    heavy = max(len(first.names), len(second.names)) > MAX_MOVES_IN_PLACE
    return await call.analyse(compare, first.names, first.margins, second.names, second.margins, heavy=heavy)


@route(
    "POST",
    "/v1/strategy",
    max_body=LARGE,
    raises=[*FINDING_RULES, UnknownMove, EmptyOpponent, InvalidTerms],
    example={"opponent": {"rock": 5, "spock": 3, "paper": 2}, "best_of": 3},
)
async def find_strategy(body: StrategyRequest, call: Call) -> Strategy:
    """Give each move's exact chances against an opponent, and the best replies."""
    best_of, game = Terms.agreed(body.best_of).best_of, await call.game(body)
    habits = habits_of(game.roster, body.opponent)
    heavy = len(game.names) > MAX_MOVES_IN_PLACE or best_of > MAX_BEST_OF_IN_PLACE
    return await call.analyse(strategy, game.names, game.margins, habits, best_of, heavy=heavy)


def _encoded_report(rules: RuleSetDraft | RuleSet, budget: Budget) -> Raw:
    """As JSON, because a large report is slow to unpickle, and the event loop would wait for that."""
    return Raw(json.encode(report(review(rules), budget)))
