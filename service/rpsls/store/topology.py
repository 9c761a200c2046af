"""Which primary holds a key: the one in the URL, the one that the sentinels name, or a cluster's owner of the slot."""

import asyncio
from bisect import bisect_left
from itertools import count
from random import choice
from typing import Any
from urllib.parse import urlsplit

from redis.asyncio import Connection, Sentinel, SSLConnection
from redis.asyncio.connection import AbstractConnection, parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.crc import key_slot

from rpsls.problems import Malformed
from rpsls.settings import Settings, split
from rpsls.store.line import TIMEOUT, StoreUnavailable
from rpsls.store.scripts import key

Address = tuple[str, int]


class Standalone:
    def __init__(self, settings: Settings) -> None:
        try:
            # Callers set their own time limits, around whole exchanges.
            self._options: dict[str, Any] = {**parse_url(settings.redis_url), "socket_timeout": None, "protocol": 2}
            others = [urlsplit(f"//{node}") for node in split(settings.redis_nodes)]
            self._seeds: list[Address] = [(self._options.get("host", "localhost"), self._options.get("port", 6379))]
            self._seeds += [(node.hostname or "localhost", node.port or 6379) for node in others]
        except ValueError as error:
            raise Malformed(f"Redis's address cannot be read: {error}", "redis_url") from None
        self._connection_class = self._options.pop("connection_class", Connection)
        self._primary: Address | None = self._seeds[0]

    def connection(self, address: Address) -> AbstractConnection:
        place = {} if "path" in self._options else {"host": address[0], "port": address[1]}
        connection: AbstractConnection = self._connection_class(**self._options | place)
        return connection

    def owner(self, name: str) -> Address:
        if self._primary is None:
            raise StoreUnavailable("No sentinel has named a primary")
        return self._primary

    def landmarks(self) -> list[str]:
        """One key on each primary."""
        return [key("probe", 0)]

    async def survey(self) -> None:
        """Learn of any change of primaries."""


class Sentinels(Standalone):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._primary = None
        self._service = settings.sentinel_service
        self._sentinels = Sentinel(
            self._seeds,
            sentinel_kwargs={
                **{name: value for name, value in self._options.items() if name.startswith("ssl_")},
                "ssl": self._connection_class is SSLConnection,
                "password": settings.sentinel_password or None,
                "socket_timeout": TIMEOUT,
                "socket_connect_timeout": TIMEOUT,
                "retry": Retry(NoBackoff(), 0),
            },
        )

    async def survey(self) -> None:
        self._primary = await self._sentinels.discover_master(self._service)


class Cluster(Standalone):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._last_slots: list[int] = []
        self._owners: list[Address] = []
        self._members: list[Address] = []
        self._guide: AbstractConnection | None = None

    def owner(self, name: str) -> Address:
        if not self._owners:
            raise StoreUnavailable("No node of the Redis cluster has answered")
        return self._owners[bisect_left(self._last_slots, key_slot(name.encode())) % len(self._owners)]

    def landmarks(self) -> list[str]:
        found: dict[Address, str] = {}
        for name in (key("probe", number) for number in count()):
            found.setdefault(self.owner(name), name)
            if len(found) == len(set(self._owners)):
                break
        return list(found.values())

    async def survey(self) -> None:
        # A node that answers is asked again next time. One that fails gives way to any other.
        guide, self._guide = self._guide or self.connection(choice(self._seeds + self._members)), None
        try:
            async with asyncio.timeout(TIMEOUT):
                await guide.send_command("CLUSTER", "SLOTS")
                ranges = sorted(await guide.read_response())
        except BaseException:
            await guide.disconnect(nowait=True)
            raise
        self._guide = guide
        # A node that does not know its own address yet leaves it empty.
        asked = getattr(guide, "host", "")
        shards = [[(host.decode() or asked, port) for host, port, *_ in nodes] for _, _, *nodes in ranges]
        self._last_slots = [last for _, last, *_ in ranges]
        self._owners = [shard[0] for shard in shards]
        self._members = [node for shard in shards for node in shard]


def topology(settings: Settings) -> Standalone:
    return {"standalone": Standalone, "sentinel": Sentinels, "cluster": Cluster}[settings.redis_mode](settings)
