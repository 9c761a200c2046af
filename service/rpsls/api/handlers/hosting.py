"""Running matches for others: a host's matches, pools, players, events and statistics."""

from typing import Annotated

from litestar import Router, delete, get, post, put
from litestar.di import NamedDependency
from litestar.params import FromPath, FromQuery, HeaderParameter, JSONBody
from msgspec import Meta

from rpsls.api.handlers import examples
from rpsls.api.handlers.matches import MatchId, Wait
from rpsls.api.handlers.problems import COMPUTING, CREATING, HOSTING, READING_MATCH, SETTING_UP
from rpsls.api.http.bodies import LARGE
from rpsls.api.http.guards import require_api_key, require_host_key
from rpsls.api.http.request import Request
from rpsls.api.security import HOST_KEY
from rpsls.match.refusals import IdempotencyMismatch, WrongPhase
from rpsls.match.replies import HostedMatch, HostedMatches, HostIdentity, Placement, Tokens
from rpsls.match.stats import Stats
from rpsls.match.view import MatchView
from rpsls.problems import Busy
from rpsls.rules import presets
from rpsls.rules.names import UnknownMove
from rpsls.services.hosting.erasure import Erasures
from rpsls.services.hosting.events import CursorExpired, EventCursor, EventLimit, HostEvents
from rpsls.services.hosting.hosts import Hosts
from rpsls.services.hosting.matches import HostedMatchRequest, HostMatches, MatchCursor, MatchLimit
from rpsls.services.hosting.policy import HostId, RequestKey
from rpsls.services.hosting.pools import WAITING, PlaceRequest, Pools
from rpsls.services.hosting.stats import Days, HostStats, RuleSetId
from rpsls.services.rule_sets.library import UnknownRuleSet
from rpsls.services.runtime.wait_limits import TooManyWatchers
from rpsls.store.runtime.rate_limits import RateLimited
from rpsls.tournament.events import Events

IdempotencyKey = Annotated[
    RequestKey | None,
    Meta(description="Any name for this request. The same request under the same name is carried out once."),
    HeaderParameter(name="Idempotency-Key"),
]

_THIS_MATCH = {"parameters": {"id": "$response.body#/match/id"}}
_LINKS = dict.fromkeys(("get_hosted_match", "abort_match", "get_match"), _THIS_MATCH)


def _sample() -> HostedMatch:
    return HostedMatch(examples.view(2), Tokens(examples.TOKENS.a, examples.TOKENS.b))


@get("/v1/host", security=HOST_KEY, problems=[*HOSTING, *CREATING])
async def get_host(request: Request, hosts: NamedDependency[Hosts]) -> HostIdentity:
    """Read the id and the webhook secret that belong to a host's key.

    Unless the operator lists the hosts, make up a random key, keep it secret, and send it as X-Host-Key.
    """
    return await hosts.identity(request.keyring(), request.caller)


@post(
    "/v1/host/matches",
    status_code=201,
    security=HOST_KEY,
    request_max_body_size=LARGE,
    problems=[*SETTING_UP, UnknownMove, IdempotencyMismatch],
    example={"a": {"player": "user:17", "name": "Alex"}, "b": {"player": "user:42", "name": "Sam"}},
    sample=_sample,
    links=_LINKS,
)
async def create_hosted_match(
    data: JSONBody[HostedMatchRequest],
    request: Request,
    host_matches: NamedDependency[HostMatches],
    key: IdempotencyKey = None,
) -> HostedMatch:
    """Start a match between two of the host's players, or against a bot."""
    return await host_matches.create(request.keyring(), data, key, request.caller)


@get("/v1/host/matches", security=HOST_KEY, problems=[*HOSTING, Busy])
async def list_hosted_matches(
    request: Request,
    host_matches: NamedDependency[HostMatches],
    player: FromQuery[HostId | None] = None,
    finished: FromQuery[bool | None] = None,
    cursor: FromQuery[MatchCursor | None] = None,
    limit: FromQuery[MatchLimit] = 20,
) -> HostedMatches:
    """List the host's matches, newest first.

    A page may be short, so read on until `next` is null.
    """
    return await host_matches.page(request.keyring(), player, finished, cursor, limit, request.caller)


@get("/v1/host/matches/{id:str}", security=HOST_KEY, problems=[*HOSTING, *READING_MATCH], sample=_sample)
async def get_hosted_match(
    match_id: MatchId, request: Request, host_matches: NamedDependency[HostMatches]
) -> HostedMatch:
    """Read one of the host's matches, with its tokens."""
    return await host_matches.get(request.keyring(), match_id)


@post(
    "/v1/host/matches/{id:str}/abort",
    status_code=200,
    security=HOST_KEY,
    problems=[*HOSTING, *READING_MATCH, *CREATING, WrongPhase],
)
async def abort_match(match_id: MatchId, request: Request, host_matches: NamedDependency[HostMatches]) -> MatchView:
    """End one of the host's matches with no winner."""
    return await host_matches.abort(request.keyring(), match_id, request.caller)


@put(
    "/v1/host/pools/{pool:str}/players/{player:str}",
    security=HOST_KEY,
    request_max_body_size=LARGE,
    problems=[*SETTING_UP, TooManyWatchers],
    example={"name": "Alex", "rating": 1500, "rating_range": 200},
    sample=lambda: WAITING,
)
async def enter_pool(
    pool: FromPath[HostId],
    player: FromPath[HostId],
    data: JSONBody[PlaceRequest],
    request: Request,
    pools: NamedDependency[Pools],
    wait: Wait = 0,
) -> Placement:
    """Find a player an opponent.

    Asking again renews the player's place. Once they are paired it gives that match, until `after` names it.
    """
    return await pools.enter(request.keyring(), pool, player, data, wait, request.caller)


@delete(
    "/v1/host/pools/{pool:str}/players/{player:str}",
    status_code=200,
    security=HOST_KEY,
    problems=HOSTING,
    sample=lambda: WAITING,
)
async def leave_pool(
    pool: FromPath[HostId], player: FromPath[HostId], request: Request, pools: NamedDependency[Pools]
) -> Placement:
    """Take a player out of a pool.

    The reply has their match if it was too late.
    """
    return await pools.leave(request.keyring(), pool, player)


@delete("/v1/host/players/{player:str}", status_code=204, security=HOST_KEY, problems=[*HOSTING, RateLimited, Busy])
async def erase_player(player: FromPath[HostId], request: Request, erasures: NamedDependency[Erasures]) -> None:
    """Erase a player's id, their name and the metadata of their matches.

    They resign what they are playing, and leave every pool and tournament. Their opponents keep their results.
    """
    await erasures.erase(request.keyring().host, player, request.caller)


@get("/v1/host/events", security=HOST_KEY, problems=[*HOSTING, CursorExpired, TooManyWatchers, Busy])
async def list_events(
    request: Request,
    events: NamedDependency[HostEvents],
    cursor: FromQuery[EventCursor | None] = None,
    wait: Wait = 0,
    limit: FromQuery[EventLimit] = 100,
) -> Events:
    """Read what has happened in the host's matches and tournaments, oldest first.

    With `wait`, the reply is held until there is an event after `cursor`.
    """
    return await events.read(request.keyring().host, cursor, limit, wait, request.caller)


@get("/v1/host/stats", security=HOST_KEY, problems=[*HOSTING, *COMPUTING, UnknownRuleSet])
async def get_stats(
    request: Request,
    stats: NamedDependency[HostStats],
    rule_set_id: FromQuery[RuleSetId] = presets.DEFAULT,
    days: FromQuery[Days] = 7,
) -> Stats:
    """Compare how the host's finished matches on one rule set were played with optimal play.

    A match is counted when its ending is put in the feed.
    """
    return await stats.read(request.keyring().host, rule_set_id, days, request.caller)


router = Router(
    "/",
    tags=["hosts"],
    guards=[require_api_key, require_host_key],
    route_handlers=[
        get_host,
        create_hosted_match,
        list_hosted_matches,
        get_hosted_match,
        abort_match,
        enter_pool,
        leave_pool,
        erase_player,
        list_events,
        get_stats,
    ],
)
