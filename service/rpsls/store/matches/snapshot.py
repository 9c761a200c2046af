"""A match as Redis held it at one moment."""

from time import monotonic

from msgspec import Struct, field, json

from rpsls.match.rounds import Round
from rpsls.match.state import Match
from rpsls.match.view import MatchView


class Snapshot(Struct, frozen=True, gc=False):
    match: Match
    record: bytes
    time: int
    past: Round | None = None
    heard: float = field(default_factory=monotonic)

    @classmethod
    def of(cls, match: Match, now: int) -> "Snapshot":
        """A match that is about to be saved."""
        return cls(match, json.encode(match), now)

    def now(self) -> int:
        """Redis's time, reckoned from when this was heard."""
        return self.time + int(1000 * (monotonic() - self.heard))

    def view(self) -> MatchView:
        return MatchView.of(self.match, self.now())
