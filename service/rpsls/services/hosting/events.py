"""Telling a host what has happened, in its feed and by its webhooks."""

import asyncio
from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta

from rpsls import metrics
from rpsls.match.hosting import Hosting
from rpsls.match.terms import DAY, MAX_ROUNDS
from rpsls.services.play.receipts import Receipts
from rpsls.services.runtime.access import Caller
from rpsls.services.runtime.fair_queue import FairQueue
from rpsls.services.runtime.long_poll import Topics
from rpsls.store.hosting.feeds import Feeds, Subject
from rpsls.store.matches.snapshot import Snapshot
from rpsls.store.runtime.schedules import Schedule
from rpsls.text import matching
from rpsls.tournament.events import Event, Events

START = "0-0"
# A reminder of an old deadline can come a week after a match has ended, and must not repeat its events.
REMEMBER_MS = 8 * DAY * 1000

EventCursor = Annotated[
    str, matching("[0-9]{1,15}-[0-9]{1,15}", "the `next` of an earlier reply, or the id of an event")
]
EventLimit = Annotated[int, Meta(ge=1, le=1000, description="The most to give. Large ones come fewer to a page.")]


class HostEvents:
    def __init__(self, feeds: Feeds, deliveries: Schedule, receipts: Receipts, topics: Topics) -> None:
        self.feeds, self.deliveries = feeds, deliveries
        self._receipts, self._topics = receipts, topics
        self._reads = FairQueue("feeds", at_once=4, most_waiting=5000)

    async def read(self, host: str, cursor: str | None, limit: int, wait: float, caller: Caller) -> Events:
        after = cursor or START

        async def read() -> list[Event]:
            async with self._reads.turn(caller.id):
                return await self.feeds.read(host, after, limit)

        events = await self._topics.poll(_topic(host), read, bool, wait, caller)
        return Events(events, events[-1].id if events else after)

    async def announce(self, seen: Snapshot, hosting: Hosting) -> None:
        """Add the events that this state of a match stands for. Doing so again, or late, adds nothing."""
        match, view, events = seen.match, seen.view(), dict[int, Event]()
        if match.last_round and "round.finished" in hosting.notify:
            events[match.last_round.round] = Event("", "round.finished", view, None, None)
        elif match.status in ("committing", "revealing") and "match.started" in hosting.notify:
            events[0] = Event("", "match.started", view, None, None)
        if match.result:
            events[MAX_ROUNDS + 1] = Event("", "match.finished", view, None, await self._receipts.of(seen))
        if events:
            await self.publish(hosting, f"{match.id}-{hosting.created}", events, match.expires_at)

    async def publish(self, hosting: Hosting, name: str, events: Mapping[int, Event], expires_at: int) -> None:
        """Add events about the match or tournament of this name, each once and in order of rank. Ids are filled in."""
        subject = Subject(hosting.host, name)
        added, untried = await self.feeds.append(subject, events, hosting.webhook, expires_at + REMEMBER_MS)
        metrics.EVENTS.inc(added)
        jobs = (f"{subject.host} {subject.name} {event_id}" for event_id in untried)
        await asyncio.gather(self._topics.notify(_topic(hosting.host)), *map(self.deliveries.ensure, jobs))


def _topic(host: str) -> str:
    return f"events {host}"
