"""Running a script on whichever primary holds its key."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from redis.exceptions import AskError, MovedError, NoScriptError, OutOfMemoryError, RedisError, ResponseError

from rpsls.settings import Settings
from rpsls.store.errors import StoreFull, StoreUnavailable
from rpsls.store.redis.pipeline import Command, Pipeline
from rpsls.store.redis.replicas import Replicas
from rpsls.store.redis.scripts import Script
from rpsls.store.redis.topology import Address, topology

SURVEY_SECONDS = 0.5
# Enough to be sent to a slot's new owner, be sent on from there, and teach that node the script.
MAX_ATTEMPTS = 4

SCAN = Script("redis/scan", when_full=True)

log = logging.getLogger(__name__)


class Database:
    def __init__(self, settings: Settings) -> None:
        self.topology = topology(settings)
        self._min_replicas = settings.min_replicas
        self._pipelines: dict[Address, Pipeline] = {}
        self._complaints: set[str] = set()

    async def run(self, script: Script, keys: tuple[str, ...], *args: str | bytes | int) -> Any:
        address, asking = self.topology.owner(keys[0]), False
        if self._pipeline(address).replicas.needed != 0:
            # Reads wait too, so that nobody is shown, or builds on, what a failover could still undo.
            script = script.with_barrier
        command: Command = ("EVALSHA", script.sha, len(keys), *keys, *args)
        # Only a command that Redis says it did not run is sent again.
        for _ in range(MAX_ATTEMPTS):
            pipeline = self._pipeline(address)
            try:
                if asking:
                    return (await asyncio.gather(pipeline.send(("ASKING",)), pipeline.send(command)))[1]
                return await pipeline.send(command)
            except NoScriptError:
                command = ("EVAL", script.source, *command[2:])
            except AskError as redirect:
                # A redirect with no host means the host that sent it.
                address, asking = (redirect.host or address[0], redirect.port), not isinstance(redirect, MovedError)
            except OutOfMemoryError:
                raise StoreFull from None
            except ResponseError as error:
                self._complain(f"Redis refused a command: {error}")
                break
        raise StoreUnavailable("Redis is not taking commands")

    async def scan(self, pattern: str) -> AsyncIterator[str]:
        """The keys that match, from every primary. Each step is short, but the whole takes time for every key."""
        for probe_key in self.topology.probe_keys:
            primary, cursor = self.topology.owner(probe_key), None
            while cursor != b"0":
                cursor, names = await self.run(SCAN, (probe_key,), cursor or 0, pattern)
                if self.topology.owner(probe_key) != primary:
                    raise StoreUnavailable("Redis changed its primary during a search")
                for name in names:
                    yield name.decode()

    async def survey(self) -> None:
        try:
            await self.topology.survey()
        except (RedisError, OSError) as error:
            self._complain(f"Redis's primaries cannot be found: {str(error) or 'a node does not answer'}")

    async def keep_surveying(self) -> None:
        while True:
            await asyncio.sleep(SURVEY_SECONDS)
            await self.survey()

    async def keep_counting_replicas(self) -> None:
        while True:
            await asyncio.sleep(SURVEY_SECONDS)
            with suppress(StoreUnavailable):
                primaries = map(self.topology.owner, self.topology.probe_keys)
                await asyncio.gather(*[self._pipeline(address).replicas.recount() for address in primaries])

    async def close(self) -> None:
        for pipeline in self._pipelines.values():
            await pipeline.close()
        await self.topology.close()

    def _pipeline(self, address: Address) -> Pipeline:
        if address not in self._pipelines:
            replicas = Replicas(self.topology, address, self._min_replicas)
            self._pipelines[address] = Pipeline(self.topology.connection(address), replicas)
        return self._pipelines[address]

    def _complain(self, message: str) -> None:
        """Log a fault once a minute, and not for every request that meets it."""
        if message not in self._complaints:
            self._complaints.add(message)
            asyncio.get_running_loop().call_later(60, self._complaints.discard, message)
            log.error(message)
