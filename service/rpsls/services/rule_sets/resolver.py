"""Deciding rounds outside a match."""

from typing import Annotated

from msgspec import Meta

from rpsls.rules.game import FIRST, SECOND, Batch, BatchResolution, Resolution, TypedMove
from rpsls.rules.group import GroupResolution, resolve_group
from rpsls.services.rule_sets.library import Rules, RuleSets
from rpsls.services.runtime import costs
from rpsls.services.runtime.access import Caller
from rpsls.services.runtime.work import Work
from rpsls.text import Name

MAX_BATCH = 10_000
MAX_GROUP = 1000


class ResolveRequest(Rules, frozen=True, kw_only=True):
    """Two moves, and the rules that decide between them."""

    a: TypedMove
    b: TypedMove


class BatchRequest(Rules, frozen=True, kw_only=True):
    """Rounds, each as a's move and b's, and the rules that decide them."""

    rounds: Annotated[list[Annotated[list[TypedMove], Meta(min_length=2, max_length=2)]], Meta(max_length=MAX_BATCH)]


class GroupRequest(Rules, frozen=True, kw_only=True):
    """Each player's move, and the rules that decide between them."""

    throws: Annotated[dict[Name, TypedMove], Meta(min_length=2, max_length=MAX_GROUP)]


class Resolver:
    def __init__(self, rule_sets: RuleSets, work: Work) -> None:
        self._rule_sets, self._work = rule_sets, work

    async def resolve(self, request: ResolveRequest, caller: Caller) -> Resolution:
        game = await self._rule_sets.game(request, caller)
        if game.rosters[FIRST].knows(request.a) and game.rosters[SECOND].knows(request.b):
            return game.resolve(request.a, request.b)
        # Folding two names or finding the nearest is never heavy, but many at once must take turns.
        return await self._work.run(caller, costs.LIGHT, game.resolve, request.a, request.b)

    async def resolve_batch(self, request: BatchRequest, caller: Caller) -> BatchResolution:
        game = await self._rule_sets.game(request, caller)
        batch = Batch(request.rounds)
        return await self._work.run(caller, costs.batch(batch), game.resolve_batch, batch)

    async def resolve_group(self, request: GroupRequest, caller: Caller) -> GroupResolution:
        game = (await self._rule_sets.game(request, caller)).symmetric("A group's throw")
        return await self._work.run(caller, costs.group(request.throws), resolve_group, game, request.throws)
