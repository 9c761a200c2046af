"""Each host's events, in a stream, and which of them its webhooks have yet to get."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from secrets import token_hex
from typing import NamedTuple

from msgspec import json

from rpsls.match.terms import DAY
from rpsls.store.hosting.stats import Tally
from rpsls.store.hosting.stored_events import StoredEvent, events, in_first_format, upgrade_event
from rpsls.store.redis.database import Database
from rpsls.store.redis.scripts import Script, key
from rpsls.tournament.events import Event

PAGE_BYTES = 256 << 10
# For this long after a feed was last read or has expired, it can tell whether a cursor has missed anything.
MARKS_MS = 90 * DAY * 1000
# The copy of a feed that a server was rewriting when it died goes after this long.
REWRITE_LEASE_MS = 5000
REWRITE_RETRY_SECONDS = 0.05

APPEND = Script("redis/clock", "hosting/feed_expiry", "hosting/feed_append", when_full=True)
READ = Script("redis/clock", "hosting/feed_expiry", "hosting/feed_read", when_full=True)
FIND = Script("hosting/feed_find", when_full=True)
REWRITE = Script("hosting/feed_rewrite", when_full=True)
DELIVERY = Script("redis/clock", "hosting/feed_delivery", when_full=True)


class Subject(NamedTuple):
    """The match or tournament that some events are about."""

    host: str
    name: str

    @property
    def key(self) -> str:
        return f"{key('host', self.host)}:told:{self.name}"


class Appended(NamedTuple):
    added: int
    untried: list[str]
    """The ids of the subject's events that may still lack a job to deliver them."""
    kept_until: int


class FeedPage(NamedTuple):
    last_expired: str
    """The id of the newest event that has expired, or 0-0."""
    events: dict[str, StoredEvent]


class Undelivered(NamedTuple):
    event: StoredEvent
    age: float
    """Seconds since the event."""
    webhook: str
    """Empty unless the event is `Copied`."""


class Feeds:
    def __init__(self, database: Database, keep_seconds: int) -> None:
        self._database, self._keep_ms = database, 1000 * keep_seconds
        self._lifetimes = self._keep_ms, self._keep_ms + MARKS_MS

    async def append(
        self,
        subject: Subject,
        ranked: Mapping[int, StoredEvent],
        remember_until: int,
        *,
        has_webhook: bool,
        tally: Tally | None = None,
    ) -> Appended:
        """Add an event only if its rank is higher than that of every event that the subject has had."""
        args: list[int | bytes] = [*self._lifetimes, remember_until, int(has_webhook)]
        args += (tally.increments, tally.expires_at) if tally else (b"", 0)
        keys = (*_keys(subject.host), subject.key, *([tally.key] if tally else []))
        for rank in sorted(ranked):
            args += rank, events.pack(ranked[rank])
        added, ids, now = await self._database.run(APPEND, keys, *args)
        return Appended(added, ids.decode().split(), now + self._keep_ms)

    async def read(self, host: str, cursor: str, limit: int) -> FeedPage:
        expired, *entries = await self._database.run(READ, _keys(host), *self._lifetimes, cursor, limit, PAGE_BYTES)
        found = zip(entries[::2], entries[1::2], strict=True)
        return FeedPage(expired.decode(), {event_id.decode(): events.unpack(record) for event_id, record in found})

    async def undelivered(self, subject: Subject, event_id: str) -> Undelivered | None:
        if not (found := await self._database.run(DELIVERY, (_feed(subject.host), subject.key), event_id, "read")):
            return None
        webhook, record, now = found
        return Undelivered(events.unpack(record), (now - int(event_id.partition("-")[0])) / 1000, webhook.decode())

    async def settle(self, subject: Subject, event_id: str) -> None:
        """The event has been delivered, or never will be."""
        await self._database.run(DELIVERY, (_feed(subject.host), subject.key), event_id, "settle")

    async def rewrite(self, host: str, player: str, edit: Callable[[Event], Awaitable[Event]]) -> None:
        """Edit the events that release 1.1.0 stored whole, and that may name this player. No later event names any."""
        feed, text, found = _feed(host), f'"player":"{player}"', b"0-0"
        while isinstance(found, bytes):
            found = await self._database.run(FIND, (feed,), found, text)
        if not found:
            return
        keys, args = (feed, f"{feed}:copy", f"{feed}:copier"), (token_hex(8), REWRITE_LEASE_MS, text)
        edited: dict[str, str] = {}
        while (wanted := await self._database.run(REWRITE, keys, *args, json.encode(edited))) != b"done":
            edited = {}
            if wanted == b"busy":
                await asyncio.sleep(REWRITE_RETRY_SECONDS)
                continue
            for event_id, record in wanted:
                edited[event_id.decode()] = in_first_format(await edit(upgrade_event(record).event))


def _feed(host: str) -> str:
    return f"{key('host', host)}:events"


def _keys(host: str) -> tuple[str, str]:
    return _feed(host), f"{_feed(host)}:marks"
