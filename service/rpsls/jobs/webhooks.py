"""Posting events to hosts' webhooks, until each is taken or a day has passed."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from http.cookiejar import CookieJar, DefaultCookiePolicy
from weakref import WeakValueDictionary

import httpx
from msgspec import json

from rpsls import metrics
from rpsls.match.terms import DAY
from rpsls.services.hosting.policy import HostingPolicy, origin
from rpsls.store.hosting.feeds import Delivery, Feeds, Subject

# With the wait for a turn, this is shorter than a job's lease.
TIMEOUT_SECONDS = 10
AT_ONCE_PER_URL = 25
# A receiver may be given another URL for each match.
AT_ONCE_PER_ORIGIN = 100
# An event waits this long for a receiver that is busy, and is then put off, so that it keeps no other waiting.
TURN_SECONDS = 0.5
MAX_DELAY_SECONDS = 3600


class _Receiver:
    """The posts under way to one URL, or to one origin."""

    def __init__(self, at_once: int) -> None:
        self._turns = asyncio.Semaphore(at_once)
        self._last_turn = asyncio.get_running_loop().time()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Raises TimeoutError if the receiver stays busy."""
        async with asyncio.timeout_at(self._last_turn + TURN_SECONDS) as timeout, self._turns:
            timeout.reschedule(None)
            self._last_turn = asyncio.get_running_loop().time()
            yield


class Webhooks:
    def __init__(self, feeds: Feeds, policy: HostingPolicy) -> None:
        self._feeds, self._policy = feeds, policy
        self._receivers: WeakValueDictionary[object, _Receiver] = WeakValueDictionary()
        self._client: httpx.AsyncClient | None = None
        self.at_once = AT_ONCE_PER_ORIGIN * (len(policy.origins) + 1)
        """So many that the slow origins leave room for the others."""

    async def deliver(self, job: str) -> float | None:
        host, name, event_id = job.split()
        subject = Subject(host, name)
        if delivery := await self._feeds.delivery(subject, event_id):
            # The operator may have taken the origin off the list since the match was made.
            allowed = self._policy.allows(delivery.webhook)
            delivered = allowed and await self._post_in_turn(delivery)
            if not delivered and delivery.age < DAY:
                metrics.WEBHOOKS.labels("retrying").inc()
                return min(max(1, delivery.age / 2), MAX_DELAY_SECONDS)
            metrics.WEBHOOKS.labels("delivered" if delivered else "abandoned").inc()
        await self._feeds.settle(subject, event_id)
        return None

    async def close(self) -> None:
        if self._client:
            await self._client.aclose()

    async def _post_in_turn(self, delivery: Delivery) -> bool:
        at_url = self._receivers.setdefault(delivery.webhook, _Receiver(AT_ONCE_PER_URL))
        at_origin = self._receivers.setdefault(origin(delivery.webhook), _Receiver(AT_ONCE_PER_ORIGIN))
        # An error's message may quote the URL, which is secret, so none is logged.
        with suppress(TimeoutError, httpx.HTTPError):
            async with at_url.turn(), at_origin.turn(), asyncio.timeout(TIMEOUT_SECONDS):
                return await self._post(delivery)
        return False

    async def _post(self, delivery: Delivery) -> bool:
        # Making a client reads every trusted certificate, which most servers never need.
        self._client = self._client or httpx.AsyncClient(
            headers={"content-type": "application/json", "user-agent": "rpsls"},
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=())),
            timeout=None,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=0),
        )
        # The reply's body is never read, since it could be of any length.
        async with self._client.stream("POST", delivery.webhook, content=json.encode(delivery.event)) as reply:
            return reply.is_success
