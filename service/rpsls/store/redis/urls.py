"""Reading a Redis URL, as hosting services and other programs write them."""

import re
from typing import Any

from redis.asyncio.connection import Connection, parse_url
from redis.exceptions import RedisError

from rpsls.problems import Malformed

# These say how some other program wants its replies, its pool or its retries. A URL is often shared with one.
IGNORED = {
    "decode_responses",
    "encoding",
    "encoding_errors",
    "health_check_interval",
    "legacy_responses",
    "max_connections",
    "retry_on_error",
    "retry_on_timeout",
    "timeout",
}
# Callers set their own time limits. `driver_info` would add a round trip to each new connection.
FIXED = {"socket_timeout": None, "protocol": 2, "driver_info": None}


def connection_options(url: str) -> dict[str, Any]:
    """The arguments of a redis-py connection, with its `connection_class`."""
    try:
        given = parse_url(re.sub(r"(?i)^valkey", "redis", url.strip()))
        options: dict[str, Any] = {name: value for name, value in given.items() if name not in IGNORED} | FIXED
        if "ssl_cert_reqs" in options:
            options["ssl_cert_reqs"] = options["ssl_cert_reqs"].lower().removeprefix("cert_")
        kind = options.pop("connection_class", Connection)
        kind(**options)
    except (TypeError, ValueError, RedisError):
        # The library's own message may quote a password.
        form = "redis[s]://user:password@host:port/db or unix://path"
        cause = (
            f"Write {form}, with the password percent-encoded, no unknown option, and ssl_ options only on rediss://"
        )
        raise Malformed(cause, "redis_url") from None
    return options | {"connection_class": kind}
