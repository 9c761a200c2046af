"""Jobs that fall due at a time, in a sorted set that every process takes them from."""

from asyncio import Event

from rpsls.store.redis.database import Database
from rpsls.store.redis.scripts import Script, key

# A job whose server has died or lost Redis goes to another after this long.
LEASE_SECONDS = 15

REPLACE = Script("redis/clock", "runtime/schedule", when_full=True)
POSTPONE = Script("redis/clock", "runtime/schedule_postpone", when_full=True)
UPCOMING = Script("redis/clock", "runtime/schedule_upcoming", when_full=True)
CLAIM = Script("redis/clock", "runtime/schedule_claim", when_full=True)


class Schedule:
    """A job is only a name. It is done at least once, so doing it twice must be harmless."""

    def __init__(self, database: Database, name: str) -> None:
        self._database, self._keys = database, (key("schedule", name),)
        self.name = name
        self.has_work = Event()
        """Set when this process adds a job that is due at once."""

    async def add(self, job: str, seconds: float = 0, *, replacing: str = "") -> None:
        await self._database.run(REPLACE, self._keys, replacing, job, int(1000 * seconds))
        if seconds <= 0:
            self.has_work.set()

    async def ensure(self, job: str) -> None:
        """Add a job that is due at once, unless it is there already."""
        await self._database.run(REPLACE, self._keys, "", job, 0, "NX")
        self.has_work.set()

    async def postpone(self, job: str, seconds: float) -> bool:
        """False if the job has been removed, and then it stays so."""
        return bool(await self._database.run(POSTPONE, self._keys, job, int(1000 * seconds)))

    async def upcoming(self, seconds: float) -> list[str]:
        return [job.decode() for job in await self._database.run(UPCOMING, self._keys, int(1000 * seconds))]

    async def remove(self, job: str) -> None:
        await self._database.run(REPLACE, self._keys, job, "", 0)

    async def claim(self, most: int) -> list[tuple[str, float]]:
        """Jobs that are due, each with the seconds by which it is late."""
        jobs = await self._database.run(CLAIM, self._keys, most, 1000 * LEASE_SECONDS)
        return [(job.decode(), late / 1000) for job, late in jobs]
