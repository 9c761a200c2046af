"""Match ids, tokens and invites.

All are derived from one random key per request. A client that sends its own key gets the same secrets when it asks
again, although only their digests are stored.
"""

from hashlib import sha256

from msgspec import Struct, json

from rpsls.match.seats import Seat


def digest(secret: str) -> str:
    """128 bits from which the secret cannot be recovered."""
    return sha256(secret.encode()).hexdigest()[:32]


def fingerprint(request: Struct, key: str) -> str:
    """Tells a repeat of a request from another request under the same key."""
    return digest(f"request:{key}:{json.encode(request).decode()}")[:16]


class Applicant(Struct, frozen=True, gc=False):
    """Somebody who asks for a seat."""

    key: str
    name: str | None
    fingerprint: str

    @classmethod
    def asking(cls, request: Struct, key: str, name: str | None) -> "Applicant":
        return cls(key, name, fingerprint(request, key))

    @property
    def match_id(self) -> str:
        return digest(f"id:{self.key}")

    @property
    def invite(self) -> str:
        return digest(f"invite:{self.key}")

    def token(self, match_id: str, seat: Seat) -> str:
        return digest(f"token:{self.key}:{match_id}:{seat}")


class HostKey(Struct, frozen=True, gc=False):
    """A host's one secret, from which its id, its matches' ids and their tokens derive."""

    key: str

    @property
    def host(self) -> str:
        return self.derive("id")

    def token(self, match_id: str, seat: Seat) -> str:
        return self.derive(f"token:{match_id}:{seat}")

    def derive(self, purpose: str) -> str:
        """The same value each time, which nobody without the key can guess."""
        return digest(f"host:{self.key}:{purpose}")
