"""A match as Redis held it at one moment."""

from time import monotonic

from msgspec import Struct, field

from rpsls.match.state import Match, Round


class Snapshot(Struct, frozen=True, gc=False):
    match: Match
    record: bytes
    time: int
    past: Round | None = None
    heard: float = field(default_factory=monotonic)

    def now(self) -> int:
        """Redis's time, reckoned from when this was heard."""
        return self.time + int(1000 * (monotonic() - self.heard))
