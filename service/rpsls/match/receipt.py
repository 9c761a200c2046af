"""Receipts: what a server signs of a finished match, and the check of its signature.

A receipt is a JWT. The JOSE library is slow to load, so it is imported only when a receipt is checked.
"""

from collections.abc import Sequence
from hashlib import sha256
from typing import Annotated, Literal

from msgspec import DecodeError, Meta, Struct, convert, json, to_builtins
from msgspec.structs import replace

from rpsls.match.rounds import Round
from rpsls.match.scoring import Result
from rpsls.match.seats import BySeat
from rpsls.match.terms import StatedTerms
from rpsls.match.transcript import ClaimedMatch, ClaimedRound
from rpsls.match.view import MatchView, Time

ALGORITHM = "ES256"
PUBLIC = "public"
"""The audience of a match with no host."""


class BadReceipt(ValueError):
    """The receipt cannot be read, or was changed after it was signed."""


class UnknownKey(BadReceipt):
    """The receipt names a key that is not among those given."""


class Receipt(Struct, frozen=True):
    """The server's signature on a finished match."""

    receipt: Annotated[str, Meta(description="A JWT signed with ES256, by a key in /.well-known/jwks.json.")]


class PublicKey(Struct, frozen=True):
    """A JSON Web Key that checks receipts."""

    kty: Literal["EC"]
    crv: Literal["P-256"]
    x: str
    y: str
    kid: Annotated[str, Meta(description="The key's RFC 7638 thumbprint, which a receipt's header names.")]
    alg: str = ALGORITHM
    use: str = "sig"


class PublicKeys(Struct, frozen=True):
    """A JSON Web Key Set."""

    keys: tuple[PublicKey, ...]


NO_KEYS = PublicKeys(())


class _Header(Struct):
    kid: str


class SignedSeat(Struct, frozen=True):
    player: str | None
    name: str | None
    score: int
    total: float | None = None
    """None in a receipt from before release 2.0.0."""


class Claims(Struct, frozen=True):
    """A receipt's payload. `sub` is the match's id, and `aud` is its host's id or `public`."""

    sub: str
    aud: str
    rule_set_id: str
    terms: StatedTerms
    metadata: dict[str, str] | None
    tournament: str | None
    rematch_of: str | None
    result: Result | None
    finished_at: Time | None
    seats: BySeat[SignedSeat]
    rounds_played: int
    rounds_sha256: str
    opponent: str | None = None
    """The kind of bot in seat b."""

    @classmethod
    def of(cls, match: MatchView | ClaimedMatch, rounds: Sequence[Round | ClaimedRound]) -> "Claims":
        a, b = (SignedSeat(seat.player, seat.name, seat.score, seat.total) for seat in (match.seats.a, match.seats.b))
        return cls(
            sub=match.id,
            aud=match.host or PUBLIC,
            rule_set_id=match.rule_set_id,
            terms=StatedTerms.shown_in(match),
            metadata=match.metadata,
            tournament=match.tournament,
            rematch_of=match.rematch_of,
            result=Result(match.result.outcome, match.result.reason) if match.result else None,
            finished_at=match.finished_at,
            seats=BySeat(a, b),
            rounds_played=len(rounds),
            rounds_sha256=rounds_sha256(rounds),
            opponent=match.opponent,
        )

    def limited_to(self, signed: "Claims") -> "Claims":
        """Without what that receipt does not cover. One from before release 2.0.0 has no totals, and names no bot."""
        if signed.seats.a.total is not None:
            return self
        a, b = replace(self.seats.a, total=None), replace(self.seats.b, total=None)
        return replace(self, seats=BySeat(a, b), opponent=None)


def rounds_sha256(rounds: Sequence[Round | ClaimedRound]) -> str:
    """The digest of one line for each round: seat a's commitment, a colon, and seat b's."""
    lines = "".join(f"{played.a.commitment}:{played.b.commitment}\n" for played in rounds)
    return sha256(lines.lower().encode()).hexdigest()


def signed_claims(receipt: str, keys: PublicKeys) -> Claims:
    """The claims of a receipt that one of these keys signed. A host must still check that `aud` is its own id."""
    from joserfc import jws
    from joserfc.errors import JoseError
    from joserfc.jwk import ECKey

    try:
        kid = convert(jws.extract_compact(receipt.encode()).headers(), _Header).kid
        key = next((ECKey.import_key(to_builtins(key)) for key in keys.keys if key.kid == kid), None)
        if key:
            return json.decode(jws.deserialize_compact(receipt, key, [ALGORITHM]).payload, type=Claims)
    except (JoseError, DecodeError, TypeError, ValueError) as error:
        raise BadReceipt("The receipt is damaged, or was changed after it was signed") from error
    raise UnknownKey("The receipt is not signed by any of the known keys")
