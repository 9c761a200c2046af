"""Rate limits that every process shares."""

from math import ceil
from typing import NamedTuple

from rpsls.problems import TryLater
from rpsls.store.redis.database import Database
from rpsls.store.redis.scripts import Script, key

SPEND = Script("runtime/rate_limit", when_full=False)
_PERIODS = {"minute": 60, "day": 24 * 3600}


class RateLimited(TryLater):
    """The client has asked for too much."""

    status = 429
    code = "rate-limited"


class RateLimit(NamedTuple):
    """A client may spend a whole period's allowance at once, and it comes back evenly."""

    activity: str
    limit: int
    period: str = "minute"

    async def spend(
        self, database: Database, client: str, units: int = 1, *, overdraw: bool = False, once_for: str = ""
    ) -> None:
        """With `overdraw`, one unit left is enough, and the client owes the rest.

        `once_for` names a purchase that several requests may make at the same time, of which only the first pays.
        """
        allowance, needed = key("allowance", f"{self.activity} {client}"), 1 if overdraw else units
        keys = (allowance, f"{allowance}:{once_for}") if once_for else (allowance,)
        if microseconds := await database.run(SPEND, keys, self.limit, _PERIODS[self.period], needed, units):
            raise RateLimited(f"The limit is {self.limit} {self.activity} a {self.period}", ceil(microseconds / 1e6))
