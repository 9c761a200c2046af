"""The log, as one JSON object a line on standard error, and the count of requests.

A request's line is built from an allow-list. It has no header, query, body or path, so it can hold no secret.
"""

import asyncio
import logging
import sys
from datetime import UTC, datetime
from functools import cache
from time import monotonic
from typing import Any

from msgspec import Struct, json
from prometheus_client import Histogram

from rpsls import metrics
from rpsls.api.operations import operation_of

# A whole id would let a reader of the log watch the match. This much is enough to follow one.
MATCH_PREFIX = 8
FLUSH_SECONDS = 0.05
# A key in a request's state.
HOST = "rpsls.host"

_encoder = json.Encoder()


class _Entry(Struct, gc=False, omit_defaults=True):
    time: datetime
    level: str
    message: str
    request_id: str | None = None
    client: str | None = None
    operation: str | None = None
    status: int | None = None
    code: str | None = None
    ms: float | None = None
    match: str | None = None
    host: str | None = None
    traceback: str | None = None


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = _Entry(datetime.now(UTC), record.levelname.lower(), record.getMessage())
        entry.request_id = getattr(record, "request_id", None)
        entry.host = getattr(record, "host", None)
        entry.traceback = self.formatException(record.exc_info) if record.exc_info else None
        return _encoder.encode(entry).decode()


LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": Formatter}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "INFO"},
}


class AccessLog:
    """Requests are logged in batches, and not through `logging`, which would cost more than most of them do."""

    def __init__(self, *, logged: bool) -> None:
        self._logged = logged
        self._entries: list[_Entry] = []

    def record(self, scope: Any, request_id: str, status: int, code: str | None, started: float) -> None:
        seconds = monotonic() - started
        routed = "route_handler" in scope and status != 405
        operation = operation_of(scope["route_handler"]).name if routed else "unknown"
        _histogram(operation, status).observe(seconds)
        if not self._logged:
            return
        if not self._entries:
            asyncio.get_running_loop().call_later(FLUSH_SECONDS, self.flush)
        address = scope["client"][0] if scope["client"] else ""
        match = scope["path_params"].get("id", "")[:MATCH_PREFIX] if routed else ""
        host = scope["state"].get(HOST)
        now, ms = datetime.now(UTC), int(seconds * 1e6) / 1e3
        self._entries.append(
            _Entry(now, "info", "request", request_id, address, operation, status, code, ms, match or None, host)
        )

    def flush(self) -> None:
        entries, self._entries = self._entries, []
        # A pipe keeps a write whole only up to 4 KiB, and other workers write to the same one.
        for start in range(0, len(entries), 10):
            sys.stderr.buffer.write(_encoder.encode_lines(entries[start : start + 10]))
            sys.stderr.buffer.flush()


@cache
def _histogram(operation: str, status: int) -> Histogram:
    return metrics.REQUESTS.labels(operation, status)
