"""Playing a bot's turns. Its odds are worked out and stored beforehand, so that no move waits for a solver."""

from random import SystemRandom

from cachetools import LRUCache

from rpsls.bots.turns import Odds, optimal_odds, respond
from rpsls.match.state import Match, Moment, Setup
from rpsls.services.rule_sets.library import CACHE_SIZE, RuleSets
from rpsls.services.runtime import costs
from rpsls.services.runtime.access import Caller
from rpsls.services.runtime.single_flight import SingleFlight
from rpsls.services.runtime.work import Work
from rpsls.store.errors import StoreUnavailable
from rpsls.store.rule_sets.records import RuleSetStore


class Bots:
    def __init__(self, store: RuleSetStore, rule_sets: RuleSets, work: Work) -> None:
        self._store, self._rule_sets, self._work = store, rule_sets, work
        self._odds: LRUCache[str, Odds] = LRUCache(CACHE_SIZE, lambda odds: 50 + len(odds) ** 2)
        self._loads = SingleFlight(self._load)
        self._chance = SystemRandom()

    async def prepare(self, setup: Setup, caller: Caller) -> None:
        """Make sure that every server can play these rules."""
        game = await self._rule_sets.in_play(setup.rule_set_id)
        if not (game.balanced or await self._store.has_odds(game.id, leased=setup.leased)):
            odds = await self._work.analyse(caller, costs.equilibrium(len(game.names)), optimal_odds, game.margins)
            await self._store.put_odds(game.id, odds, self._rule_sets.lease_seconds if setup.leased else 0)

    async def respond(self, match: Match, now: int) -> Match:
        game = await self._rule_sets.in_play(match.rule_set_id)
        odds = [1] * len(game.names) if game.balanced else self._odds.get(game.id) or await self._loads.get(game.id)
        return respond(match, Moment(now, game), odds, self._chance)

    async def _load(self, rule_set_id: str) -> Odds:
        if not (odds := await self._store.odds(rule_set_id)):
            raise StoreUnavailable("Redis has lost the bot's strategy")
        self._odds[rule_set_id] = odds
        return odds
