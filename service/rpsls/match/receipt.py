"""Receipts: what a server signs of a finished match, and the check of its signature.

A receipt is a JWT. The JOSE library is slow to load, so it is imported only when a receipt is checked.
"""

from collections.abc import Sequence
from hashlib import sha256
from typing import Annotated, Literal

from msgspec import DecodeError, Meta, Struct, convert, json, to_builtins

from rpsls.match.rounds import Round
from rpsls.match.seats import BySeat
from rpsls.match.terms import Result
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


class SignedTerms(Struct, frozen=True):
    best_of: int
    turn_seconds: int | None
    start_seconds: int | None
    max_rounds: int
    rounds: int | None


class SignedSeat(Struct, frozen=True):
    player: str | None
    name: str | None
    score: int


class Claims(Struct, frozen=True):
    """A receipt's payload. `sub` is the match's id, and `aud` is its host's id or `public`."""

    sub: str
    aud: str
    rule_set_id: str
    terms: SignedTerms
    metadata: dict[str, str] | None
    tournament: str | None
    rematch_of: str | None
    result: Result | None
    finished_at: Time | None
    seats: BySeat[SignedSeat]
    rounds_played: int
    rounds_sha256: str

    @classmethod
    def of(cls, match: MatchView | ClaimedMatch, rounds: Sequence[Round | ClaimedRound]) -> "Claims":
        return cls(
            sub=match.id,
            aud=match.host or PUBLIC,
            rule_set_id=match.rule_set_id,
            terms=SignedTerms(match.best_of, match.turn_seconds, match.start_seconds, match.max_rounds, match.rounds),
            metadata=match.metadata,
            tournament=match.tournament,
            rematch_of=match.rematch_of,
            result=Result(match.result.outcome, match.result.reason) if match.result else None,
            finished_at=match.finished_at,
            seats=BySeat(*(SignedSeat(seat.player, seat.name, seat.score) for seat in (match.seats.a, match.seats.b))),
            rounds_played=len(rounds),
            rounds_sha256=rounds_sha256(rounds),
        )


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
