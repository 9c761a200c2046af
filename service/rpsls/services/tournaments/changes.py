"""Every change to a tournament: save it if nobody else has, then bring its matches into line and tell those who wait.

A tournament and its matches can be on different Redis primaries, so no script can write both. The tournament is the
record, and `follow_up` does whatever it calls for, as often as need be. A reminder to do so is set before the write,
in case this server dies after it.
"""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial, reduce
from secrets import token_hex
from typing import NamedTuple
from weakref import WeakValueDictionary

from msgspec.structs import replace

from rpsls.match.seats import SEATS
from rpsls.match.state import Match, Moment
from rpsls.problems import TryLater
from rpsls.services.hosting.events import HostEvents
from rpsls.services.hosting.reminders import WRITE_MS
from rpsls.services.play.lobby import Lobby
from rpsls.services.play.matches import Matches
from rpsls.services.rule_sets.library import RuleSets
from rpsls.services.runtime import costs
from rpsls.services.runtime.long_poll import Topics
from rpsls.services.runtime.work import Work
from rpsls.store.matches.records import UnknownMatch
from rpsls.store.matches.snapshot import Snapshot
from rpsls.store.redis.heartbeat import Heartbeat
from rpsls.store.runtime.schedules import Schedule
from rpsls.store.tournaments.records import StoredTournament, TournamentStore, UnknownTournament, tournament_key
from rpsls.tournament.events import Event
from rpsls.tournament.stages import Pairing
from rpsls.tournament.state import Ending, Tournament

# Matches that are made, and whose players are woken, at once. Other requests are served between batches.
BATCH = 8

Transition = Callable[[Tournament], Tournament]


class _Writers(asyncio.Lock):
    """This process's writers of one tournament take turns, since they would only undo each other's work."""

    def __init__(self) -> None:
        super().__init__()
        self.endings: set[Ending] = set()
        """A stage's matches often end together. Whoever has the turn records all that are waiting, in one write."""


class _Change(NamedTuple):
    old: StoredTournament
    new: StoredTournament
    reminder: str | None


class Director:
    def __init__(
        self,
        store: TournamentStore,
        schedule: Schedule,
        heartbeat: Heartbeat,
        topics: Topics,
        work: Work,
        rule_sets: RuleSets,
        lobby: Lobby,
        matches: Matches,
        events: HostEvents,
    ) -> None:
        self.schedule = schedule
        self._store, self._heartbeat, self._topics, self._work = store, heartbeat, topics, work
        self._rule_sets, self._lobby, self._matches, self._events = rule_sets, lobby, matches, events
        self._writers: WeakValueDictionary[str, _Writers] = WeakValueDictionary()

    async def create(self, tournament: Tournament) -> StoredTournament:
        """If one has this id already, give that one."""
        while True:
            with suppress(UnknownTournament):
                return await self._save(None, tournament) or await self._store.read(tournament.id)

    async def update(self, tournament_id: str, transition: Transition) -> StoredTournament:
        async with self._writers.setdefault(tournament_id, _Writers()):
            change = await self._change(tournament_id, transition)
        await self._act_on(change)
        return change.new

    async def record(self, match: Match, tournament_id: str) -> None:
        """Take the result of one of a tournament's matches. Doing so again changes nothing."""
        writers = self._writers.setdefault(tournament_id, _Writers())
        writers.endings.add(own := Ending.of(match))
        try:
            async with writers:
                if own not in writers.endings:
                    return
                endings = set(writers.endings)
                change = await self._change(tournament_id, partial(reduce, Tournament.record, endings))
                writers.endings -= endings
        except UnknownTournament:
            await self._matches.expire(match.id, match.expires_at)
        else:
            await self._act_on(change)

    async def follow_up(self, reminder: str) -> None:
        """Finish what a server left undone."""
        with suppress(UnknownTournament):
            await self._follow_up(await self._store.read(reminder.partition(" ")[0]))

    async def match_of(self, tournament: Tournament, pairing: Pairing) -> Snapshot:
        """The pairing's current match, which is made if nobody has made it yet."""
        try:
            return await self._matches.get(pairing.match_ids[-1])
        except UnknownMatch:
            return await self._lobby.start(pairing.match_ids[-1], tournament.setup, *tournament.occupants(pairing))

    async def _change(self, tournament_id: str, transition: Transition) -> _Change:
        while True:
            old = await self._store.read(tournament_id)
            tournament = await self._advanced(transition(old.tournament))
            if tournament.version == old.tournament.version:
                return _Change(old, old, None)
            reminder = f"{tournament_id} {token_hex(4)}" if tournament.needs_follow_up(old.tournament) else None
            if new := await self._save(old, tournament, reminder):
                return _Change(old, new, reminder)

    async def _act_on(self, change: _Change) -> None:
        old, new, reminder = change
        if reminder:
            with suppress(TryLater):
                await self._follow_up(new)
                await self.schedule.remove(reminder)
        if new is not old:
            await self._notify(new.tournament.id, [None, *old.prospects.keys() - new.prospects.keys()])

    async def _advanced(self, tournament: Tournament) -> Tournament:
        if not tournament.between_stages:
            return tournament
        advanced = await self._work.run(None, costs.pairing(tournament), Tournament.advance, tournament)
        # A worker's copy of the plan would no longer be known to hold defaults, and every match would spell them out.
        return replace(advanced, plan=tournament.plan)

    async def _save(
        self, old: StoredTournament | None, tournament: Tournament, reminder: str | None = None
    ) -> StoredTournament | None:
        now = await self._heartbeat.now(tournament_key(tournament.id))
        if reminder:
            await self.schedule.add(reminder, 2 * WRITE_MS / 1000)
        await self._keep_rules(tournament, now + 1000 * tournament.plan.keep_seconds)
        return await self._store.swap(old, tournament, valid_until=now + WRITE_MS)

    async def _follow_up(self, stored: StoredTournament) -> None:
        tournament = stored.tournament
        pairings = tournament.under_way
        for first in range(0, len(pairings), BATCH):
            await asyncio.gather(*(self._bring_into_line(tournament, each) for each in pairings[first : first + BATCH]))
        if tournament.over:
            await self._conclude(stored)

    async def _bring_into_line(self, tournament: Tournament, pairing: Pairing) -> None:
        # Even a match that is about to be ended is made first, so that no slower server can make it afterwards.
        seen = await self.match_of(tournament, pairing)
        leaver = next((seat for seat in SEATS if seen.match.seats[seat].player in tournament.withdrawn), None)

        def end(match: Match, moment: Moment) -> Match:
            if match.result:
                return match
            return match.resigning(leaver, moment) if leaver and not tournament.over else match.abort(moment)

        if leaver or tournament.over:
            await self._matches.update(seen.match.id, end)
        await self._notify(tournament.id, [pairing.a, pairing.b])

    async def _conclude(self, stored: StoredTournament) -> None:
        """Tell the host, and let everything expire. The tournament goes last, since it lists its matches."""
        tournament = stored.tournament
        expires_at = await self._heartbeat.now() + 1000 * tournament.plan.keep_seconds
        await self._keep_rules(tournament, expires_at)
        event = Event("", "tournament.finished", None, stored.view, None)
        await self._events.publish(tournament.plan.hosting, tournament.incarnation, {0: event}, expires_at)
        for stage in tournament.stages:
            ids = [match_id for pairing in stage.pairings for match_id in pairing.match_ids]
            await asyncio.gather(*(self._matches.expire(match_id, expires_at) for match_id in ids))
        await self._store.expire(tournament.id, expires_at)

    async def _notify(self, tournament_id: str, players: Iterable[str | None]) -> None:
        await asyncio.gather(*(self._topics.notify(topic(tournament_id, player)) for player in players))

    async def _keep_rules(self, tournament: Tournament, until: int) -> None:
        if tournament.plan.leased:
            await self._rule_sets.renew(tournament.plan.rule_set_id, until)


def topic(tournament_id: str, player: str | None = None) -> str:
    """Spectators hear of every change. A player hears only that they have a match, or that they will have no more."""
    return f"tournament {tournament_id} {player or ''}"
