"""Everything an operator can set. Each setting is a flag of `rpsls serve` and a variable: `--port` is RPSLS_PORT."""

import re
from collections.abc import Mapping
from ipaddress import ip_network
from typing import Annotated, Literal

from msgspec import Meta, Struct, ValidationError, convert
from msgspec.structs import fields

from rpsls.problems import Malformed

Switch = Literal["on", "off"]
Count = Annotated[int, Meta(ge=1)]


def about(description: str) -> Meta:
    return Meta(description=description)


class Settings(Struct, frozen=True, kw_only=True):
    host: Annotated[str, about("The address to listen on.")] = "127.0.0.1"
    port: Annotated[int, Meta(ge=1, le=65535), about("The port to listen on.")] = 8000
    workers: Annotated[Count, about("Server processes.")] = 1

    redis_url: Annotated[str, about("redis://, rediss:// or unix://. Without it, a private Redis is started.")] = ""
    data_dir: Annotated[str, about("Where the private Redis keeps its data. Default: your data folder.")] = ""
    redis_mode: Annotated[Literal["standalone", "sentinel", "cluster"], about("How Redis is run.")] = "standalone"
    redis_nodes: Annotated[str, about("More sentinels or cluster nodes to ask, as host:port,host:port.")] = ""
    sentinel_service: Annotated[str, about("The name under which the sentinels know the primary.")] = "mymaster"
    sentinel_username: Annotated[str, about("The sentinels' own ACL user, if not the default one.")] = ""
    sentinel_password: Annotated[str, about("The sentinels' own password.")] = ""
    min_replicas: Annotated[int, Meta(ge=0), about("Redis replicas that must hold a write before it counts.")] = 0
    keep_seconds: Annotated[Count, about("How long a match is kept past its end or its deadline.")] = 7 * 24 * 3600
    rule_set_quota_mb: Annotated[int, Meta(ge=0), about("MiB of Redis that stored rule sets may fill.")] = 256

    rate_limit: Annotated[Switch, about("The four limits for each client, which follow.")] = "on"
    creates_per_minute: Annotated[Count, about("Matches that a client may create.")] = 300
    stores_per_minute: Annotated[Count, about("Rule sets that a client may store.")] = 60
    analyses_per_minute: Annotated[Count, about("Heavy analyses that a client may ask for.")] = 120
    watchers_per_client: Annotated[Count, about("Streams and held requests without a token, in one process.")] = 1000
    max_watchers: Annotated[Count, about("The same for all clients together.")] = 10_000
    trusted_proxies: Annotated[str, about("Addresses or networks whose X-Forwarded-For is believed, with commas.")] = ""
    api_keys: Annotated[str, about("Keys, with commas. If any are set, creating and storing need one.")] = ""
    signing_keys: Annotated[str, about("A PEM file of keys that sign receipts. Default: one key, kept in Redis.")] = ""
    cors_origins: Annotated[str, about("Origins whose pages may call the API, with commas.")] = "*"
    webhook_origins: Annotated[str, about("Origins that hosts' webhooks may be sent to, with commas.")] = ""
    body_seconds: Annotated[float, Meta(gt=0), about("Time allowed for a request's body to arrive.")] = 20

    work_processes: Annotated[Count, about("Processes for heavy analysis, for each server process.")] = 1
    work_queue: Annotated[int, Meta(ge=0), about("Heavy analyses that may wait for one of them.")] = 8
    work_seconds: Annotated[float, Meta(gt=0), about("The time budget of one analysis.")] = 10

    access_log: Annotated[Switch, about("A log line for every request.")] = "on"

    def __post_init__(self) -> None:
        # A slip in either list would otherwise match nothing, in silence.
        for proxy in split(self.trusted_proxies):
            try:
                ip_network(proxy)
            except ValueError as error:
                raise Malformed(f"{variable('trusted_proxies')}: {error}", "trusted_proxies") from None
        for origin in split(self.cors_origins):
            if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[^/A-Z]+", origin):
                cause = f"{origin} is not an origin, such as https://example.com, in lower case and with no path"
                raise Malformed(f"{variable('cors_origins')}: {cause}", "cors_origins")
        for origin in split(self.webhook_origins):
            if not re.fullmatch(r"https?://(\[[0-9a-f:]+\]|[a-z0-9_.-]+)(:[0-9]{1,5})?", origin):
                cause = f"{origin} is not an origin, such as https://example.com, in lower case and with no path"
                raise Malformed(f"{variable('webhook_origins')}: {cause}", "webhook_origins")

    @classmethod
    def read(cls, environment: Mapping[str, str]) -> "Settings":
        values = {}
        for field in fields(cls):
            if text := environment.get(variable(field.name)):
                try:
                    values[field.name] = convert(text, field.type, strict=False)
                except ValidationError as error:
                    raise Malformed(f"{variable(field.name)}: {error}", field.name) from None
        return cls(**values)


def variable(setting: str) -> str:
    return f"RPSLS_{setting.upper()}"


def split(setting: str) -> list[str]:
    """The items of a setting that takes several."""
    return setting.replace(",", " ").split()
