"""One load for all the requests that want the same thing at once."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class SingleFlight(Generic[T]):
    def __init__(self, load: Callable[[str], Coroutine[Any, Any, T]]) -> None:
        self._load = load
        self._loading: dict[str, asyncio.Task[T]] = {}

    async def get(self, name: str) -> T:
        if name not in self._loading:
            self._loading[name] = asyncio.create_task(self._load(name))
            self._loading[name].add_done_callback(lambda _: self._loading.pop(name))
        # A request that hangs up does not cancel the load for the others.
        return await asyncio.shield(self._loading[name])
