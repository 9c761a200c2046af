"""Getting a seat: by creating a match, by an invite, in a quick match, against a bot or in a rematch."""

from typing import Annotated

from litestar import Router, get, post
from litestar.di import NamedDependency
from litestar.params import HeaderParameter, JSONBody
from msgspec import Meta

from rpsls.api.handlers import examples
from rpsls.api.handlers.matches import MatchId, Wait
from rpsls.api.handlers.problems import CREATING, FINDING_RULES, READING_MATCH
from rpsls.api.http.bodies import LARGE
from rpsls.api.http.request import Request
from rpsls.api.security import API_KEY, OPTIONAL_TOKEN, TOKEN
from rpsls.match.commitment import Salt
from rpsls.match.refusals import (
    IdempotencyMismatch,
    InvalidTerms,
    RematchNotAllowed,
    SeatTaken,
    WeightedRuleSet,
    WrongInvite,
    WrongPhase,
)
from rpsls.match.replies import Opened, Seated
from rpsls.match.view import MatchView
from rpsls.rules.names import UnknownMove
from rpsls.services.play.gameplay import Gameplay
from rpsls.services.play.lobby import CreateRequest, JoinRequest, Lobby
from rpsls.services.play.rematches import NoRematch, Rematches
from rpsls.services.rule_sets.library import QuotaExceeded
from rpsls.services.runtime.wait_limits import TooManyWatchers

IdempotencyKey = Annotated[
    Salt | None,
    Meta(
        description="A random secret. The same request with the same key gets the same match, token and invite."
        " It may be in double quotes."
    ),
    HeaderParameter(name="Idempotency-Key"),
]

_THIS_MATCH = {"id": "$response.body#/match/id"}
_THIS_ROUND = {**_THIS_MATCH, "n": "$response.body#/match/round"}
_LINKS = {
    **{name: {"parameters": _THIS_MATCH} for name in ("get_match", "get_seat", "get_transcript", "resign")},
    **{name: {"parameters": _THIS_ROUND} for name in ("commit", "play_move")},
    "get_rule_set": {"parameters": {"rule_set_id": "$response.body#/match/rule_set_id"}},
}


@post(
    "/v1/matches",
    status_code=201,
    security=API_KEY,
    request_max_body_size=LARGE,
    problems=[
        *CREATING,
        *FINDING_RULES,
        InvalidTerms,
        WeightedRuleSet,
        UnknownMove,
        IdempotencyMismatch,
        QuotaExceeded,
    ],
    example={"best_of": 3, "name": "Alex"},
    sample=lambda: Opened(examples.view(1), "a", examples.TOKENS.a, examples.INVITE),
    links={
        "join_match": {"parameters": _THIS_MATCH},
        **_LINKS,
    },
)
async def create_match(
    data: JSONBody[CreateRequest], request: Request, lobby: NamedDependency[Lobby], key: IdempotencyKey = None
) -> Opened:
    """Create a match.

    A rule set that is sent in full is stored, so that anyone can read it by the match's `rule_set_id`.
    """
    return await lobby.create(data, key, request.caller)


@post(
    "/v1/matches/{id:str}/join",
    status_code=200,
    problems=[*READING_MATCH, WrongInvite, SeatTaken, WrongPhase, IdempotencyMismatch],
    example={"invite": examples.INVITE, "name": "Sam"},
    sample=lambda: Seated(examples.view(2), "b", examples.TOKENS.b),
    links=_LINKS,
)
async def join_match(
    match_id: MatchId, data: JSONBody[JoinRequest], lobby: NamedDependency[Lobby], key: IdempotencyKey = None
) -> Seated:
    """Take seat b."""
    return await lobby.join(match_id, data, key)


@get(
    "/v1/matches/{id:str}/seat",
    security=TOKEN,
    problems=READING_MATCH,
    sample=lambda: Seated(examples.view(2), "b", examples.TOKENS.b),
    links=_LINKS,
)
async def get_seat(match_id: MatchId, request: Request, play: NamedDependency[Gameplay]) -> Seated:
    """Find which seat a token acts for."""
    return await play.seat(match_id, request.token)


@post(
    "/v1/matches/{id:str}/rematch",
    status_code=200,
    security=TOKEN,
    problems=[*READING_MATCH, *CREATING, WrongPhase, RematchNotAllowed],
    links={**_LINKS, "get_rematch": {"parameters": {"id": "$request.path.id"}}},
)
async def ask_rematch(match_id: MatchId, request: Request, rematches: NamedDependency[Rematches]) -> Seated:
    """Offer a rematch, or accept the other seat's offer.

    It has the finished match's rules, terms, seats and tokens, and starts once both seats have asked. An offer counts
    as creating a match, so it needs `X-API-Key` where that does, unless the match has a host. It is safe to send again.
    After an offer was declined, cancelled or left to expire, ask for that offer's own rematch to offer again.
    """
    return await rematches.ask(match_id, request.token, request.caller)


@get("/v1/matches/{id:str}/rematch", security=OPTIONAL_TOKEN, problems=[*READING_MATCH, NoRematch, TooManyWatchers])
async def get_rematch(
    match_id: MatchId, request: Request, rematches: NamedDependency[Rematches], wait: Wait = 0
) -> MatchView:
    """Read a match's rematch.

    With `wait`, the reply is held until one is offered. A token keeps a player's wait from counting against the
    spectators' limits.
    """
    return await rematches.get(match_id, request.token, wait, request.caller)


router = Router("/", tags=["seating"], route_handlers=[create_match, join_match, get_seat, ask_rematch, get_rematch])
