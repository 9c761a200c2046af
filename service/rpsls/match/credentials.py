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


class Applicant(Struct, frozen=True, gc=False):
    """Somebody who asks for a seat."""

    key: str
    name: str | None
    fingerprint: str
    """Tells a repeat of their request from another request under the same key."""

    @classmethod
    def asking(cls, request: Struct, key: str, name: str | None) -> "Applicant":
        return cls(key, name, digest(f"request:{key}:{json.encode(request).decode()}")[:16])

    @property
    def match_id(self) -> str:
        return digest(f"id:{self.key}")

    @property
    def invite(self) -> str:
        return digest(f"invite:{self.key}")

    def token(self, match_id: str, seat: Seat) -> str:
        return digest(f"token:{self.key}:{match_id}:{seat}")
