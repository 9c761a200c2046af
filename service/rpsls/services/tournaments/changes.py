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

from rpsls.match.credentials import digest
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
from rpsls.store.hosting.match_lists import MatchLists
from rpsls.store.matches.records import UnknownMatch
from rpsls.store.matches.snapshot import Snapshot
from rpsls.store.redis.heartbeat import Heartbeat
from rpsls.store.runtime.schedules import Schedule
from rpsls.store.tournaments.records import StoredTournament, TournamentStore, UnknownTournament, tournament_key
from rpsls.tournament.erasure import alias_of, anonymous
from rpsls.tournament.stages import Pairing
from rpsls.tournament.state import MatchReport, Tournament

# Matches that are made, and whose players are woken, at once. Other requests are served between batches.
BATCH = 8

Transition = Callable[[Tournament], Tournament]


class _Turns(asyncio.Lock):
    """This process's writers of one tournament take turns, since they would only undo each other's work."""

    def __init__(self) -> None:
        super().__init__()
        self.reports: set[MatchReport] = set()
        """A stage's matches often end together. Whoever has the turn records all that are waiting, in one write."""


class _Change(NamedTuple):
    old: StoredTournament
    new: StoredTournament
    reminder: str | None


class TournamentWriter:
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
        lists: MatchLists,
        events: HostEvents,
    ) -> None:
        self.schedule = schedule
        self._store, self._heartbeat, self._topics, self._work = store, heartbeat, topics, work
        self._rule_sets, self._lobby, self._matches, self._events = rule_sets, lobby, matches, events
        self._lists = lists
        self._turns: WeakValueDictionary[str, _Turns] = WeakValueDictionary()

    async def create(self, tournament: Tournament) -> StoredTournament:
        """If one has this id already, give that one."""
        while True:
            with suppress(UnknownTournament):
                return await self._store.read(tournament.id)
            reminder = _reminder(tournament.id)
            if new := await self._save(None, tournament, reminder):
                await self._act_on(_Change(new, new, reminder))
                return new

    async def update(self, tournament_id: str, transition: Transition) -> StoredTournament:
        async with self._turns.setdefault(tournament_id, _Turns()):
            change = await self._change(tournament_id, transition)
        await self._act_on(change)
        return change.new

    async def erase(self, tournament_id: str, player: str) -> None:
        """Put an alias in place of a player who has left, or whose tournament is over."""
        async with self._turns.setdefault(tournament_id, _Turns()):
            old = await self._store.read(tournament_id)
            while alias := alias_of(old.tournament, player):
                new = await self._store.rewrite(old, anonymous(old.tournament, player, alias))
                old = new or await self._store.read(tournament_id)
        await self._notify(tournament_id, [None])

    async def record(self, match: Match, tournament_id: str) -> None:
        """Take the result of one of a tournament's matches. Doing so again changes nothing."""
        turns = self._turns.setdefault(tournament_id, _Turns())
        turns.reports.add(own := MatchReport.of(match))
        try:
            async with turns:
                if own not in turns.reports:
                    return
                reports = set(turns.reports)
                change = await self._change(tournament_id, partial(reduce, Tournament.record, reports))
                turns.reports -= reports
        except UnknownTournament:
            await self._keep_match(match.id, match.expires_at)
            return
        await self._act_on(change)
        if change.old.tournament.status == "aborted":
            # A match may have been made too late for the tournament's conclusion to find it.
            until = await self._kept_until(change.old.tournament)
            await asyncio.gather(*(self._keep_match(report.match_id, until) for report in reports))

    async def follow_up(self, reminder: str) -> float | None:
        """Finish what a server left undone, or end a tournament that was left open."""
        tournament_id = reminder.partition(" ")[0]
        with suppress(UnknownTournament):
            if reminder != _expiry_reminder(tournament_id):
                await self._follow_up(await self._store.read(tournament_id))
                return None
            now = await self._heartbeat.now(tournament_key(tournament_id))
            tournament = (await self.update(tournament_id, lambda tournament: tournament.at(now))).tournament
            if tournament.status == "open" and tournament.expires_at:
                return (tournament.expires_at - now) / 1000
        return None

    async def match_of(self, tournament: Tournament, pairing: Pairing) -> Snapshot:
        """The pairing's current match, which is made if nobody has made it yet."""
        with suppress(UnknownMatch):
            return await self._matches.get(pairing.match_ids[-1])
        seen = await self._lobby.start(pairing.match_ids[-1], tournament.setup, *tournament.occupants(pairing))
        # An abort ends only the matches that it finds.
        if (await self._store.read(tournament.id)).tournament.over:
            return await self._matches.update(seen.match.id, _aborting)
        return seen

    async def _change(self, tournament_id: str, transition: Transition) -> _Change:
        while True:
            old = await self._store.read(tournament_id)
            tournament = await self._advanced(transition(old.tournament))
            if tournament.version == old.tournament.version:
                return _Change(old, old, None)
            reminder = _reminder(tournament_id) if tournament.needs_follow_up(old.tournament) else None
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
        self, old: StoredTournament | None, tournament: Tournament, reminder: str | None
    ) -> StoredTournament | None:
        now = await self._heartbeat.now(tournament_key(tournament.id))
        if reminder:
            await self.schedule.add(reminder, 2 * WRITE_MS / 1000)
        # An open tournament that expires is kept for as long again, and its rules must not lapse in between.
        await self._keep_rules(tournament, now + 1000 * tournament.plan.keep_seconds * (1 if tournament.over else 2))
        return await self._store.swap(old, tournament.kept_from(now), valid_until=now + WRITE_MS)

    async def _follow_up(self, stored: StoredTournament) -> None:
        tournament = stored.tournament
        if tournament.status == "open" and tournament.expires_at:
            now = await self._heartbeat.now(tournament_key(tournament.id))
            await self.schedule.add(_expiry_reminder(tournament.id), (tournament.expires_at - now) / 1000)
        step, pairings = self._abort_match if tournament.over else self._bring_into_line, tournament.under_way
        for first in range(0, len(pairings), BATCH):
            await asyncio.gather(*(step(tournament, each) for each in pairings[first : first + BATCH]))
        if tournament.over:
            await self._conclude(stored)

    async def _bring_into_line(self, tournament: Tournament, pairing: Pairing) -> None:
        # Even a match that is about to be resigned is made first, since its result is what the pairing takes.
        match_id = (await self.match_of(tournament, pairing)).match.id
        if leaver := next((seat for seat, player in pairing.players.items() if player in tournament.withdrawn), None):
            await self._matches.update(
                match_id, lambda match, at: match if match.result else match.resigning(leaver, at)
            )
        await self._notify(tournament.id, pairing.players.values())

    async def _abort_match(self, _: Tournament, pairing: Pairing) -> None:
        """One that was never made is not made now, so that a full Redis does not stand in the way."""
        with suppress(UnknownMatch):
            await self._matches.update(pairing.match_ids[-1], _aborting)

    async def _conclude(self, stored: StoredTournament) -> None:
        """Tell the host, and let everything expire. The tournament goes last, since it lists its matches."""
        tournament = stored.tournament
        expires_at = await self._kept_until(tournament)
        await self._keep_rules(tournament, expires_at)
        expires_at = await self._events.announce_tournament(tournament, expires_at)
        for stage in tournament.stages:
            ids = [match_id for pairing in stage.pairings for match_id in pairing.match_ids]
            await asyncio.gather(*(self._keep_match(match_id, expires_at) for match_id in ids))
        await self.schedule.remove(_expiry_reminder(tournament.id))
        await self._store.expire(tournament.id, expires_at)

    async def _kept_until(self, tournament: Tournament) -> int:
        return await self._heartbeat.now() + 1000 * tournament.plan.keep_seconds

    async def _keep_match(self, match_id: str, until: int) -> None:
        await self._matches.expire(match_id, until)
        with suppress(UnknownMatch):
            await self._lists.put((await self._matches.get(match_id)).match, until)

    async def _notify(self, tournament_id: str, players: Iterable[str | None]) -> None:
        await asyncio.gather(*(self._topics.notify(topic(tournament_id, player)) for player in players))

    async def _keep_rules(self, tournament: Tournament, until: int) -> None:
        if tournament.plan.leased:
            await self._rule_sets.renew(tournament.plan.rule_set_id, until)


def _aborting(match: Match, moment: Moment) -> Match:
    return match if match.result else match.abort(moment)


def _reminder(tournament_id: str) -> str:
    return f"{tournament_id} {token_hex(4)}"


def _expiry_reminder(tournament_id: str) -> str:
    return f"{tournament_id} expiry"


def topic(tournament_id: str, player: str | None = None) -> str:
    """Spectators hear of every change. A player hears only that they have a match, or that they will have no more."""
    return f"tournament {tournament_id} {digest(player) if player else ''}"
