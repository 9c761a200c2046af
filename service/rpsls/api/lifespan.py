"""How a server process starts and stops."""

import asyncio
import gc
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from types import FrameType

from litestar import Litestar

from rpsls import jobs
from rpsls.services.container import Services
from rpsls.services.runtime.processes import follow_parent


@asynccontextmanager
async def lifespan(app: Litestar) -> AsyncIterator[None]:
    services: Services = app.state["services"]
    follow_parent()
    _before_stopping(services.drain)
    async with services.running(), jobs.running(services):
        # Otherwise the collector would search all that start-up made, again and again.
        gc.freeze()
        yield


def _before_stopping(callback: Callable[[], None]) -> None:
    """ASGI tells an application of a shutdown only once its requests have ended, which held ones would not."""
    loop = asyncio.get_running_loop()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def stop(number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(callback)
        if callable(handler := handlers[signal.Signals(number)]):
            handler(number, frame)

    for number in handlers:
        signal.signal(number, stop)
