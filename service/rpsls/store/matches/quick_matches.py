"""The public pools of quick matches. A pool only suggests a match: the seat is won by the match's compare-and-set."""

from rpsls.match.credentials import digest
from rpsls.match.state import Match
from rpsls.match.terms import Terms
from rpsls.store.redis.database import Database
from rpsls.store.redis.scripts import Script, key

ASSIGN = Script("matches/quick_match", when_full=True)


class QuickMatchEntry:
    """One applicant's standing in a pool. `own` is the match that they opened, which waits if no other does."""

    def __init__(self, database: Database, pool: str, own: Match) -> None:
        self.pool_key = key("pool", digest(f"{own.rule_set_id}{_spelled(own.terms)} {pool}"))
        self._database, self._own = database, own.id
        self._keys = self.pool_key, f"{self.pool_key}:{own.id}{own.nonce}"
        self._keep_ms = 1000 * (own.terms.start_seconds + own.keep_seconds)

    async def suggest(self, gone: str = "") -> str:
        """The id of a match to join, or of their own. `gone` is an earlier suggestion that could not be joined."""
        match_id: bytes = await self._database.run(ASSIGN, self._keys, self._own, gone, 0, self._keep_ms)
        return match_id.decode()

    async def joined(self, match_id: str) -> None:
        await self._database.run(ASSIGN, self._keys, self._own, match_id, 1, self._keep_ms)


def _spelled(terms: Terms) -> str:
    """All of the terms. Those that earlier releases had keep their spelling, so matches that wait are still found."""
    stated = terms.stated.brief()
    numbers = [stated.pop(name) for name in ("best_of", "turn_seconds", "start_seconds", "max_rounds")]
    stated.pop("rounds", None)  # `best_of` and `max_rounds` tell it.
    return " ".join(map(str, [stated or "", *numbers]))
