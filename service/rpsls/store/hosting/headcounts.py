"""How many of something there are now, over all hosts."""

from rpsls.match.credentials import digest
from rpsls.store.redis.database import Database
from rpsls.store.redis.scripts import Script, key

COUNT = Script("redis/clock", "hosting/headcount", when_full=True)


class Headcount:
    """Each member counts only for a time, so the count comes right again after a server has died."""

    def __init__(self, database: Database, name: str) -> None:
        self._database, self._keys = database, (key("headcount", name),)

    async def stay(self, member: str, milliseconds: int) -> None:
        await self._database.run(COUNT, self._keys, _short(member), milliseconds)

    async def leave(self, member: str, *, for_good: bool = False) -> None:
        await self._database.run(COUNT, self._keys, _short(member), "for good" if for_good else 0)

    async def read(self) -> int:
        count: int = await self._database.run(COUNT, self._keys)
        return count


def _short(member: str) -> str:
    """It also keeps players' ids out of the set."""
    return digest(member)[:16]
