"""What a client must never send, in any scenario."""

import re
from math import log2

from rpsls.conformance.proxy import Json, SeenRequest
from rpsls.match.seats import OTHER, Seat

MIN_BITS = 96
# A secret of 128 random bits falls short of these less than once in ten million times.
MIN_DISTINCT = 6
MIN_DIFFERING = 10
_ALPHABETS = {"[0-9]*": 10, "[0-9a-f]*|[0-9A-F]*": 16, ".*": 64}


class Violation(Exception):
    """Why the client fails."""


class Secrets:
    """The salts and idempotency keys that a client has used, each of which must be random and new."""

    def __init__(self) -> None:
        self._uses: dict[str, object] = {}

    def check(self, what: str, secret: str, use: object) -> None:
        if self._uses.get(secret) == use:
            return
        if secret in self._uses:
            raise Violation(f'It reused the {what} "{secret}"')
        letters = secret.replace("-", "")
        alphabet = next(size for pattern, size in _ALPHABETS.items() if re.fullmatch(pattern, letters, re.DOTALL))
        if len(letters) * log2(alphabet) < MIN_BITS or len(set(letters)) < MIN_DISTINCT:
            raise Violation(f'The {what} "{secret}" is weak: use 128 random bits')
        for earlier in self._uses:
            if len(earlier) == len(secret) and sum(map(str.__ne__, earlier, secret)) < MIN_DIFFERING:
                raise Violation(f'The {what} "{secret}" is weak: it is nearly the same as "{earlier}"')
        self._uses[secret] = use


class Audit:
    """Sees one match's requests, and the match as the client was shown it."""

    def __init__(self, seat: Seat, secrets: Secrets) -> None:
        self._seat, self._secrets = seat, secrets
        self._commitments: dict[int, object] = {}
        self._shown: dict[int, str] = {}
        self._revealed_under: dict[int, str] = {}

    def note_shown(self, match: Json) -> None:
        if theirs := match["seats"][OTHER[self._seat]]["commitment"]:
            self._shown[match["round"]] = theirs

    def check(self, request: SeenRequest) -> None:
        if request.kind in ("create", "join") and (key := request.headers.get("idempotency-key")):
            self._secrets.check("idempotency key", key.strip('"'), (self, "seating"))
        number, body = request.round, request.body
        if number is None or not isinstance(body, dict):
            return
        if isinstance(salt := body.get("salt"), str):
            self._secrets.check("salt", salt, (self, number))
        if request.kind == "commitment":
            if self._commitments.setdefault(number, body) != body:
                raise Violation(f"It sent two different commitments for round {number}")
        elif request.kind == "reveal":
            if number not in self._shown:
                raise Violation(f"It revealed round {number} before it had seen the opponent's commitment")
            if self._revealed_under.setdefault(number, self._shown[number]) != self._shown[number]:
                raise Violation(f"It revealed round {number} again after the opponent's commitment had changed")
