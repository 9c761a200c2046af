"""One connection to one primary, shared by all of a process's requests.

Commands that arrive while an exchange is under way leave together in the next one. That costs far less than a pooled
connection each, and it lets a single WAIT, which covers only its own connection, vouch for all of them.
"""

import asyncio
import logging
from typing import Any

from hiredis import pack_command
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import ReadOnlyError, ResponseError

from rpsls.store.errors import StoreUnavailable
from rpsls.store.redis.replicas import Replicas
from rpsls.store.redis.requirements import TRIALS, WAIT_TRIAL, Trial, Unsuitable
from rpsls.store.redis.topology import TIMEOUT

REPLICA_TIMEOUT_MS = 1000

Command = tuple[str | bytes | int, ...]

log = logging.getLogger(__name__)


class _Unreplicated(TimeoutError):
    pass


class Pipeline:
    def __init__(self, connection: AbstractConnection, replicas: Replicas) -> None:
        self._connection = connection
        self.replicas = replicas
        self._queue: list[tuple[Command, asyncio.Future[Any]]] = []
        self._sender: asyncio.Task[None] | None = None
        self._fault: Exception | None = None

    def send(self, command: Command) -> asyncio.Future[Any]:
        reply = asyncio.get_running_loop().create_future()
        if isinstance(self._fault, TimeoutError | Unsuitable):
            # Fail at once while Redis is silent or unfit. One command at a time is still sent, to see if it is back.
            reply.set_exception(_refusal(self._fault))
            if self._sender:
                return reply
        self._queue.append((command, reply))
        self._sender = self._sender or asyncio.create_task(self._send_all())
        return reply

    async def close(self) -> None:
        if self._sender:
            self._sender.cancel()
        await self.replicas.close()
        await self._connection.disconnect(nowait=True)

    async def _send_all(self) -> None:
        while self._queue:
            batch, self._queue = self._queue, []
            try:
                if not self._connection.is_connected:
                    await self._connect()
                async with asyncio.timeout(TIMEOUT):
                    answers = await self._exchange([command for command, _ in batch])
                self._note(None)
            except Exception as fault:  # Whatever it is, the requests that wait here must hear of it.
                self._note(fault)
                await self._connection.disconnect(nowait=True)
                batch, self._queue = batch + self._queue, []
                answers = [_refusal(fault) for _ in batch]
            for (_, reply), answer in zip(batch, answers, strict=True):
                if reply.done():
                    continue
                if isinstance(answer, Exception):
                    reply.set_exception(answer)
                else:
                    reply.set_result(answer)
        self._sender = None

    async def _connect(self) -> None:
        """With TLS and a password this takes several round trips, so each step has a time limit of its own."""
        async with asyncio.timeout(TIMEOUT):
            await self._connection.connect()  # type: ignore[no-untyped-call]
        await self._try(TRIALS)
        if self.replicas.needed is None:
            await self.replicas.count()
        if self.replicas.needed:
            await self._try([WAIT_TRIAL])

    async def _try(self, trials: list[Trial]) -> None:
        async with asyncio.timeout(TIMEOUT):
            await self._write([trial.command for trial in trials])
            for trial in trials:
                trial.judge(await self._answer())

    async def _write(self, commands: list[Command]) -> None:
        packed = b"".join(map(pack_command, commands))  # type: ignore[arg-type]  # its stub allows one argument
        await self._connection.send_packed_command(packed, check_health=False)

    async def _exchange(self, commands: list[Command]) -> list[Any]:
        if needed := self.replicas.needed:
            commands.append(("WAIT", needed, REPLICA_TIMEOUT_MS))
        await self._write(commands)
        answers = [await self._answer() for _ in commands]
        if needed:
            copies = answers.pop()
            if isinstance(copies, Exception):
                raise copies
            if copies < needed:
                raise _Unreplicated(f"{copies} of {needed} replicas answered. {self.replicas.remedy(copies)}")
        return answers

    async def _answer(self) -> Any:
        try:
            return await self._connection.read_response()
        except ReadOnlyError:
            raise  # The primary has been demoted, and a new connection may find its successor.
        except ResponseError as error:
            return error

    def _note(self, fault: Exception | None) -> None:
        """Log the start and end of an outage, and within one each new cause that needs the operator."""
        if fault and (not self._fault or (_needs_operator(fault) and _cause(fault) != _cause(self._fault))):
            log.error("Redis cannot be used: %s", _cause(fault))
        elif self._fault and not fault:
            log.info("Redis is back")
        self._fault = fault


def _is_from_replica(fault: Exception) -> bool:
    return isinstance(fault, ReadOnlyError) or "cannot be used with replica instances" in str(fault)


def _needs_operator(fault: Exception) -> bool:
    return isinstance(fault, Unsuitable | _Unreplicated) or _is_from_replica(fault)


def _cause(fault: Exception) -> str:
    return "it is a replica, and not the primary" if _is_from_replica(fault) else str(fault) or "it does not answer"


def _refusal(fault: Exception) -> StoreUnavailable:
    if isinstance(fault, _Unreplicated):
        return StoreUnavailable("Too few of Redis's replicas have confirmed its data")
    if isinstance(fault, Unsuitable):
        return StoreUnavailable("Redis is not set up as the server needs, and the server's log says how")
    return StoreUnavailable("Redis is not answering")
