"""Finding the rules that a request names or sends, and storing them."""

import asyncio
from contextlib import suppress
from math import ceil
from typing import Annotated, Literal
from weakref import WeakValueDictionary

from cachetools import LRUCache
from msgspec import Meta, Struct

from rpsls.match.terms import DAY
from rpsls.problems import Problem
from rpsls.rules import presets
from rpsls.rules.document import RuleSet, RuleSetDraft
from rpsls.rules.game import Game
from rpsls.rules.review import review
from rpsls.services.runtime import costs
from rpsls.services.runtime.access import Access, Caller
from rpsls.services.runtime.memory import FOR_NEW_THINGS
from rpsls.services.runtime.single_flight import SingleFlight
from rpsls.services.runtime.work import Work
from rpsls.settings import Settings
from rpsls.store.rule_sets.records import Quota, Retention, RuleSetStore, encode_rule_set
from rpsls.store.runtime.rate_limits import RateLimit, RateLimited
from rpsls.text import listed

# In pairs of moves: about 100 MB, which is eight of the largest games or thousands of ordinary ones.
CACHE_SIZE = 550_000
ID_LENGTH = 64
MAX_LEASED_MB_A_DAY = 16


class AmbiguousRules(Problem):
    """Both rule_set_id and rule_set are given."""

    status = 422
    code = "ambiguous-rules"


class UnknownRuleSet(Problem):
    """No preset or stored rule set has this name or id."""

    status = 404
    code = "unknown-rule-set"


class QuotaExceeded(Problem):
    """The server has no room for more rule sets."""

    status = 409
    code = "quota-exceeded"


class Rules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A rule set, by name or id or in full. With neither field it is the preset `rpsls`."""

    rule_set_id: Annotated[str, Meta(min_length=1, max_length=64, description="A preset or a stored id.")] | None = None
    rule_set: RuleSetDraft | None = None


class RuleSets:
    """An id is a hash of its rules, so a cached game is never wrong. Only Redis can say that it is still stored."""

    def __init__(self, settings: Settings, store: RuleSetStore, access: Access, work: Work) -> None:
        self._store, self._access, self._work = store, access, work
        self._quota_mb = settings.rule_set_quota_mb
        self.lease_seconds = settings.keep_seconds + DAY
        self._uploads: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._leases = RateLimit("KiB of leased rules", min(self._quota_mb, MAX_LEASED_MB_A_DAY) << 10, "day")
        self._games: LRUCache[str, Game] = LRUCache(CACHE_SIZE, lambda game: 50 + game.size**2)
        self._loads, self._asked_for = SingleFlight(self._load), asyncio.Lock()

    async def draft(self, rules: Rules) -> RuleSetDraft | Game:
        """The rules as they were sent, right or wrong, or the game that they name."""
        if rules.rule_set and rules.rule_set_id:
            raise AmbiguousRules("Give rule_set_id or rule_set, not both", "rule_set_id")
        return rules.rule_set or await self.get(rules.rule_set_id or presets.DEFAULT)

    async def game(self, rules: Rules, caller: Caller) -> Game:
        found = await self.draft(rules)
        return found if isinstance(found, Game) else await self._work.run(caller, costs.review(found), _reviewed, found)

    async def get(self, name_or_id: str) -> Game:
        if game := presets.find(name_or_id):
            return game
        if len(name_or_id) != ID_LENGTH or not await self._store.retention(name_or_id):
            raise _unknown()
        if game := self._games.get(name_or_id):
            return game
        # Requests load one game at a time, so that a match's own load shares the process with one other at most.
        async with self._asked_for:
            return await self.in_play(name_or_id)

    async def in_play(self, rule_set_id: str) -> Game:
        """The game of a match that exists, which needs no word from Redis once it is cached."""
        return presets.find(rule_set_id) or self._games.get(rule_set_id) or await self._loads.get(rule_set_id)

    async def store(self, draft: RuleSetDraft, caller: Caller) -> tuple[Game, bool]:
        """The game, and whether it is new."""
        await self._access.admit(caller, self._access.stores)
        game = await self.game(Rules(rule_set=draft), caller)
        if presets.find(game.id):
            return game, False
        answer = await self._put(game.id, encode_rule_set(game.rule_set), caller)
        if answer == "over":
            raise self._over_quota()
        return game, answer == "added"

    async def keep(self, game: Game, caller: Caller) -> Retention:
        """Make sure that every server can find this game. Once the quota is full, it is only leased."""
        if retention := "permanent" if presets.find(game.id) else await self._store.retention(game.id):
            return retention
        await self._access.admit(caller, self._access.stores)
        record = encode_rule_set(game.rule_set)
        if await self._put(game.id, record, caller) != "over":
            return "permanent"
        if (size := ceil(len(record) / 1024)) <= self._leases.limit:
            with suppress(RateLimited):
                await self._access.spend(caller, self._leases, size)
                self._access.memory.charge(caller.network, len(record))
                await self._store.lease(game.id, record, self.lease_seconds)
                return "leased"
        raise self._over_quota()

    async def renew(self, rule_set_id: str, until: int) -> None:
        """Keep leased rules at least until this time."""
        await self._store.renew(rule_set_id, until)

    async def _put(self, rule_set_id: str, record: bytes, caller: Caller) -> Literal["added", "known", "over"]:
        memory = self._access.memory
        quota = Quota(self._quota_mb << 20, caller.network if memory.enforced else "", FOR_NEW_THINGS)
        # A client's uploads take turns, or all of them would fit in the room that there is for one.
        async with self._uploads.setdefault(caller.network, asyncio.Lock()):
            await memory.require_room(caller.network, len(record))
            if (answer := await self._store.put(rule_set_id, record, quota)) == "added":
                await memory.charge_for_good(caller.network, len(record))
        return answer

    async def _load(self, rule_set_id: str) -> Game:
        if not (rule_set := await self._store.get(rule_set_id)):
            raise _unknown()
        game = await asyncio.to_thread(_indexed, rule_set, rule_set_id)
        self._games[rule_set_id] = game
        return game

    def _over_quota(self) -> QuotaExceeded:
        return QuotaExceeded(f"Stored rule sets may fill {self._quota_mb} MiB, and this one does not fit in your share")


def _reviewed(draft: RuleSetDraft) -> Game:
    game = review(draft).game()
    # These are cached properties. If this is a worker, working them out here spares the event loop.
    _ = game.id, game.balanced, game.weighted
    return game


def _indexed(rule_set: RuleSet, rule_set_id: str) -> Game:
    game = Game.of(rule_set)
    game.id = rule_set_id
    return game


def _unknown() -> UnknownRuleSet:
    detail = f"That is neither a stored rule set's id nor one of the presets {listed(presets.NAMES)}"
    return UnknownRuleSet(detail, "rule_set_id")
