"""Trying again, and following a match for as long as it lasts."""

from collections.abc import Callable, Iterator, Mapping
from math import inf
from random import uniform
from time import monotonic, sleep
from typing import TypeVar

from msgspec.structs import replace

from rpsls.client.errors import ClientError
from rpsls.match.view import MatchView

MAX_HOLD_SECONDS = 25
# A reply that comes early with no news means a busy server, so the next request is put off by this long.
PAUSE_SECONDS = 0.25

T = TypeVar("T")
Query = Mapping[str, int]


def retrying(attempt: Callable[[], T], seconds: float) -> T:
    """Keep trying for this long after the first failure that time may mend."""
    end, back_off = inf, 0.1
    while True:
        try:
            return attempt()
        except ClientError as error:
            if error.retry_after is None:
                raise
            pause = error.retry_after + uniform(back_off / 2, back_off)
            end, back_off = min(end, monotonic() + seconds), min(2 * back_off, 2)
            if monotonic() + pause > end:
                raise
        sleep(pause)


def follow(look: Callable[[Query], MatchView]) -> Iterator[MatchView]:
    """After a failure the match is read afresh, since a server that lost writes is behind the version last seen."""
    last, query = None, dict[str, int]()

    def attempt() -> MatchView:
        nonlocal query
        asking, query = query, {}
        return look(asking)

    while not (last and last.result):
        match = retrying(attempt, inf)
        if last and replace(match, server_time=last.server_time) == last:
            sleep(PAUSE_SECONDS)
        else:
            yield match
        last, query = match, {"after": match.version, "wait": MAX_HOLD_SECONDS}
