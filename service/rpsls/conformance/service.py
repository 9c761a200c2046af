"""The `rpsls serve` that a run starts for itself."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

import httpx

START_SECONDS = 120


class CannotServe(Exception):
    pass


class Service:
    """It listens on a free port of loopback, keeps its data in `folder`, and ignores settings in the environment."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        limits = httpx.Limits(max_connections=None)
        self.api = httpx.Client(timeout=40, limits=limits, trust_env=False)

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        flags = ["--port=0", f"--data-dir={self._folder / 'data'}", "--rate-limit=off", "--access-log=off"]
        environment = {name: value for name, value in os.environ.items() if not name.startswith("RPSLS_")}
        with (log := self._folder / "server.log").open("wb") as output:
            command = [sys.executable, "-P", "-m", "rpsls", "serve", *flags]
            self._process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=output)
        assert self._process.stdout
        with self._process.stdout as printed:
            address = printed.readline().decode().strip()
        end = time.monotonic() + START_SECONDS
        while address and self._process.poll() is None and time.monotonic() < end:
            with suppress(httpx.TransportError):
                if self.api.get(f"{address}/readyz").is_success:
                    self.api.base_url = address
                    return
            time.sleep(0.1)
        raise CannotServe(f"The server did not start.\n{log.read_text().strip()}")

    def stop(self) -> None:
        self._process.terminate()
        self._process.wait()
