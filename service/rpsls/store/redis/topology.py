"""Which primary holds a key: the one in the URL, the one that the sentinels name, or a cluster's owner of the slot."""

import asyncio
from bisect import bisect_left
from itertools import count
from typing import Any
from urllib.parse import urlsplit

from redis.asyncio import ConnectionPool, Redis, Sentinel, SSLConnection
from redis.asyncio.connection import AbstractConnection
from redis.asyncio.sentinel import MasterNotFoundError
from redis.crc import key_slot
from redis.exceptions import ResponseError

from rpsls.problems import Malformed
from rpsls.settings import Settings, split
from rpsls.store.errors import StoreUnavailable
from rpsls.store.redis.scripts import key
from rpsls.store.redis.urls import connection_options

# A healthy exchange takes about a millisecond, and a slow disk's sync some hundreds.
TIMEOUT = 2.0

Address = tuple[str, int]


class Standalone:
    def __init__(self, settings: Settings) -> None:
        self._options = connection_options(settings.redis_url)
        self._address: Address = self._options.get("host", "localhost"), self._options.get("port", 6379)
        self.probe_keys = [key("probe", 0)]
        """One key on each primary."""
        self.failing = False
        """Set while the primaries fail, which may mean that they are primaries no longer."""

    def connection(self, address: Address) -> AbstractConnection:
        options = self._options_for(address)
        connection: AbstractConnection = options.pop("connection_class")(**options)
        return connection

    def client(self, address: Address) -> Redis:
        return Redis.from_pool(ConnectionPool(**self._options_for(address)))

    def owner(self, name: str) -> Address:
        return self._address

    def probe_key_on(self, address: Address) -> str:
        return self.probe_keys[0]

    def has_replica(self, address: Address, *, marked: bool) -> bool:
        """Whether a replica could take this primary's place, even one that is away.

        A lone Redis forgets a replica that disconnects, so the servers mark its data once they have seen one.
        """
        return marked

    def mark_on(self, address: Address) -> str:
        return f"{self.probe_key_on(address)}:replicated"

    def how_to_forget_replicas(self, address: Address) -> str:
        return f"run DEL '{self.mark_on(address)}' on the primary"

    async def survey(self) -> None:
        """Learn of any change of primaries."""

    async def close(self) -> None:
        """Close the connections that `survey` made."""

    def _options_for(self, address: Address) -> dict[str, Any]:
        return self._options | ({} if "path" in self._options else {"host": address[0], "port": address[1]})


class Sentinels(Standalone):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._service = settings.sentinel_service
        self._primary: Address | None = None
        self._replicas = 0
        options = {name: value for name, value in self._options.items() if name.startswith("ssl_")} | {
            "ssl": self._options["connection_class"] is SSLConnection,
            "username": settings.sentinel_username or None,
            "password": settings.sentinel_password or None,
            "socket_timeout": TIMEOUT,
            "socket_connect_timeout": TIMEOUT,
            "protocol": 2,
        }
        self._discovery = Sentinel([self._address, *_other_nodes(settings)], sentinel_kwargs=options)

    def owner(self, name: str) -> Address:
        if self._primary is None:
            raise StoreUnavailable("No sentinel has named a primary")
        return self._primary

    def has_replica(self, address: Address, *, marked: bool) -> bool:
        return self._replicas > 0

    def how_to_forget_replicas(self, address: Address) -> str:
        return f"run SENTINEL RESET {self._service} on each sentinel"

    async def survey(self) -> None:
        sentinels = self._discovery.sentinels
        if self.failing:
            # The first is believed while it answers, and it may be cut off together with a primary that was replaced.
            sentinels.append(sentinels.pop(0))
        try:
            primary = await self._discovery.discover_master(self._service)
        except MasterNotFoundError:
            # That error lists every connection's options. Asking one sentinel gives the cause alone.
            if self._service not in await sentinels[0].sentinel_masters():
                raise ResponseError(f"the sentinel knows no service named {self._service}") from None
            raise ResponseError("the sentinels see no primary that is up") from None
        # The sentinel that answered is now the first.
        services: Any = await sentinels[0].sentinel_masters()
        self._primary, self._replicas = primary, services[self._service]["num-slaves"]

    async def close(self) -> None:
        await self._discovery.aclose()


class Cluster(Standalone):
    """This asks for the slots itself, since redis-py's cluster client stalls the event loop for 10 ms each time."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._seeds = [self._address, *_other_nodes(settings)]
        self._members: list[Address] = []
        self._asked, self._turns = self._address, count()
        self._surveyor = self.connection(self._asked)
        self._last_slots: list[int] = []
        self._owners: list[Address] = []
        self._probe_key_on: dict[Address, str] = {}
        self._replicated: set[Address] = set()

    def owner(self, name: str) -> Address:
        if not self._owners:
            raise StoreUnavailable("No node of the Redis cluster has answered")
        return self._owners[bisect_left(self._last_slots, key_slot(name.encode())) % len(self._owners)]

    def probe_key_on(self, address: Address) -> str:
        return self._probe_key_on.get(address, self.probe_keys[0])

    def has_replica(self, address: Address, *, marked: bool) -> bool:
        return address in self._replicated

    def how_to_forget_replicas(self, address: Address) -> str:
        return "run CLUSTER FORGET with their ids on each node"

    async def survey(self) -> None:
        await self._choose_node()
        ranges, followed = sorted(await self._ask("SLOTS")), await self._followed()
        if not ranges:
            raise ResponseError("the cluster's slots are not assigned")
        # A node with no address is on the host that was asked.
        shards = [
            [(host.decode() if host else self._asked[0], port) for host, port, *_ in nodes] for _, _, *nodes in ranges
        ]
        self._replicated = {
            shard[0] for shard, (_, _, primary, *_) in zip(shards, ranges, strict=True) if primary[2] in followed
        }
        self._members = [node for shard in shards for node in shard]
        layout = [last for _, last, *_ in ranges], [shard[0] for shard in shards]
        if layout != (self._last_slots, self._owners):
            self._last_slots, self._owners = layout
            self._probe_key_on = self._find_probe_keys()
            self.probe_keys = list(self._probe_key_on.values())

    async def close(self) -> None:
        await self._surveyor.disconnect(nowait=True)

    async def _choose_node(self) -> None:
        """One node is asked every time, until it fails or the primaries do. It may be cut off from the rest."""
        if self.failing or not self._surveyor.is_connected:
            await self.close()
            nodes = list(dict.fromkeys(self._seeds + self._members))
            self._asked = nodes[next(self._turns) % len(nodes)]
            self._surveyor = self.connection(self._asked)

    async def _followed(self) -> set[bytes]:
        """The ids of the primaries that have a replica. Unlike SLOTS, NODES lists replicas that have failed."""
        try:
            return {line.split()[3] for line in (await self._ask("NODES")).splitlines()}
        except ResponseError:
            return set()

    async def _ask(self, subcommand: str) -> Any:
        async with asyncio.timeout(TIMEOUT):
            await self._surveyor.send_command("CLUSTER", subcommand)
            return await self._surveyor.read_response()

    def _find_probe_keys(self) -> dict[Address, str]:
        """This takes thousands of tries for a new primary that has one slot."""
        found: dict[Address, str] = {}
        primaries, numbers = set(self._owners), count()
        while len(found) < len(primaries):
            name = key("probe", next(numbers))
            found.setdefault(self.owner(name), name)
        return found


def _other_nodes(settings: Settings) -> list[Address]:
    try:
        nodes = [urlsplit(f"//{node}") for node in split(settings.redis_nodes)]
        return [(node.hostname or "localhost", node.port or 6379) for node in nodes]
    except ValueError:
        raise Malformed("Write host:port,host:port", "redis_nodes") from None


def topology(settings: Settings) -> Standalone:
    return {"standalone": Standalone, "sentinel": Sentinels, "cluster": Cluster}[settings.redis_mode](settings)
