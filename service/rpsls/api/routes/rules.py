"""Resolving rounds, and storing and reading rule sets."""

from typing import Annotated

from msgspec import Meta, Struct

from rpsls.api.call import ADMITTING, COMPUTING, FINDING_RULES, Call, Rules
from rpsls.api.inputs import LARGE
from rpsls.api.replies import Created
from rpsls.api.routing import route
from rpsls.rules import presets
from rpsls.rules.document import RuleSet, RuleSetDraft
from rpsls.rules.game import BatchResolution, Game, Resolution, TypedMove
from rpsls.rules.names import UnknownMove
from rpsls.rules.review import InvalidRuleSet, TooManyMoves
from rpsls.store.line import StoreUnavailable
from rpsls.store.rule_sets import QuotaExceeded, RuleSets, UnknownRuleSet

MAX_BATCH = 10_000

RuleSetId = Annotated[str, Meta(description="A preset's name or a stored id.", examples=["rpsls"])]

_ROUNDS = [["lizard", "lizard"], ["spock", "rock"], ["paper", "scissors"], ["rock", "lizard"]]
_TRIANGLE = {
    "name": "Triangle",
    "moves": ["Fire", "Grass", {"name": "Water", "aliases": ["Eau"], "gesture": "Rippling fingers"}],
    "rules": [
        {"winner": "Fire", "loser": "Grass", "verb": "burns"},
        {"winner": "Grass", "loser": "Water"},
        {"winner": "Water", "loser": "Fire"},
    ],
}


class ResolveRequest(Rules, frozen=True, kw_only=True):
    """Two moves, and the rules that decide between them."""

    a: TypedMove
    b: TypedMove


class BatchRequest(Rules, frozen=True, kw_only=True):
    """Rounds, each as a's move and b's, and the rules that decide them."""

    rounds: Annotated[list[Annotated[list[TypedMove], Meta(min_length=2, max_length=2)]], Meta(max_length=MAX_BATCH)]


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
    moves: list[str]
    balanced: bool

    @classmethod
    def named(cls, name: str) -> "Preset":
        game = presets.preset(name)
        return cls(name, game.id, game.rule_set.name, game.rule_set.credit, game.names, game.balanced)


class Presets(Struct, frozen=True):
    presets: list[Preset]


@route(
    "POST",
    "/v1/resolve",
    max_body=LARGE,
    raises=[*FINDING_RULES, UnknownMove],
    example={"a": "spock", "b": "paper"},
    sample=lambda: presets.preset("rpsls").resolve("spock", "paper"),
)
async def resolve(body: ResolveRequest, call: Call) -> Resolution:
    """Decide one round."""
    return (await call.game(body)).resolve(body.a, body.b)


@route(
    "POST",
    "/v1/resolve/batch",
    max_body=LARGE,
    raises=[*FINDING_RULES, UnknownMove],
    example={"rounds": _ROUNDS},
    sample=lambda: presets.preset("rpsls").resolve_batch(_ROUNDS),
)
async def resolve_batch(body: BatchRequest, call: Call) -> BatchResolution:
    """Decide many rounds."""
    return (await call.game(body)).resolve_batch(body.rounds)


@route(
    "POST",
    "/v1/rule-sets",
    max_body=LARGE,
    raises=[*ADMITTING, *COMPUTING, InvalidRuleSet, TooManyMoves, QuotaExceeded],
    example=_TRIANGLE,
    links={
        "get_rule_set": {"parameters": {"rule_set_id": "$response.body#/id"}},
        "create_match": {"requestBody": {"rule_set_id": "$response.body#/id"}},
    },
)
async def store_rule_set(body: RuleSetDraft, call: Call, rule_sets: RuleSets) -> Created[KnownRuleSet] | KnownRuleSet:
    """Store a rule set for good.

    It must be valid, and need not be balanced. The reply is 200 if the server already has it.
    """
    await call.admit("stored rule sets", call.services.settings.stores_per_minute)
    game = await call.game(Rules(rule_set=body))
    return Created(KnownRuleSet.of(game)) if await rule_sets.put(game) else KnownRuleSet.of(game)


@route(
    "GET",
    "/v1/rule-sets",
    sample=lambda: Presets([Preset.named("rps"), Preset.named("rpsls")]),
    links={"get_rule_set": {"parameters": {"rule_set_id": "$response.body#/presets/0/id"}}},
)
async def list_presets() -> Presets:
    """List the presets."""
    return Presets([Preset.named(name) for name in presets.NAMES])


@route(
    "GET",
    "/v1/rule-sets/{rule_set_id}",
    raises=[UnknownRuleSet, StoreUnavailable],
    sample=lambda: KnownRuleSet.of(presets.preset("rps")),
)
async def get_rule_set(rule_set_id: RuleSetId, rule_sets: RuleSets) -> KnownRuleSet:
    """Read a preset or a stored rule set."""
    return KnownRuleSet.of(await rule_sets.get(rule_set_id))
