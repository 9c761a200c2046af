"""Holding a request until a match has moved on."""

from collections.abc import Callable
from time import monotonic
from typing import Self

from rpsls.match.state import Match
from rpsls.problems import Problem, TryLater
from rpsls.store.matches import Matches
from rpsls.store.scripts import key
from rpsls.store.snapshot import Snapshot
from rpsls.store.watches import Watches


class Waiter:
    """Enter this first, then read or write the match, then wait."""

    def __init__(self, matches: Matches, watches: Watches, match_id: str) -> None:
        self._matches, self._watches, self._match_id = matches, watches, match_id

    def __enter__(self) -> Self:
        self._watch = self._watches.enter(key("match", self._match_id), lambda: self._matches.get(self._match_id))
        return self

    def __exit__(self, *_: object) -> None:
        self._watches.leave(key("match", self._match_id))

    async def until(self, wanted: Callable[[Match], bool], seconds: float, *, patient: bool = False) -> Snapshot | None:
        """The match once it is as wanted or finished. None if the time runs out or the server is stopping.

        Only a patient wait goes on while Redis is down.
        """
        end = monotonic() + seconds
        while True:
            news = self._watch.news
            if isinstance(news, Snapshot) and (news.match.result or wanted(news.match)):
                return news
            if self._watches.draining or monotonic() >= end:
                return None
            await self._watch.sleep(end - monotonic())
            news = self._watch.news
            if isinstance(news, Problem) and not (patient and isinstance(news, TryLater)):
                raise news.with_traceback(None)
