"""Sharing Redis's memory, so that no client can fill it.

A client may keep a multiple of what is still free. So one client alone can use most of Redis, those who keep the most
are refused first, and however many take all that they can, some is left for those who keep little. This is Choudhury
and Hahne's dynamic threshold, by which network switches share their buffers.

The sizes here are estimates. What is free is measured, so a client that gets more than it is charged for still stops
short of the end.
"""

from itertools import chain

from cachetools import TTLCache

from rpsls.match.hosting import Hosting
from rpsls.match.occupants import Bot
from rpsls.match.state import Match
from rpsls.match.stats import MAX_DAYS
from rpsls.match.terms import DAY
from rpsls.rules.game import Game
from rpsls.settings import Settings
from rpsls.store.errors import StoreFull, StoreUnavailable
from rpsls.store.redis.heartbeat import Heartbeat, Memory
from rpsls.store.runtime.usage import EVERYBODY, MOST_REMEMBERED, Usage

# Multiples of the free memory. A client that is alone reaches them at a half, three quarters and nine tenths of Redis.
FOR_LATER = 1
"""For a tournament's matches, which are charged before they take any memory."""
FOR_NEW_THINGS = 3
FOR_ROUNDS = 9
# Matches under way may write past `maxmemory`. Whoever keeps less than this part of Redis can always play on.
SMALL_SHARE = 0.01

# Bytes, with Redis's own overhead.
MATCH = 1500
HOSTING = 1500
ROUND = 200
EVENT = 400
WEBHOOK_SECRET = 200
STATS = 500
STATS_COUNT = 64
TOURNAMENT = 64 << 10
"""With room for the players who may join it."""


def match_size(hosting: Hosting | None, bot: Bot | None = None) -> int:
    """With its first round."""
    size, texts = MATCH, list(bot.moves if bot else ())
    if hosting:
        size += HOSTING + EVENT * len(hosting.notify)
        # The URL is kept with the match, and with its events until they are delivered.
        texts += *chain(*hosting.metadata), 2 * (hosting.webhook or "")
    return size + sum(len(text.encode()) for text in texts)


def round_size(match: Match) -> int:
    return ROUND + (EVENT if match.hosting and "round.finished" in match.hosting.notify else 0)


def stats_size(game: Game) -> int:
    """Of one host's statistics for one day, once every move has been played. A move has two counts."""
    sides = dict(zip(game.side_names, game.rosters, strict=True))
    names = (f"{side or ''}{move}" for side, roster in sides.items() for move in roster.names)
    return STATS + sum(2 * (STATS_COUNT + len(name.encode())) for name in names)


class OverShare(StoreFull):
    """Redis is out of memory for this client."""

    def __init__(self, retry_after: int = 30) -> None:
        super().__init__("This client has used its share of the server's memory, until its matches expire", retry_after)


class MemoryShares:
    def __init__(self, settings: Settings, heartbeat: Heartbeat, usage: Usage) -> None:
        self._heartbeat, self._usage = heartbeat, usage
        self._assumed = Memory(settings.memory_mb << 20, settings.memory_mb << 20)
        self._stats_paid: TTLCache[tuple[str, str], bool] = TTLCache(MOST_REMEMBERED, DAY)
        self.enforced = settings.rate_limit == "on"

    async def take(self, client: str, size: int, multiple: int = FOR_NEW_THINGS) -> None:
        """Charge the client for something that it is about to store, or refuse it."""
        await self.require_room(client, size, multiple)
        self.charge(client, size)

    async def take_for_stats(self, client: str, host: str, game: Game) -> None:
        """Statistics outlast their matches. Each process charges once a day for a host's statistics on a game."""
        if self.enforced and (host, game.id) not in self._stats_paid:
            await self.require_room(client, size := stats_size(game))
            # Another request may have paid meanwhile.
            if (host, game.id) not in self._stats_paid:
                self._stats_paid[host, game.id] = True
                await self._usage.add_lasting(client, size, MAX_DAYS * DAY)

    async def require_room(self, client: str, size: int, multiple: int = FOR_NEW_THINGS) -> None:
        if not self.enforced:
            return
        if self._heartbeat.memory and self._heartbeat.memory.free <= 0:
            await self._heartbeat.check()  # Room may have been made since the last beat.
        if not await self._fits(client, size, multiple, 0):
            raise OverShare

    async def may_open_rounds(self, client: str) -> bool:
        try:
            return not self.enforced or await self._fits(client, 0, FOR_ROUNDS, SMALL_SHARE)
        except StoreUnavailable:
            return True  # In a cluster, the match's own primary may still be up.

    def charge(self, client: str, size: int) -> None:
        if self.enforced:
            self._usage.add(client, size)

    async def charge_for_good(self, client: str, size: int) -> None:
        if self.enforced:
            await self._usage.add_permanent(client, size)

    async def _fits(self, client: str, size: int, multiple: int, least_share: float) -> bool:
        limit, free = self._heartbeat.memory or self._assumed
        total = await self._usage.of(EVERYBODY)
        # What has been charged but is not yet stored is not free either.
        allowed = max(multiple * (min(free, limit - total) - size), least_share * limit) - size
        # While all clients together keep less than one may, there is no need to ask what this one keeps.
        return total <= allowed or await self._usage.of(client) <= allowed
