"""Playing a match, watching it, and checking it afterwards."""

from typing import Annotated

from msgspec import Meta, Struct

from rpsls.api import holding, samples
from rpsls.api.call import COMPUTING, MAX_MOVES_IN_PLACE, Call
from rpsls.api.inputs import LARGE, In, Token
from rpsls.api.replies import EVENT_STREAM, Events
from rpsls.api.routing import route
from rpsls.api.watchers import TooManyWatchers
from rpsls.match.commitment import Commitment, Reveal
from rpsls.match.refusals import AlreadyCommitted, CommitmentMismatch, WrongPhase
from rpsls.match.transcript import ClaimedTranscript, Transcript
from rpsls.match.verification import Verdict, verify
from rpsls.match.view import MatchView
from rpsls.rules.names import UnknownMove
from rpsls.rules.review import TooManyMoves
from rpsls.store.database import StoreFull
from rpsls.store.line import StoreUnavailable
from rpsls.store.matches import Matches, UnknownMatch
from rpsls.store.rule_sets import RuleSets

MAX_ROUNDS_IN_PLACE = 500

READING = (UnknownMatch, StoreUnavailable, StoreFull)

MatchId = Annotated[str, In("path", "id"), Meta(description="The match's id, which lets anyone watch it.")]
RoundNumber = Annotated[int, In("path", "n"), Meta(ge=1, le=2**31, description="The round, from 1, draws included.")]
Wait = Annotated[float, Meta(ge=0, le=holding.MAX_WAIT, description="The longest time to hold the reply, in seconds.")]
Version = Annotated[int, Meta(ge=0, description="The last version that the client saw.")]

_THIS_MATCH = {"id": "$response.body#/id"}
_THIS_ROUND = {"parameters": {**_THIS_MATCH, "n": "$response.body#/round"}}
_LINKS = {"commit": _THIS_ROUND, "reveal": _THIS_ROUND, "get_transcript": {"parameters": _THIS_MATCH}}


class CommitRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """The hex SHA-256 of the UTF-8 text `rpsls-v1:{id}:{rule_set_id}:{round}:{seat}:{salt}:{move}`."""

    commitment: Commitment


@route(
    "PUT",
    "/v1/matches/{id}/rounds/{n}/commitment",
    raises=[*READING, AlreadyCommitted, WrongPhase],
    example={"commitment": samples.COMMITMENT},
    sample=lambda: samples.view(4),
    links=_LINKS,
)
async def commit(
    match_id: MatchId, number: RoundNumber, token: Token, body: CommitRequest, call: Call, wait: Wait = 0
) -> MatchView:
    """Lock in a move without showing it.

    With `wait`, the commitment is saved and the reply is held until the other seat has committed too. It is safe to
    send again.
    """
    turn = holding.Turn(match_id, number, "committing", token, wait)
    seen = await turn.take(call, lambda match, moment: match.commit(token, number, body.commitment, moment))
    return seen.view()


@route(
    "PUT",
    "/v1/matches/{id}/rounds/{n}/reveal",
    raises=[*READING, WrongPhase, CommitmentMismatch, UnknownMove],
    example={"move": samples.REVEALS.a.move, "salt": samples.REVEALS.a.salt},
    sample=lambda: samples.view(6),
    links=_LINKS,
)
async def reveal(
    match_id: MatchId, number: RoundNumber, token: Token, body: Reveal, call: Call, wait: Wait = 0
) -> MatchView:
    """Open this seat's commitment.

    With `wait`, the reveal is saved and the reply is held until the round is over. It is safe to send again.
    """
    turn = holding.Turn(match_id, number, "revealing", token, wait)
    seen = await turn.take(call, lambda match, moment: match.reveal(token, number, body, moment))
    return seen.view()


@route(
    "POST",
    "/v1/matches/{id}/resign",
    raises=[*READING, WrongPhase],
    sample=lambda: samples.view(7),
    links={"get_transcript": {"parameters": _THIS_MATCH}},
)
async def resign(match_id: MatchId, token: Token, matches: Matches) -> MatchView:
    """Give up the match.

    Until round 1 has both commitments, this cancels the match and nobody loses.
    """
    seen = await matches.update(match_id, lambda match, moment: match.resign(token, moment))
    return seen.view()


@route("GET", "/v1/matches/{id}", raises=[*READING, TooManyWatchers], sample=lambda: samples.view(5), links=_LINKS)
async def get_match(
    match_id: MatchId, call: Call, matches: Matches, token: Token = "", after: Version | None = None, wait: Wait = 0
) -> MatchView:
    """Read a match.

    With `wait`, the reply is held until the match is newer than `after` (by default, than it is now) or finished. A
    token does not change the view. It keeps a player's wait from counting against the spectators' limits.
    """
    seen = await (holding.read(call, match_id, token, after, wait) if wait else matches.get(match_id))
    return seen.view()


@route("GET", "/v1/matches/{id}/events", raises=[*READING, TooManyWatchers], media_types=[EVENT_STREAM])
async def watch_match(
    match_id: MatchId,
    call: Call,
    token: Token = "",
    last: Annotated[Version | None, In("header", "Last-Event-ID")] = None,
) -> Events | None:
    """Follow a match as server-sent events.

    Each event's `id` is the version, and its `data` the match. The stream starts with the current match, may skip
    versions, and ends with the match. Reconnecting at the final version gets 204.
    """
    events = holding.events(call, match_id, token, last)
    first = await anext(events, None)
    return Events(b"retry: 1000\n" + first, events) if first else None


@route(
    "GET",
    "/v1/matches/{id}/transcript",
    raises=READING,
    sample=samples.transcript,
    links={"verify_transcript": {"requestBody": "$response.body"}},
)
async def get_transcript(match_id: MatchId, matches: Matches, rule_sets: RuleSets) -> Transcript:
    """Read a match with its rules and its finished rounds."""
    seen = await matches.get(match_id)
    game = await rule_sets.get(seen.match.rule_set_id)
    return Transcript(seen.view(), game.rule_set, await matches.rounds(seen.match))


@route(
    "POST",
    "/v1/verify",
    max_body=LARGE,
    raises=[*COMPUTING, TooManyMoves],
    example=samples.transcript(),
    sample=lambda: Verdict(valid=True, findings=[]),
)
async def verify_transcript(body: ClaimedTranscript, call: Call) -> Verdict:
    """Check a transcript.

    This rechecks the rule set's id, each commitment, each round and the result. It shows that the transcript is
    consistent, and not who wrote it.
    """
    heavy = len(body.rounds) > MAX_ROUNDS_IN_PLACE or body.rule_set.size > MAX_MOVES_IN_PLACE
    return await call.compute(verify, body, heavy=heavy)
