"""Erasing a player from all that Redis holds for their host.

What names a player is spread over many primaries, so an erasure is a job, whose steps can all be repeated. The request
does the job itself, and any server finishes it if that fails. A player stays findable until each step's last write.

A match copies its players from a tournament, a pool or an earlier match, and a server may be about to make one from
what it read earlier. Its id is known beforehand, so the erasure leaves a note under that id, and it is made anonymous.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from rpsls.match.erasure import ERASED, anonymous, erased_seats, seats_of
from rpsls.match.seats import Seat
from rpsls.match.state import Match
from rpsls.services.hosting.pools import Pools
from rpsls.services.hosting.reminders import Reminders
from rpsls.services.play.matches import Matches
from rpsls.services.play.receipts import Receipts
from rpsls.services.runtime.access import Caller
from rpsls.services.runtime.fair_queue import FairQueue
from rpsls.services.runtime.single_flight import SingleFlight
from rpsls.services.tournaments.changes import TournamentWriter
from rpsls.store.hosting.feeds import Feeds
from rpsls.store.hosting.match_lists import MatchLists
from rpsls.store.hosting.pools import Pool
from rpsls.store.matches.records import MatchStore, UnknownMatch
from rpsls.store.redis.database import Database
from rpsls.store.runtime.schedules import LEASE_SECONDS, Schedule
from rpsls.store.tournaments.records import TournamentStore, UnknownTournament
from rpsls.tournament.erasure import alias_of, anonymous_view, seats_in
from rpsls.tournament.events import Event
from rpsls.tournament.state import Tournament

# Matches that are rewritten at once. Other requests are served between batches.
BATCH = 25

Check = Callable[[], Awaitable[None]]


class _DoneElsewhere(Exception):
    """Another server or request has finished this erasure, so the id may be a new player's by now."""


class Erasures:
    def __init__(
        self,
        database: Database,
        schedule: Schedule,
        matches: Matches,
        match_store: MatchStore,
        lists: MatchLists,
        reminders: Reminders,
        pools: Pools,
        tournaments: TournamentStore,
        writer: TournamentWriter,
        feeds: Feeds,
        receipts: Receipts,
    ) -> None:
        self.schedule = schedule
        self._database, self._matches, self._match_store, self._lists = database, matches, match_store, lists
        self._reminders, self._pools, self._tournaments, self._writer = reminders, pools, tournaments, writer
        self._feeds, self._receipts = feeds, receipts
        self._turns = FairQueue("erasures", at_once=4, most_waiting=100)
        # A request that is repeated because it takes long waits for the first.
        self._requested = SingleFlight(self._begin)

    async def erase(self, host: str, player: str, caller: Caller) -> None:
        await caller.charge_analysis()
        async with self._turns.turn(caller.id):
            await self._requested.get(f"{host} {player}")

    async def finish(self, job: str) -> None:
        """Take over an erasure that was cut short."""
        await self._carry_out(job)

    async def _begin(self, job: str) -> None:
        await self.schedule.add(job, LEASE_SECONDS)
        if await self._carry_out(job):
            await self.schedule.remove(job)

    async def _carry_out(self, job: str) -> bool:
        """False if somebody else has finished it meanwhile."""

        async def still_pending() -> None:
            """Called between finding something of the player's and changing it."""
            if not await self.schedule.postpone(job, LEASE_SECONDS):
                raise _DoneElsewhere

        host, player = job.split()
        with suppress(_DoneElsewhere):
            await self._erase_places(host, player, still_pending)
            aliases = await self._leave_tournaments(host, player, still_pending)
            await self._erase_matches(host, player, still_pending)
            await self._feeds.rewrite(host, player, partial(self._anonymous_event, player, aliases))
            for tournament_id in aliases:
                await still_pending()
                with suppress(UnknownTournament):
                    await self._writer.erase(tournament_id, player)
            return True
        return False

    async def _erase_places(self, host: str, player: str, still_pending: Check) -> None:
        async for pool in Pool.that_may_hold(self._database, host, player):
            await still_pending()
            place = await self._pools.give_up(pool, player)
            if place.match_id:
                await self._erase_seats(place.match_id, {place.seat: ERASED})
            await pool.forget(player, place)

    async def _leave_tournaments(self, host: str, player: str, still_pending: Check) -> dict[str, str]:
        """Take the player out of their tournaments and those matches, and give their alias in each tournament."""

        def leave(tournament: Tournament) -> Tournament:
            return tournament if tournament.over or not alias_of(tournament, player) else tournament.remove(player)

        aliases = {}
        async for tournament_id in self._tournaments.that_may_hold(host, player):
            await still_pending()
            with suppress(UnknownTournament):
                if (await self._tournaments.read(tournament_id)).tournament.plan.hosting.host != host:
                    continue
                # Once they have left, no stage gives them another match.
                tournament = (await self._writer.update(tournament_id, leave)).tournament
                if alias := alias_of(tournament, player):
                    aliases[tournament_id] = alias
                    for match_id, seat in seats_in(tournament, player):
                        await self._erase_seats(match_id, {seat: alias})
        return aliases

    async def _erase_matches(self, host: str, player: str, still_pending: Check) -> None:
        async def erase(match_id: str) -> None:
            def seats(match: Match) -> dict[Seat, str]:
                # Once a match has expired, its id can come again with other players.
                is_hosts = match.hosting and match.hosting.host == host
                return dict.fromkeys(seats_of(match, player), ERASED) if is_hosts else {}

            with suppress(UnknownMatch):
                await self._pass_on(await self._matches.erase(match_id, seats))

        # A match whose server died as it made it is not in the lists yet.
        unlisted = await self._match_store.that_may_hold(await self._reminders.unsettled(), player)
        for match_id in unlisted:
            await still_pending()
            await erase(match_id)
        while entries := await self._lists.entries(host, player, None, None, BATCH):
            await still_pending()
            await asyncio.gather(*(erase(entry.partition("-")[2]) for entry in entries))
            await self._lists.remove(host, player, entries)
        await still_pending()
        await self._lists.erase(host, player)

    async def _erase_seats(self, match_id: str, aliases: Mapping[Seat, str]) -> None:
        if match := await self._matches.erase_or_forestall(match_id, aliases):
            await self._pass_on(match)

    async def _pass_on(self, match: Match) -> None:
        """Erase the same seats from its rematches, up to the first that is anonymous or has yet to be made."""
        following: Match | None = match
        while following and following.hosting and (aliases := erased_seats(following)):
            # Late news of a match is ignored once it is listed as finished.
            await self._lists.put(following)
            if not following.hosting.rematch:
                return
            following = await self._matches.erase_or_forestall(following.rematch_id, aliases)

    async def _anonymous_event(self, player: str, aliases: Mapping[str, str], event: Event) -> Event:
        if event.tournament:
            alias = aliases.get(event.tournament.id, ERASED)
            return replace(event, tournament=anonymous_view(event.tournament, player, alias))
        if not event.match or not (seats := seats_of(event.match, player)):
            return event
        view = anonymous(event.match, seats[0], aliases.get(event.match.tournament or "", ERASED))
        return replace(event, match=view, receipt=event.receipt and await self._receipts.renamed(event.receipt, view))
