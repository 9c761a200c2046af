"""The service, as the client reaches it."""

from collections.abc import Callable, Mapping
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from time import time
from typing import TypeVar
from urllib.parse import quote

import httpx
from msgspec import MsgspecError, Struct, json

from rpsls.client.checks import is_hash
from rpsls.client.errors import ClientError, insist
from rpsls.client.patience import Query, retrying
from rpsls.rules.document import RuleSet
from rpsls.rules.findings import Finding
from rpsls.rules.game import Game
from rpsls.rules.identity import identify
from rpsls.rules.review import review

PASSING = (408, 429, 502, 503, 504)
RETRY_SECONDS = 10
MAX_RETRY_SECONDS = 300

T = TypeVar("T")

# Reading the trusted certificates is most of the cost of a new client, so it is done once.
_tls = cache(httpx.create_ssl_context)


class _Refusal(Struct):
    code: str
    detail: str
    field: str | None = None
    findings: tuple[Finding, ...] = ()


class _KnownRuleSet(Struct):
    id: str
    rule_set: RuleSet


class Server:
    def __init__(self, url: str, api_key: str | None, retry_seconds: float | None) -> None:
        self.url, self._retry_seconds = url.rstrip("/"), retry_seconds
        if not _is_address(self.url):
            raise ClientError("malformed", f'"{url}" is not an http(s) address', "server")
        headers = {"X-API-Key": api_key} if api_key else {}
        # Each waiting seat holds a connection, so a cap would stall the seats beyond it.
        limits = httpx.Limits(max_connections=None)
        self.http = httpx.Client(base_url=self.url, headers=headers, limits=limits, verify=_tls())
        self._games: dict[str, Game] = {}

    def send(
        self,
        shape: type[T],
        method: str,
        path: str,
        query: Query | None = None,
        body: object = None,
        headers: Mapping[str, str] | None = None,
        slack: float = 30,
    ) -> T:
        """One attempt. `slack` is the time that it may take, beyond the time for which the server is to hold it."""
        timeout = (query or {}).get("wait", 0) + slack
        try:
            reply = self.http.request(method, path, params=query, json=body, headers=headers, timeout=timeout)
        except httpx.RequestError as error:
            raise ClientError("unreachable", f"{self.url} does not answer: {error}", retry_after=0) from error
        return _read(reply, shape)

    def retrying(self, attempt: Callable[[], T], seconds_left: float = 0) -> T:
        usual = min(max(seconds_left, RETRY_SECONDS), MAX_RETRY_SECONDS)
        return retrying(attempt, usual if self._retry_seconds is None else self._retry_seconds)

    def game(self, name: str) -> Game:
        if name not in self._games:
            known = self.retrying(lambda: self.send(_KnownRuleSet, "GET", f"/v1/rule-sets/{quote(name, safe='')}"))
            insist(identify(known.rule_set) == (name if is_hash(name) else known.id), "The rules do not match their id")
            reviewed = review(known.rule_set)
            insist(reviewed.valid, "The rules are not valid")
            self._games[name] = reviewed.game()
        return self._games[name]


def match_path(match_id: str) -> str:
    return f"/v1/matches/{quote(match_id, safe='')}"


def _is_address(text: str) -> bool:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        return False
    return url.scheme in ("http", "https") and bool(url.host)


def _read(reply: httpx.Response, shape: type[T]) -> T:
    status = reply.status_code
    retry_after = _seconds_until(reply.headers.get("Retry-After", "")) if status in PASSING else None
    try:
        if reply.is_success:
            return json.decode(reply.content, type=shape)
        refusal = json.decode(reply.content, type=_Refusal)
    except (MsgspecError, UnicodeDecodeError):
        code = "bad-reply" if retry_after is None else "unreachable"
        refusal = _Refusal(code, f"The reply has the status {status} and is not from rpsls")
    raise ClientError(refusal.code, refusal.detail, refusal.field, status, refusal.findings, retry_after)


def _seconds_until(retry_after: str) -> float:
    if retry_after.isdecimal():
        return float(retry_after)
    date = parsedate_tz(retry_after)
    return max(0, mktime_tz(date) - time()) if date else 0
