"""The one error that the client raises."""

from collections.abc import Sequence

from rpsls.problems import Problem
from rpsls.rules.findings import Finding


class ClientError(Problem):
    """A refusal by the server, or by the client itself.

    `code` is the server's, or one of `verification-failed`, `unreachable`, `bad-reply`, `move-pending` and
    `unreadable-seat`. `retry_after` is None if trying again would not help.
    """

    # The server chooses these, so they vary by instance and not by class.
    code: str  # type: ignore[misc]
    status: int | None  # type: ignore[misc, assignment]

    def __init__(
        self,
        code: str,
        detail: str,
        field: str | None = None,
        status: int | None = None,
        findings: Sequence[Finding] = (),
        retry_after: float | None = None,
    ) -> None:
        super().__init__(detail, field)
        self.code, self.status, self.findings, self.retry_after = code, status, findings, retry_after

    def __reduce__(self) -> tuple[object, ...]:
        # A pool of bot processes sends its errors back by pickle, which otherwise passes the detail alone.
        return ClientError, (self.code, self.detail), vars(self)


def unverified(detail: str) -> ClientError:
    return ClientError("verification-failed", detail)


def insist(truth: object, detail: str) -> None:
    if not truth:
        raise unverified(detail)
