"""What the service needs of a Redis. Each new connection is tried for it, so that a lack is named before it matters."""

import re
from typing import Any, NamedTuple

from redis.exceptions import NoPermissionError, ResponseError

OLDEST_VERSION = 7
TOO_OLD = f"rpsls needs Redis {OLDEST_VERSION}.0 or later, or Valkey"
# How Redis and the services built on it refuse a command for good, and not just for now.
FORBIDDEN = re.compile(r"unknown command|not allowed|not supported|unsupported|disabled", re.IGNORECASE)
NAME = "rpsls:trial"


class Unsuitable(Exception):
    """This Redis cannot serve until its operator changes something."""


class Trial(NamedTuple):
    command: tuple[str | int, ...]
    if_refused: str

    def judge(self, answer: Any) -> None:
        if not isinstance(answer, ResponseError):
            return
        # Before 7.0, a script's first line of flags is a syntax error.
        if "unexpected symbol near '#'" in str(answer):
            raise Unsuitable(f"it is too old, as {TOO_OLD}")
        if isinstance(answer, NoPermissionError) or FORBIDDEN.search(str(answer)):
            raise Unsuitable(self.if_refused)


NO_CHANNELS = "it does not let this user publish and subscribe, so give the user &rpsls:* and +@pubsub"
TRIALS = [
    Trial(
        ("EXISTS", NAME),
        "it does not let this user read keys, so give the user ~rpsls:* or, if it is a sentinel, set --redis-mode",
    ),
    # It names a key, since some managed services refuse a script that has none.
    Trial(
        ("EVAL", "#!lua flags=no-writes\nreturn", 1, NAME),
        "it does not run this user's scripts, so give the user +@scripting",
    ),
    Trial(("PUBLISH", NAME, ""), NO_CHANNELS),
    # Nobody publishes here, so no message can come among the answers.
    Trial(("SUBSCRIBE", f"{NAME}:silent"), NO_CHANNELS),
    Trial(("UNSUBSCRIBE", f"{NAME}:silent"), NO_CHANNELS),
]
WAIT_TRIAL = Trial(("WAIT", 0, 1), "it has replicas and does not allow WAIT, so allow it, or set --min-replicas 0")
