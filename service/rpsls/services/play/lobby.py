"""Getting a seat: by creating a match, by an invite, in a quick match or against a bot."""

from asyncio import Lock
from contextlib import suppress
from functools import partial
from secrets import token_hex
from typing import Annotated
from weakref import WeakValueDictionary

from msgspec import Meta, Struct
from msgspec.structs import replace

from rpsls.match.credentials import Applicant
from rpsls.match.hosting import Hosting
from rpsls.match.occupants import Bot, Occupant, Opponent
from rpsls.match.refusals import InvalidTerms, SeatTaken, WrongPhase
from rpsls.match.replies import Opened, Seated
from rpsls.match.seats import Seat
from rpsls.match.state import Match, Setup
from rpsls.match.terms import OddCount, RoundCount, Seconds, Sides, Target, Terms
from rpsls.rules.game import TypedMove
from rpsls.services.play.bots import Bots
from rpsls.services.play.matches import Matches
from rpsls.services.rule_sets.library import Rules, RuleSets
from rpsls.services.runtime.access import Access, Caller
from rpsls.services.runtime.memory import match_size
from rpsls.settings import Settings
from rpsls.store.matches.quick_matches import QuickMatchEntry
from rpsls.store.matches.records import UnknownMatch
from rpsls.store.matches.snapshot import Snapshot
from rpsls.store.redis.database import Database
from rpsls.text import Name

MAX_SCRIPT = 100

Script = Annotated[
    list[TypedMove],
    Meta(min_length=1, max_length=MAX_SCRIPT, description="A scripted bot plays these in order, and then again."),
]


class MatchRequest(Rules, frozen=True, kw_only=True):
    """A match's rules and terms."""

    best_of: Annotated[OddCount, Meta(description="Odd. Draws do not count. Default: 3.")] | None = None
    turn_seconds: Annotated[Seconds, Meta(description="The time for each phase. Default: 60.")] | None = None
    start_seconds: (
        Annotated[Seconds, Meta(description="The time to join, and again for the first commitments. Default: a day.")]
        | None
    ) = None
    max_rounds: (
        Annotated[RoundCount, Meta(description="Default: 5 times best_of and at least 100, or 1,000 with first_to.")]
        | None
    ) = None
    rounds: (
        Annotated[RoundCount, Meta(description="Play exactly this many, in place of best_of and max_rounds.")] | None
    ) = None
    first_to: (
        Annotated[Target, Meta(description="Race to this total of the rounds' weights, in place of best_of.")] | None
    ) = None
    sides: (
        Annotated[Sides, Meta(description="Whether the seats swap a game's two sides. Default: alternate.")] | None
    ) = None

    @property
    def terms(self) -> Terms:
        return Terms.agreed(
            self.best_of, self.turn_seconds, self.start_seconds, self.max_rounds, self.rounds, self.first_to, self.sides
        )


class CreateRequest(MatchRequest, frozen=True, kw_only=True):
    """A match's rules and terms. Seat b goes to whoever has the invite, unless `pool` or `opponent` is given."""

    name: Annotated[Name, Meta(description="The creator's name, which everybody sees.")] | None = None
    pool: (
        Annotated[Name, Meta(description="Take the oldest match that waits here with these rules and terms, if any.")]
        | None
    ) = None
    opponent: Annotated[Opponent, Meta(description="Seat a bot as b.")] | None = None
    opponent_moves: Script | None = None


class JoinRequest(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    invite: Annotated[str, Meta(min_length=1, max_length=128)]
    name: Name | None = None


class Lobby:
    def __init__(
        self, settings: Settings, database: Database, access: Access, rule_sets: RuleSets, bots: Bots, matches: Matches
    ) -> None:
        self._keep_seconds, self._database = settings.keep_seconds, database
        self._access, self._rule_sets, self._bots, self._matches = access, rule_sets, bots, matches
        self._pool_locks: WeakValueDictionary[str, Lock] = WeakValueDictionary()

    async def create(self, request: CreateRequest, key: str | None, caller: Caller) -> Opened:
        if request.pool and request.opponent:
            raise InvalidTerms("Give pool or opponent, not both", "pool")
        terms, bot = request.terms, Bot.asked_for(request.opponent, request.opponent_moves)
        await self._access.admit(caller, self._access.creates)
        setup = await self.set_up(request, terms, caller, seats_dealt=bool(request.pool))
        await self._access.memory.take(caller.network, match_size(None, bot))

        if bot:
            await self._bots.prepare(bot, setup, caller)
        asking = Applicant.asking(request, key or token_hex(16), request.name)
        match_id, by_invite = asking.match_id, not (request.pool or bot)

        def make(now: int) -> Match:
            # The nonce changes every `keep_seconds`. So a key gives new secrets once its match has expired, and the
            # ones that the players already hold if Redis has only just lost it.
            creator = asking.under(str(now // (1000 * setup.keep_seconds)) if key else "")
            a = Occupant.admitting(creator, match_id, "a")
            invite = creator.invite if by_invite else None
            match = Match.between(match_id, setup, a, bot, now) if bot else Match.open(match_id, setup, a, now, invite)
            return replace(match, nonce=creator.nonce)

        seen = await self._matches.create(make)
        if request.pool:
            seen = await self._pair(request.pool, asking, seen)
        seat: Seat = "a" if seen.match.id == match_id else "b"
        creator = asking.under(seen.match.nonce)
        return Opened(seen.view(), seat, creator.token(seen.match.id, seat), creator.invite if by_invite else None)

    async def join(self, match_id: str, request: JoinRequest, key: str | None) -> Seated:
        guest = Applicant.asking(request, key or token_hex(16), request.name)
        seen = await self._matches.update(match_id, lambda match, moment: match.join(guest, request.invite, moment))
        return Seated(seen.view(), "b", guest.under(seen.match.nonce).token(match_id, "b"))

    async def set_up(
        self,
        request: MatchRequest,
        terms: Terms,
        caller: Caller,
        hosting: Hosting | None = None,
        *,
        seats_dealt: bool = False,
    ) -> Setup:
        """Check that matches can be played by the request's rules, and put them where every server will find them.

        `seats_dealt` means that the service will decide who has seat a.
        """
        game = await self._rule_sets.game(request, caller)
        terms.require_playable(game)
        if not (request.max_rounds or request.rounds):
            terms = terms.evened(game)
        if seats_dealt:
            terms.require_even_turns(game)
        leased = await self._rule_sets.keep(game, caller) == "leased"
        return Setup(game.id, terms, self._keep_seconds, leased, hosting, game.side_names)

    async def pay_for_stats(self, hosting: Hosting | None, rule_set_id: str, caller: Caller) -> None:
        """Call this before making a match that may have a host."""
        if hosting:
            game = await self._rule_sets.in_play(rule_set_id)
            await self._access.memory.take_for_stats(caller.network, hosting.host, game)

    async def start(self, match_id: str, setup: Setup, a: Occupant, b: Occupant | Bot) -> Snapshot:
        """Make a match whose players are both known. If one has this id already, give that one."""
        return await self._matches.create(partial(Match.between, match_id, setup, a, b))

    async def _pair(self, pool: str, applicant: Applicant, own: Snapshot) -> Snapshot:
        """Seat the applicant in the oldest match that waits, or else list their own.

        If they join another, their own is never shown to anybody. It stays to recognise their idempotency key.
        """
        entry, gone = QuickMatchEntry(self._database, pool, own.match), ""
        # Applicants who came at once would all try the same match, so each process takes them in turn.
        async with self._pool_locks.setdefault(entry.pool_key, Lock()):
            while (suggested := await entry.suggest(gone)) != own.match.id:
                with suppress(SeatTaken, WrongPhase, UnknownMatch):
                    seen = await self._matches.update(suggested, lambda match, at: match.join(applicant, None, at))
                    await entry.joined(suggested)
                    return seen
                gone = suggested
        return own
