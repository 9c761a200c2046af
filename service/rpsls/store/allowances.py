"""Rate limits that every process shares."""

from math import ceil

from rpsls.problems import TryLater
from rpsls.store.database import Database
from rpsls.store.scripts import Script, key

SPEND = Script("allowance", when_full=False)


class RateLimited(TryLater):
    """The client has asked for too much."""

    status = 429
    code = "rate-limited"


async def spend(database: Database, client: str, activity: str, per_minute: int) -> None:
    """A client may spend a whole minute's allowance at once, and it comes back evenly."""
    if microseconds := await database.run(SPEND, (key("allowance", f"{activity} {client}"),), per_minute):
        raise RateLimited(f"The limit is {per_minute} {activity} a minute", ceil(microseconds / 1e6))
