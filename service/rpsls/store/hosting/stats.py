"""The counts behind a host's statistics: a hash for each rule set and UTC day.

The feed's script adds a match's counts together with its last event, so both happen exactly once.
"""

from collections import Counter
from typing import NamedTuple

from msgspec import json

from rpsls.match.state import Match
from rpsls.match.stats import MAX_DAYS, Counts
from rpsls.match.terms import DAY
from rpsls.store.redis.database import Database
from rpsls.store.redis.scripts import Script, key

DAY_MS = 1000 * DAY
# Matches wait while Redis sums, and a day of the largest game has a thousand fields.
DAYS_PER_READ = 10
# No name holds a control character.
SEPARATOR = "\t"

READ = Script("hosting/stats_read", when_full=True)


class Tally(NamedTuple):
    """What a finished match adds to one hash."""

    key: str
    expires_at: int
    increments: bytes
    """A JSON object of fields and numbers."""

    @classmethod
    def of(cls, host: str, match: Match, counts: Counts) -> "Tally":
        day = match.since // DAY_MS
        increments = json.encode({SEPARATOR.join(name): count for name, count in counts.items()})
        return cls(_key(host, match.rule_set_id, day), (day + MAX_DAYS) * DAY_MS, increments)


class StatsStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def read(self, host: str, rule_set_id: str, days: int, now: int) -> Counts:
        keys = tuple(_key(host, rule_set_id, now // DAY_MS - ago) for ago in range(days))
        counts: Counts = Counter()
        for first in range(0, days, DAYS_PER_READ):
            for field, count in await self._database.run(READ, keys[first : first + DAYS_PER_READ]):
                counts[tuple(field.decode().split(SEPARATOR))] += count
        return counts


def _key(host: str, rule_set_id: str, day: int) -> str:
    return f"{key('host', host)}:stats:{rule_set_id}:{day}"
