"""The ways in which Redis can fail a request."""

from rpsls.problems import TryLater


class StoreUnavailable(TryLater):
    """Redis cannot be used just now. A write may or may not have been saved, and is safe to send again."""

    code = "store-unavailable"


class StoreFull(TryLater):
    """Redis is out of memory."""

    code = "store-full"

    def __init__(self, detail: str = "The server has no room for this just now", retry_after: int = 30) -> None:
        super().__init__(detail, retry_after)
