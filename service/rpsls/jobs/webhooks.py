"""Posting events to hosts' webhooks, until each is taken or a day has passed."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from http.cookiejar import CookieJar, DefaultCookiePolicy
from math import inf
from time import time
from typing import NamedTuple
from weakref import WeakValueDictionary

import httpx
from msgspec import json

from rpsls import metrics
from rpsls.match.terms import DAY
from rpsls.match.webhook_signatures import signed_headers
from rpsls.retry_after import seconds_until
from rpsls.services.hosting.events import Delivery, HostEvents
from rpsls.services.hosting.hosts import Hosts
from rpsls.services.hosting.policy import HostingPolicy, origin
from rpsls.store.hosting.feeds import Subject

# With the wait for a turn, this is shorter than a job's lease.
TIMEOUT_SECONDS = 10
AT_ONCE_PER_URL = 25
# A receiver may be given another URL for each match.
AT_ONCE_PER_ORIGIN = 100
# An event waits this long for a receiver that is busy, and is then put off, so that it keeps no other waiting.
TURN_SECONDS = 0.5
MAX_DELAY_SECONDS = 3600

log = logging.getLogger(__name__)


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


class _Failure(NamedTuple):
    """Why an event was not delivered, in words that cannot hold its URL, which may be secret."""

    cause: str
    retry_after: float = 0
    """The least time before the next try."""


_BUSY = _Failure("the receiver has too many posts under way")


class Webhooks:
    def __init__(self, events: HostEvents, policy: HostingPolicy, hosts: Hosts) -> None:
        self._events, self._policy, self._hosts = events, policy, hosts
        self._receivers: WeakValueDictionary[object, _Receiver] = WeakValueDictionary()
        self._client: httpx.AsyncClient | None = None
        self.at_once = AT_ONCE_PER_ORIGIN * (len(policy.origins) + 1)
        """So many that the slow origins leave room for the others."""

    async def deliver(self, job: str) -> float | None:
        host, name, event_id = job.split()
        subject = Subject(host, name)
        if delivery := await self._events.delivery(subject, event_id):
            if not (failure := await self._try(host, delivery)):
                metrics.WEBHOOKS.labels("delivered").inc()
            elif (delay := _after_failure(host, delivery, failure)) is not None:
                return delay
        await self._events.settle(subject, event_id)
        return None

    async def close(self) -> None:
        if self._client:
            await self._client.aclose()

    async def _try(self, host: str, delivery: Delivery) -> _Failure | None:
        # The operator may have changed either list since the match was made.
        if not self._policy.allows(delivery.webhook):
            return _Failure("its origin is not in RPSLS_WEBHOOK_ORIGINS")
        if self._hosts.is_removed(host):
            return _Failure("its host is not in RPSLS_HOSTS")
        secrets = await self._hosts.webhook_secrets(host)
        at_url = self._receivers.setdefault(delivery.webhook, _Receiver(AT_ONCE_PER_URL))
        at_origin = self._receivers.setdefault(origin(delivery.webhook), _Receiver(AT_ONCE_PER_ORIGIN))
        with suppress(TimeoutError):
            async with at_url.turn(), at_origin.turn():
                return await self._post(delivery, secrets)
        return _BUSY

    async def _post(self, delivery: Delivery, secrets: list[str]) -> _Failure | None:
        body = json.encode(delivery.event)
        # A host from release 1.1.0 has no secret until it next makes a match or asks for the secret.
        headers = signed_headers(secrets, delivery.event.id, time(), body) if secrets else {}
        try:
            # The reply's body is never read, since it could be of any length.
            async with (
                asyncio.timeout(TIMEOUT_SECONDS),
                self._http().stream("POST", delivery.webhook, content=body, headers=headers) as reply,
            ):
                if reply.is_success:
                    return None
                if reply.status_code == 410:
                    return _Failure("the status 410", inf)
                wait = seconds_until(reply.headers.get("retry-after", ""))
                asked = f", with a Retry-After of {wait:.0f} s" if wait else ""
                return _Failure(f"the status {reply.status_code}{asked}", wait)
        except Exception as error:  # Not every error that httpx lets through is its own.
            return _Failure(_cause(error))

    def _http(self) -> httpx.AsyncClient:
        # Making a client reads every trusted certificate, which most servers never need.
        self._client = self._client or httpx.AsyncClient(
            headers={"content-type": "application/json", "user-agent": "rpsls"},
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=())),
            timeout=None,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=0),
            # Of the environment, only SSL_CERT_FILE and SSL_CERT_DIR count.
            trust_env=False,
            verify=httpx.create_ssl_context(),
            proxy=self._policy.webhook_proxy,
        )
        return self._client


def _after_failure(host: str, delivery: Delivery, failure: _Failure) -> float | None:
    """Count and log a failed try, and give the seconds until the next if there will be one."""
    again = delivery.age + failure.retry_after < DAY
    delay = max(1, min(delivery.age / 2, MAX_DELAY_SECONDS), failure.retry_after) if again else None
    metrics.WEBHOOKS.labels("retrying" if again else "abandoned").inc()
    # A busy receiver puts off many events at once, and was sent none of them.
    if failure is not _BUSY or not again:
        plan = f"It is sent again in {delay:.0f} s" if again else "It is not sent again"
        log.warning(
            "The webhook of event %s failed: %s. %s", delivery.event.id, failure.cause, plan, extra={"host": host}
        )
    return delay


def _cause(error: Exception) -> str:
    """The error's kind and the system's reason for it. Its message may quote the URL."""
    if isinstance(error, TimeoutError):
        return f"no reply in {TIMEOUT_SECONDS} s"
    # The webhook's own URL has been parsed before, so this is the reply's Location.
    if isinstance(error, httpx.InvalidURL):
        return "a redirect, which is not followed"
    if isinstance(error, httpx.RemoteProtocolError):
        return "the receiver hung up, or its reply was not valid HTTP"
    root: BaseException = error
    while not isinstance(root, OSError) or not root.strerror:
        if not (earlier := root.__cause__ or root.__context__):
            return type(error).__name__
        root = earlier
    reason = os.strerror(root.errno) if isinstance(root, ConnectionError) and root.errno else root.strerror
    return f"{type(error).__name__} ({reason})"
