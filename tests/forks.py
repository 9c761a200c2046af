"""Running `rpsls` in a fork of a process that has already imported it, which saves most of a server's start."""

import gc
import multiprocessing.connection
import os
import signal
import subprocess
import threading
from contextlib import suppress

CONTEXT = multiprocessing.get_context("forkserver")
# None of these may read a setting as it is imported.
CONTEXT.set_forkserver_preload(["rpsls.api.handlers", "rpsls.cli", "litestar.plugins.pydantic", "uvicorn", "uvloop"])
# A child's exit status can be read only once, and starting one child reads that of the others.
READING = threading.Lock()


class Fork:
    """As much of `subprocess.Popen` as the tests use. `prepare` is called in the child, before the command."""

    def __init__(self, arguments, folder, environment, log, prepare=None):
        self._child = CONTEXT.Process(target=_run, args=(arguments, folder, environment, log, prepare))
        with READING:
            self._child.start()
        self.pid = self._child.pid

    def poll(self):
        with READING:
            return self._child.exitcode

    def wait(self, timeout=None):
        if self.poll() is None and not multiprocessing.connection.wait([self._child.sentinel], timeout):
            raise subprocess.TimeoutExpired("rpsls", timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run(arguments, folder, environment, log, prepare):
    from rpsls.cli import main

    gc.freeze()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    with log.open("ab") as output:
        for stream in 1, 2:
            os.dup2(output.fileno(), stream)
    if prepare:
        prepare()
    main(arguments, "rpsls")
