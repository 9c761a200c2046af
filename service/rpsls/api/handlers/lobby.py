"""Getting a seat: creating a match, by invite, quick match or against a bot, and joining one."""

from typing import Annotated

from litestar import Router, post
from litestar.di import NamedDependency
from litestar.params import HeaderParameter, JSONBody
from msgspec import Meta

from rpsls.api.bodies import LARGE
from rpsls.api.guards import require_api_key
from rpsls.api.handlers import examples
from rpsls.api.handlers.matches import MatchId
from rpsls.api.handlers.problems import CREATING, FINDING_RULES, READING_MATCH
from rpsls.api.request import Request
from rpsls.api.security import API_KEY
from rpsls.match.commitment import Salt
from rpsls.match.refusals import IdempotencyMismatch, InvalidTerms, SeatTaken, WeightedRuleSet, WrongInvite, WrongPhase
from rpsls.match.replies import Opened, Seated
from rpsls.services.lobby import CreateRequest, JoinRequest, Lobby
from rpsls.services.rule_sets import QuotaExceeded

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
    **{name: {"parameters": _THIS_MATCH} for name in ("get_match", "get_transcript", "resign")},
    "commit": {"parameters": _THIS_ROUND},
    "get_rule_set": {"parameters": {"rule_set_id": "$response.body#/match/rule_set_id"}},
}


@post(
    "/v1/matches",
    status_code=201,
    guards=[require_api_key],
    security=API_KEY,
    request_max_body_size=LARGE,
    problems=[*CREATING, *FINDING_RULES, InvalidTerms, WeightedRuleSet, IdempotencyMismatch, QuotaExceeded],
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


router = Router("/", tags=["seating"], route_handlers=[create_match, join_match])
