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
    host: Annotated[str, about("The address to listen on. 0.0.0.0 takes connections from other machines.")] = (
        "127.0.0.1"
    )
    port: Annotated[int, Meta(ge=0, le=65535), about("The TCP port. 0 takes a free one and prints the address.")] = 8000
    workers: Annotated[Count, about("How many server processes share the port. One for each core is best.")] = 1

    redis_url: Annotated[
        str, about("Your Redis, as a redis://, rediss:// or unix:// URL. Without it, the server starts a private one.")
    ] = ""
    data_dir: Annotated[
        str, about("The folder for the private Redis's data. By default rpsls in your user's data folder.")
    ] = ""
    redis_mode: Annotated[
        Literal["standalone", "sentinel", "cluster"],
        about("Whether the Redis URL leads to one server, to a sentinel or to a node of a cluster."),
    ] = "standalone"
    redis_nodes: Annotated[
        str, about("Other sentinels or cluster nodes to ask when the URL's is down, as host:port,host:port.")
    ] = ""
    sentinel_service: Annotated[str, about("The name under which the sentinels know the primary.")] = "mymaster"
    sentinel_username: Annotated[
        str, about("The ACL user for logging in to the sentinels, if it is not the default one.")
    ] = ""
    sentinel_password: Annotated[
        str, about("The password for logging in to the sentinels. The data nodes' password goes in the URL.")
    ] = ""
    min_replicas: Annotated[
        Annotated[int, Meta(ge=0)] | None,
        about("How many Redis replicas must confirm a write. By default all that keep up, and one if it has any."),
    ] = None
    memory_mb: Annotated[
        Count, about("How many MiB the private Redis may fill, or clients may keep in a Redis that gives no maxmemory.")
    ] = 1024
    keep_seconds: Annotated[
        Count, about("How long a match, a tournament or a host's event can still be read after it has ended.")
    ] = 7 * 24 * 3600
    rule_set_quota_mb: Annotated[
        int, Meta(ge=0), about("How many MiB of Redis all stored rule sets may fill together.")
    ] = 256

    rate_limit: Annotated[
        Switch, about("Whether each client is held to its limits on creates, stores, analyses, watchers and memory.")
    ] = "on"
    creates_per_minute: Annotated[
        Count, about("How many matches, rematches, places in pools and tournaments one client may create in a minute.")
    ] = 300
    stores_per_minute: Annotated[Count, about("How many rule sets one client may store in a minute.")] = 60
    analyses_per_minute: Annotated[
        Count, about("How many requests that need heavy work, such as imports, one client may make in a minute.")
    ] = 120
    watchers_per_client: Annotated[
        Count, about("How many streams and long polls one client may have open in a process, besides its seats' own.")
    ] = 1000
    max_watchers: Annotated[
        Count,
        about("How many streams and long polls all clients may have open in a process, besides their seats' own."),
    ] = 10_000
    trusted_proxies: Annotated[
        str, about("The addresses or networks of proxies whose X-Forwarded-For is believed, separated by commas.")
    ] = ""
    api_keys: Annotated[
        str, about("Secrets, separated by commas. If any are set, creating, storing and hosting need one as X-API-Key.")
    ] = ""
    hosts: Annotated[
        str, about("ID:KEY pairs, separated by commas. If any are set, only those keys host. An id's first is current.")
    ] = ""
    signing_keys: Annotated[
        str,
        about("A PEM file of keys for receipts, of which the first signs. Without it, one is made and kept in Redis."),
    ] = ""
    cors_origins: Annotated[
        str, about("The origins whose web pages may call the API, separated by commas. * allows any.")
    ] = "*"
    webhook_origins: Annotated[
        str,
        about("The origins that hosts' webhooks may be sent to, separated by commas. With none, webhooks are refused."),
    ] = ""
    webhook_proxy: Annotated[
        str, about("An http:// or https:// proxy to send webhooks through. Variables such as HTTP_PROXY are ignored.")
    ] = ""
    body_seconds: Annotated[
        float, Meta(gt=0), about("How long a request's body may take to arrive. Its headers may take twice as long.")
    ] = 20

    work_processes: Annotated[Count, about("How many processes each server process starts for heavy work.")] = 1
    work_queue: Annotated[
        int,
        Meta(ge=0),
        about("How many pieces of heavy work may wait in each server process. Any more are refused as busy."),
    ] = 8
    work_seconds: Annotated[
        float, Meta(gt=0), about("How long one analysis may run. A report then leaves out the parts that are not done.")
    ] = 10

    access_log: Annotated[
        Switch, about("Whether every request gets a line in the log. Errors are logged either way.")
    ] = "on"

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
        if not re.fullmatch(r"(https?://([^\s/@]+@)?(\[[0-9a-fA-F:]+\]|[\w.-]+)(:[0-9]{1,5})?/?)?", self.webhook_proxy):
            raise Malformed(f"{variable('webhook_proxy')}: Expected a URL such as http://proxy:3128", "webhook_proxy")
        self.host_keys()

    def host_keys(self) -> dict[str, list[str]]:
        """Each listed host's keys, by its id."""
        owners: dict[str, str] = {}
        # A pair is named by its position, since it holds a secret.
        for position, pair in enumerate(split(self.hosts), 1):
            host, _, key = pair.partition(":")
            if not re.fullmatch(r"[\w-]{1,64}:[\w-]{22,128}", pair, re.ASCII):
                cause = "is not ID:KEY, which are 1 to 64 and 22 to 128 characters of A-Z, a-z, 0-9, _ and -"
                raise Malformed(f"{variable('hosts')}: Pair {position} {cause}", "hosts")
            if owners.setdefault(key, host) != host:
                raise Malformed(f"{variable('hosts')}: Pair {position} has another host's key", "hosts")
        return {host: [key for key in owners if owners[key] == host] for host in owners.values()}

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
