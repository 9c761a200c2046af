"""Making new games, from names or from other games."""

from typing import Annotated

from msgspec import Meta, Struct

from rpsls.api.call import COMPUTING, FINDING_RULES, MAX_MOVES_IN_PLACE, Call, Rules
from rpsls.api.inputs import LARGE
from rpsls.api.paging import DEFAULT_LIMIT, Digits, Limit, Page, page, span
from rpsls.api.routing import route
from rpsls.api.sides import both_games
from rpsls.design.constructions import cyclic, paley, product, random_balanced
from rpsls.design.extension import Extensions
from rpsls.design.moves import ImpossibleDesign
from rpsls.design.reversal import reverse_cycle
from rpsls.rules.document import MAX_MOVES, RuleSet
from rpsls.rules.game import TypedMove
from rpsls.rules.names import UnknownMove
from rpsls.rules.presets import preset
from rpsls.text import Name

# The largest whole number that every JSON parser keeps exact.
MAX_SEED = 2**53 - 1

_NAMES = ["Fire", "Grass", "Water"]
_NEW_MOVES = ["Lizard", "Spock"]
_BEATS = ["Paper", "Spock"]
_CYCLE = ["Rock", "Scissors", "Paper"]

# 255 long names do not fit in a small body.
_FROM_NAMES = {"max_body": LARGE, "raises": [ImpossibleDesign, *COMPUTING]}
_FROM_RULES = {"max_body": LARGE, "raises": [ImpossibleDesign, *FINDING_RULES]}
_FROM_RULES_AND_MOVES = {"max_body": LARGE, "raises": [ImpossibleDesign, UnknownMove, *FINDING_RULES]}


class NamesRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """The names of a new game's moves."""

    moves: Annotated[list[Name], Meta(min_length=3, max_length=MAX_MOVES)]

    @property
    def heavy(self) -> bool:
        return len(self.moves) > MAX_MOVES_IN_PLACE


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


@route("POST", "/v1/design/cyclic", **_FROM_NAMES, example={"moves": _NAMES}, sample=lambda: Design(cyclic(_NAMES)))
async def design_cyclic(body: NamesRequest, call: Call) -> Design:
    """Make a cyclic game.

    An odd number of moves stand on a circle in the order given, and each beats the half that follows it.
    """
    return Design(await call.compute(cyclic, body.moves, heavy=body.heavy))


@route("POST", "/v1/design/paley", **_FROM_NAMES, example={"moves": _NAMES}, sample=lambda: Design(paley(_NAMES)))
async def design_paley(body: NamesRequest, call: Call) -> Design:
    """Make a Paley game.

    Any two of its moves beat equally many moves in common. The number of moves is a prime power that is 3 more than a
    multiple of 4: 3, 7, 11, 19, 23, 27 and so on.
    """
    return Design(await call.compute(paley, body.moves, heavy=body.heavy))


@route(
    "POST",
    "/v1/design/random",
    **_FROM_NAMES,
    example={"moves": _NAMES, "seed": 1},
    sample=lambda: Design(random_balanced(_NAMES, 1)),
)
async def design_random(body: SeededRequest, call: Call) -> Design:
    """Make a random balanced game.

    It needs an odd number of moves. The same moves and seed give the same game in every release.
    """
    return Design(await call.compute(random_balanced, body.moves, body.seed, heavy=body.heavy))


@route(
    "POST",
    "/v1/design/product",
    **_FROM_RULES,
    example={"first": {"rule_set_id": "rps"}, "second": {"rule_set_id": "rps"}},
    sample=lambda: Design(product(preset("rps"), preset("rps"))),
)
async def design_product(body: ProductRequest, call: Call) -> Design:
    """Multiply two games.

    A move is one from each, such as Rock-Paper, and the second breaks a tie in the first. The product of balanced games
    is balanced.
    """
    first, second = await both_games(call, body.first, body.second)
    heavy = MAX_MOVES_IN_PLACE < len(first.names) * len(second.names) <= MAX_MOVES
    return Design(await call.compute(product, first, second, heavy=heavy))


@route(
    "POST",
    "/v1/design/extend",
    **_FROM_RULES_AND_MOVES,
    example={"rule_set_id": "rps", "moves": _NEW_MOVES, "beats": _BEATS},
    sample=lambda: Design(Extensions(preset("rps"), _NEW_MOVES).beating(_BEATS)),
)
async def design_extension(body: ExtendRequest, call: Call) -> Design:
    """Add two moves to a balanced game.

    The first new move beats half of the others, and that settles the second. Existing rules and verbs stay.
    """
    ways = Extensions(await call.game(body), body.moves)
    return Design(await call.compute(ways.beating, body.beats, heavy=len(ways.moves) > MAX_MOVES_IN_PLACE))


@route(
    "POST",
    "/v1/design/extensions",
    **_FROM_RULES,
    example={"rule_set_id": "rps", "moves": _NEW_MOVES, "limit": 1},
    sample=lambda: page(6, range(1), Extensions(preset("rps"), _NEW_MOVES).at),
)
async def list_extensions(body: ExtensionsRequest, call: Call) -> Page:
    """Count and list the ways to add two moves to a balanced game.

    With a `limit` of 0 it only counts them.
    """
    ways = Extensions(await call.game(body), body.moves)
    size, limit = len(ways.moves), DEFAULT_LIMIT if body.limit is None else body.limit
    indexes = span(ways.count, int(body.offset or 0), limit, size)
    return await call.compute(page, ways.count, indexes, ways.at, heavy=len(indexes) * size**2 > MAX_MOVES_IN_PLACE**2)


@route(
    "POST",
    "/v1/design/reverse",
    **_FROM_RULES_AND_MOVES,
    example={"rule_set_id": "rps", "cycle": _CYCLE},
    sample=lambda: Design(reverse_cycle(preset("rps"), _CYCLE)),
)
async def design_reversal(body: ReverseRequest, call: Call) -> Design:
    """Reverse a cycle of wins.

    Every move keeps its number of wins and losses, so a balanced game stays balanced.
    """
    game = await call.game(body)
    return Design(await call.compute(reverse_cycle, game, body.cycle, heavy=len(game.names) > MAX_MOVES_IN_PLACE))
