"""Pairing a host's players as they come."""

import asyncio
from secrets import token_hex
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from rpsls.match.credentials import Keyring, digest
from rpsls.match.occupants import Occupant
from rpsls.match.refusals import InvalidTerms
from rpsls.match.replies import Placement
from rpsls.match.state import Match, Setup
from rpsls.match.terms import DAY
from rpsls.services.hosting.gauges import Gauges
from rpsls.services.hosting.matches import token_of
from rpsls.services.hosting.policy import HostingPolicy, HostingRequest
from rpsls.services.play.lobby import Lobby
from rpsls.services.play.matches import Matches
from rpsls.services.runtime.access import Access, Caller
from rpsls.services.runtime.long_poll import Topics
from rpsls.services.runtime.memory import match_size
from rpsls.store.hosting.pools import MAX_RATING, Candidate, PendingMatch, Place, Pool
from rpsls.store.matches.records import UnknownMatch
from rpsls.store.redis.database import Database
from rpsls.text import Name, Phrase

STAY_SECONDS = 45
WAITING = Placement(None, None, None)

Rating = Annotated[float, Meta(ge=-MAX_RATING, le=MAX_RATING, description="The player's rating, on the host's scale.")]
RatingRange = Annotated[
    float, Meta(ge=0, le=2 * MAX_RATING, description="The most by which an opponent's rating may differ. Default: any.")
]
Stay = Annotated[int, Meta(ge=1, le=DAY, description="How long the place lasts unless it is renewed. Default: 45.")]


class PlaceRequest(HostingRequest, frozen=True, kw_only=True):
    """The match that a player wants. Here `start_seconds` defaults to `turn_seconds`."""

    name: Name | None = None
    rating: Rating | None = None
    rating_range: RatingRange | None = None
    stay_seconds: Stay | None = None
    after: Annotated[Phrase, Meta(description="The id of the player's last match here, to ask for another.")] | None = (
        None
    )


class Pools:
    def __init__(
        self,
        database: Database,
        access: Access,
        policy: HostingPolicy,
        lobby: Lobby,
        matches: Matches,
        topics: Topics,
        gauges: Gauges,
    ) -> None:
        self._waiting = gauges.waiting_players
        self._database, self._access, self._policy = database, access, policy
        self._lobby, self._matches, self._topics = lobby, matches, topics

    async def enter(
        self, keyring: Keyring, pool_name: str, player: str, request: PlaceRequest, wait: float, caller: Caller
    ) -> Placement:
        if request.rating_range is not None and request.rating is None:
            raise InvalidTerms("A rating_range needs a rating", "rating")
        terms = request.terms
        terms = replace(terms, start_seconds=request.start_seconds or terms.turn_seconds)
        hosting = replace(await self._policy.hosting(keyring, request, caller), pool=pool_name)
        setup = await self._lobby.set_up(request, terms, caller, hosting, seats_dealt=True)
        stay = request.stay_seconds or STAY_SECONDS
        who = Candidate(player, request.name, request.rating, request.rating_range, stay, request.after)
        pool = Pool.named(self._database, keyring.host, pool_name)

        place = await self._take_place(pool, who, setup, caller)
        try:
            if place.match_id:
                return await self._placement(keyring, pool, place)
        except UnknownMatch:
            # Their last match has expired, so they are free for another.
            place = await self._take_place(pool, who._replace(after=place.match_id), setup, caller)
        if wait and not place.match_id:
            topic = pool.topic(player)
            place = await self._topics.poll(topic, lambda: pool.read(player), _is_paired, wait, caller, (topic, player))
        return await self._placement(keyring, pool, place)

    async def leave(self, keyring: Keyring, pool_name: str, player: str) -> Placement:
        pool = Pool.named(self._database, keyring.host, pool_name)
        place = await self.give_up(pool, player)
        try:
            return await self._placement(keyring, pool, place)
        except UnknownMatch:
            return WAITING

    async def give_up(self, pool: Pool, player: str) -> Place:
        """A place that is paired already stays."""
        place, _ = await asyncio.gather(pool.leave(player), self._waiting.leave(pool.topic(player)))
        return place

    async def expire_places(self, match: Match, host: str, pool_name: str, now: int) -> None:
        """A finished match's players keep their places only for as long as it is kept."""
        players = match.seats.a.player or "", match.seats.b.player or ""
        await Pool.named(self._database, host, pool_name).keep(match.id, players, match.expires_at - now)

    async def _take_place(self, pool: Pool, who: Candidate, setup: Setup, caller: Caller) -> Place:
        may_be_new = False
        while not (place := await pool.enter(who, setup, token_hex(16), may_be_new=may_be_new)):
            await self._access.spend(caller, self._access.creates)
            await self._access.memory.take(caller.network, match_size(setup.hosting))
            await self._lobby.pay_for_stats(setup.hosting, setup.rule_set_id, caller)
            may_be_new = True
        if not place.match_id:
            await self._waiting.stay(pool.topic(who.player), 1000 * who.stay_seconds)
        return place

    async def _placement(self, keyring: Keyring, pool: Pool, place: Place) -> Placement:
        if not place.match_id:
            return WAITING
        if place.pairing:
            await self._make(keyring, pool, place.match_id, place.pairing)
        seen = await self._matches.get(place.match_id)
        return Placement(seen.view(), place.seat, token_of(keyring, seen.match, place.seat))

    async def _make(self, keyring: Keyring, pool: Pool, match_id: str, pairing: PendingMatch) -> None:
        a = Occupant(pairing.a.name, digest(keyring.current.token(match_id, "a")), player=pairing.a.player)
        b = Occupant(pairing.b.name, digest(keyring.current.token(match_id, "b")), player=pairing.b.player)
        await self._lobby.start(match_id, pairing.setup, a, b)
        await pool.made(match_id, pairing)
        places = [pool.topic(each.player) for each in (pairing.a, pairing.b)]
        await asyncio.gather(*map(self._topics.notify, places), *map(self._waiting.leave, places))


def _is_paired(place: Place) -> bool:
    return place.match_id is not None
