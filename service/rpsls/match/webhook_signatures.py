"""Signing webhooks and checking them, by the scheme of https://www.standardwebhooks.com."""

import hmac
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping

PREFIX = "whsec_"
# A copy of a webhook that is sent again later than this is refused.
TOLERANCE_SECONDS = 300


def signed_headers(secrets: Iterable[str], message_id: str, now: float, body: bytes) -> dict[str, str]:
    """There is a signature for each secret, so a receiver may know any one of them."""
    timestamp = str(int(now))
    signatures = " ".join(_signature(secret, message_id, timestamp, body) for secret in secrets)
    return {"webhook-id": message_id, "webhook-timestamp": timestamp, "webhook-signature": signatures}


def fault(secret: str, headers: Mapping[str, str], now: float, body: bytes) -> str | None:
    """Why this is not a recent webhook that was signed with this secret, if it is not."""
    given = {name.lower(): value for name, value in headers.items()}
    message_id, timestamp, signatures = (given.get(f"webhook-{name}") for name in ("id", "timestamp", "signature"))
    if not (message_id and timestamp and signatures):
        return "The webhook lacks one of the headers webhook-id, webhook-timestamp and webhook-signature"
    expected = _signature(secret, message_id, timestamp, body)
    if not any(each.isascii() and hmac.compare_digest(each, expected) for each in signatures.split()):
        return "The webhook was not signed for this host, or its body is not exactly as it was sent"
    if abs(now - int(timestamp)) > TOLERANCE_SECONDS:
        return f"The webhook's time is more than {TOLERANCE_SECONDS} seconds from this machine's"
    return None


def _signature(secret: str, message_id: str, timestamp: str, body: bytes) -> str:
    mac = hmac.digest(b64decode(secret.removeprefix(PREFIX)), f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return f"v1,{b64encode(mac).decode()}"
