"""How many of a primary's replicas must confirm each exchange.

Unless the operator gives a number, it is all that have lately kept up, so that any of them can be promoted. It is at
least one for as long as the primary is known to have a replica, even one that is away: the primary may be the one that
is cut off, and that replica may be taking its place.
"""

import asyncio
import logging
from collections import deque
from contextlib import suppress
from typing import Any

from redis.exceptions import RedisError, ResponseError

from rpsls.store.redis.scripts import Script
from rpsls.store.redis.topology import TIMEOUT, Address, Standalone

# A replica that takes longer than this to confirm a write is not keeping up.
CONFIRM_MS = 250
# One that stops keeping up is waited for over this many counts, or about five seconds. If it has stopped because it
# was promoted, that is long enough to hear of it.
RECENT_COUNTS = 7
MORE_THAN_ANY = 1000

MARK = Script("redis/replicas", when_full=True)

log = logging.getLogger(__name__)


class Replicas:
    def __init__(self, topology: Standalone, address: Address, fixed: int | None) -> None:
        self._topology, self._address, self._fixed = topology, address, fixed
        # Counting blocks a connection, so it has its own.
        self._connection = topology.connection(address)
        self._recent: deque[int] = deque(maxlen=RECENT_COUNTS)
        # Until Redis has said otherwise, it is safer to think that it has had a replica.
        self._attached, self._marked = False, True
        self.needed = fixed
        """None until they have been counted."""

    async def count(self) -> None:
        try:
            await self._count()
        except BaseException:
            await self.close()
            raise

    async def recount(self) -> None:
        """If the primary does not answer, the last count stands."""
        if self._recent:
            with suppress(RedisError, OSError):
                await self.count()

    def remedy(self, confirmed: int) -> str:
        """What an operator can do when too few confirm. Fixing the number at 0 would ignore later replicas too."""
        if self._fixed:
            return "If the rest are gone for good, remove --min-replicas or lower it"
        if confirmed:
            return "Writes go on without the rest in a few seconds"
        forget = self._topology.how_to_forget_replicas(self._address)
        return f"Bring one back or add one. If none was promoted and all are gone for good, {forget}"

    async def close(self) -> None:
        await self._connection.disconnect(nowait=True)

    async def _count(self) -> None:
        # Either INFO or WAIT is enough, and Redis may forbid the other.
        info = await self._ask("INFO", "replication") or b""
        self._attached |= b"state=online" in info
        if self._attached and self.needed == 0:
            self.needed = 1
        marked = await self._ask("EVAL", MARK.source, 1, self._topology.mark_on(self._address), int(self._attached))
        if marked is not None:
            self._marked = bool(marked)
        confirmed = 0 if b"connected_slaves:0" in info else await self._ask("WAIT", MORE_THAN_ANY, CONFIRM_MS)
        if confirmed is None and not info and not self._recent:
            log.warning("Redis allows neither INFO nor WAIT, so writes cannot wait for any replicas that it has")
        self._attached = bool(confirmed)
        self._recent.append(confirmed or 0)
        has_replica = self._topology.has_replica(self._address, marked=self._marked)
        self.needed = max(int(has_replica), *self._recent)

    async def _ask(self, *command: str | int) -> Any:
        """None if Redis refuses the command."""
        async with asyncio.timeout(TIMEOUT):
            await self._connection.send_command(*command)
            try:
                return await self._connection.read_response()
            except ResponseError:
                return None
