"""Exception handlers. Every error leaves as an RFC 9457 problem document."""

import logging
from collections.abc import Sequence
from inspect import getdoc
from typing import Annotated, Any

from litestar import Request, Response
from litestar.exceptions import ClientException, MethodNotAllowedException, NotFoundException
from litestar.types import ExceptionHandlersMap
from msgspec import Meta, Struct

from rpsls.api.http.middleware import PROBLEM_CODE, REQUEST_ID
from rpsls.formats.read.options import Ambiguous, Choices, NotRead, Offer
from rpsls.problems import Malformed, Problem, TryLater
from rpsls.rules.findings import Finding
from rpsls.rules.review import InvalidRuleSet

PROBLEM_JSON = "application/problem+json"

log = logging.getLogger(__name__)

AnyRequest = Request[Any, Any, Any]


class NotFound(Problem):
    """There is no such route."""

    status = 404
    code = "not-found"


class MethodNotAllowed(Problem):
    """The route does not take this method."""

    status = 405
    code = "method-not-allowed"


class InternalError(Problem):
    """The server has a fault."""

    status = 500
    code = "internal-error"


class ProblemDetails(Struct, frozen=True):
    """An error, as in RFC 9457. Programs should read `code`, and show `detail` to people."""

    type: str
    title: str
    status: int
    code: Annotated[str, Meta(description="Stable. The examples are all that are known so far.")]
    detail: str
    field: Annotated[str, Meta(description="The field, parameter or header at fault.")] | None
    findings: Annotated[Sequence[Finding], Meta(description="Empty unless the code is invalid-rule-set.")]
    choices: Choices
    readings: Annotated[Sequence[Offer], Meta(description="For ambiguous-file, the ways to read it, best first.")]

    @classmethod
    def of(cls, problem: Problem) -> "ProblemDetails":
        findings = problem.findings if isinstance(problem, InvalidRuleSet) else ()
        choices = problem.choices if isinstance(problem, NotRead) else {}
        readings = problem.readings if isinstance(problem, Ambiguous) else ()
        kind, urn = problem.__class__, f"urn:rpsls:problem:{problem.code}"
        return cls(urn, title(kind), kind.status, kind.code, problem.detail, problem.field, findings, choices, readings)


def title(kind: type[Problem]) -> str:
    return (getdoc(kind) or "").partition("\n")[0]


def _problem(request: AnyRequest, problem: Problem) -> Response[ProblemDetails]:
    request.scope["state"][PROBLEM_CODE] = problem.code
    response = Response(ProblemDetails.of(problem), status_code=problem.status, media_type=PROBLEM_JSON)
    if isinstance(problem, TryLater):
        response.set_header("retry-after", str(problem.retry_after))
    if problem.status == 401:
        response.set_header("www-authenticate", "Bearer")
    if problem.status == 415:
        response.set_header("accept-encoding", "identity")
    return response


def _not_found(request: AnyRequest, _: NotFoundException) -> Response[ProblemDetails]:
    return _problem(request, NotFound("Nothing is at this path. /docs lists the routes"))


def _wrong_method(request: AnyRequest, error: MethodNotAllowedException) -> Response[ProblemDetails]:
    methods = (error.headers or {})["allow"].replace("GET", "GET, HEAD").split(", ")
    allowed = ", ".join(method for method in sorted(methods) if method != "OPTIONS")
    response = _problem(request, MethodNotAllowed(f"This route takes {allowed}"))
    response.set_header("allow", allowed)
    return response


def _malformed(request: AnyRequest, error: ClientException) -> Response[ProblemDetails]:
    return _problem(request, Malformed(error.detail))


def _internal_error(request: AnyRequest, error: Exception) -> Response[ProblemDetails]:
    request_id = request.scope["state"][REQUEST_ID]
    log.error("A request failed", exc_info=error, extra={"request_id": request_id})
    return _problem(request, InternalError(f"The server's log has it under {request_id}"))


EXCEPTION_HANDLERS: ExceptionHandlersMap = {
    Problem: _problem,
    NotFoundException: _not_found,
    MethodNotAllowedException: _wrong_method,
    ClientException: _malformed,
    Exception: _internal_error,
}
