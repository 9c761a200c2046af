"""Signing finished matches, and publishing the keys that check them."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from msgspec import json
from msgspec.structs import replace

from rpsls.match.receipt import Claims, PublicKeys, Receipt
from rpsls.match.refusals import WrongPhase
from rpsls.match.rounds import Round
from rpsls.match.signing import SigningKeys, new_key
from rpsls.match.view import MatchView
from rpsls.problems import Malformed
from rpsls.services.play.matches import Matches
from rpsls.services.runtime.access import Caller
from rpsls.settings import Settings, variable
from rpsls.store.hosting.stored_events import DetachedReceipt
from rpsls.store.matches.signing_key import signing_key
from rpsls.store.matches.snapshot import Snapshot
from rpsls.store.redis.database import Database

_parsed = lru_cache(maxsize=1)(SigningKeys)


class Receipts:
    """A receipt is signed each time that it is asked for, so a match that nobody asks about costs nothing."""

    def __init__(self, settings: Settings, database: Database, matches: Matches) -> None:
        self._database, self._matches = database, matches
        self._from_file = read_key_file(settings)

    async def get(self, match_id: str, caller: Caller) -> Receipt:
        seen = await self._matches.get(match_id)
        if not seen.match.result:
            raise WrongPhase("A match has a receipt only once it has finished")
        return Receipt(await self.of(seen, await self._matches.rounds(seen.match, caller.id)))

    async def of(self, seen: Snapshot, rounds: Sequence[Round]) -> str:
        return (await self._keys()).sign(Claims.of(seen.view(), rounds))

    async def detached(self, seen: Snapshot, rounds: Sequence[Round]) -> DetachedReceipt:
        """A receipt to be stored, in a few bytes that name no player."""
        claims = Claims.of(seen.view(), rounds)
        header, payload, signature = (_from_base64(part) for part in (await self._keys()).sign(claims).split("."))
        return DetachedReceipt(header, signature, bytes.fromhex(claims.rounds_sha256), _short_digest(payload))

    async def attached(self, match: MatchView, detached: DetachedReceipt) -> str:
        """The receipt as it was signed. If the match has been rewritten since, it is signed again as it now is."""
        played = match.last_round.round if match.last_round else 0
        claims = replace(Claims.of(match, ()), rounds_played=played, rounds_sha256=detached.rounds_sha256.hex())
        payload = json.encode(claims)
        if _short_digest(payload) != detached.claims_digest:
            return (await self._keys()).sign(claims)
        parts = map(urlsafe_b64encode, (detached.header, payload, detached.signature))
        return b".".join(parts).replace(b"=", b"").decode()

    async def renamed(self, receipt: str, match: MatchView) -> str:
        """A receipt that this service stored, signed again with the players and the metadata that its match now has."""
        old, new = json.decode(_from_base64(receipt.split(".")[1]), type=Claims), Claims.of(match, ())
        claims = replace(old, seats=new.limited_to(old).seats, metadata=new.metadata)
        return (await self._keys()).sign(claims)

    async def public_keys(self) -> PublicKeys:
        return (await self._keys()).public

    async def _keys(self) -> SigningKeys:
        # Redis is asked every time. If it has lost the key, other servers already use a new one.
        return self._from_file or _parsed(await signing_key(self._database, new_key))


def _from_base64(part: str) -> bytes:
    return urlsafe_b64decode(f"{part}==")


def _short_digest(payload: bytes) -> bytes:
    return sha256(payload).digest()[:8]


def read_key_file(settings: Settings) -> SigningKeys | None:
    try:
        return SigningKeys(Path(settings.signing_keys).read_bytes()) if settings.signing_keys else None
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise Malformed(f"{variable('signing_keys')}: {settings.signing_keys}: {cause}", "signing_keys") from None
