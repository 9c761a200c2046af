"""What a backend or an organiser does, to run matches for others."""

from collections.abc import Callable, Mapping
from math import inf
from time import time
from types import NoneType
from typing import Any, TypeVar, Unpack

from msgspec import json
from msgspec.structs import replace

from rpsls.client.core.bodies import HostedMatchBody, QueueBody, TournamentBody
from rpsls.client.core.client import ClientCore, new_key
from rpsls.client.core.connection import ApiRequest, route
from rpsls.client.core.effects import Call, Emit, Sleep, Steps, Stream
from rpsls.client.core.retry import MAX_WAIT_SECONDS, PAUSE_SECONDS, poll, retrying
from rpsls.client.errors import insist, unverified
from rpsls.match import webhook_signatures
from rpsls.match.receipt import Claims
from rpsls.match.replies import HostedMatch, HostedMatches, HostIdentity, Placement
from rpsls.match.stats import Stats
from rpsls.match.view import MatchView
from rpsls.tournament.events import Event, Events
from rpsls.tournament.view import HostedTournament, TournamentView

# A player may have many thousands of matches.
ERASURE_SECONDS = 180

T = TypeVar("T")


class HostCore:
    def __init__(self, client: ClientCore, key: str) -> None:
        self._client, self._connection, self._key = client, client.connection, key
        self._identity: HostIdentity | None = None

    def id(self) -> Steps[str]:
        """The host's public id, which is the audience of its receipts."""
        return (yield from self._identify()).id

    def create_match(self, *, key: str | None = None, **body: Unpack[HostedMatchBody]) -> Steps[HostedMatch]:
        """Seat two players, or one and a bot. The same idempotency `key` gives the same match."""
        return self._call(HostedMatch, ApiRequest("POST", "/matches", body, {"Idempotency-Key": key or new_key()}))

    def match(self, match_id: str) -> Steps[HostedMatch]:
        """One of the host's matches, with its tokens."""
        return self._call(HostedMatch, ApiRequest("GET", route("/matches/{}", match_id)))

    def matches(self, *, player: str | None = None, finished: bool | None = None) -> Stream[HostedMatch]:
        """The host's matches, newest first."""
        query = {"player": player, "finished": finished}
        while True:
            page = yield from self._call(HostedMatches, ApiRequest("GET", "/matches", query=query))
            for hosted in page.matches:
                yield Emit(hosted)
            if not page.next:
                return
            query["cursor"] = page.next

    def abort(self, match_id: str) -> Steps[MatchView]:
        """End a match with no winner."""
        return self._call(MatchView, ApiRequest("POST", route("/matches/{}/abort", match_id)))

    def queue(self, pool: str, player: str, *, wait: float = 0, **body: Unpack[QueueBody]) -> Steps[Placement]:
        """Put a player in a pool, or renew their place. The reply's fields are None until they are paired."""
        request = ApiRequest("PUT", route("/pools/{}/players/{}", pool, player), body)
        # Each request renews the player's place, so the next must come before the place runs out.
        longest = (body.get("stay_seconds") or 2 * MAX_WAIT_SECONDS) // 2

        def ask(seconds: int) -> Steps[Placement]:
            return self._call(Placement, replace(request, wait=min(seconds, longest)))

        return poll(ask, lambda place: place.match, wait)

    def leave(self, pool: str, player: str) -> Steps[Placement]:
        """Take a player out of a pool. The reply has their match if it was too late."""
        return self._call(Placement, ApiRequest("DELETE", route("/pools/{}/players/{}", pool, player)))

    def erase_player(self, player: str) -> Steps[None]:
        """Erase a player's id, their name and the metadata of their matches. They leave whatever they are playing."""
        return self._call(NoneType, ApiRequest("DELETE", route("/players/{}", player), slack=ERASURE_SECONDS))

    def events(
        self, *, cursor: str | None = None, save: Callable[[str], object] | None = None, wait: bool = True
    ) -> Stream[Event]:
        """The host's events, oldest first. It reconnects and never ends, unless `wait` is false.

        `save` is given a cursor once every event before it has been dealt with.
        """

        def read() -> Steps[Events]:
            request = ApiRequest("GET", "/events", query={"cursor": cursor}, wait=MAX_WAIT_SECONDS if wait else 0)
            return self._connection.send(Events, self._authorised(request))

        while True:
            page = yield from (retrying(read, inf) if wait else self._connection.retrying(read))
            for event in page.events:
                yield Emit(event)
            if save and page.next != cursor:
                yield Call(save, (page.next,))
            cursor = page.next
            if not page.events:
                if not wait:
                    return
                yield Sleep(PAUSE_SECONDS)

    def verify_receipt(self, receipt: str, *, keys: Mapping[str, Any] | None = None) -> Steps[Claims]:
        """Like the client's `verify_receipt`, for this host's receipts only."""
        return (yield from self._client.verify_receipt(receipt, audience=(yield from self.id()), keys=keys))

    def verify_webhook(self, body: bytes | str, headers: Mapping[str, str]) -> Steps[Event]:
        """The event in a webhook, which must be recent and signed for this host. `body` is exactly as it came."""
        content = body.encode() if isinstance(body, str) else body
        insist(
            isinstance(content, bytes | bytearray | memoryview),
            "Give the webhook's body exactly as it came, as text or bytes, and not parsed",
        )
        if fault := webhook_signatures.fault((yield from self._identify()).webhook_secret, headers, time(), content):
            raise unverified(fault)
        return json.decode(content, type=Event)

    def stats(self, *, rule_set_id: str | None = None, days: int | None = None) -> Steps[Stats]:
        """How the host's finished matches on one rule set were played, beside optimal play."""
        return self._call(Stats, ApiRequest("GET", "/stats", query={"rule_set_id": rule_set_id, "days": days}))

    def create_tournament(self, *, key: str | None = None, **body: Unpack[TournamentBody]) -> Steps[HostedTournament]:
        """Open a tournament. The same idempotency `key` gives the same one."""
        headers = {"Idempotency-Key": key or new_key()}
        return self._call(HostedTournament, ApiRequest("POST", "/tournaments", body, headers))

    def tournament(self, tournament_id: str) -> Steps[HostedTournament]:
        """One of the host's tournaments, with its tokens and its invite."""
        return self._call(HostedTournament, ApiRequest("GET", route("/tournaments/{}", tournament_id)))

    def start_tournament(self, tournament_id: str) -> Steps[TournamentView]:
        """Close the entries, and pair the first stage."""
        return self._call(TournamentView, ApiRequest("POST", route("/tournaments/{}/start", tournament_id)))

    def abort_tournament(self, tournament_id: str) -> Steps[TournamentView]:
        """End a tournament with no winner."""
        return self._call(TournamentView, ApiRequest("POST", route("/tournaments/{}/abort", tournament_id)))

    def remove_player(self, tournament_id: str, player: str) -> Steps[TournamentView]:
        """Take a player out of a tournament, and resign any match that they have under way in it."""
        return self._call(
            TournamentView, ApiRequest("DELETE", route("/tournaments/{}/players/{}", tournament_id, player))
        )

    def _identify(self) -> Steps[HostIdentity]:
        self._identity = self._identity or (yield from self._call(HostIdentity, ApiRequest("GET", "")))
        return self._identity

    def _call(self, shape: type[T], request: ApiRequest) -> Steps[T]:
        return self._connection.call(shape, self._authorised(request))

    def _authorised(self, request: ApiRequest) -> ApiRequest:
        return replace(request, path=f"/v1/host{request.path}", headers={**request.headers, "X-Host-Key": self._key})
