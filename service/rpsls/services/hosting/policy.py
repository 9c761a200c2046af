"""What a host may ask of any match that it makes, directly, from a pool or in a tournament."""

from typing import Annotated

from httpx import URL, InvalidURL
from msgspec import Meta

from rpsls.match.credentials import Keyring
from rpsls.match.hosting import Hosting, MatchEvent, NoShow
from rpsls.problems import Malformed, Problem
from rpsls.services.hosting.hosts import Hosts
from rpsls.services.play.lobby import MatchRequest
from rpsls.services.runtime.access import Caller
from rpsls.settings import Settings, split
from rpsls.text import matching

MAX_METADATA_BYTES = 2 << 10

HostId = Annotated[str, matching("[A-Za-z0-9_.:@|-]{1,128}", "1 to 128 characters of A-Z, a-z, 0-9 and _.:@|-")]
"""A name that a host gives to a player or a pool."""
RequestKey = Annotated[str, matching("[!-~]{1,128}", "1 to 128 visible ASCII characters")]
Metadata = Annotated[dict[str, str], Meta(max_length=16, description="Shown with the match and signed. At most 2 KiB.")]


class WebhookNotAllowed(Problem):
    """This server does not send webhooks to that origin."""

    status = 422
    code = "webhook-not-allowed"


class HostingRequest(MatchRequest, frozen=True, kw_only=True):
    no_show: Annotated[NoShow, Meta(description="With forfeit, the default, a seat that never plays loses.")] | None = (
        None
    )
    rematch: Annotated[bool, Meta(description="Whether the players may have a rematch. Default: no.")] | None = None
    notify: (
        Annotated[list[MatchEvent], Meta(max_length=3, description="Events wanted. match.finished always comes.")]
        | None
    ) = None
    webhook: Annotated[str, Meta(max_length=2048, description="A URL that is sent each event as a POST.")] | None = None


class HostingPolicy:
    """What the operator lets hosts ask for."""

    def __init__(self, settings: Settings, hosts: Hosts) -> None:
        self._hosts = hosts
        self.origins = set(map(origin, split(settings.webhook_origins)))
        self.webhook_proxy = settings.webhook_proxy or None

    async def hosting(
        self, keyring: Keyring, request: HostingRequest, caller: Caller, metadata: Metadata | None = None
    ) -> Hosting:
        pairs = tuple((metadata or {}).items())
        if sum(len(text.encode()) for pair in pairs for text in pair) > MAX_METADATA_BYTES:
            raise Malformed(f"metadata: Its names and values may have {MAX_METADATA_BYTES:,} bytes in all", "metadata")
        if request.webhook is not None and not self.allows(request.webhook):
            raise WebhookNotAllowed("A webhook must be a URL at an origin in RPSLS_WEBHOOK_ORIGINS", "webhook")
        if request.webhook:
            await self._hosts.prepare_webhooks(keyring, caller)
        return Hosting(
            host=keyring.host,
            metadata=pairs,
            no_show=request.no_show or "forfeit",
            rematch=bool(request.rematch),
            notify=tuple(sorted({*(request.notify or ()), "match.finished"})),
            webhook=request.webhook,
            api_key=(caller.id if caller.has_key else "") if request.rematch else None,
        )

    def allows(self, webhook: str) -> bool:
        try:
            return origin(webhook) in self.origins
        except (InvalidURL, UnicodeError):
            return False


def origin(address: str) -> tuple[str, bytes, int | None]:
    """By the parser that will send the request, so that the two cannot disagree."""
    url = URL(address)
    return url.scheme, url.raw_host, url.port
