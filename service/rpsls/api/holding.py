"""Replies that wait for a match to move on: held writes, held reads and streams."""

from collections.abc import AsyncGenerator, Callable
from contextlib import AbstractContextManager, suppress

from msgspec import Struct, json

from rpsls.api.call import Call
from rpsls.api.watchers import TooManyWatchers
from rpsls.match.refusals import WrongToken
from rpsls.match.state import Match
from rpsls.match.terms import Status
from rpsls.store.matches import Transition, UnknownMatch
from rpsls.store.snapshot import Snapshot
from rpsls.store.waiting import Waiter

# Both are well inside the minute after which proxies commonly drop a quiet connection.
MAX_WAIT = 30
KEEP_ALIVE_SECONDS = 15
# Only a wait that outlasts this pays for noticing that its client has gone.
BRIEF_WAIT = 0.5


class Turn(Struct, frozen=True, gc=False):
    """A seat's write in one phase of one round, and how long it will wait for that phase to end."""

    match_id: str
    number: int
    phase: Status
    token: str
    wait: float

    async def take(self, call: Call, transition: Transition) -> Snapshot:
        matches = call.services.matches
        if not self.wait:
            return await matches.update(self.match_id, transition, self.number)
        with Waiter(matches, call.services.watches, self.match_id) as waiter:
            seen = await matches.update(self.match_id, transition, self.number)
            if not self._is_over(seen.match):
                # The write is saved, so a seat that has too many requests open gets its reply early, and no error.
                with suppress(TooManyWatchers), _place(call, seen.match, self.token):
                    return await _hold(call, waiter, self._is_over, self.wait) or await matches.get(self.match_id)
            return seen

    def _is_over(self, match: Match) -> bool:
        return not match.is_in(self.phase, self.number)


async def read(call: Call, match_id: str, token: str, after: int | None, seconds: float) -> Snapshot:
    matches = call.services.matches
    with Waiter(matches, call.services.watches, match_id) as waiter:
        seen = await matches.get(match_id)
        known = seen.match.version if after is None else after
        if seen.match.version > known or seen.match.result:
            return seen
        with _place(call, seen.match, token):
            return await _hold(call, waiter, _newer_than(known), seconds) or await matches.get(match_id)


async def events(call: Call, match_id: str, token: str, last: int | None) -> AsyncGenerator[bytes, None]:
    matches, watches = call.services.matches, call.services.watches
    with Waiter(matches, watches, match_id) as waiter:
        seen = await matches.get(match_id)
        if seen.match.result and last is not None and last >= seen.match.version:
            return
        with _place(call, seen.match, token):
            yield _event(seen)
            while not seen.match.result and not watches.draining:
                try:
                    # A browser's EventSource gives up for good on a 503, so a stream stays open through an outage.
                    news = await waiter.until(_newer_than(seen.match.version), KEEP_ALIVE_SECONDS, patient=True)
                except UnknownMatch:
                    return
                seen = news or seen
                yield _event(news) if news else b": keep-alive\n\n"


async def _hold(call: Call, waiter: Waiter, wanted: Callable[[Match], bool], seconds: float) -> Snapshot | None:
    news = await waiter.until(wanted, min(seconds, BRIEF_WAIT))
    return news or await call.while_connected(waiter.until(wanted, seconds - BRIEF_WAIT))


def _event(seen: Snapshot) -> bytes:
    return b"id: %d\ndata: %b\n\n" % (seen.match.version, json.encode(seen.view()))


def _newer_than(version: int) -> Callable[[Match], bool]:
    return lambda match: match.version > version


def _place(call: Call, match: Match, token: str) -> AbstractContextManager[None]:
    try:
        return call.services.watchers.place(call.client, (match.id, match.seat_of(token)))
    except WrongToken:
        return call.services.watchers.place(call.client, None)
