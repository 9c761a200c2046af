"""Playing a finished match's opponent again."""

from contextlib import suppress
from functools import partial

from rpsls.match.erasure import erased_seats
from rpsls.match.refusals import RematchNotAllowed
from rpsls.match.replies import Seated
from rpsls.match.state import Match
from rpsls.match.view import MatchView
from rpsls.problems import Problem
from rpsls.services.hosting.hosts import Hosts
from rpsls.services.play.lobby import Lobby
from rpsls.services.play.matches import Matches
from rpsls.services.runtime.access import Access, Caller
from rpsls.services.runtime.long_poll import Topics
from rpsls.services.runtime.memory import match_size
from rpsls.store.matches.records import UnknownMatch
from rpsls.store.matches.snapshot import Snapshot


class NoRematch(Problem):
    """Nobody has offered a rematch."""

    status = 404
    code = "no-rematch"


class Rematches:
    def __init__(self, access: Access, hosts: Hosts, lobby: Lobby, matches: Matches, topics: Topics) -> None:
        self._access, self._hosts, self._lobby, self._matches, self._topics = access, hosts, lobby, matches, topics

    async def ask(self, match_id: str, token: str, caller: Caller) -> Seated:
        """Offer a rematch, or accept the other seat's offer."""
        finished = await self._matches.get(match_id)
        offer = finished.match.rematch(token, finished.time)
        if erased_seats(offer):
            raise RematchNotAllowed("This match's host has erased one of its players")
        found = await self._find(finished.match)
        if offer.hosting and (not found or found.match.status == "waiting"):
            self._hosts.require_rematches(offer.hosting, offer.seat_of(token), token)
        if not found:
            if not offer.hosting:
                self._access.require_key(caller)
            await self._access.spend(caller, self._access.creates)
            await self._access.memory.take(caller.network, match_size(offer.hosting, offer.bot))
            await self._lobby.pay_for_stats(offer.hosting, offer.rule_set_id, caller)
            await self._matches.create(partial(finished.match.rematch, token))
            await self._topics.notify(_topic(match_id))
        seen = await self._matches.update(offer.id, lambda match, moment: match.accept(token, moment))
        return Seated(seen.view(), seen.match.seat_of(token), token)

    async def get(self, match_id: str, token: str, wait: float, caller: Caller) -> MatchView:
        async def read() -> Snapshot | None:
            return await self._find((await self._matches.get(match_id)).match)

        seat = (await self._matches.get(match_id)).match.find_seat(token) if token and wait else None
        if seen := await self._topics.poll(_topic(match_id), read, bool, wait, caller, seat and (match_id, seat)):
            return seen.view()
        raise NoRematch("Neither seat has offered a rematch of this match")

    async def _find(self, match: Match) -> Snapshot | None:
        with suppress(UnknownMatch):
            return await self._matches.get(match.rematch_id) if match.result else None
        return None


def _topic(match_id: str) -> str:
    return f"rematch {match_id}"
