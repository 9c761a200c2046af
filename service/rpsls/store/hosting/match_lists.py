"""Each host's lists of its matches: open and finished, in all and by player."""

from rpsls.match.state import Match
from rpsls.store.redis.database import Database
from rpsls.store.redis.scripts import Script, key

PUT = Script("redis/clock", "hosting/match_lists_put", when_full=True, whole_slot=True)
GET = Script("hosting/match_lists_get", when_full=True, whole_slot=True)


class HostMatches:
    """An entry is "CREATED-ID", so entries sort by age and each can serve as a cursor."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def put(self, match: Match) -> None:
        hosting = match.hosting
        assert hosting
        listing = f"{hosting.created}-{match.id} {match.seats.a.player or ''} {match.seats.b.player or ''}"
        await self._database.run(PUT, _keys(hosting.host), listing, int(bool(match.result)), match.expires_at)

    async def page(
        self, host: str, player: str | None, finished: bool | None, cursor: str | None, limit: int
    ) -> tuple[list[str], str | None]:
        """Ids of matches, newest first, and the cursor of the next page if there is one."""
        scope = f":player:{player}:" if player else ":"
        states = ("open", "finished") if finished is None else ("finished" if finished else "open",)
        before = f"({cursor}" if cursor else "+"
        found = await self._database.run(GET, _keys(host), before, limit + 1, *(scope + state for state in states))
        entries = sorted(map(bytes.decode, found), reverse=True)
        ids = [entry.partition("-")[2] for entry in entries[:limit]]
        return ids, entries[limit - 1] if len(entries) > limit else None


def _keys(host: str) -> tuple[str]:
    return (f"{key('host', host)}:matches",)
