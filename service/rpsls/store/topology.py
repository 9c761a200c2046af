"""Which primary holds a key: the one in the URL, the one that the sentinels name, or a cluster's owner of the slot."""

import asyncio
from bisect import bisect_left
from itertools import count
from typing import Any
from urllib.parse import urlsplit

from redis.asyncio import Redis
from redis.asyncio.connection import AbstractConnection, Connection, ConnectionPool, parse_url
from redis.crc import key_slot
from redis.exceptions import ResponseError

from rpsls.problems import Malformed
from rpsls.settings import Settings, split
from rpsls.store.errors import StoreUnavailable
from rpsls.store.pipeline import TIMEOUT
from rpsls.store.scripts import key

Address = tuple[str, int]


class Standalone:
    def __init__(self, settings: Settings) -> None:
        try:
            # Callers set their own time limits, around whole exchanges.
            self._options: dict[str, Any] = {**parse_url(settings.redis_url), "socket_timeout": None, "protocol": 2}
            self._connection_class = self._options.pop("connection_class", Connection)
            self._address: Address = self._options.get("host", "localhost"), self._options.get("port", 6379)
            self.connection(self._address)
        except (TypeError, ValueError):
            # The library's own message may quote a password.
            form = "redis[s]://user:password@host:port/db or unix://path"
            raise Malformed(
                f"Write {form}, with the password percent-encoded and no unknown option", "redis_url"
            ) from None
        self.landmarks = [key("probe", 0)]
        """One key on each primary."""
        self.doubted = False
        """Set while the primaries fail, which may mean that they are primaries no longer."""

    def connection(self, address: Address, **overrides: object) -> AbstractConnection:
        connection: AbstractConnection = self._connection_class(**self._options_for(address) | overrides)
        return connection

    def client(self, address: Address) -> Redis:
        return Redis.from_pool(ConnectionPool(connection_class=self._connection_class, **self._options_for(address)))

    def owner(self, name: str) -> Address:
        return self._address

    async def survey(self) -> None:
        """Learn of any change of primaries."""

    def _options_for(self, address: Address) -> dict[str, Any]:
        return self._options if "path" in self._options else self._options | {"host": address[0], "port": address[1]}


class _Guided(Standalone):
    """The URL names only the first of several nodes that can tell where the primaries are."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        try:
            others = [urlsplit(f"//{node}") for node in split(settings.redis_nodes)]
            self._seeds = [self._address, *((node.hostname or "localhost", node.port or 6379) for node in others)]
        except ValueError:
            raise Malformed("Write host:port,host:port", "redis_nodes") from None
        self._guide: AbstractConnection | None = None
        self._turns = count()

    async def _ask(self, nodes: list[Address], *command: str, **credentials: object) -> Any:
        """One node is asked every time, until it fails or its primaries do. It may be cut off from the rest."""
        if self._guide and self.doubted:
            await self._guide.disconnect(nowait=True)
        if not (self._guide and self._guide.is_connected):
            self._guide = self.connection(nodes[next(self._turns) % len(nodes)], **credentials)
        async with asyncio.timeout(TIMEOUT):
            await self._guide.send_command(*command)
            return await self._guide.read_response()


class Sentinels(_Guided):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._service = settings.sentinel_service
        self._credentials = {"username": None, "password": settings.sentinel_password or None, "db": 0}
        self._primary: Address | None = None

    def owner(self, name: str) -> Address:
        if self._primary is None:
            raise StoreUnavailable("No sentinel has named a primary")
        return self._primary

    async def survey(self) -> None:
        named = await self._ask(self._seeds, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", self._service, **self._credentials)
        if not named:
            raise ResponseError(f"the sentinel knows no service named {self._service}")
        self._primary = named[0].decode(), int(named[1])


class Cluster(_Guided):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._last_slots: list[int] = []
        self._owners: list[Address] = []
        self._members: list[Address] = []

    def owner(self, name: str) -> Address:
        if not self._owners:
            raise StoreUnavailable("No node of the Redis cluster has answered")
        return self._owners[bisect_left(self._last_slots, key_slot(name.encode())) % len(self._owners)]

    async def survey(self) -> None:
        ranges = sorted(await self._ask(self._seeds + self._members, "CLUSTER", "SLOTS"))
        if not ranges:
            raise ResponseError("the cluster's slots are not assigned")
        # A node that does not know its own address yet leaves it empty.
        asked = getattr(self._guide, "host", "")
        shards = [[(host.decode() if host else asked, port) for host, port, *_ in nodes] for _, _, *nodes in ranges]
        self._members = [node for shard in shards for node in shard]
        layout = [last for _, last, *_ in ranges], [shard[0] for shard in shards]
        if layout != (self._last_slots, self._owners):
            self._last_slots, self._owners = layout
            self.landmarks = self._find_landmarks()

    def _find_landmarks(self) -> list[str]:
        """This takes thousands of tries for a new primary that has one slot."""
        found: dict[Address, str] = {}
        primaries, numbers = set(self._owners), count()
        while len(found) < len(primaries):
            name = key("probe", next(numbers))
            found.setdefault(self.owner(name), name)
        return list(found.values())


def topology(settings: Settings) -> Standalone:
    return {"standalone": Standalone, "sentinel": Sentinels, "cluster": Cluster}[settings.redis_mode](settings)
