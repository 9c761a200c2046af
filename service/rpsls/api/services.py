"""What one server process is made of, and how it starts and stops."""

import asyncio
import gc
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from types import FrameType

from rpsls.api.inputs import Bodies
from rpsls.api.journal import Journal
from rpsls.api.watchers import Watchers
from rpsls.api.workers import Workers, follow_parent
from rpsls.match.credentials import digest
from rpsls.settings import Settings, split
from rpsls.store.database import Database
from rpsls.store.matches import Matches
from rpsls.store.pulse import Pulse
from rpsls.store.rule_sets import RuleSets
from rpsls.store.watches import Watches


class Services:
    """A route gets any of the annotated attributes by naming its type."""

    settings: Settings
    database: Database
    rule_sets: RuleSets
    pulse: Pulse
    watches: Watches
    matches: Matches

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.database = Database(settings)
        self.rule_sets = RuleSets(self.database, settings.rule_set_quota_mb)
        self.pulse = Pulse(self.database)
        self.watches = Watches(self.database.topology)
        self.matches = Matches(self.database, self.rule_sets, self.pulse, self.watches)
        self.bodies = Bodies(settings.body_seconds)
        self.workers = Workers(settings)
        self.watchers = Watchers(settings)
        self.journal = Journal(logged=settings.access_log == "on")
        self.api_keys = frozenset(map(digest, split(settings.api_keys)))

    @asynccontextmanager
    async def running(self, _: object) -> AsyncIterator[None]:
        follow_parent()
        _before_stopping(self._drain)
        await self.database.survey()
        _calm_the_collector()
        loops = (self.database.keep_surveying(), self.pulse.keep_beating(), self.watches.keep_listening())
        tasks = [asyncio.create_task(loop) for loop in loops]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await self.database.close()
            self.workers.close()
            self.journal.flush()

    def _drain(self) -> None:
        self.watches.drain()
        self.workers.drain()


def _calm_the_collector() -> None:
    """By default it would search all that start-up made, and every request in flight, again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


def _before_stopping(callback: Callable[[], None]) -> None:
    """ASGI tells an application of a shutdown only once its requests have ended, which held ones would not."""
    loop = asyncio.get_running_loop()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def stop(number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(callback)
        if callable(handler := handlers[signal.Signals(number)]):
            handler(number, frame)

    for number in handlers:
        signal.signal(number, stop)
