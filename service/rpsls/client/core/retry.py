"""Asking again: after a failure, until there is an answer, or for as long as something changes."""

from collections.abc import Callable
from math import inf
from random import uniform
from time import monotonic
from typing import TypeVar

from msgspec.structs import asdict

from rpsls.client.core.effects import Emit, Sleep, Steps, Stream
from rpsls.client.errors import ClientError
from rpsls.match.view import MatchView
from rpsls.tournament.view import TournamentView

MAX_WAIT_SECONDS = 25
# A reply that comes early with no news means a busy server, so the next request is put off by this long.
PAUSE_SECONDS = 0.25

T = TypeVar("T")
View = TypeVar("View", MatchView, TournamentView)


def retrying(attempt: Callable[[], Steps[T]], seconds: float, deadline: float = inf) -> Steps[T]:
    """Keep trying for this long after the first temporary error. `deadline` is when the seat's time runs out."""
    end, back_off = inf, 0.1
    while True:
        try:
            return (yield from attempt())
        except ClientError as error:
            if error.retry_after is None:
                raise
            pause = _within_turn(error.retry_after, deadline - monotonic()) + uniform(back_off / 2, back_off)
            end, back_off = min(end, monotonic() + seconds), min(2 * back_off, 2)
            if monotonic() + pause > end:
                raise
        yield Sleep(pause)


def _within_turn(retry_after: float, seconds_left: float) -> float:
    """A Retry-After that would use up most of the turn is cut short, since obeying it could lose the match."""
    return min(max(seconds_left / 4, 1), 5) if retry_after > max(seconds_left / 2, 1) else retry_after


def poll(ask: Callable[[int], Steps[T]], enough: Callable[[T], object], seconds: float) -> Steps[T]:
    """Ask, with a wait, until the reply is `enough` or the seconds are up. Gives the last reply."""
    end = monotonic() + seconds
    while True:
        reply = yield from ask(round(min(max(end - monotonic(), 0), MAX_WAIT_SECONDS)))
        if enough(reply) or monotonic() + PAUSE_SECONDS >= end:
            return reply
        yield Sleep(PAUSE_SECONDS)


def follow(look: Callable[[int | None, int], Steps[View]]) -> Stream[View]:
    """A match or a tournament as it changes, until it is over. `look` takes the version last seen and a wait."""
    last: dict[str, object] | None = None
    version: int | None = None

    def attempt() -> Steps[View]:
        # After a failure it is read afresh, since a server that lost writes is behind the version last seen.
        nonlocal version
        after, version = version, None
        return look(after, 0 if after is None else MAX_WAIT_SECONDS)

    while True:
        view = yield from retrying(attempt, inf)
        news = asdict(view) | {"server_time": None}
        yield Sleep(PAUSE_SECONDS) if news == last else Emit(view)
        if view.status in ("finished", "aborted"):
            return
        last, version = news, view.version
