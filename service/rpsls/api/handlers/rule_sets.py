"""Storing and reading rule sets."""

from typing import Annotated

from litestar import Router, get, post
from litestar.di import NamedDependency
from litestar.params import JSONBody, PathParameter
from msgspec import Meta, Struct

from rpsls.api.handlers.problems import COMPUTING, CREATING
from rpsls.api.http.bodies import LARGE
from rpsls.api.http.guards import require_api_key
from rpsls.api.http.request import Request
from rpsls.api.http.responses import Response
from rpsls.api.security import API_KEY
from rpsls.rules import presets
from rpsls.rules.document import RuleSet, RuleSetDraft, Side
from rpsls.rules.game import Game
from rpsls.rules.review import InvalidRuleSet, TooManyMoves
from rpsls.services.rule_sets.library import QuotaExceeded, RuleSets, UnknownRuleSet
from rpsls.services.runtime.work import Encoded
from rpsls.store.errors import StoreUnavailable

RuleSetId = Annotated[str, PathParameter(), Meta(description="A preset's name or a stored id.", examples=["rpsls"])]

_TRIANGLE = {
    "name": "Triangle",
    "moves": ["Fire", "Grass", {"name": "Water", "aliases": ["Eau"], "gesture": "Rippling fingers"}],
    "rules": [
        {"winner": "Fire", "loser": "Grass", "verb": "burns"},
        {"winner": "Grass", "loser": "Water"},
        {"winner": "Water", "loser": "Fire"},
    ],
}


class KnownRuleSet(Struct, frozen=True):
    """A preset or a stored rule set."""

    id: str
    rule_set: RuleSet
    balanced: bool

    @classmethod
    def of(cls, game: Game) -> "KnownRuleSet":
        return cls(game.id, game.rule_set, game.balanced)


class Preset(Struct, frozen=True):
    """A rule set that every server has. `preset` and `id` both work as a `rule_set_id`."""

    preset: str
    id: str
    name: str | None
    credit: str | None
    moves: Annotated[list[str], Meta(description="Empty if it has two sides.")]
    sides: list[Side] | None
    balanced: bool
    weighted: Annotated[bool, Meta(description="Its wins are not all worth the same.")]

    @classmethod
    def named(cls, name: str) -> "Preset":
        game = presets.preset(name)
        rules = game.rule_set
        moves = [move.name for move in rules.moves]
        return cls(name, game.id, rules.name, rules.credit, moves, rules.sides, game.balanced, game.weighted)


class Presets(Struct, frozen=True):
    presets: list[Preset]


@post(
    "/v1/rule-sets",
    status_code=201,
    statuses=[201, 200],
    guards=[require_api_key],
    security=API_KEY,
    request_max_body_size=LARGE,
    problems=[*CREATING, *COMPUTING, InvalidRuleSet, TooManyMoves, QuotaExceeded],
    example=_TRIANGLE,
    links={
        "get_rule_set": {"parameters": {"rule_set_id": "$response.body#/id"}},
    },
)
async def store_rule_set(
    data: JSONBody[RuleSetDraft], request: Request, rule_sets: NamedDependency[RuleSets]
) -> Response[KnownRuleSet]:
    """Store a rule set for good.

    It must be valid, and need not be balanced. The reply is 200 if the server already has it.
    """
    game, is_new = await rule_sets.store(data, request.caller)
    return Response(KnownRuleSet.of(game), status_code=201 if is_new else 200)


@get(
    "/v1/rule-sets",
    sample=lambda: Presets([Preset.named("rps"), Preset.named("rpsls")]),
    links={"get_rule_set": {"parameters": {"rule_set_id": "$response.body#/presets/0/id"}}},
)
async def list_presets() -> Presets:
    """List the presets."""
    return Presets([Preset.named(name) for name in presets.NAMES])


@get(
    "/v1/rule-sets/{rule_set_id:str}",
    problems=[UnknownRuleSet, StoreUnavailable],
    sample=lambda: KnownRuleSet.of(presets.preset("rps")),
)
async def get_rule_set(
    rule_set_id: RuleSetId, request: Request, rule_sets: NamedDependency[RuleSets]
) -> Encoded[KnownRuleSet]:
    """Read a preset or a stored rule set."""
    return await request.encode(KnownRuleSet.of(await rule_sets.get(rule_set_id)))


router = Router("/", tags=["rules"], route_handlers=[store_rule_set, list_presets, get_rule_set])
