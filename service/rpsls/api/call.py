"""One request: who sends it, what they may spend, and the work done on their behalf."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cached_property, partial
from ipaddress import ip_address, ip_network
from itertools import count
from secrets import token_hex
from time import monotonic
from typing import Annotated, Any, TypeVar, TypeVarTuple

from litestar.types import Receive
from msgspec import Meta, Struct

from rpsls.api.services import Services
from rpsls.api.workers import Busy, OverBudget
from rpsls.balance.budget import Budget, OutOfTime
from rpsls.match.credentials import digest
from rpsls.problems import Problem
from rpsls.rules import presets
from rpsls.rules.document import RuleSetDraft
from rpsls.rules.game import Game
from rpsls.rules.review import InvalidRuleSet, TooManyMoves, review
from rpsls.store.allowances import RateLimited, spend
from rpsls.store.database import StoreFull
from rpsls.store.line import StoreUnavailable
from rpsls.store.rule_sets import UnknownRuleSet

# Reviewing this many moves takes a few milliseconds, which is as long as the event loop should be kept.
MAX_MOVES_IN_PLACE = 40

T = TypeVar("T")
Args = TypeVarTuple("Args")

_PROCESS, _serial = token_hex(4), count(1)
_REQUEST_ID = re.compile(rb"[\w.-]{1,64}")


class AmbiguousRules(Problem):
    """Both rule_set_id and rule_set are given."""

    status = 422
    code = "ambiguous-rules"


class WrongApiKey(Problem):
    """This server needs an API key for creating and storing."""

    status = 401
    code = "wrong-api-key"


COMPUTING: tuple[type[Problem], ...] = (RateLimited, Busy, OverBudget)
"""What `Call.compute` raises."""

FINDING_RULES = (AmbiguousRules, UnknownRuleSet, InvalidRuleSet, TooManyMoves, StoreUnavailable, *COMPUTING)
"""What `Call.game` raises."""

ADMITTING = (WrongApiKey, RateLimited, StoreUnavailable, StoreFull)
"""What `Call.admit` raises."""


class Rules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """A rule set, by name or id or in full. With neither field it is the preset `rpsls`."""

    rule_set_id: Annotated[str, Meta(min_length=1, max_length=64, description="A preset or a stored id.")] | None = None
    rule_set: RuleSetDraft | None = None


class Call:
    _charged = False

    def __init__(self, scope: Any, receive: Receive, services: Services) -> None:
        self.scope, self.receive, self.services = scope, receive, services
        self.started = monotonic()
        self.method: str = scope["method"]
        self.headers: dict[bytes, bytes] = dict(scope["headers"])
        self.address: str = scope["client"][0] if scope["client"] else ""
        self.match_id: str | None = scope["path_params"].get("id")
        given = self.headers.get(b"x-request-id")
        self.id = given.decode() if given and _REQUEST_ID.fullmatch(given) else f"{_PROCESS}-{next(_serial)}"

    def header(self, name: str) -> str | None:
        value = self.headers.get(name.lower().encode())
        return None if value is None else value.decode("latin-1")

    @cached_property
    def client(self) -> str:
        """Whose allowance this request spends."""
        if self._api_key:
            return self._api_key
        if ":" in self.address:
            with suppress(ValueError):
                # One IPv6 customer holds a whole /64.
                mapped = getattr(ip_address(self.address), "ipv4_mapped", None)
                return str(mapped or ip_network((self.address, 64), strict=False))
        return self.address

    async def admit(self, activity: str, per_minute: int) -> None:
        """Let the caller add something to Redis."""
        if self.services.api_keys and not self._api_key:
            raise WrongApiKey("Send one of this server's keys as X-API-Key", "X-API-Key")
        await self._spend(activity, per_minute)

    async def draft(self, rules: Rules) -> RuleSetDraft | Game:
        """The rules as they were sent, right or wrong, or the game that they name."""
        if rules.rule_set and rules.rule_set_id:
            raise AmbiguousRules("Give rule_set_id or rule_set, not both", "rule_set_id")
        return rules.rule_set or await self.services.rule_sets.get(rules.rule_set_id or presets.DEFAULT)

    async def game(self, rules: Rules) -> Game:
        found = await self.draft(rules)
        if isinstance(found, Game):
            return found
        return await self.compute(_game_of, found, heavy=found.size > MAX_MOVES_IN_PLACE)

    async def compute(self, function: Callable[[*Args], T], *args: *Args, heavy: bool) -> T:
        """Call a module-level function: in place, or if the work is heavy in a worker process."""
        if not heavy:
            return function(*args)
        if not self._charged:
            self._charged = True
            # Analysis needs no stored data, so it goes on without Redis. The queue still bounds it.
            with suppress(StoreUnavailable, StoreFull):
                await self._spend("heavy analyses", self.services.settings.analyses_per_minute)
        return await self.services.workers.run(function, *args)

    async def analyse(self, function: Callable[[*Args, Budget], T], *args: *Args, heavy: bool) -> T:
        """Like `compute`, with a `Budget` as the last argument, which starts when the work does."""
        job = partial(_budgeted, self.services.settings.work_seconds, function, args)
        # Even a small analysis may be the first to import a numeric library, which would stall the event loop.
        return await (self.compute(job, heavy=True) if heavy else asyncio.to_thread(job))

    async def while_connected(self, wait: Awaitable[T]) -> T | None:
        """What the wait gives, or None as soon as the client has hung up."""

        async def listen() -> None:
            while (await self.receive())["type"] != "http.disconnect":
                pass
            patience.reschedule(0)

        with suppress(TimeoutError):
            async with asyncio.timeout(None) as patience:
                listener = asyncio.create_task(listen())
                try:
                    return await wait
                finally:
                    listener.cancel()
        return None

    async def _spend(self, activity: str, per_minute: int) -> None:
        if self.services.settings.rate_limit == "on":
            await spend(self.services.database, self.client, activity, per_minute)

    @property
    def _api_key(self) -> str | None:
        """The digest of the caller's key, if it is one of ours."""
        shown = self.services.api_keys and digest(self.header("x-api-key") or "")
        return shown if shown and shown in self.services.api_keys else None


def _game_of(draft: RuleSetDraft) -> Game:
    return review(draft).game()


def _budgeted(seconds: float, function: Callable[..., T], args: tuple[object, ...]) -> T:
    try:
        return function(*args, Budget(seconds, monotonic))
    except OutOfTime:
        raise OverBudget("The answer takes more time than this server allows", retry_after=30) from None
