"""Playing a match, watching it, and checking it afterwards."""

from typing import Annotated, Any

import litestar
from litestar import Router, get, post, put
from litestar.di import NamedDependency
from litestar.params import FromQuery, HeaderParameter, JSONBody, PathParameter, QueryParameter
from msgspec import Meta, Struct

from rpsls.api.handlers import examples
from rpsls.api.handlers.problems import COMPUTING, READING_MATCH
from rpsls.api.http.bodies import LARGE
from rpsls.api.http.request import Request
from rpsls.api.http.responses import event_stream
from rpsls.api.security import OPTIONAL_TOKEN, TOKEN
from rpsls.match.commitment import Commitment, Reveal
from rpsls.match.refusals import AlreadyCommitted, CommitmentMismatch, WrongPhase
from rpsls.match.transcript import ClaimedTranscript, Transcript
from rpsls.match.verification import Verdict
from rpsls.match.view import MatchView
from rpsls.problems import Busy
from rpsls.rules.names import UnknownMove
from rpsls.rules.review import TooManyMoves
from rpsls.services.play.gameplay import Gameplay, MoveRequest
from rpsls.services.play.verifier import Verifier
from rpsls.services.runtime.long_poll import MAX_WAIT
from rpsls.services.runtime.wait_limits import TooManyWatchers
from rpsls.services.runtime.work import Encoded

MatchId = Annotated[str, PathParameter(name="id"), Meta(description="The match's id, which lets anyone watch it.")]
RoundNumber = Annotated[
    int, PathParameter(name="n"), Meta(ge=1, le=2**31, description="The round, from 1, draws included.")
]
Wait = Annotated[
    float, QueryParameter(), Meta(ge=0, le=MAX_WAIT, description="The longest time to hold the reply, in seconds.")
]
Version = Annotated[int, Meta(ge=0, description="The last version that the client saw.")]

_THIS_MATCH = {"id": "$response.body#/id"}
_THIS_ROUND = {"parameters": {**_THIS_MATCH, "n": "$response.body#/round"}}
_LINKS = {
    **dict.fromkeys(("commit", "reveal", "play_move"), _THIS_ROUND),
    **{name: {"parameters": _THIS_MATCH} for name in ("get_transcript", "ask_rematch")},
}


class CommitRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """The hex SHA-256 of the UTF-8 text `rpsls-v1:{id}:{rule_set_id}:{round}:{seat}:{salt}:{move}`."""

    commitment: Commitment


@put(
    "/v1/matches/{id:str}/rounds/{n:str}/commitment",
    security=TOKEN,
    problems=[*READING_MATCH, AlreadyCommitted, WrongPhase],
    example={"commitment": examples.COMMITMENT},
    sample=lambda: examples.view(4),
    links=_LINKS,
)
async def commit(
    match_id: MatchId,
    number: RoundNumber,
    data: JSONBody[CommitRequest],
    request: Request,
    play: NamedDependency[Gameplay],
    wait: Wait = 0,
) -> MatchView:
    """Lock in a move without showing it.

    With `wait`, the commitment is saved and the reply is held until the other seat has committed too. It is safe to
    send again.
    """
    return await play.commit(match_id, number, request.token, data.commitment, wait, request.caller)


@put(
    "/v1/matches/{id:str}/rounds/{n:str}/reveal",
    security=TOKEN,
    problems=[*READING_MATCH, WrongPhase, CommitmentMismatch, UnknownMove],
    example={"move": examples.REVEALS.a.move, "salt": examples.REVEALS.a.salt},
    sample=lambda: examples.view(6),
    links=_LINKS,
)
async def reveal(
    match_id: MatchId,
    number: RoundNumber,
    data: JSONBody[Reveal],
    request: Request,
    play: NamedDependency[Gameplay],
    wait: Wait = 0,
) -> MatchView:
    """Open this seat's commitment.

    With `wait`, the reveal is saved and the reply is held until the round is over. It is safe to send again.
    """
    return await play.reveal(match_id, number, request.token, data, wait, request.caller)


@put(
    "/v1/matches/{id:str}/rounds/{n:str}/move",
    security=TOKEN,
    problems=[*READING_MATCH, AlreadyCommitted, WrongPhase, CommitmentMismatch, UnknownMove],
    example={"move": examples.REVEALS.a.move},
    sample=lambda: examples.view(6),
    links=_LINKS,
)
async def play_move(
    match_id: MatchId,
    number: RoundNumber,
    data: JSONBody[MoveRequest],
    request: Request,
    play: NamedDependency[Gameplay],
    wait: Wait = 0,
) -> MatchView:
    """Make a move in one call.

    The server commits for this seat, and reveals the move as soon as both seats have committed. So this seat trusts the
    server with its own move. With `wait`, the reply is held until the round is over. It is safe to send again.
    """
    return await play.move(match_id, number, request.token, data, wait, request.caller)


@post(
    "/v1/matches/{id:str}/resign",
    status_code=200,
    security=TOKEN,
    problems=[*READING_MATCH, WrongPhase],
    sample=lambda: examples.view(7),
    links={name: {"parameters": _THIS_MATCH} for name in ("get_transcript", "ask_rematch")},
)
async def resign(match_id: MatchId, request: Request, play: NamedDependency[Gameplay]) -> MatchView:
    """Give up the match.

    Until round 1 has both commitments, this cancels the match and nobody loses, unless its `no_show` is `forfeit`.
    """
    return await play.resign(match_id, request.token)


@get(
    "/v1/matches/{id:str}",
    security=OPTIONAL_TOKEN,
    problems=[*READING_MATCH, TooManyWatchers],
    sample=lambda: examples.view(5),
    links=_LINKS,
)
async def get_match(
    match_id: MatchId,
    request: Request,
    play: NamedDependency[Gameplay],
    after: FromQuery[Version | None] = None,
    wait: Wait = 0,
) -> MatchView:
    """Read a match.

    With `wait`, the reply is held until the match is newer than `after` (by default, than it is now) or finished. A
    token does not change the view. It keeps a player's wait from counting against the spectators' limits.
    """
    return await play.get(match_id, request.token, after, wait, request.caller)


@get(
    "/v1/matches/{id:str}/events",
    security=OPTIONAL_TOKEN,
    statuses=[200, 204],
    problems=[*READING_MATCH, TooManyWatchers],
    events=MatchView,
)
async def watch_match(
    match_id: MatchId,
    request: Request,
    play: NamedDependency[Gameplay],
    last: Annotated[Version | None, HeaderParameter(name="Last-Event-ID")] = None,
) -> litestar.Response[Any]:
    """Follow a match as server-sent events.

    Each event's `id` is the version, and its `data` the match. The stream starts with the current match, may skip
    versions, and ends with the match. Reconnecting at the final version gets 204.
    """
    views = play.follow(match_id, request.token, last, request.caller)
    return await event_stream(views, lambda view: view.version, resuming=last is not None)


@get(
    "/v1/matches/{id:str}/transcript",
    problems=[*READING_MATCH, Busy],
    sample=examples.transcript,
    links={"verify_transcript": {"requestBody": "$response.body"}},
)
async def get_transcript(match_id: MatchId, request: Request, play: NamedDependency[Gameplay]) -> Encoded[Transcript]:
    """Read a match with its rules and its finished rounds."""
    return await request.encode(await play.transcript(match_id, request.token, request.caller))


@post(
    "/v1/verify",
    status_code=200,
    request_max_body_size=LARGE,
    problems=[*COMPUTING, TooManyMoves],
    example=examples.transcript(),
    sample=lambda: Verdict(valid=True, findings=[]),
)
async def verify_transcript(
    data: JSONBody[ClaimedTranscript], request: Request, verifier: NamedDependency[Verifier]
) -> Verdict:
    """Check a transcript.

    This rechecks the rule set's id, each commitment, each round and the result. `signed` is true when the
    transcript's receipt is by one of this server's keys, and agrees with it.
    """
    return await verifier.verify(data, request.caller)


router = Router(
    "/",
    tags=["matches"],
    route_handlers=[commit, reveal, play_move, resign, get_match, watch_match, get_transcript, verify_transcript],
)
