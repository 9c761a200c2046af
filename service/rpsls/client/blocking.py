"""The client whose calls block. Each is one of the core's, where its arguments and its docstring are."""

from collections.abc import Callable, Generator, Mapping
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, Unpack

from rpsls.client.base import BaseSeat, Core, Facade
from rpsls.client.core.bodies import MatchBody
from rpsls.client.core.client import ClientCore
from rpsls.client.core.connection import Connection, OnConnection
from rpsls.client.core.effects import Steps, Stream
from rpsls.client.core.host import HostCore
from rpsls.client.core.seat import Save, SeatCore
from rpsls.client.transport import BlockingTransport

P = ParamSpec("P")
T = TypeVar("T")


def _call(
    steps: Callable[Concatenate[Core, P], Steps[T]],
) -> Callable[Concatenate[Facade[Core, BlockingTransport], P], T]:
    @wraps(steps)
    def method(self: Facade[Core, BlockingTransport], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._transport.run(steps(self._core, *args, **kwargs))

    return method


def _iterator(
    stream: Callable[Concatenate[Core, P], Stream[T]],
) -> Callable[Concatenate[Facade[Core, BlockingTransport], P], Generator[T, None, None]]:
    @wraps(stream)
    def method(self: Facade[Core, BlockingTransport], /, *args: P.args, **kwargs: P.kwargs) -> Generator[T, None, None]:
        return self._transport.iterate(stream(self._core, *args, **kwargs))

    return method


class Seat(BaseSeat[BlockingTransport]):
    """One player in one match, for one thread at a time."""

    play = _call(SeatCore.play)
    submit = _call(SeatCore.submit)
    catch_up = _call(SeatCore.catch_up)
    hand_over = _call(SeatCore.hand_over)
    share = _call(SeatCore.share)
    resign = _call(SeatCore.resign)
    watch = _iterator(SeatCore.watch)
    find_rematch = _call(SeatCore.find_rematch)

    def rematch(self, *, save: Save | None = None) -> "Seat":
        """Offer a rematch, or accept one. The new seat's match is `waiting` until both have asked."""
        return Seat(self._transport.run(self._core.rematch(save)), self._transport)


class Host(Facade[HostCore, BlockingTransport]):
    """A backend or an organiser that runs matches for others. Threads may share it."""

    id = _call(HostCore.id)
    create_match = _call(HostCore.create_match)
    match = _call(HostCore.match)
    matches = _iterator(HostCore.matches)
    abort = _call(HostCore.abort)
    queue = _call(HostCore.queue)
    leave = _call(HostCore.leave)
    erase_player = _call(HostCore.erase_player)
    events = _iterator(HostCore.events)
    verify_receipt = _call(HostCore.verify_receipt)
    verify_webhook = _call(HostCore.verify_webhook)
    stats = _call(HostCore.stats)
    create_tournament = _call(HostCore.create_tournament)
    tournament = _call(HostCore.tournament)
    start_tournament = _call(HostCore.start_tournament)
    abort_tournament = _call(HostCore.abort_tournament)
    remove_player = _call(HostCore.remove_player)


class Client(Facade[ClientCore, BlockingTransport]):
    """A connection to an rpsls server, which threads may share.

    A failing request is retried for `retry_seconds`: by default until the phase's deadline, but from 10 to 300 seconds.
    `on_connection(connected, error)` is called when the server stops answering, and when it answers again.
    A seat's `save` is called with `seat.saved` whenever that changes, and before any request that depends on it.
    """

    def __init__(
        self,
        base_url: str,
        *,
        api_key: str | None = None,
        retry_seconds: float | None = None,
        on_connection: OnConnection | None = None,
    ) -> None:
        connection = Connection(base_url, api_key, retry_seconds, on_connection)
        super().__init__(ClientCore(connection), BlockingTransport(base_url))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._transport.close()

    def create(self, *, save: Save | None = None, **terms: Unpack[MatchBody]) -> Seat:
        """Open a match: for a friend, or with `pool` for a stranger, or with `opponent` against a bot."""
        return self._open(self._core.apply(None, terms, save))

    def join(self, match_id: str, invite: str, *, name: str | None = None, save: Save | None = None) -> Seat:
        """Take seat b of a friend's match."""
        return self._open(self._core.apply(match_id, {"invite": invite, "name": name}, save))

    def seat(self, match_id: str, token: str, *, save: Save | None = None) -> Seat:
        """The seat that a token holds, at any point of its match. It accepts rounds that were played elsewhere."""
        return self._open(self._core.seat(match_id, token, save))

    def resume(self, saved: Mapping[str, Any], *, save: Save | None = None) -> Seat:
        """Take up a saved seat, even one whose create or join was never answered. Then look at `seat.pending`."""
        return self._open(self._core.resume(saved, save))

    def host(self, key: str) -> Host:
        """Run matches for others. The key is all that a host keeps, and `new_key` makes one."""
        return Host(HostCore(self._core, key), self._transport)

    match = _call(ClientCore.match)
    watch = _iterator(ClientCore.watch)
    transcript = _call(ClientCore.transcript)
    find_rematch = _call(ClientCore.find_rematch)
    rule_set = _call(ClientCore.rule_set)
    store_rule_set = _call(ClientCore.store_rule_set)
    validate = _call(ClientCore.validate)
    resolve = _call(ClientCore.resolve)
    resolve_group = _call(ClientCore.resolve_group)
    verify_round = _call(ClientCore.verify_round)
    receipt = _call(ClientCore.receipt)
    verify_receipt = _call(ClientCore.verify_receipt)
    tournament = _call(ClientCore.tournament)
    watch_tournament = _iterator(ClientCore.watch_tournament)
    join_tournament = _call(ClientCore.join_tournament)
    tournament_seat = _call(ClientCore.tournament_seat)
    withdraw = _call(ClientCore.withdraw)

    def _open(self, steps: Steps[SeatCore]) -> Seat:
        return Seat(self._transport.run(steps), self._transport)
