"""Making new games, from names or from other games."""

from litestar import Router, post
from litestar.di import NamedDependency
from litestar.params import JSONBody

from rpsls.api.handlers.problems import COMPUTING, FINDING_RULES
from rpsls.api.http.bodies import LARGE
from rpsls.api.http.request import Request
from rpsls.design.constructions import cyclic, paley, product, random_balanced
from rpsls.design.extension import Extensions
from rpsls.design.moves import ImpossibleDesign
from rpsls.design.reversal import reverse_cycle
from rpsls.rules.game import TwoSidedRuleSet
from rpsls.rules.names import UnknownMove
from rpsls.rules.presets import preset
from rpsls.services.design.designer import (
    Design,
    Designer,
    ExtendRequest,
    ExtensionsRequest,
    NamesRequest,
    ProductRequest,
    ReverseRequest,
    SeededRequest,
)
from rpsls.services.design.paging import Page, page
from rpsls.services.runtime.work import Encoded

_RPS = preset("rps").symmetric("An example")
_NAMES = ["Fire", "Grass", "Water"]
_NEW_MOVES = ["Lizard", "Spock"]
_BEATS = ["Paper", "Spock"]
_CYCLE = ["Rock", "Scissors", "Paper"]


@post(
    "/v1/design/cyclic",
    status_code=200,
    request_max_body_size=LARGE,
    problems=[ImpossibleDesign, *COMPUTING],
    example={"moves": _NAMES},
    sample=lambda: Design(cyclic(_NAMES)),
)
async def design_cyclic(
    data: JSONBody[NamesRequest], request: Request, designer: NamedDependency[Designer]
) -> Encoded[Design]:
    """Make a cyclic game.

    An odd number of moves stand on a circle in the order given, and each beats the half that follows it.
    """
    return await designer.cyclic(data, request.caller)


@post(
    "/v1/design/paley",
    status_code=200,
    request_max_body_size=LARGE,
    problems=[ImpossibleDesign, *COMPUTING],
    example={"moves": _NAMES},
    sample=lambda: Design(paley(_NAMES)),
)
async def design_paley(
    data: JSONBody[NamesRequest], request: Request, designer: NamedDependency[Designer]
) -> Encoded[Design]:
    """Make a Paley game.

    Any two of its moves beat equally many moves in common. The number of moves is a prime power that is 3 more than a
    multiple of 4: 3, 7, 11, 19, 23, 27 and so on.
    """
    return await designer.paley(data, request.caller)


@post(
    "/v1/design/random",
    status_code=200,
    request_max_body_size=LARGE,
    problems=[ImpossibleDesign, *COMPUTING],
    example={"moves": _NAMES, "seed": 1},
    sample=lambda: Design(random_balanced(_NAMES, 1)),
)
async def design_random(
    data: JSONBody[SeededRequest], request: Request, designer: NamedDependency[Designer]
) -> Encoded[Design]:
    """Make a random balanced game.

    It needs an odd number of moves. The same moves and seed give the same game in every release.
    """
    return await designer.random(data, request.caller)


@post(
    "/v1/design/product",
    status_code=200,
    request_max_body_size=LARGE,
    problems=[ImpossibleDesign, TwoSidedRuleSet, *FINDING_RULES],
    example={"first": {"rule_set_id": "rps"}, "second": {"rule_set_id": "rps"}},
    sample=lambda: Design(product(_RPS, _RPS)),
)
async def design_product(
    data: JSONBody[ProductRequest], request: Request, designer: NamedDependency[Designer]
) -> Encoded[Design]:
    """Multiply two games.

    A move is one from each, such as Rock-Paper, and the second breaks a tie in the first. The product of balanced games
    is balanced.
    """
    return await designer.product(data, request.caller)


@post(
    "/v1/design/extend",
    status_code=200,
    request_max_body_size=LARGE,
    problems=[ImpossibleDesign, UnknownMove, TwoSidedRuleSet, *FINDING_RULES],
    example={"rule_set_id": "rps", "moves": _NEW_MOVES, "beats": _BEATS},
    sample=lambda: Design(Extensions(_RPS, _NEW_MOVES).beating(_BEATS)),
)
async def design_extension(
    data: JSONBody[ExtendRequest], request: Request, designer: NamedDependency[Designer]
) -> Encoded[Design]:
    """Add two moves to a balanced game.

    The first new move beats half of the others, and that settles the second. Existing rules and verbs stay.
    """
    return await designer.extend(data, request.caller)


@post(
    "/v1/design/extensions",
    status_code=200,
    request_max_body_size=LARGE,
    problems=[ImpossibleDesign, TwoSidedRuleSet, *FINDING_RULES],
    example={"rule_set_id": "rps", "moves": _NEW_MOVES, "limit": 1},
    sample=lambda: page(6, range(1), Extensions(_RPS, _NEW_MOVES).at),
)
async def list_extensions(
    data: JSONBody[ExtensionsRequest], request: Request, designer: NamedDependency[Designer]
) -> Encoded[Page]:
    """Count and list the ways to add two moves to a balanced game.

    With a `limit` of 0 it only counts them.
    """
    return await designer.extensions(data, request.caller)


@post(
    "/v1/design/reverse",
    status_code=200,
    request_max_body_size=LARGE,
    problems=[ImpossibleDesign, UnknownMove, TwoSidedRuleSet, *FINDING_RULES],
    example={"rule_set_id": "rps", "cycle": _CYCLE},
    sample=lambda: Design(reverse_cycle(_RPS, _CYCLE)),
)
async def design_reversal(
    data: JSONBody[ReverseRequest], request: Request, designer: NamedDependency[Designer]
) -> Encoded[Design]:
    """Reverse a cycle of wins.

    Every move keeps its number of wins and losses, so a balanced game stays balanced.
    """
    return await designer.reverse(data, request.caller)


router = Router(
    "/",
    tags=["design"],
    route_handlers=[
        design_cyclic,
        design_paley,
        design_random,
        design_product,
        design_extension,
        list_extensions,
        design_reversal,
    ],
)
