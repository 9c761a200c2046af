"""The metrics that are counted in Redis, and so are the same on every server."""

import asyncio
from contextlib import suppress

from rpsls import metrics
from rpsls.match.state import Match
from rpsls.problems import TryLater
from rpsls.store.hosting.headcounts import Headcount

# The other metrics are most wanted when Redis does not answer.
READ_SECONDS = 0.5


class Gauges:
    def __init__(self, open_matches: Headcount, waiting_players: Headcount) -> None:
        self._open_matches, self.waiting_players = open_matches, waiting_players

    async def count(self, match: Match, now: int) -> None:
        if match.deadline:
            await self._open_matches.stay(match.id, match.deadline - now)
        else:
            await self._open_matches.leave(match.id, for_good=True)

    async def refresh(self) -> None:
        with suppress(TryLater, TimeoutError):
            async with asyncio.timeout(READ_SECONDS):
                metrics.OPEN_MATCHES.set(await self._open_matches.read())
                metrics.WAITING_PLAYERS.set(await self.waiting_players.read())
