"""What a route may return besides a plain struct, and how a problem becomes a reply."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from inspect import getdoc
from typing import Annotated, Generic, TypeVar

from msgspec import Meta, Struct, json

from rpsls.problems import Problem, TryLater
from rpsls.rules.findings import Finding
from rpsls.rules.review import InvalidRuleSet

JSON = "application/json"
PROBLEM_JSON = "application/problem+json"
EVENT_STREAM = "text/event-stream"

T = TypeVar("T")


class Content(Struct, frozen=True, gc=False):
    """Bytes as they are sent."""

    body: bytes
    media_type: str
    status: int = 200
    headers: Mapping[str, str] | None = None


class Created(Struct, Generic[T], frozen=True):
    """A 201."""

    value: T


class Events(Struct, frozen=True):
    """A stream of server-sent events, whose first is ready."""

    first: bytes
    rest: AsyncGenerator[bytes, None]
    status: int = 200


class ProblemDetails(Struct, frozen=True):
    """An error, as in RFC 9457. Programs should read `code`, and show `detail` to people."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    field: Annotated[str, Meta(description="The field, parameter or header at fault.")] | None
    findings: Annotated[Sequence[Finding], Meta(description="Empty unless the code is invalid-rule-set.")]


def content(reply: object) -> Content | Events:
    """What to send for what a route returned."""
    if type(reply) is Content or type(reply) is Events:
        return reply
    if type(reply) is Created:
        return Content(json.encode(reply.value), JSON, 201)
    return Content(b"", JSON, 204) if reply is None else Content(json.encode(reply), JSON)


def title(kind: type[Problem]) -> str:
    return (getdoc(kind) or "").partition("\n")[0]


def explain(problem: Problem, headers: Mapping[str, str] | None = None) -> Content:
    findings = problem.findings if isinstance(problem, InvalidRuleSet) else ()
    status, code = problem.status, problem.code
    details = ProblemDetails(
        f"urn:rpsls:problem:{code}", title(type(problem)), status, code, problem.detail, problem.field, findings
    )
    headers = dict(headers or {})
    if isinstance(problem, TryLater):
        headers["retry-after"] = str(problem.retry_after)
    if status == 401:
        headers["www-authenticate"] = "Bearer"
    return Content(json.encode(details), PROBLEM_JSON, status, headers)
