"""Every change to a match: load it, apply a pure transition, save it if nobody else has, and tell those who wait."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import AbstractContextManager, suppress

from cachetools import FIFOCache
from msgspec.structs import replace

from rpsls import metrics
from rpsls.match.erasure import anonymous, erased_seats
from rpsls.match.rounds import Round
from rpsls.match.seats import Seat
from rpsls.match.state import Match, Moment
from rpsls.problems import Problem
from rpsls.services.hosting.reminders import WRITE_MS, Reminders
from rpsls.services.play.bots import Bots
from rpsls.services.rule_sets.library import RuleSets
from rpsls.services.runtime.fair_queue import FairQueue
from rpsls.store.errors import StoreFull, StoreUnavailable
from rpsls.store.matches.codec import decode_round, lacks_totals, with_totals
from rpsls.store.matches.records import FOREVER, MatchStore, Swap, UnknownMatch, match_key
from rpsls.store.matches.snapshot import Snapshot
from rpsls.store.redis.heartbeat import Heartbeat
from rpsls.store.redis.subscriptions import QUIET_SECONDS, Subscription, Subscriptions

# Bytes of records, which take about ten times as much as objects.
CACHE_SIZE = 4 << 20
# Each round has to be worked out again, so the transcripts of longer matches are read only a few at a time.
SHORT_MATCH = 50
# A full Redis pauses matches. Their clocks run again as soon as it has room, so players must keep asking.
PAUSED_RETRY_SECONDS = 1

Transition = Callable[[Match, Moment], Match]


class Matches:
    def __init__(
        self,
        store: MatchStore,
        heartbeat: Heartbeat,
        subscriptions: Subscriptions,
        rule_sets: RuleSets,
        bots: Bots,
        reminders: Reminders,
    ) -> None:
        self._store, self._heartbeat, self._subscriptions = store, heartbeat, subscriptions
        self._rule_sets, self._bots, self._reminders = rule_sets, bots, reminders
        self._last_seen: FIFOCache[str, Snapshot] = FIFOCache(CACHE_SIZE, lambda seen: len(seen.record))
        self._short_reads = FairQueue("transcripts", at_once=32, most_waiting=5000)
        self._long_reads = FairQueue("long transcripts", at_once=2, most_waiting=64)
        self._job_reads = FairQueue("receipts", at_once=2, most_waiting=1000)

    async def create(self, make: Callable[[int], Match]) -> Snapshot:
        """Save the match that `make` gives for the time. If its creator has asked before, give it as it now stands."""
        erased: Mapping[Seat, str] = {}
        while True:
            now = await self._heartbeat.now()
            match = make(now)
            if erased:
                match = _resigned(match, Moment(now, await self._rule_sets.in_play(match.rule_set_id)), erased)
            try:
                saved, seen = await self._apply(None, match, now)
            except UnknownMatch:
                # It reached Redis too late for its reminder, or else one of its players has just been erased.
                erased = await self._store.forestalled(match.id)
                continue
            seen.match.seats.a.require_same_request(match.seats.a)
            return seen if saved else await self._settle(seen)

    async def get(self, match_id: str, recall: int = 0) -> Snapshot:
        """`recall` is an earlier round to read with the match."""
        return await self._settle(self._note(await self._read(match_id, recall)), recall)

    async def update(self, match_id: str, transition: Transition, recall: int = 0) -> Snapshot:
        """`recall` is the round that the write names."""
        # The state last seen here saves a read if Redis still holds it. Nothing but a saved write rests on it.
        guess = self._last_seen.get(match_id)
        seen = guess or await self.get(match_id, recall)
        while True:
            try:
                game = await self._rule_sets.in_play(seen.match.rule_set_id)
                past = decode_round(seen.match, game, recall, seen.past) if seen.past and not guess else None
                moment = Moment(seen.now(), game, past)
                match = transition(seen.match, moment)
            except Problem:
                if not guess:
                    raise
                match = seen.match
            if match.version > seen.match.version:
                saved, seen = await self._apply(seen, match, moment.now, recall)
                if saved:
                    return seen
                seen = await self._settle(seen, recall)
            elif guess:
                seen = await self.get(match_id, recall)
            else:
                return seen
            guess = None

    async def erase(self, match_id: str, seats: Callable[[Match], Mapping[Seat, str]]) -> Match:
        """Resign the seats that `seats` picks, if the match is under way, and put aliases in place of their players."""
        while True:
            seen = await self._store.read(match_id)
            if not (aliases := seats(seen.match)):
                return seen.match
            if not seen.match.result:
                await self.update(match_id, lambda match, moment: _resigned(match, moment, seats(match)))
                continue
            match = _anonymous(seen.match, aliases)
            if (await self._store.swap(seen, Snapshot.of(match, seen.time), starts_phase=False)).saved:
                return match

    async def erase_or_forestall(self, match_id: str, aliases: Mapping[Seat, str]) -> Match | None:
        """Erase seats of a match that may be about to be made. Gives it if it exists, and was not anonymous yet."""
        if all([await self._store.forestall(match_id, seat, alias) for seat, alias in aliases.items()]):
            return None
        with suppress(UnknownMatch):
            if aliases.keys() - erased_seats((await self._store.read(match_id)).match):
                return await self.erase(match_id, lambda _: aliases)
        return None

    async def rounds(self, match: Match, reader: Hashable | None) -> list[Round]:
        """Readers take turns. A background job gives None, and never waits behind them."""
        game = await self._rule_sets.in_play(match.rule_set_id)
        long = match.round > SHORT_MATCH
        if reader is not None:
            turn = (self._long_reads if long else self._short_reads).turn(reader)
        elif long:
            turn = self._job_reads.turn(match.hosting and match.hosting.host)
        else:
            return await self._store.rounds(match, game)
        async with turn:
            return await self._store.rounds(match, game)

    async def expire(self, match_id: str, time: int) -> None:
        """A tournament's matches are kept until it gives them a time."""
        await self._store.expire(match_id, time)

    async def keep(self, match: Match, time: int) -> None:
        """Keep a finished match, and its place in its host's lists, at least until this time."""
        if await self._store.keep(match, time):
            await self._reminders.list_for_host(match, time)

    def subscribe(self, match_id: str) -> AbstractContextManager[Subscription[Snapshot]]:
        """Enter this first, then read or write the match, then wait."""
        return self._subscriptions.to(match_key(match_id), lambda: self.get(match_id))

    async def _apply(self, old: Snapshot | None, match: Match, now: int, recall: int = 0) -> Swap:
        """Save what a request has done, with the bot's answer, unless the old match's deadline comes first."""
        if self._heartbeat.overdrawn and not (old and match.result and match.last_round == old.match.last_round):
            # Only resigning and aborting add nothing to Redis.
            raise StoreFull(retry_after=PAUSED_RETRY_SECONDS) if old else StoreFull()
        if match.bot:
            match = await self._bots.respond(match, now)
        new, valid_until = Snapshot.of(match, now), (old and old.match.deadline) or FOREVER
        if old and match.is_in(old.match.status, old.match.round) and match.deadline == old.match.deadline:
            # Both seats often write at once, and the second can build on this. A new phase must be saved first.
            self._last_seen[match.id] = new
            return await self._save(old, new, valid_until, recall)
        if not match.hosting:
            return await self._save(old, new, valid_until, recall, starts_phase=not match.result)
        valid_until = min(valid_until, await self._heartbeat.now(match_key(match.id)) + WRITE_MS)
        reminder = await self._reminders.before_write(match)
        swap = await self._save(old, new, valid_until, recall, starts_phase=not match.result)
        await self._reminders.after_write(reminder, old.match if old and swap.saved else None, swap.current.match)
        return swap

    async def _settle(self, seen: Snapshot, recall: int = 0) -> Snapshot:
        """Save whatever time has done to a match, before anybody is told of it."""
        name, caught_up = match_key(seen.match.id), False
        while True:
            if seen.match.deadline and seen.match.deadline <= seen.time:
                if caught_up and self._heartbeat.overdrawn:
                    # A turn that was paused in its last moment runs out as fast as its time is given back.
                    raise StoreFull(retry_after=PAUSED_RETRY_SECONDS)
                await self._heartbeat.catch_up(name, seen.match.deadline)
                caught_up = True
            match = seen.match.at(seen.time, self._heartbeat.outages(name))
            if match.version == seen.match.version:
                return seen
            saved, seen = await self._save(seen, Snapshot.of(match, seen.time), FOREVER, recall)
            if saved and recall:
                seen = await self._read(match.id, recall)

    async def _save(
        self, old: Snapshot | None, new: Snapshot, valid_until: int, recall: int, *, starts_phase: bool = False
    ) -> Swap:
        match = new.match
        if match.leased:
            await self._rule_sets.renew(match.rule_set_id, match.expires_at)
        try:
            swap = await self._store.swap(old, new, starts_phase=starts_phase, valid_until=valid_until, recall=recall)
        except StoreUnavailable:
            self._last_seen.pop(match.id, None)
            # The write may have been saved all the same, and Redis wakes only the other processes.
            if subscription := self._subscriptions.open.get(match_key(match.id)):
                subscription.refresh()
            raise
        if swap.saved and match.result:
            metrics.FINISHED.labels(match.result.reason).inc()
        return Swap(swap.saved, self._note(swap.current if swap.saved else await self._whole(swap.current)))

    async def _read(self, match_id: str, recall: int) -> Snapshot:
        return await self._whole(await self._store.read(match_id, recall))

    async def _whole(self, seen: Snapshot) -> Snapshot:
        if not lacks_totals(seen.match):
            return seen
        return replace(seen, match=with_totals(seen.match, await self._rule_sets.in_play(seen.match.rule_set_id)))

    def _note(self, seen: Snapshot) -> Snapshot:
        """Remember what Redis holds, and tell this process's waiting requests."""
        match = seen.match
        if match.result:
            self._last_seen.pop(match.id, None)
        else:
            self._last_seen[match.id] = seen
        if subscription := self._subscriptions.open.get(match_key(match.id)):
            subscription.tell(seen, (match.deadline - seen.time) / 1000 if match.deadline else QUIET_SECONDS)
        return seen


def _resigned(match: Match, moment: Moment, aliases: Mapping[Seat, str]) -> Match:
    for seat in aliases:
        match = match if match.result else match.resigning(seat, moment)
    return _anonymous(match, aliases)


def _anonymous(match: Match, aliases: Mapping[Seat, str]) -> Match:
    for seat, alias in aliases.items():
        match = anonymous(match, seat, alias)
    return match
