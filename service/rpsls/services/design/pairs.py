"""Requests that hold two rule sets."""

from rpsls.rules.game import Game
from rpsls.rules.review import InvalidRuleSet, TooManyMoves
from rpsls.services.rule_sets.library import AmbiguousRules, Rules, RuleSets, UnknownRuleSet
from rpsls.services.runtime.access import Caller


async def both_games(rule_sets: RuleSets, first: Rules, second: Rules, caller: Caller) -> tuple[Game, Game]:
    """A refusal's field says which of the two is at fault."""

    async def game(rules: Rules, side: str) -> Game:
        try:
            return await rule_sets.game(rules, caller)
        except (AmbiguousRules, UnknownRuleSet, InvalidRuleSet, TooManyMoves) as problem:
            problem.field = f"{side}.{problem.field or 'rule_set'}"
            raise

    return await game(first, "first"), await game(second, "second")
