"""The silences between heartbeats, as one Redis primary's clock measured them."""

from time import monotonic

from rpsls.match.state import Outage
from rpsls.store.redis.database import Database
from rpsls.store.redis.scripts import Script

MAX_OUTAGES = 1000

BEAT = Script("redis/clock", "redis/heartbeat", when_full=True)


class OutageLog:
    def __init__(self, database: Database, keys: tuple[str, str]) -> None:
        self._database, self._keys = database, keys
        self.outages: list[Outage] = []
        self.time, self.heard = 0, 0.0
        """The last beat, on Redis's clock and on this process's."""

    async def beat(self, silence_ms: int) -> None:
        newest = "{} {}".format(*self.outages[-1]) if self.outages else "none"
        self.time, follows, news = await self._database.run(BEAT, self._keys, silence_ms, newest, MAX_OUTAGES)
        self.heard = monotonic()
        if news or not follows:
            known = self.outages if follows else []
            self.outages = [*known, *((int(start), int(end)) for start, end in map(bytes.split, news))][-MAX_OUTAGES:]
