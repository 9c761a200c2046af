"""Presets and stored rule sets. They never change, so each process keeps those that it has used."""

from cachetools import LRUCache
from msgspec import Struct, json

from rpsls.match.bots import Odds
from rpsls.problems import Problem
from rpsls.rules import presets
from rpsls.rules.document import RuleSet
from rpsls.rules.game import Game
from rpsls.store.database import Database
from rpsls.store.scripts import Script, key
from rpsls.text import listed

FORMAT = 1
# In pairs of moves: about 100 MB, which is eight of the largest games or thousands of ordinary ones.
CACHE_SIZE = 550_000
ID_LENGTH = 64

GET = Script("library_get", when_full=True)
PUT = Script("library_put", when_full=False)
LIBRARY = (key("rule-sets", "all"),)


class UnknownRuleSet(Problem):
    """No preset or stored rule set has this name or id."""

    status = 404
    code = "unknown-rule-set"


class QuotaExceeded(Problem):
    """The server has no room for more rule sets."""

    status = 409
    code = "quota-exceeded"


class _StoredRuleSet(Struct):
    format: int
    rule_set: RuleSet


class _StoredOdds(Struct):
    format: int
    odds: Odds


class RuleSets:
    def __init__(self, database: Database, quota_mb: int) -> None:
        self._database = database
        self._quota_mb = quota_mb
        self._games: LRUCache[str, Game] = LRUCache(CACHE_SIZE, lambda game: 50 + len(game.names) ** 2)
        self._odds: LRUCache[str, Odds] = LRUCache(CACHE_SIZE, lambda odds: 50 + len(odds) ** 2)

    async def get(self, name_or_id: str) -> Game:
        if game := presets.find(name_or_id) or self._games.get(name_or_id):
            return game
        if len(name_or_id) == ID_LENGTH and (record := await self._database.run(GET, LIBRARY, name_or_id)):
            game = self._games[name_or_id] = Game(json.decode(record, type=_StoredRuleSet).rule_set)
            game.id = name_or_id
            return game
        detail = f"That is neither a stored rule set's id nor one of the presets {listed(presets.NAMES)}"
        raise UnknownRuleSet(detail, "rule_set_id")

    async def put(self, game: Game) -> bool:
        """Whether the rule set is new."""
        return not presets.find(game.id) and await self._put(game.id, _StoredRuleSet(FORMAT, game.rule_set))

    async def odds(self, game: Game) -> Odds | None:
        """Optimal play for a bot. It is stored, so that no move of a match ever waits for a solver."""
        if game.balanced:
            return [1] * len(game.names)
        if game.id not in self._odds and (record := await self._database.run(GET, LIBRARY, f"odds:{game.id}")):
            self._odds[game.id] = json.decode(record, type=_StoredOdds).odds
        return self._odds.get(game.id)

    async def put_odds(self, game: Game, odds: Odds) -> None:
        await self._put(f"odds:{game.id}", _StoredOdds(FORMAT, odds))

    async def _put(self, field: str, record: Struct) -> bool:
        answer: bytes = await self._database.run(PUT, LIBRARY, field, json.encode(record), self._quota_mb << 20)
        if answer == b"over":
            raise QuotaExceeded(f"Stored rule sets may fill {self._quota_mb} MiB, and this one does not fit")
        return answer == b"added"
