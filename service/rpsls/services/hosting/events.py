"""Telling a host what has happened, in its feed and by its webhooks."""

import asyncio
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from typing import Annotated, NamedTuple

from msgspec import Meta, json
from msgspec.structs import replace

from rpsls import metrics
from rpsls.match.hosting import Hosting
from rpsls.match.stats import counts_of
from rpsls.match.terms import DAY, MAX_ROUNDS
from rpsls.problems import Problem
from rpsls.services.hosting.event_views import EventViews, Shown
from rpsls.services.play.matches import Matches
from rpsls.services.play.receipts import Receipts
from rpsls.services.runtime.access import Caller
from rpsls.services.runtime.fair_queue import FairQueue
from rpsls.services.runtime.long_poll import Topics
from rpsls.store.hosting.feeds import PAGE_BYTES, Appended, Feeds, Subject
from rpsls.store.hosting.stats import Tally
from rpsls.store.hosting.stored_events import AboutMatch, AboutTournament, StoredEvent
from rpsls.store.matches.codec import progress_of
from rpsls.store.matches.snapshot import Snapshot
from rpsls.store.runtime.schedules import Schedule
from rpsls.text import matching
from rpsls.tournament.events import Event, Events
from rpsls.tournament.state import Tournament

START = "0-0"
# Other requests are served between one read and the next.
EVENTS_PER_READ = 100
# A reminder of an old deadline can come a week after a match has ended, and must not repeat its events.
REMEMBER_MS = 8 * DAY * 1000

EventCursor = Annotated[
    str, matching("[0-9]{1,15}-[0-9]{1,15}", "the `next` of an earlier reply, or the id of an event")
]
EventLimit = Annotated[int, Meta(ge=1, le=1000, description="The most to give. Large ones come fewer to a page.")]


class CursorExpired(Problem):
    """Events that came after this cursor have expired."""

    status = 410
    code = "cursor-expired"


class Delivery(NamedTuple):
    webhook: str
    event: Event
    age: float
    """Seconds since the event."""


class HostEvents:
    def __init__(
        self,
        feeds: Feeds,
        deliveries: Schedule,
        views: EventViews,
        matches: Matches,
        receipts: Receipts,
        topics: Topics,
    ) -> None:
        self._feeds, self.deliveries, self._views = feeds, deliveries, views
        self._matches, self._receipts, self._topics = matches, receipts, topics
        self._reads = FairQueue("feeds", at_once=4, most_waiting=5000)

    async def read(self, host: str, cursor: str | None, limit: int, wait: float, caller: Caller) -> Events:
        async def read() -> Events:
            async with self._reads.turn(caller.id):
                return await self._page(host, cursor, limit)

        return await self._topics.poll(_topic(host), read, lambda page: page.events, wait, caller)

    async def announce(self, seen: Snapshot, hosting: Hosting) -> None:
        """Add the events that this state of a match stands for. Doing so again, or late, adds nothing."""
        match, events, tally = seen.match, dict[int, StoredEvent](), None
        about = AboutMatch("", match.id, hosting.created, seen.now(), None if match.result else progress_of(match))
        if match.last_round and "round.finished" in hosting.notify:
            events[match.last_round.round] = replace(about, event_type="round.finished")
        elif match.status in ("committing", "revealing") and "match.started" in hosting.notify:
            events[0] = replace(about, event_type="match.started")
        if match.result:
            rounds = await self._matches.rounds(match, None)
            receipt = await self._receipts.detached(seen, rounds)
            tally = Tally.of(hosting.host, match, counts_of(match, rounds))
            events[MAX_ROUNDS + 1] = replace(about, event_type="match.finished", receipt=receipt)
        if events:
            appended = await self.publish(hosting, f"{match.id}-{hosting.created}", events, match.expires_at, tally)
            if appended.added and match.result:
                # An ending can be told long after it happens, and its event needs the match for as long as it is kept.
                await self._matches.keep(match, appended.kept_until)

    async def announce_tournament(self, tournament: Tournament, expires_at: int) -> int:
        """Add a tournament's ending, once. Gives the time until which the tournament must be kept."""
        event = AboutTournament("tournament.finished", tournament.id, tournament.incarnation)
        appended = await self.publish(tournament.plan.hosting, tournament.incarnation, {0: event}, expires_at)
        return max(expires_at, appended.kept_until)

    async def publish(
        self,
        hosting: Hosting,
        name: str,
        events: Mapping[int, StoredEvent],
        expires_at: int,
        tally: Tally | None = None,
    ) -> Appended:
        """Add events about the match or tournament of this name, each once and in order of rank."""
        subject = Subject(hosting.host, name)
        appended = await self._feeds.append(
            subject, events, expires_at + REMEMBER_MS, has_webhook=bool(hosting.webhook), tally=tally
        )
        metrics.EVENTS.inc(appended.added)
        jobs = (f"{subject.host} {subject.name} {event_id}" for event_id in appended.untried)
        await asyncio.gather(self._topics.notify(_topic(hosting.host)), *map(self.deliveries.ensure, jobs))
        return appended

    async def delivery(self, subject: Subject, event_id: str) -> Delivery | None:
        """An event that its webhook has yet to get."""
        if not (owed := await self._feeds.undelivered(subject, event_id)):
            return None
        [shown] = [shown async for _, shown in self._views.of({event_id: owed.event})]
        webhook = owed.webhook or (shown and shown.webhook)
        return Delivery(webhook, shown.event, owed.age) if shown and webhook else None

    async def settle(self, subject: Subject, event_id: str) -> None:
        """The event has been delivered, or never will be."""
        await self._feeds.settle(subject, event_id)

    async def _page(self, host: str, cursor: str | None, limit: int) -> Events:
        """A page has no gap: it ends before an event that has expired, and only a reader with no cursor skips any."""
        start, events, room = cursor or START, list[Event](), PAGE_BYTES
        async with aclosing(self._after(host, start, limit)) as following:
            async for event_id, shown in following:
                if shown:
                    events.append(shown.event)
                    room -= len(json.encode(shown.event))
                elif not events:
                    start = event_id
                if events and (not shown or len(events) == limit or room <= 0):
                    break
        if cursor and start != cursor:
            detail = f"Events after this cursor have expired. To go on without them, use the cursor {start}"
            raise CursorExpired(detail, "cursor")
        return Events(events, events[-1].id if events else start)

    async def _after(self, host: str, cursor: str, limit: int) -> AsyncGenerator[tuple[str, Shown | None], None]:
        """The events after a cursor, with None for one that has expired, or for the last of a run of them."""
        count = min(limit, EVENTS_PER_READ)
        while True:
            page = await self._feeds.read(host, cursor, count)
            if _position(page.last_expired) > _position(cursor):
                yield page.last_expired, None
            async for each in self._views.of(page.events):
                yield each
            if len(page.events) < count:
                return
            cursor = next(reversed(page.events))


def _position(event_id: str) -> list[int]:
    return list(map(int, event_id.split("-")))


def _topic(host: str) -> str:
    return f"events {host}"
