"""Each host's events, in a stream, and which of them its webhooks have yet to get."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct, json
from msgspec.structs import replace

from rpsls.store.formats import RecordReader
from rpsls.store.redis.database import Database
from rpsls.store.redis.scripts import Script, key
from rpsls.tournament.events import Event

FORMAT = 1
PAGE_BYTES = 256 << 10

APPEND = Script("redis/clock", "hosting/feed_append", when_full=True)
READ = Script("hosting/feed_read", when_full=True)
DELIVERY = Script("redis/clock", "hosting/feed_delivery", when_full=True)


class _Stored(Struct):
    format: int
    event: Event


_records = RecordReader(_Stored, FORMAT, "event")


class Subject(NamedTuple):
    """The match or tournament that some events are about."""

    host: str
    name: str

    @property
    def keys(self) -> tuple[str, str]:
        return _feed(self.host), f"{key('host', self.host)}:told:{self.name}"


class Delivery(NamedTuple):
    webhook: str
    event: Event
    age: float
    """Seconds since the event."""


class Feeds:
    def __init__(self, database: Database, keep_seconds: int) -> None:
        self._database, self._keep_ms = database, 1000 * keep_seconds

    async def append(
        self, subject: Subject, events: Mapping[int, Event], webhook: str | None, remember_until: int
    ) -> tuple[int, list[str]]:
        """Add each event that outranks all of the subject's.

        Gives how many did, and the ids of the subject's events that may still lack a job to deliver them.
        """
        args: list[int | bytes] = []
        for rank, event in sorted(events.items()):
            args += rank, json.encode(_Stored(FORMAT, event))
        added, ids = await self._database.run(APPEND, subject.keys, self._keep_ms, remember_until, webhook or "", *args)
        return added, ids.decode().split()

    async def read(self, host: str, cursor: str, limit: int) -> list[Event]:
        entries = await self._database.run(READ, (_feed(host),), cursor, limit, PAGE_BYTES)
        return [_event(event_id.decode(), record) for event_id, record in entries]

    async def delivery(self, subject: Subject, event_id: str) -> Delivery | None:
        if not (found := await self._database.run(DELIVERY, subject.keys, event_id, "read")):
            return None
        webhook, record, now = found
        return Delivery(webhook.decode(), _event(event_id, record), (now - int(event_id.partition("-")[0])) / 1000)

    async def settle(self, subject: Subject, event_id: str) -> None:
        """The event has been delivered, or never will be."""
        await self._database.run(DELIVERY, subject.keys, event_id, "settle")


def _feed(host: str) -> str:
    return f"{key('host', host)}:events"


def _event(event_id: str, record: bytes) -> Event:
    return replace(_records.read(record).event, id=event_id)
