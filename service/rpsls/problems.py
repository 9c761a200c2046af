"""The root of every error that a user can meet, and the errors that belong to no one part."""

from typing import ClassVar


class Problem(Exception):
    """A refusal. Each subclass declares its status and stable code, and its docstring is its title in the API."""

    status: ClassVar[int]
    code: ClassVar[str]

    def __init__(self, detail: str, field: str | None = None) -> None:
        super().__init__(detail)
        self.detail = detail
        self.field = field


class Malformed(Problem):
    """The request is malformed."""

    status = 400
    code = "malformed"


class TooLarge(Problem):
    """The input is larger than the limit."""

    status = 413
    code = "too-large"


class TryLater(Problem):
    """A temporary error, sent with Retry-After."""

    status = 503

    def __init__(self, detail: str, retry_after: int = 1) -> None:
        super().__init__(detail)
        self.retry_after = retry_after


class Busy(TryLater):
    """The server has as much work as it can queue."""

    code = "busy"
