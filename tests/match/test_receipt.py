"""Key files as operators make them, and receipts that were damaged on their way."""

from random import Random

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519

from rpsls.match.receipt import BadReceipt, Claims, SignedSeat, UnknownKey, signed_claims
from rpsls.match.scoring import Result
from rpsls.match.seats import BySeat
from rpsls.match.signing import SigningKeys
from rpsls.match.terms import StatedTerms
from tests.signing import PEM, private_pem, public_pem

FIRST, SECOND = ec.generate_private_key(ec.SECP256R1()), ec.generate_private_key(ec.SECP256R1())
PARAMETERS = b"-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n"
LOCKED = FIRST.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.BestAvailableEncryption(b"secret"))

SEATS = BySeat(SignedSeat("ann", "Åsa", 2), SignedSeat(None, None, 0))
TERMS = StatedTerms(3, 60, 60, 100, None)
CLAIMS = Claims("id", "public", "rules", TERMS, {}, None, None, Result("a", "score"), None, SEATS, 2, "digest")


@pytest.mark.parametrize(
    "pem",
    [
        private_pem(FIRST) + private_pem(SECOND),
        private_pem(FIRST) + public_pem(SECOND) + public_pem(FIRST),
        PARAMETERS + private_pem(FIRST, serialization.PrivateFormat.TraditionalOpenSSL) + private_pem(SECOND),
        b"\xef\xbb\xbf# this year\r\n" + (private_pem(FIRST) + b"\n" + public_pem(SECOND)).replace(b"\n", b"\r\n"),
    ],
    ids=["private", "public and repeated", "openssl ecparam", "saved on Windows"],
)
def test_first_key_signs_and_all_are_published(pem):
    keys, first, second = SigningKeys(pem), SigningKeys(private_pem(FIRST)), SigningKeys(private_pem(SECOND))
    assert keys.public.keys == first.public.keys + second.public.keys
    assert signed_claims(keys.sign(CLAIMS), first.public) == signed_claims(second.sign(CLAIMS), keys.public) == CLAIMS
    with pytest.raises(UnknownKey):
        signed_claims(keys.sign(CLAIMS), second.public)


@pytest.mark.parametrize(
    ("pem", "cause"),
    [
        (b"", "in PEM"),
        (b'{"keys": []}', "in PEM"),
        (private_pem(FIRST)[:-40] + private_pem(SECOND), "whole keys"),
        (private_pem(FIRST) + private_pem(SECOND)[:-10], "whole keys"),
        (private_pem(FIRST) + private_pem(SECOND)[:15], "whole keys"),
        (public_pem(FIRST), "must be a private key"),
        (LOCKED, "key 1 is not"),
        (private_pem(FIRST) + private_pem(ec.generate_private_key(ec.SECP384R1())), "key 2 is not"),
        (private_pem(ed25519.Ed25519PrivateKey.generate()), "key 1 is not"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_file_names_its_cause(pem, cause):
    with pytest.raises(ValueError, match=cause):
        SigningKeys(pem)


def test_damaged_receipt_never_gives_other_claims():
    keys, chance = SigningKeys(private_pem(FIRST)), Random(1)
    receipt = keys.sign(CLAIMS)
    # Some bits of the last character are only padding.
    places = range(len(receipt) - 1)
    changed = [receipt[:at] + chance.choice("A0_.é ".replace(receipt[at], "")) + receipt[at + 1 :] for at in places]
    for damaged in *changed, *(receipt[:at] for at in places), "W10.e30.", "bnVsbA.e30.", "WyJhbGciXQ.e30.":
        with pytest.raises(BadReceipt):
            signed_claims(damaged, keys.public)
