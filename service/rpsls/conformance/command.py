"""Running the client's command once, and reading its answer."""

import json
import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from tempfile import TemporaryFile
from threading import Event
from time import monotonic
from typing import IO

from rpsls.conformance.proxy import Json

KEPT_BYTES = 8192


@dataclass(frozen=True)
class Output:
    status: int | None
    """None if the command had to be killed."""
    stdout: str
    stderr: str

    @property
    def answer(self) -> Json:
        """The object on the last line of stdout, or an empty one."""
        with suppress(ValueError):
            if isinstance(answer := json.loads(last_line(self.stdout)), dict):
                return answer
        return {}


def run(command: Sequence[str], job: Json, seconds: float, interrupt: Event) -> Output:
    """The command and its children are killed after `seconds`, or once `interrupt` is set."""
    # Files, since a pipe would stay open in a child that outlives the command.
    with TemporaryFile() as stdin, TemporaryFile() as stdout, TemporaryFile() as stderr:
        stdin.write(f"{json.dumps(job)}\n".encode())
        stdin.seek(0)
        end = monotonic() + seconds
        with subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True) as process:
            try:
                while (status := process.poll()) is None and monotonic() < end and not interrupt.wait(0.02):
                    pass
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
        return Output(status, _tail(stdout), _tail(stderr))


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2].strip()


def _tail(file: IO[bytes]) -> str:
    file.seek(max(0, file.seek(0, os.SEEK_END) - KEPT_BYTES))
    return file.read().decode(errors="replace")
