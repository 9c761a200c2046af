"""Caps on streams and held requests. Seats are counted apart, so that no crowd can take a player's place."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from rpsls import metrics
from rpsls.problems import TryLater
from rpsls.settings import Settings

# A stream and a held request, and both again for a client whose connections were lost without a word.
PER_SEAT = 4


class TooManyWatchers(TryLater):
    """Too many streams and held requests are open."""

    status = 429
    code = "too-many-watchers"


class WaitLimits:
    def __init__(self, settings: Settings) -> None:
        self._in_all = settings.max_watchers
        self._per_client = settings.watchers_per_client if settings.rate_limit == "on" else settings.max_watchers
        self._open: Counter[object] = Counter()

    @contextmanager
    def place(self, client: str, seat: tuple[str, str] | None) -> Iterator[None]:
        """A seat has four reserved waits; more count against the spectators' limit."""
        seated = seat and self._open[seat] < PER_SEAT
        caps = {seat: PER_SEAT} if seated else {None: self._in_all, client: self._per_client}
        for holder, cap in caps.items():
            if self._open[holder] >= cap:
                whose = "spectators" if holder is None else "one client"
                raise TooManyWatchers(f"This server holds at most {cap:,} requests open for {whose}", retry_after=2)
        for holder in caps:
            self._open[holder] += 1
        metrics.WATCHERS.inc()
        try:
            yield
        finally:
            metrics.WATCHERS.dec()
            for holder in caps:
                self._open[holder] -= 1
                if not self._open[holder]:
                    del self._open[holder]
