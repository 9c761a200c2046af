"""A match as Redis held it at one moment."""

from time import monotonic

from msgspec import Struct, field

from rpsls.match.state import Match
from rpsls.match.view import MatchView
from rpsls.store.matches.codec import encode_match


class Snapshot(Struct, frozen=True, gc=False):
    match: Match
    record: bytes
    time: int
    past: bytes | None = None
    """The record of an earlier round, if one was asked for."""
    heard: float = field(default_factory=monotonic)

    @classmethod
    def of(cls, match: Match, now: int) -> "Snapshot":
        """A match that is about to be saved."""
        return cls(match, encode_match(match), now)

    def now(self) -> int:
        """Redis's time, reckoned from when this was heard."""
        return self.time + int(1000 * (monotonic() - self.heard))

    def view(self) -> MatchView:
        return MatchView.of(self.match, self.now())
