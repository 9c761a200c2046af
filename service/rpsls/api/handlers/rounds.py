"""Deciding rounds outside a match, by a preset, a stored rule set or one sent in full."""

from litestar import Router, asgi, post
from litestar.di import NamedDependency
from litestar.exceptions import MethodNotAllowedException
from litestar.params import JSONBody
from litestar.types import Receive, Scope, Send
from msgspec import json

from rpsls.api.handlers.problems import FINDING_RULES
from rpsls.api.http.bodies import LARGE
from rpsls.api.http.request import Request, check_parameters
from rpsls.api.http.responses import send_json
from rpsls.rules import group, presets
from rpsls.rules.game import Batch, BatchResolution, Resolution, TwoSidedRuleSet
from rpsls.rules.names import UnknownMove
from rpsls.services.rule_sets.resolver import BatchRequest, GroupRequest, Resolver, ResolveRequest

_ROUNDS = [["lizard", "lizard"], ["spock", "rock"], ["paper", "scissors"], ["rock", "lizard"]]
_THROWS = {"ann": "rock", "bob": "rock", "cy": "scissors"}


@post(
    "/v1/resolve",
    status_code=200,
    request_max_body_size=LARGE,
    problems=[*FINDING_RULES, UnknownMove],
    example={"a": "spock", "b": "paper"},
    sample=lambda: presets.preset("rpsls").resolve("spock", "paper"),
)
async def resolve(data: JSONBody[ResolveRequest], request: Request, resolver: NamedDependency[Resolver]) -> Resolution:
    """Decide one round.

    In a game with two sides, `a` plays the first.
    """
    return await resolver.resolve(data, request.caller)


@post(
    "/v1/resolve/batch",
    status_code=200,
    request_max_body_size=LARGE,
    problems=[*FINDING_RULES, UnknownMove],
    example={"rounds": _ROUNDS},
    sample=lambda: presets.preset("rpsls").resolve_batch(Batch(_ROUNDS)),
)
async def resolve_batch(
    data: JSONBody[BatchRequest], request: Request, resolver: NamedDependency[Resolver]
) -> BatchResolution:
    """Decide many rounds.

    In a game with two sides, `a` plays the first.
    """
    return await resolver.resolve_batch(data, request.caller)


@post(
    "/v1/resolve/group",
    status_code=200,
    request_max_body_size=LARGE,
    problems=[*FINDING_RULES, UnknownMove, TwoSidedRuleSet],
    example={"throws": _THROWS},
    sample=lambda: group.resolve_group(presets.preset("rpsls").symmetric("An example"), _THROWS),
)
async def resolve_group(
    data: JSONBody[GroupRequest], request: Request, resolver: NamedDependency[Resolver]
) -> group.GroupResolution:
    """Decide a throw by 2 to 1,000 players at once."""
    return await resolver.resolve_group(data, request.caller)


@asgi("/v1/resolve", copy_scope=False, serves=resolve)
async def resolve_directly(scope: Scope, receive: Receive, send: Send) -> None:
    """The busiest route. Litestar's handling of arguments and replies would take half of its time."""
    request = Request(scope, receive)
    if request.method != "POST":
        raise MethodNotAllowedException(headers={"allow": "POST"})
    if scope["query_string"]:
        await check_parameters(request)
    resolution = await resolve.fn(await request.json(), request, request.services.resolver)
    await send_json(200, json.encode(resolution), scope, receive, send)


router = Router("/", tags=["rules"], route_handlers=[resolve_directly, resolve_batch, resolve_group])
