"""Round robins, Swiss tournaments and knockouts, which run themselves once their host has started them."""

from typing import Annotated

from litestar import Router, delete, get, post
from litestar.di import NamedDependency
from litestar.params import FromPath, FromQuery, JSONBody, PathParameter
from msgspec import Meta

from rpsls.api.handlers import examples, hosting, lobby
from rpsls.api.handlers.matches import Version, Wait
from rpsls.api.handlers.problems import COMPUTING, HOSTING, SETTING_UP
from rpsls.api.http.bodies import LARGE
from rpsls.api.http.guards import require_api_key, require_host_key
from rpsls.api.http.request import Request
from rpsls.api.security import HOST_KEY, TOKEN
from rpsls.match.refusals import IdempotencyMismatch, WrongInvite, WrongPhase
from rpsls.services.hosting.policy import HostId
from rpsls.services.play.lobby import JoinRequest
from rpsls.services.runtime.wait_limits import TooManyWatchers
from rpsls.services.tournaments.requests import TournamentRequest, Tournaments
from rpsls.store.errors import StoreFull, StoreUnavailable
from rpsls.store.tournaments.records import UnknownTournament
from rpsls.tournament.refusals import TooFewPlayers, TournamentFull, UnknownPlayer
from rpsls.tournament.view import Entry, HostedTournament, TournamentSeat, TournamentView

TournamentId = Annotated[
    str, PathParameter(name="id"), Meta(description="The tournament's id, which lets anyone watch it.")
]

READING = (UnknownTournament, StoreUnavailable, StoreFull)

_THIS_TOURNAMENT = {"parameters": {"id": "$response.body#/tournament/id"}}
_FOLLOWING = "get_hosted_tournament", "start_tournament", "abort_tournament", "join_tournament", "get_tournament"


@post(
    "/v1/host/tournaments",
    status_code=201,
    security=HOST_KEY,
    request_max_body_size=LARGE,
    problems=[*SETTING_UP, IdempotencyMismatch],
    example={
        "name": "Office cup",
        "format": "knockout",
        "players": [{"player": "user:17", "name": "Alex"}, {"player": "user:42", "name": "Sam"}],
        "start_seconds": 300,
    },
    links=dict.fromkeys(_FOLLOWING, _THIS_TOURNAMENT),
)
async def create_tournament(
    data: JSONBody[TournamentRequest],
    request: Request,
    tournaments: NamedDependency[Tournaments],
    key: hosting.IdempotencyKey = None,
) -> HostedTournament:
    """Open a tournament.

    List its players, hand out its invite, or both.
    """
    return await tournaments.create(request.keyring(), data, key, request.caller)


@get("/v1/host/tournaments/{id:str}", security=HOST_KEY, problems=[*HOSTING, *READING])
async def get_hosted_tournament(
    tournament_id: TournamentId, request: Request, tournaments: NamedDependency[Tournaments]
) -> HostedTournament:
    """Read one of the host's tournaments, with its invite and every player's token."""
    return await tournaments.get_hosted(request.keyring(), tournament_id)


@post(
    "/v1/host/tournaments/{id:str}/start",
    status_code=200,
    security=HOST_KEY,
    problems=[*HOSTING, *READING, *COMPUTING, WrongPhase, TooFewPlayers],
)
async def start_tournament(
    tournament_id: TournamentId, request: Request, tournaments: NamedDependency[Tournaments]
) -> TournamentView:
    """Close the list of players, and start the first stage.

    Each later stage starts by itself. It is safe to send again.
    """
    return await tournaments.start(request.keyring(), tournament_id, request.caller)


@post(
    "/v1/host/tournaments/{id:str}/abort", status_code=200, security=HOST_KEY, problems=[*HOSTING, *READING, WrongPhase]
)
async def abort_tournament(
    tournament_id: TournamentId, request: Request, tournaments: NamedDependency[Tournaments]
) -> TournamentView:
    """End a tournament, and its matches, with no winner."""
    return await tournaments.abort(request.keyring(), tournament_id)


@delete(
    "/v1/host/tournaments/{id:str}/players/{player:str}",
    status_code=200,
    security=HOST_KEY,
    problems=[*HOSTING, *READING, UnknownPlayer, WrongPhase],
)
async def remove_tournament_player(
    tournament_id: TournamentId, player: FromPath[HostId], request: Request, tournaments: NamedDependency[Tournaments]
) -> TournamentView:
    """Remove a player from a tournament.

    It is as if they had withdrawn, except that the tournament says who decided it. It is safe to send again.
    """
    return await tournaments.remove(request.keyring(), tournament_id, player)


@post(
    "/v1/tournaments/{id:str}/join",
    status_code=200,
    problems=[*READING, WrongInvite, WrongPhase, TournamentFull, IdempotencyMismatch],
    example={"invite": examples.INVITE, "name": "Kim"},
)
async def join_tournament(
    tournament_id: TournamentId,
    data: JSONBody[JoinRequest],
    tournaments: NamedDependency[Tournaments],
    key: lobby.IdempotencyKey = None,
) -> Entry:
    """Take a place in a tournament that has not started."""
    return await tournaments.join(tournament_id, data, key)


@post("/v1/tournaments/{id:str}/withdraw", status_code=200, security=TOKEN, problems=[*READING, WrongPhase])
async def withdraw_from_tournament(
    tournament_id: TournamentId, request: Request, tournaments: NamedDependency[Tournaments]
) -> TournamentView:
    """Leave a tournament.

    Before the start this frees the place. After it, the player resigns any match under way and plays no more.
    """
    return await tournaments.withdraw(tournament_id, request.token)


@get("/v1/tournaments/{id:str}", problems=[*READING, TooManyWatchers])
async def get_tournament(
    tournament_id: TournamentId,
    request: Request,
    tournaments: NamedDependency[Tournaments],
    after: FromQuery[Version | None] = None,
    wait: Wait = 0,
) -> TournamentView:
    """Read a tournament.

    With `wait`, the reply is held until it is newer than `after` (by default, than it is now) or has ended.
    """
    return await tournaments.get(tournament_id, after, wait, request.caller)


@get("/v1/tournaments/{id:str}/seat", security=TOKEN, problems=[*READING, TooManyWatchers])
async def get_tournament_seat(
    tournament_id: TournamentId, request: Request, tournaments: NamedDependency[Tournaments], wait: Wait = 0
) -> TournamentSeat:
    """Find a player's unfinished match, in which the same token acts.

    With `wait`, the reply is held until they have one, or never will.
    """
    return await tournaments.seat(tournament_id, request.token, wait, request.caller)


host_router = Router(
    "/",
    tags=["tournaments"],
    guards=[require_api_key, require_host_key],
    route_handlers=[
        create_tournament,
        get_hosted_tournament,
        start_tournament,
        abort_tournament,
        remove_tournament_player,
    ],
)
router = Router(
    "/",
    tags=["tournaments"],
    route_handlers=[join_tournament, withdraw_from_tournament, get_tournament, get_tournament_seat],
)
