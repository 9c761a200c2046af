"""Playing a bot's turns. Its odds are worked out and stored beforehand, so that no move waits for a solver."""

from random import SystemRandom

from cachetools import LRUCache

from rpsls.bots.turns import Outlook, check_script, optimal_odds, outlook, respond
from rpsls.match.occupants import Bot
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
        self._outlooks: LRUCache[str, Outlook] = LRUCache(CACHE_SIZE, _size)
        self._loads = SingleFlight(self._load)
        self._chance = SystemRandom()

    async def prepare(self, bot: Bot, setup: Setup, caller: Caller) -> None:
        """Make sure that every server can play this bot by these rules."""
        game = await self._rule_sets.in_play(setup.rule_set_id)
        if bot.kind == "scripted":
            check_script(bot.moves, game, setup.terms)
        elif not (game.balanced or await self._store.has_odds(game.id, leased=setup.leased)):
            odds = await self._work.analyse(caller, costs.equilibrium(game.size), optimal_odds, game)
            await self._store.put_odds(game.id, odds, self._rule_sets.lease_seconds if setup.leased else 0)

    async def respond(self, match: Match, now: int) -> Match:
        game = await self._rule_sets.in_play(match.rule_set_id)
        if match.bot and match.bot.kind == "scripted":
            return respond(match, Moment(now, game), (), self._chance)
        stakes = self._outlooks.get(game.id) or await self._loads.get(game.id)
        return respond(match, Moment(now, game), stakes, self._chance)

    async def _load(self, rule_set_id: str) -> Outlook:
        game, odds = await self._rule_sets.in_play(rule_set_id), None
        if not (game.balanced or (odds := await self._store.odds(rule_set_id))):
            raise StoreUnavailable("Redis has lost the bot's strategy")
        stakes = self._outlooks[rule_set_id] = outlook(game, odds)
        return stakes


def _size(stakes: Outlook) -> int:
    return 50 + len(stakes[0].mine) * len(stakes[0].theirs)
