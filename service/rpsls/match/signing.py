"""The keys with which a server signs receipts."""

import re

from cryptography.exceptions import UnsupportedAlgorithm
from joserfc import jws
from joserfc.errors import JoseError
from joserfc.jwk import ECKey
from msgspec import convert, json

from rpsls.match.receipt import ALGORITHM, Claims, PublicKey, PublicKeys

CURVE = "P-256"

_PEM_KEY = re.compile(rb"-----BEGIN ([A-Z ]+ KEY)-----.*?-----END \1-----", re.DOTALL)
_PEM_BORDER = re.compile(rb"-----(?:BEGIN|END) (?!EC PARAMETERS)")


class SigningKeys:
    """Keys in PEM, one after another. The first signs and all are published, so the others may be public halves."""

    def __init__(self, pem: bytes) -> None:
        blocks = [found[0] for found in _PEM_KEY.finditer(pem)]
        if not blocks or len(_PEM_BORDER.findall(pem)) != 2 * len(blocks):
            raise ValueError("it must hold whole keys in PEM, each from its BEGIN line to its END line")
        keys = [_read_key(block, number) for number, block in enumerate(blocks, 1)]
        if not keys[0].is_private:
            raise ValueError("key 1 signs, so it must be a private key")
        self._signer = keys[0]
        # Some libraries refuse a set in which two keys have one id.
        public = {convert(key.as_dict(private=False, kid=key.thumbprint()), PublicKey): None for key in keys}
        self.public = PublicKeys(tuple(public))

    def sign(self, claims: Claims) -> str:
        header = {"alg": ALGORITHM, "typ": "JWT", "kid": self.public.keys[0].kid}
        return jws.serialize_compact(header, json.encode(claims), self._signer, [ALGORITHM])


def new_key() -> bytes:
    return ECKey.generate_key(CURVE).as_pem(private=True)


def _read_key(block: bytes, number: int) -> ECKey:
    try:
        key = ECKey.import_key(block)
        if key.curve_name == CURVE:
            return key
    except (JoseError, UnsupportedAlgorithm, KeyError, TypeError, ValueError):
        pass
    raise ValueError(f"key {number} is not an elliptic-curve key on {CURVE} with no password")
