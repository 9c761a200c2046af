"""A loopback link to Redis that can be slow, narrow or stalled."""

import asyncio
import threading
from contextlib import suppress
from time import monotonic

from tests.processes import free_port


class Link:
    """`delay` is one way, in seconds, and `rate` is in bytes a second each way, shared by all connections."""

    def __init__(self, _folder, redis):
        self.delay, self.rate = 0, float("inf")
        self.stall_at, self.stalled, self.resumed = None, threading.Event(), threading.Event()
        """Bytes that, once sent towards Redis, stay in the link until `resumed` is set. Nothing passes meanwhile."""
        self._redis, self._port, self._free_at = redis, free_port(), {}
        self.url = f"redis://127.0.0.1:{self._port}"

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.resumed.set()
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    def _run(self):
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self):
        server = await asyncio.start_server(self._connect, "127.0.0.1", self._port)
        await self._closing.wait()
        server.close()

    async def _connect(self, reader, writer):
        with suppress(OSError, asyncio.CancelledError):
            from_redis, to_redis = await asyncio.open_connection("127.0.0.1", self._redis.port)
            await asyncio.gather(self._carry(reader, to_redis, "up"), self._carry(from_redis, writer, "down"))

    async def _carry(self, reader, writer, way):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                if way == "up" and self.stall_at and self.stall_at in data:
                    self.stalled.set()
                self._free_at[way] = max(self._free_at.get(way, 0), monotonic()) + len(data) / self.rate
                await asyncio.sleep(self._free_at[way] + self.delay - monotonic())
                while self.stalled.is_set() and not self.resumed.is_set():  # noqa: ASYNC110
                    await asyncio.sleep(0.01)
                writer.write(data)
        writer.close()
