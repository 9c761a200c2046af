"""Each host's lists of its matches: open and finished, in all and by player."""

import asyncio

from rpsls.match.erasure import is_erased
from rpsls.match.state import Match
from rpsls.store.redis.database import Database
from rpsls.store.redis.scripts import Script, key

PUT = Script("redis/clock", "hosting/match_lists_put", when_full=True)
FORGET = Script("redis/clock", "hosting/match_lists_forget", when_full=True)
ERASE = Script("hosting/match_lists_erase", when_full=True)
REMOVE = Script("hosting/remove", when_full=True)
GET = Script("hosting/match_lists_get", when_full=True)


class MatchLists:
    """An entry is "CREATED-ID", so entries sort by age and each can serve as a cursor.

    A listing is an entry and its match's players, with spaces between. It names every list that has the entry.
    """

    def __init__(self, database: Database) -> None:
        self._database = database

    async def put(self, match: Match, until: int | None = None) -> None:
        """List a match until it expires. A tournament's match stays listed until a call gives it `until`."""
        hosting = match.hosting
        assert hosting
        a, b = ("" if is_erased(seat.player) else seat.player or "" for seat in (match.seats.a, match.seats.b))
        listing = f"{hosting.created}-{match.id} {a} {b}"
        expires_at = until or ("" if hosting.tournament else match.expires_at)
        args = listing, int(bool(match.result)), expires_at, int(bool(until))
        expired = await self._database.run(PUT, _keys(hosting.host, listing), *args)
        await asyncio.gather(*(self._database.run(FORGET, _keys(hosting.host, old.decode()), old) for old in expired))

    async def page(
        self, host: str, player: str | None, finished: bool | None, cursor: str | None, limit: int
    ) -> tuple[list[str], str | None]:
        """Ids of matches, newest first, and the cursor of the next page if there is one."""
        entries = await self.entries(host, player, finished, cursor, limit + 1)
        ids = [entry.partition("-")[2] for entry in entries[:limit]]
        return ids, entries[limit - 1] if len(entries) > limit else None

    async def entries(
        self, host: str, player: str | None, finished: bool | None, cursor: str | None, limit: int
    ) -> list[str]:
        states = ("open", "finished") if finished is None else ("finished" if finished else "open",)
        lists = tuple(f"{_prefix(host, player)}:{state}" for state in states)
        found = await self._database.run(GET, lists, f"({cursor}" if cursor else "+", limit)
        return sorted(map(bytes.decode, found), reverse=True)[:limit]

    async def remove(self, host: str, player: str, entries: list[str]) -> None:
        """From this player's lists alone."""
        await self._database.run(REMOVE, _lists(host, player), *entries)

    async def erase(self, host: str, player: str) -> None:
        """Take a player's id out of the listings, some of which outlast their matches and the player's lists."""
        cursor = None
        while cursor != b"0":
            cursor = await self._database.run(ERASE, (_prefix(host),), cursor or 0, player)


def _prefix(host: str, player: str | None = None) -> str:
    return f"{key('host', host)}:matches" + (f":player:{player}" if player else "")


def _keys(host: str, listing: str) -> tuple[str, ...]:
    """The host's listings by time of expiry, and then three keys each for the host and for the match's players."""
    return _prefix(host), *(name for player in (None, *listing.split()[1:]) for name in _lists(host, player))


def _lists(host: str, player: str | None) -> tuple[str, ...]:
    return tuple(f"{_prefix(host, player)}:{name}" for name in ("open", "finished", "lasting"))
