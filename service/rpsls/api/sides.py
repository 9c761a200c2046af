"""Requests that hold two rule sets."""

from rpsls.api.call import AmbiguousRules, Call, Rules
from rpsls.rules.game import Game
from rpsls.rules.review import InvalidRuleSet, TooManyMoves
from rpsls.store.rule_sets import UnknownRuleSet


async def both_games(call: Call, first: Rules, second: Rules) -> tuple[Game, Game]:
    """A refusal's field says which of the two is at fault."""
    return await _game(call, first, "first"), await _game(call, second, "second")


async def _game(call: Call, rules: Rules, side: str) -> Game:
    try:
        return await call.game(rules)
    except (AmbiguousRules, UnknownRuleSet, InvalidRuleSet, TooManyMoves) as problem:
        problem.field = f"{side}.{problem.field or 'rule_set'}"
        raise
