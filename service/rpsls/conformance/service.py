"""The `rpsls serve` that a run starts for itself."""

import os
import socket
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
    """It listens on loopback, keeps its data in `folder`, and takes no settings from the environment."""

    def __init__(self, folder: Path) -> None:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self._port = listener.getsockname()[1]
        self._folder = folder
        limits = httpx.Limits(max_connections=None)
        self.api = httpx.Client(base_url=f"http://127.0.0.1:{self._port}", timeout=40, limits=limits, trust_env=False)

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
        flags = [f"--port={self._port}", f"--data-dir={self._folder / 'data'}", "--rate-limit=off", "--access-log=off"]
        environment = {name: value for name, value in os.environ.items() if not name.startswith("RPSLS_")}
        with (log := self._folder / "server.log").open("wb") as output:
            command = [sys.executable, "-P", "-m", "rpsls", "serve", *flags]
            self._process = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
        end = time.monotonic() + START_SECONDS
        while self._process.poll() is None and time.monotonic() < end:
            with suppress(httpx.TransportError):
                if self.api.get("/readyz").is_success:
                    return
            time.sleep(0.1)
        raise CannotServe(f"The server did not start.\n{log.read_text().strip()}")

    def stop(self) -> None:
        self._process.terminate()
        self._process.wait()
