"""Stored rule sets, and the odds that bots play them by.

An entry is in the library for good, or else on lease for as long as a match needs it. Entries can be megabytes long,
so they travel in parts, one at a time, and moves pass between them.
"""

from asyncio import Lock, gather
from collections.abc import Sequence
from secrets import token_hex
from typing import Literal, NamedTuple

from msgspec import Struct, json

from rpsls.rules.document import RuleSet
from rpsls.store.errors import StoreUnavailable
from rpsls.store.formats import RecordReader
from rpsls.store.redis.database import Database
from rpsls.store.redis.scripts import Script, key

FORMAT = 2
PART = 128 << 10

# A move may need these two, so each names one key, and works while a cluster moves their slot.
GET = Script("rule_sets/get", when_full=True)
RENEW = Script("rule_sets/renew", when_full=True)
PUT = Script("rule_sets/put", when_full=False)
LIBRARY = (key("rule-sets", "all"),)

Retention = Literal["permanent", "leased"]


class Quota(NamedTuple):
    size: int
    """The bytes that the whole library may fill."""
    client: str = ""
    multiple: int = 0
    """The client may fill this many times what is left."""


NO_QUOTA = Quota(2**53)


class _StoredRuleSet(Struct):
    format: int
    rule_set: RuleSet


class _StoredOdds(Struct):
    format: int
    odds: Sequence[int]


_rule_sets = RecordReader(_StoredRuleSet, FORMAT, "rule set")
_odds = RecordReader(_StoredOdds, FORMAT, "bot's strategy")


def encode_rule_set(rule_set: RuleSet) -> bytes:
    return json.encode(_StoredRuleSet(FORMAT, rule_set))


class RuleSetStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._large_part = Lock()

    async def retention(self, rule_set_id: str) -> Retention | None:
        """How Redis holds this rule set, if it does."""
        if (await self._database.run(GET, LIBRARY, rule_set_id, 0, 0))[0]:
            return "permanent"
        return "leased" if (await self._database.run(GET, _lease(rule_set_id), "", 0, 0))[0] else None

    async def get(self, rule_set_id: str) -> RuleSet | None:
        record = await self._get(rule_set_id)
        return _rule_sets.read(record).rule_set if record else None

    async def put(self, rule_set_id: str, record: bytes, quota: Quota) -> Literal["added", "known", "over"]:
        answer = await self._put(rule_set_id, record, quota, 0)
        return "added" if answer == b"added" else "known" if answer == b"known" else "over"

    async def lease(self, rule_set_id: str, record: bytes, seconds: int) -> None:
        await self._put(rule_set_id, record, NO_QUOTA, seconds)

    async def renew(self, rule_set_id: str, until: int) -> None:
        await gather(*(self._database.run(RENEW, _lease(name), until) for name in (rule_set_id, f"odds:{rule_set_id}")))

    async def has_odds(self, rule_set_id: str, *, leased: bool) -> bool:
        return await self.retention(f"odds:{rule_set_id}") in (("leased", "permanent") if leased else ("permanent",))

    async def odds(self, rule_set_id: str) -> Sequence[int] | None:
        record = await self._get(f"odds:{rule_set_id}")
        return _odds.read(record).odds if record else None

    async def put_odds(self, rule_set_id: str, odds: Sequence[int], lease_seconds: int = 0) -> None:
        """The quota does not refuse odds, since a rule set that it let in must be playable."""
        await self._put(f"odds:{rule_set_id}", json.encode(_StoredOdds(FORMAT, odds)), NO_QUOTA, lease_seconds)

    async def _get(self, field: str) -> bytes | None:
        return await self._read(LIBRARY, field) or await self._read(_lease(field), "")

    async def _read(self, keys: tuple[str], field: str) -> bytes | None:
        # The first part is small, so that it need not wait for its turn.
        size, first = await self._database.run(GET, keys, field, 0, PART // 8)
        record = bytearray(first)
        while len(record) < size:
            async with self._large_part:
                size, part = await self._database.run(GET, keys, field, len(record), PART)
            record += part
        return bytes(record) if size else None

    async def _put(self, field: str, record: bytes, quota: Quota, lease_seconds: int) -> bytes:
        keys = *LIBRARY, f"{LIBRARY[0]}:upload:{token_hex(8)}", *_lease(field)
        start, answer = 0, b"more"
        while answer == b"more":
            args = field, start, record[start : start + PART], len(record), quota.size, 1000 * lease_seconds
            async with self._large_part:
                answer = await self._database.run(PUT, keys, *args, quota.client, quota.multiple)
            start += PART
        if answer == b"lost":
            raise StoreUnavailable("Redis lost part of the rule set")
        return answer


def _lease(field: str) -> tuple[str]:
    return (f"{LIBRARY[0]}:{field}",)
