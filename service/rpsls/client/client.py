"""Getting a seat, and watching without one."""

from collections.abc import Iterator, Mapping
from secrets import token_hex
from typing import Any, Self, TypedDict, Unpack

from msgspec import json

from rpsls.client.checks import check_round
from rpsls.client.errors import ClientError
from rpsls.client.patience import follow
from rpsls.client.saved import FORMAT, Request, Saved
from rpsls.client.seat import Save, Seat
from rpsls.client.server import Server, match_path
from rpsls.match.occupants import Opponent
from rpsls.match.rounds import Round
from rpsls.match.view import MatchView
from rpsls.rules.document import RuleSet


class Terms(TypedDict, total=False):
    """The body of `POST /v1/matches`."""

    rule_set_id: str | None
    rule_set: Mapping[str, Any] | RuleSet | None
    best_of: int | None
    turn_seconds: int | None
    start_seconds: int | None
    max_rounds: int | None
    name: str | None
    pool: str | None
    opponent: Opponent | None


class Client:
    """A connection to an rpsls server, which threads may share.

    A failing request is retried for `retry_seconds`: by default until the phase's deadline, but from 10 to 300 seconds.
    A seat's `save` is called with `seat.saved` whenever that changes, and before any request that depends on it.
    """

    def __init__(self, base_url: str, *, api_key: str | None = None, retry_seconds: float | None = None) -> None:
        self._server = Server(base_url, api_key, retry_seconds)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._server.http.close()

    def create(self, *, save: Save | None = None, **terms: Unpack[Terms]) -> Seat:
        """Open a match: for a friend, or with `pool` for a stranger, or with `opponent` against a bot."""
        return self._apply(None, terms, save)

    def join(self, match_id: str, invite: str, *, name: str | None = None, save: Save | None = None) -> Seat:
        """Take seat b of a friend's match."""
        return self._apply(match_id, {"invite": invite, "name": name}, save)

    def resume(self, saved: Mapping[str, Any], *, save: Save | None = None) -> Seat:
        """Take up a saved seat, even one whose create or join was never answered. Then look at `seat.pending`."""
        state = Saved.read(saved)
        state.server = self._server.url
        return Seat(self._server, state, save)

    def watch(self, match_id: str) -> Iterator[MatchView]:
        """The match now and as it changes, unchecked. It may skip versions, reconnects, and ends with the match."""
        return follow(lambda query: self._server.send(MatchView, "GET", match_path(match_id), query))

    def rule_set(self, rule_set_id: str) -> RuleSet:
        """A preset or a stored rule set, checked against its id."""
        return self._server.game(rule_set_id).rule_set

    def verify_round(self, match: MatchView, played: Round | None = None) -> bool:
        """Whether a round (by default the last) opens its commitments and follows the match's rules."""
        game, played = self._server.game(match.rule_set_id), played or match.last_round
        if not played:
            return False
        try:
            check_round(match, game, played)
        except ClientError:
            return False
        return True

    def _apply(self, match_id: str | None, body: Mapping[str, object], save: Save | None) -> Seat:
        request = Request(token_hex(16), match_id, json.decode(json.encode(body)))
        return Seat(self._server, Saved(FORMAT, self._server.url, request, None, []), save)
