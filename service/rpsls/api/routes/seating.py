"""Getting a seat: creating a match, by invite, quick match or against a bot, and joining one."""

from math import lcm
from secrets import token_hex
from typing import Annotated

from msgspec import Meta, Struct

from rpsls.api import samples
from rpsls.api.call import ADMITTING, FINDING_RULES, MAX_MOVES_IN_PLACE, Call, Rules
from rpsls.api.inputs import LARGE, In
from rpsls.api.replies import Created
from rpsls.api.routes.matches import READING, MatchId
from rpsls.api.routing import route
from rpsls.balance.budget import Budget
from rpsls.balance.equilibrium import optimal_play
from rpsls.match import bots
from rpsls.match.commitment import Salt
from rpsls.match.credentials import Applicant
from rpsls.match.refusals import IdempotencyMismatch, InvalidTerms, SeatTaken, WeightedRuleSet, WrongInvite, WrongPhase
from rpsls.match.seats import Seat
from rpsls.match.state import Match, Moment, Opponent
from rpsls.match.terms import BestOf, RoundCount, Seconds, Terms
from rpsls.match.view import MatchView
from rpsls.rules.document import Margins
from rpsls.store.matches import Matches
from rpsls.store.pools import pair
from rpsls.store.rule_sets import QuotaExceeded
from rpsls.text import Name

IdempotencyKey = Annotated[
    Salt | None,
    Meta(description="A random secret. The same request with the same key gets the same match, token and invite."),
    In("header", "Idempotency-Key"),
]

_THIS_MATCH = {"id": "$response.body#/match/id"}
_THIS_ROUND = {**_THIS_MATCH, "n": "$response.body#/match/round"}
_LINKS = {
    **{name: {"parameters": _THIS_MATCH} for name in ("get_match", "get_transcript", "resign")},
    "commit": {"parameters": _THIS_ROUND},
    "get_rule_set": {"parameters": {"rule_set_id": "$response.body#/match/rule_set_id"}},
}


class CreateRequest(Rules, frozen=True, kw_only=True):
    """A match's rules and terms. Seat b goes to whoever has the invite, unless `pool` or `opponent` is given."""

    best_of: Annotated[BestOf, Meta(description="Odd. Draws do not count. Default: 3.")] | None = None
    turn_seconds: Annotated[Seconds, Meta(description="The time for each phase. Default: 60.")] | None = None
    start_seconds: (
        Annotated[Seconds, Meta(description="The time to join, and again for the first commitments. Default: a day.")]
        | None
    ) = None
    max_rounds: (
        Annotated[RoundCount, Meta(description="At least best_of. Default: 5 times best_of, and at least 100.")] | None
    ) = None
    name: Annotated[Name, Meta(description="The creator's name, which everybody sees.")] | None = None
    pool: (
        Annotated[Name, Meta(description="Take the oldest match that waits here with these rules and terms, if any.")]
        | None
    ) = None
    opponent: Annotated[Opponent, Meta(description="Seat a bot as b.")] | None = None


class JoinRequest(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    invite: Annotated[str, Meta(min_length=1, max_length=128)]
    name: Name | None = None


class Seated(Struct, frozen=True):
    """A seat in a match, and the secret that acts for it."""

    match: MatchView
    seat: Seat
    token: str


class Opened(Seated, frozen=True):
    """The creator's seat. `invite` takes seat b once, and is null in a quick match or against a bot."""

    invite: str | None


@route(
    "POST",
    "/v1/matches",
    max_body=LARGE,
    raises=[*ADMITTING, *FINDING_RULES, InvalidTerms, WeightedRuleSet, IdempotencyMismatch, QuotaExceeded],
    example={"best_of": 3, "name": "Alex"},
    sample=lambda: Opened(samples.view(1), "a", samples.TOKENS.a, samples.INVITE),
    links={
        "join_match": {"parameters": _THIS_MATCH, "requestBody": {"invite": "$response.body#/invite"}},
        **_LINKS,
    },
)
async def create_match(
    body: CreateRequest, call: Call, matches: Matches, key: IdempotencyKey = None
) -> Created[Opened]:
    """Create a match.

    A rule set that is sent in full is stored, so that anyone can read it by the match's `rule_set_id`.
    """
    if body.pool and body.opponent:
        raise InvalidTerms("Give pool or opponent, not both", "pool")
    terms = Terms.agreed(body.best_of, body.turn_seconds, body.start_seconds, body.max_rounds)
    services, invited = call.services, not (body.pool or body.opponent)
    await call.admit("new matches", services.settings.creates_per_minute)

    host = Applicant.asking(body, key or token_hex(16), body.name)
    game = await call.game(body)
    match = Match.open(
        host, terms, services.settings.keep_seconds, Moment(await services.pulse.now(), game), invited=invited
    )
    if body.rule_set:
        await call.admit("stored rule sets", services.settings.stores_per_minute)
        await services.rule_sets.put(game)
    if body.opponent and not await services.rule_sets.odds(game):
        heavy = len(game.names) > MAX_MOVES_IN_PLACE
        await services.rule_sets.put_odds(game, await call.analyse(_odds, game.margins, heavy=heavy))
    moment = Moment(await services.pulse.now(), game)
    seen = await matches.create(bots.seat(match, body.opponent, moment) if body.opponent else match, moment)
    if body.pool:
        seen = await pair(services.database, matches, body.pool, host, seen)

    seat: Seat = "a" if seen.match.id == match.id else "b"
    view = seen.view()
    return Created(Opened(view, seat, host.token(view.id, seat), host.invite if invited else None))


@route(
    "POST",
    "/v1/matches/{id}/join",
    raises=[*READING, WrongInvite, SeatTaken, WrongPhase, IdempotencyMismatch],
    example={"invite": samples.INVITE, "name": "Sam"},
    sample=lambda: Seated(samples.view(2), "b", samples.TOKENS.b),
    links=_LINKS,
)
async def join_match(match_id: MatchId, body: JoinRequest, matches: Matches, key: IdempotencyKey = None) -> Seated:
    """Take seat b."""
    guest = Applicant.asking(body, key or token_hex(16), body.name)
    seen = await matches.update(match_id, lambda match, moment: match.join(guest, body.invite, moment))
    return Seated(seen.view(), "b", guest.token(match_id, "b"))


def _odds(margins: Margins, budget: Budget) -> bots.Odds:
    shares = optimal_play(margins, budget).probabilities
    whole = lcm(*(share.denominator for share in shares))
    return [int(share * whole) for share in shares]
