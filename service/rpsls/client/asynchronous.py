"""The client for asyncio. It has the blocking client's methods, which are documented there and in the core."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Coroutine, Mapping
from functools import wraps
from inspect import isawaitable
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, Unpack

from rpsls.client.base import BaseSeat, Core, Facade
from rpsls.client.core.bodies import MatchBody
from rpsls.client.core.client import ClientCore
from rpsls.client.core.connection import Connection, OnConnection
from rpsls.client.core.effects import Steps, Stream
from rpsls.client.core.host import HostCore
from rpsls.client.core.seat import Save, SeatCore
from rpsls.client.transport import AsyncTransport

P = ParamSpec("P")
T = TypeVar("T")


def _call(
    steps: Callable[Concatenate[Core, P], Steps[T]],
) -> Callable[Concatenate[Facade[Core, AsyncTransport], P], Coroutine[Any, Any, T]]:
    @wraps(steps)
    async def method(self: Facade[Core, AsyncTransport], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._transport.run(steps(self._core, *args, **kwargs))

    return method


def _iterator(
    stream: Callable[Concatenate[Core, P], Stream[T]],
) -> Callable[Concatenate[Facade[Core, AsyncTransport], P], AsyncGenerator[T, None]]:
    @wraps(stream)
    def method(self: Facade[Core, AsyncTransport], /, *args: P.args, **kwargs: P.kwargs) -> AsyncGenerator[T, None]:
        return self._transport.iterate(stream(self._core, *args, **kwargs))

    return method


def _in_order(save: Save | None) -> Save | None:
    """Saves run one at a time and to their end, even if their call is cancelled, so none overwrites a later one."""
    if not save:
        return None
    lock = asyncio.Lock()

    async def saving(saved: dict[str, Any]) -> None:
        async with lock:
            if isawaitable(result := save(saved)):
                await result

    return lambda saved: asyncio.shield(saving(saved))


class AsyncSeat(BaseSeat[AsyncTransport]):
    """One player in one match. Its calls may overlap, so `watch` and `resign` may run while `play` does."""

    play = _call(SeatCore.play)
    submit = _call(SeatCore.submit)
    catch_up = _call(SeatCore.catch_up)
    hand_over = _call(SeatCore.hand_over)
    share = _call(SeatCore.share)
    resign = _call(SeatCore.resign)
    watch = _iterator(SeatCore.watch)
    find_rematch = _call(SeatCore.find_rematch)

    async def rematch(self, *, save: Save | None = None) -> "AsyncSeat":
        """Offer a rematch, or accept one."""
        return AsyncSeat(await self._transport.run(self._core.rematch(_in_order(save))), self._transport)


class AsyncHost(Facade[HostCore, AsyncTransport]):
    """A backend or an organiser that runs matches for others."""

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


class AsyncClient(Facade[ClientCore, AsyncTransport]):
    """`Client` for asyncio. Its `save` and `on_connection` may be coroutine functions.

    Any call may be cancelled. A move that was chosen then stays pending, and `play` or `catch_up` goes on with it.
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
        super().__init__(ClientCore(connection), AsyncTransport(base_url))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._transport.close()

    async def create(self, *, save: Save | None = None, **terms: Unpack[MatchBody]) -> AsyncSeat:
        """Open a match: for a friend, or with `pool` for a stranger, or with `opponent` against a bot."""
        return await self._open(self._core.apply(None, terms, _in_order(save)))

    async def join(self, match_id: str, invite: str, *, name: str | None = None, save: Save | None = None) -> AsyncSeat:
        """Take seat b of a friend's match."""
        return await self._open(self._core.apply(match_id, {"invite": invite, "name": name}, _in_order(save)))

    async def seat(self, match_id: str, token: str, *, save: Save | None = None) -> AsyncSeat:
        """The seat that a token holds."""
        return await self._open(self._core.seat(match_id, token, _in_order(save)))

    async def resume(self, saved: Mapping[str, Any], *, save: Save | None = None) -> AsyncSeat:
        """Take up a saved seat."""
        return await self._open(self._core.resume(saved, _in_order(save)))

    def host(self, key: str) -> AsyncHost:
        """Run matches for others."""
        return AsyncHost(HostCore(self._core, key), self._transport)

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

    async def _open(self, steps: Steps[SeatCore]) -> AsyncSeat:
        return AsyncSeat(await self._transport.run(steps), self._transport)
