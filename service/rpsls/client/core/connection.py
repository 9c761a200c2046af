"""The service as the client reaches it: requests, their replies and refusals, and the rule sets that it has fetched."""

from collections.abc import Callable, Mapping
from math import inf
from time import monotonic
from typing import TypeAlias, TypeVar
from urllib.parse import quote

from msgspec import MsgspecError, Struct, field, json

from rpsls.client.core.checks import is_hash
from rpsls.client.core.effects import Call, Response, Send, Steps
from rpsls.client.core.retry import retrying
from rpsls.client.errors import ClientError, insist
from rpsls.retry_after import seconds_until
from rpsls.rules.document import RuleSet
from rpsls.rules.findings import Finding
from rpsls.rules.game import Game
from rpsls.rules.identity import identify
from rpsls.rules.review import review

TEMPORARY = (408, 429, 502, 503, 504)
RETRY_SECONDS = 10
MAX_RETRY_SECONDS = 300
# With `on_connection`, a wait lasts this long and its reply may be as late again, so a dead link is noticed soon.
HEARTBEAT_SECONDS = 4

T = TypeVar("T")
OnConnection: TypeAlias = Callable[[bool, ClientError | None], object]


class ApiRequest(Struct, frozen=True):
    method: str
    path: str
    body: object = None
    headers: Mapping[str, str] = field(default_factory=dict)
    query: Mapping[str, str | int | None] = field(default_factory=dict)
    wait: int = 0
    """How long the server is asked to hold it."""
    slack: float = 30
    """How much longer than that it may take."""


class _Refusal(Struct):
    code: str
    detail: str
    field: str | None = None
    findings: tuple[Finding, ...] = ()


class KnownRuleSet(Struct, frozen=True):
    id: str
    rule_set: RuleSet
    balanced: bool


class Connection:
    def __init__(
        self, url: str, api_key: str | None, retry_seconds: float | None, on_connection: OnConnection | None
    ) -> None:
        self.url, self._retry_seconds, self._on_connection = url.rstrip("/"), retry_seconds, on_connection
        self._headers = {"X-API-Key": api_key} if api_key else {}
        self._connected = True
        self._games: dict[str, Game] = {}

    def call(self, shape: type[T], request: ApiRequest) -> Steps[T]:
        return self.retrying(lambda: self.send(shape, request))

    def send(self, shape: type[T], request: ApiRequest) -> Steps[T]:
        """One attempt."""
        try:
            reply = _read((yield from self._exchange(request)), shape)
        except ClientError as error:
            yield from self._note_connection(error if error.retry_after is not None and error.status != 429 else None)
            raise
        yield from self._note_connection(None)
        return reply

    def looking(self, shape: type[T], path: str) -> Callable[[int | None, int], Steps[T]]:
        """What `follow` needs to read this path."""
        return lambda after, wait: self.send(shape, ApiRequest("GET", path, query={"after": after}, wait=wait))

    def retrying(self, attempt: Callable[[], Steps[T]], deadline: float = inf) -> Steps[T]:
        """`deadline` is when the seat's time runs out, by `time.monotonic`."""
        left = 0 if deadline == inf else deadline - monotonic()
        usual = min(max(left, RETRY_SECONDS), MAX_RETRY_SECONDS)
        return retrying(attempt, usual if self._retry_seconds is None else self._retry_seconds, deadline)

    def game(self, name: str) -> Steps[Game]:
        if name not in self._games:
            known = yield from self.call(KnownRuleSet, ApiRequest("GET", route("/v1/rule-sets/{}", name)))
            insist(identify(known.rule_set) == (name if is_hash(name) else known.id), "The rules do not match their id")
            reviewed = review(known.rule_set)
            insist(reviewed.valid, "The rules are not valid")
            self._games[name] = reviewed.game()
        return self._games[name]

    def _exchange(self, request: ApiRequest) -> Steps[Response]:
        wait, slack = request.wait, request.slack
        if wait and self._on_connection:
            # Once the connection is lost, a prompt reply shows soonest that it is back.
            wait, slack = min(wait, HEARTBEAT_SECONDS) if self._connected else 0, HEARTBEAT_SECONDS
        query = {name: value for name, value in {**request.query, "wait": wait or None}.items() if value is not None}
        headers = {name: _header(name, value) for name, value in {**self._headers, **request.headers}.items()}
        content = None
        if request.body is not None:
            headers["Content-Type"], content = "application/json", json.encode(request.body)
        try:
            response: Response = yield Send(
                request.method, self.url + request.path, query, headers, content, wait + slack
            )
        except ConnectionError as error:
            raise ClientError("unreachable", f"{self.url} does not answer: {error}", retry_after=0) from error
        return response

    def _note_connection(self, lost_by: ClientError | None) -> Steps[None]:
        was_connected, self._connected = self._connected, lost_by is None
        if self._on_connection and was_connected != self._connected:
            yield Call(self._on_connection, (self._connected, lost_by))


def route(template: str, *values: str) -> str:
    return template.format(*(quote(value, safe="") for value in values))


def bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


def _header(name: str, value: str) -> str:
    """A key that was read from a file may end in a newline. The value is a secret, so no error shows it."""
    if not (value := value.strip()).isascii() or not value.isprintable():
        raise ClientError("malformed", f"{name} has a character that a header cannot hold", name)
    return value


def _read(response: Response, shape: type[T]) -> T:
    status = response.status
    retry_after = seconds_until(response.retry_after) if status in TEMPORARY else None
    try:
        if 200 <= status < 300:
            return json.decode(b"null" if status == 204 else response.content, type=shape)
        refusal = json.decode(response.content, type=_Refusal)
    except (MsgspecError, UnicodeDecodeError):
        code = "bad-reply" if retry_after is None else "unreachable"
        refusal = _Refusal(code, f"The reply has the status {status} and is not from rpsls")
    raise ClientError(refusal.code, refusal.detail, refusal.field, status, refusal.findings, retry_after)
