"""A server that stops itself just before one write, so that a fault can strike at exactly that moment."""

import os
import signal

from hiredis import pack_command
from msgspec import msgpack

from rpsls.store.redis.pipeline import Pipeline


def pause_before_saving(status):
    """It goes on at SIGCONT, and does not stop again."""
    write, sign = Pipeline._write, msgpack.encode(status)

    async def paused(pipeline, commands):
        if any(sign in pack_command(command) for command in commands):
            Pipeline._write = write
            os.kill(os.getpid(), signal.SIGSTOP)
        await write(pipeline, commands)

    Pipeline._write = paused
