"""Making new games, from names or from other games."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct

from rpsls.design.constructions import cyclic, paley, product, random_balanced
from rpsls.design.extension import Extensions
from rpsls.design.reversal import reverse_cycle
from rpsls.rules.document import MAX_MOVES, RuleSet
from rpsls.rules.game import SymmetricGame, TypedMove
from rpsls.services.design.paging import DEFAULT_LIMIT, Digits, Limit, Page, page, span
from rpsls.services.design.pairs import both_games
from rpsls.services.rule_sets.library import Rules, RuleSets
from rpsls.services.runtime import costs
from rpsls.services.runtime.access import Caller
from rpsls.services.runtime.work import Encoded, Work
from rpsls.text import Name

# The largest whole number that every JSON parser keeps exact.
MAX_SEED = 2**53 - 1


class NamesRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """The names of a new game's moves."""

    moves: Annotated[list[Name], Meta(min_length=3, max_length=MAX_MOVES)]


class SeededRequest(NamesRequest, frozen=True):
    """The names of a new game's moves, and the seed that picks its rules."""

    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)]


class ProductRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """Two games. The second breaks ties in the first."""

    first: Rules
    second: Rules


class _TwoMore(Rules, frozen=True, kw_only=True):
    moves: Annotated[list[Name], Meta(min_length=2, max_length=2, description="The names of the two new moves.")]


class ExtendRequest(_TwoMore, frozen=True, kw_only=True):
    """A balanced game, two moves to add, and every move that the first of them beats, which may include the second."""

    beats: Annotated[list[TypedMove], Meta(max_length=MAX_MOVES)]


class ExtensionsRequest(_TwoMore, frozen=True, kw_only=True):
    """A balanced game, two moves to add, and which page of the ways to give. `limit` defaults to 10."""

    offset: Annotated[int, Meta(ge=0)] | Digits | None = None
    limit: Limit | None = None


class ReverseRequest(Rules, frozen=True, kw_only=True):
    """A game, and moves of which each beats the next and the last beats the first."""

    cycle: Annotated[list[TypedMove], Meta(min_length=3, max_length=MAX_MOVES)]


class Design(Struct, frozen=True):
    """A new game. It is not stored, and this whole reply can be sent on to any route that takes rules."""

    rule_set: RuleSet


class Designer:
    def __init__(self, rule_sets: RuleSets, work: Work) -> None:
        self._rule_sets, self._work = rule_sets, work

    async def cyclic(self, request: NamesRequest, caller: Caller) -> Encoded[Design]:
        return await self._make(caller, _cost(request.moves), partial(cyclic, request.moves))

    async def paley(self, request: NamesRequest, caller: Caller) -> Encoded[Design]:
        return await self._make(caller, _cost(request.moves), partial(paley, request.moves))

    async def random(self, request: SeededRequest, caller: Caller) -> Encoded[Design]:
        return await self._make(caller, _cost(request.moves), partial(random_balanced, request.moves, request.seed))

    async def product(self, request: ProductRequest, caller: Caller) -> Encoded[Design]:
        games = await both_games(self._rule_sets, request.first, request.second, caller)
        first, second = games[0].symmetric("A product", "first"), games[1].symmetric("A product", "second")
        # A product with too many moves is refused at once.
        fits = len(first.names) * len(second.names) <= MAX_MOVES
        cost = _cost([a + b for a in first.names for b in second.names]) if fits else 0
        return await self._make(caller, cost, partial(product, first, second))

    async def extend(self, request: ExtendRequest, caller: Caller) -> Encoded[Design]:
        game = (await self._rule_sets.game(request, caller)).symmetric("Extending")
        cost = costs.review(game.rule_set) + costs.names(request.beats)
        return await self._make(caller, cost, partial(_extend, game, request.moves, request.beats))

    async def extensions(self, request: ExtensionsRequest, caller: Caller) -> Encoded[Page]:
        game = (await self._rule_sets.game(request, caller)).symmetric("Extending")
        offset, limit = int(request.offset or 0), DEFAULT_LIMIT if request.limit is None else request.limit
        cost = costs.aliases(game.rule_set) + limit * costs.listing(len(game.names) + len(request.moves))
        return await self._work.run(caller, cost, _extensions, game, request.moves, offset, limit)

    async def reverse(self, request: ReverseRequest, caller: Caller) -> Encoded[Design]:
        game = (await self._rule_sets.game(request, caller)).symmetric("Reversing a cycle")
        cost = costs.construction(len(game.names)) + costs.names(request.cycle)
        return await self._make(caller, cost, partial(reverse_cycle, game, request.cycle))

    async def _make(self, caller: Caller, cost: float, construct: Callable[[], RuleSet]) -> Encoded[Design]:
        return await self._work.run(caller, cost, _design, construct)


def _cost(moves: list[str]) -> float:
    return costs.construction(len(moves)) + costs.names(moves)


def _design(construct: Callable[[], RuleSet]) -> Encoded[Design]:
    return Encoded(Design(construct()))


def _extend(game: SymmetricGame, moves: list[str], beats: list[str]) -> RuleSet:
    return Extensions(game, moves).beating(beats)


def _extensions(game: SymmetricGame, moves: list[str], offset: int, limit: int) -> Encoded[Page]:
    ways = Extensions(game, moves)
    return Encoded(page(ways.count, span(ways.count, offset, limit, len(ways.moves)), ways.at))
