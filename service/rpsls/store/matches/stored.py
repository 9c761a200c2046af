"""The shape of a match in Redis, which is apart from the model so that either can change.

A record is one byte for its format, and then these structs as MessagePack arrays.
"""

import re
from typing import Literal

from rpsls.match.hosting import MatchEvent, NoShow
from rpsls.match.occupants import Opponent
from rpsls.match.seats import Seat
from rpsls.match.state import SideNames
from rpsls.match.terms import Sides, Status
from rpsls.rules.game import Outcome
from rpsls.store.formats import Packed

FORMAT = 3

_HEX = re.compile("[0-9a-f]+")


class StoredPlay(Packed):
    """A reveal, from which its commitment is worked out."""

    move_as_sent: str
    packed_salt: str | tuple[bytes]
    """Most salts are in hex, and those are kept as bytes."""
    held: bool = False

    @classmethod
    def of(cls, move_as_sent: str, salt: str, held: bool = False) -> "StoredPlay":
        is_hex = len(salt) % 2 == 0 and _HEX.fullmatch(salt)
        return cls(move_as_sent, (bytes.fromhex(salt),) if is_hex else salt, held)

    @property
    def salt(self) -> str:
        return self.packed_salt if isinstance(self.packed_salt, str) else self.packed_salt[0].hex()


class StoredRound(Packed):
    """A finished round. The rules give the rest."""

    a: StoredPlay
    b: StoredPlay


class StoredLastRound(Packed):
    """The latest round has what the rules said of it too, so that a match can be shown without loading them."""

    plays: StoredRound
    number: int
    a_move: str
    b_move: str
    outcome: Outcome
    text: str
    weight: int = 0
    """In millionths, as totals are."""


class StoredTurn(Packed):
    """What a seat has done. It has a `commitment` until it has a `play`, and neither once the last round holds them."""

    score: int = 0
    total: int = 0
    commitment: bytes | None = None
    play: StoredPlay | None = None
    resigned: bool = False
    invited: bool = False
    acted_at: int | None = None


class Progress(Packed):
    """All that changes in what is shown of a match once its seats are taken. It names no player."""

    version: int
    status: Status
    round: int
    since: int
    deadline: int | None
    a: StoredTurn
    b: StoredTurn
    last_round: StoredLastRound | None = None
    result: tuple[Literal["a", "b", "draw", "void"], str] | None = None
    excused: Seat | None = None


class StoredPlayer(Packed):
    name: str | None = None
    token_digest: bytes | None = None
    fingerprint: str | None = None
    player: str | None = None


class StoredTerms(Packed):
    """As a match states them."""

    best_of: int | None
    turn_seconds: int
    start_seconds: int
    max_rounds: int
    rounds: int | None = None
    first_to: float | None = None
    sides: Sides = "alternate"


class StoredBot(Packed):
    kind: Opponent
    choice: StoredPlay | None = None
    memory: bytes = b""
    other_memory: bytes = b""
    moves: tuple[str, ...] = ()


class StoredHosting(Packed):
    host: str
    created: int
    metadata: tuple[tuple[str, str], ...] = ()
    notify: tuple[MatchEvent, ...] = ("match.finished",)
    no_show: NoShow = "forfeit"
    rematch: bool = False
    webhook: str | None = None
    tournament: str | None = None
    pool: str | None = None
    tokens_of: str | None = None
    api_key: str | None = None


class StoredMatch(Packed):
    """The match's id is in its key."""

    rule_set_id: bytes
    terms: StoredTerms
    keep_seconds: int
    a: StoredPlayer
    b: StoredPlayer
    progress: Progress
    invite_digest: bytes | None = None
    bot: StoredBot | None = None
    leased: bool = False
    hosting: StoredHosting | None = None
    rematch_of: str | None = None
    offered_by: Seat | None = None
    side_names: SideNames | None = None
    nonce: str = ""


def packed_digest(digest: str | None) -> bytes | None:
    """A bot's seat has the word `bot` in place of a token's digest."""
    return None if digest is None else b"" if digest == "bot" else bytes.fromhex(digest)


def unpacked_digest(packed: bytes | None) -> str | None:
    return None if packed is None else packed.hex() or "bot"
