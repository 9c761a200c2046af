"""Match ids, tokens and invites.

All are derived from one random key per request. A client that sends its own key gets the same secrets when it asks
again, although only their digests are stored. A match's nonce sets them apart from an expired match's with the same id.
"""

from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256

from msgspec import Struct, json, to_builtins
from msgspec.structs import replace

from rpsls.match.seats import Seat
from rpsls.match.webhook_signatures import PREFIX


def digest(secret: str) -> str:
    """128 bits from which the secret cannot be recovered."""
    return sha256(secret.encode()).hexdigest()[:32]


def fingerprint(request: Struct, key: str) -> str:
    """Tells a repeat of a request from another request under the same key."""
    body = to_builtins(request)
    # Stored fingerprints outlast an upgrade, so a rule set's newer fields count only where they are given.
    for name in "out_of", "sides", "payoffs":
        if body.get("rule_set", {}).get(name, True) is None:
            del body["rule_set"][name]
    return digest(f"request:{key}:{json.encode(body).decode()}")[:16]


class Applicant(Struct, frozen=True, gc=False):
    """Somebody who asks for a seat."""

    key: str
    name: str | None
    fingerprint: str
    nonce: str = ""
    """Of the match that they are asking about."""

    @classmethod
    def asking(cls, request: Struct, key: str, name: str | None) -> "Applicant":
        return cls(key, name, fingerprint(request, key))

    @property
    def match_id(self) -> str:
        return digest(f"id:{self.key}")

    @property
    def invite(self) -> str:
        return digest(f"invite:{self.key}{self.nonce}")

    def token(self, match_id: str, seat: Seat) -> str:
        return digest(f"token:{self.key}:{match_id}:{seat}{self.nonce}")

    def under(self, nonce: str) -> "Applicant":
        return replace(self, nonce=nonce)


class HostKey(Struct, frozen=True, gc=False):
    """A host's secret, from which its matches' ids, their tokens and the secret for its webhooks derive."""

    key: str

    @property
    def webhook_secret(self) -> str:
        return PREFIX + b64encode(sha256(f"host:{self.key}:webhooks".encode()).digest()).decode()

    def token(self, source: str, seat: Seat) -> str:
        return self.derive(f"token:{source}:{seat}")

    def derive(self, purpose: str) -> str:
        """The same value each time, which nobody without the key can guess."""
        return digest(f"host:{self.key}:{purpose}")


class Keyring(Struct, frozen=True, gc=False):
    """The host that sent a request, and all of its keys."""

    host: str
    keys: tuple[HostKey, ...]
    """New matches are made under the first. The others still find what was made under them."""
    sent: HostKey

    @classmethod
    def of(cls, key: HostKey) -> "Keyring":
        """A host that the operator has not listed has one key, which gives it its id."""
        return cls(key.derive("id"), (key,), key)

    @property
    def current(self) -> HostKey:
        return self.keys[0]


def with_digest(wanted: str | None, secrets: Iterable[str]) -> str | None:
    return next((secret for secret in secrets if digest(secret) == wanted), None)
