"""Who is calling, and what they may spend."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from ipaddress import ip_address, ip_network

from rpsls.match.credentials import digest
from rpsls.problems import Problem
from rpsls.services.runtime.memory import MemoryShares
from rpsls.settings import Settings, split
from rpsls.store.errors import StoreFull, StoreUnavailable
from rpsls.store.redis.database import Database
from rpsls.store.runtime.rate_limits import RateLimit


class WrongApiKey(Problem):
    """This server needs an API key for creating and storing."""

    status = 401
    code = "wrong-api-key"


class Caller:
    """Whoever sent one request."""

    __slots__ = ("_access", "_charged", "disconnected", "has_key", "id")

    def __init__(self, access: "Access", client: str, *, has_key: bool) -> None:
        self._access, self._charged = access, False
        self.id = client
        """Whose rate limits the request counts against."""
        self.has_key = has_key
        self.disconnected: Callable[[], Awaitable[object]] | None = None
        """Returns once the caller has hung up."""

    @property
    def network(self) -> str:
        """Whose share of memory the request counts against. Anybody can get 65,536 IPv6 /64s, as one /48."""
        return _network(self.id) if self.id.endswith("/64") else self.id

    async def charge_analysis(self) -> None:
        """A request counts as one analysis, however many pieces of heavy work it needs."""
        if not self._charged:
            self._charged = True
            # Analysis needs no stored data, so it goes on without Redis. The queue still bounds it.
            with suppress(StoreUnavailable, StoreFull):
                await self._access.spend(self, self._access.analyses)


class Access:
    def __init__(self, settings: Settings, database: Database, memory: MemoryShares) -> None:
        self._database, self.memory = database, memory
        self._limited = settings.rate_limit == "on"
        self._keys = frozenset(map(digest, split(settings.api_keys)))
        self.creates = RateLimit("new matches", settings.creates_per_minute)
        self.stores = RateLimit("stored rule sets", settings.stores_per_minute)
        self.analyses = RateLimit("heavy analyses", settings.analyses_per_minute)

    def caller(self, address: str, api_key: str | None) -> Caller:
        if api_key and (shown := digest(api_key)) in self._keys:
            return Caller(self, shown, has_key=True)
        return Caller(self, _customer(address) if ":" in address else address, has_key=False)

    def require_key(self, caller: Caller) -> None:
        if self._keys and not caller.has_key:
            raise WrongApiKey("Send one of this server's keys as X-API-Key", "X-API-Key")

    async def spend(
        self, caller: Caller, limit: RateLimit, units: int = 1, *, overdraw: bool = False, once_for: str = ""
    ) -> None:
        if self._limited:
            await limit.spend(self._database, caller.id, units, overdraw=overdraw, once_for=once_for)

    async def admit(self, caller: Caller, limit: RateLimit) -> None:
        """Let the caller add something to Redis."""
        self.require_key(caller)
        await self.spend(caller, limit)


def _network(customer: str) -> str:
    with suppress(ValueError):
        return str(ip_network(customer).supernet(new_prefix=48))
    return customer


def _customer(address: str) -> str:
    """One IPv6 customer holds a whole /64."""
    with suppress(ValueError):
        return str(getattr(ip_address(address), "ipv4_mapped", None) or ip_network((address, 64), strict=False))
    return address
