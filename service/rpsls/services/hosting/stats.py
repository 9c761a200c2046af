"""How a host's players play a game, beside how it is best played."""

from typing import Annotated

from cachetools import LRUCache
from msgspec import Meta

from rpsls.balance.budget import Budget
from rpsls.balance.two_sides import optimal_mixes
from rpsls.match.stats import MAX_DAYS, Shares, Stats, summary
from rpsls.rules import presets
from rpsls.rules.game import Game
from rpsls.services.rule_sets.library import RuleSets, UnknownRuleSet
from rpsls.services.runtime import costs
from rpsls.services.runtime.access import Caller
from rpsls.services.runtime.fair_queue import FairQueue
from rpsls.services.runtime.work import Work
from rpsls.store.hosting.stats import StatsStore
from rpsls.store.redis.heartbeat import Heartbeat
from rpsls.text import matching

GAMES_CACHED = 256

RuleSetId = Annotated[str, matching("[A-Za-z0-9_-]{1,64}", "a preset's name or a stored rule set's id")]
Days = Annotated[int, Meta(ge=1, le=MAX_DAYS, description="How many UTC days to sum, of which today is one.")]


class HostStats:
    def __init__(self, store: StatsStore, heartbeat: Heartbeat, rule_sets: RuleSets, work: Work) -> None:
        self._store, self._heartbeat, self._rule_sets, self._work = store, heartbeat, rule_sets, work
        self._shares: LRUCache[str, Shares] = LRUCache(GAMES_CACHED)
        self._reads = FairQueue("statistics", at_once=2, most_waiting=1000)

    async def read(self, host: str, name_or_id: str, days: int, caller: Caller) -> Stats:
        rule_set_id = preset.id if (preset := presets.find(name_or_id)) else name_or_id
        async with self._reads.turn(caller.id):
            counts = await self._store.read(host, rule_set_id, days, await self._heartbeat.now())
        try:
            game = await self._rule_sets.get(rule_set_id)
        except UnknownRuleSet:
            if not counts:
                raise
            return summary(rule_set_id, days, counts, None, ())
        if not (shares := self._shares.get(game.id)):
            shares = await self._work.analyse(caller, costs.equilibrium(game.size), _optimal_shares, game)
            self._shares[game.id] = shares
        return await self._work.run(caller, costs.summary(game.size), summary, game.id, days, counts, game, shares)


def _optimal_shares(game: Game, budget: Budget) -> Shares:
    return [list(map(float, mix.probabilities)) for mix in optimal_mixes(game, budget)]
