"""A match as Redis held it at one moment."""

from time import monotonic

from msgspec import Struct, field

from rpsls.match.state import Match, Round
from rpsls.match.view import MatchView


class Snapshot(Struct, frozen=True, gc=False):
    match: Match
    record: bytes
    time: int
    past: Round | None = None
    heard: float = field(default_factory=monotonic)

    def now(self) -> int:
        """Redis's time, reckoned from when this was heard."""
        return self.time + int(1000 * (monotonic() - self.heard))

    def view(self) -> MatchView:
        return MatchView.of(self.match, self.now())
