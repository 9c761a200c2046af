"""Real Redis and rpsls processes, on loopback or on the hosts of a test network."""

import fcntl
import json
import os
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import gettempdir

import httpx
import psutil
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.forks import Fork

RPSLS = str(Path(sys.executable).with_name("rpsls"))
# The headless shell opens a page for a third of the work.
CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")
REDIS = shutil.which("valkey-server") or shutil.which("redis-server")

# Each httpx client would otherwise read every certificate authority, which takes longer than most tests.
NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
# Below the ports that the system gives to outgoing connections, which could take one while its server restarts.
PORTS = iter(range(10_000, 32_000))
PORT_CLAIMS = os.open(Path(gettempdir(), f"rpsls-test-ports-{os.getuid()}"), os.O_CREAT | os.O_WRONLY, 0o600)


def patient():
    """Options for a test's own Redis client. Its default of 5 seconds runs out when Redis waits for a busy disk."""
    return {"retry": Retry(NoBackoff(), 0), "socket_timeout": 60, "socket_connect_timeout": 60}


def free_port():
    """A port that no other test process is given while this one lives, since each locks the port's byte in one file."""
    for port in PORTS:
        with suppress(OSError):
            fcntl.lockf(PORT_CLAIMS, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, port)
            with socket.create_server(("127.0.0.1", port)):
                return port
    raise AssertionError("no port is free")


def eventually(check, seconds=30):
    """The first true value that `check` gives. Until then it may also fail to connect."""
    end, pause = time.monotonic() + seconds, 0.005
    while time.monotonic() < end:
        with suppress(OSError, httpx.TransportError, redis.RedisError):
            if value := check():
                return value
        time.sleep(pause := min(1.3 * pause, 0.2))
    raise AssertionError(f"still not true after {seconds} s")


def command_of(process):
    """Nothing, if it has ended."""
    try:
        return process.cmdline()
    except psutil.NoSuchProcess:
        return []


@dataclass(frozen=True)
class Machine:
    """Where a process runs. `enter` is the start of a command that runs there."""

    address: str = "127.0.0.1"
    enter: tuple = ()


LOOPBACK = Machine()


class Process:
    """Started on entering a `with`, and stopped on leaving it. It can be killed and started again in between."""

    def __init__(self, folder, command, environment=None, machine=LOOPBACK):
        self.folder, self.command, self.environment = Path(folder), [str(part) for part in command], environment
        self.folder.mkdir(parents=True, exist_ok=True)
        self.machine, self.process = machine, None

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.stop()
            raise

    def __exit__(self, *_):
        self.stop()

    def start(self):
        (log := self.folder / "output.log").touch()
        self.process = self._launch(log)
        eventually(self._started, seconds=60)
        return self

    def is_ready(self):
        return True

    @property
    def is_running(self):
        return self.process is not None and self.process.poll() is None

    def signal(self, number):
        self.process.send_signal(number)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        if self.is_running:
            self.signal(signal.SIGCONT)
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(15)
            self.kill()

    def output(self):
        return (self.folder / "output.log").read_text()

    def _launch(self, log):
        with log.open("ab") as output:
            command = [*self.machine.enter, *self.command]
            return subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=output, stderr=output)

    def _started(self):
        assert self.is_running, self.output()
        return self.is_ready()


class Redis(Process):
    """A Redis that logs every write. `options` are more of its arguments.

    The log outlives a killed process without a sync, which can take seconds while other tests fill the disk.
    """

    def __init__(self, folder, *options, machine=LOOPBACK):
        self.port = free_port()
        self.url = f"redis://{machine.address}:{self.port}"
        self.client = redis.Redis(machine.address, self.port, **patient())
        place = ["--bind", machine.address, "--port", self.port, "--protected-mode", "no"]
        durable = ["--appendonly", "yes", "--appendfsync", "no", "--save", ""]
        super().__init__(folder, [REDIS, *place, *durable, *options], machine=machine)

    def is_ready(self):
        return self.client.ping()

    def stop(self):
        """Told to stop, it would wait for its replicas and sync its file, and nothing reads them afterwards."""
        if self.is_running:
            self.kill()


class Server(Process):
    """`rpsls serve`, with settings by name. Rate limits are off unless asked for, and its data is in `folder`.

    It is a fork, in which `prepare` is called first, unless it has a `program` or a `machine` of its own.
    """

    among_other_tests = True
    """They keep the machine busy, so its heavy work gets more time and, if we may give it, a fair share of the CPU."""

    def __init__(self, folder, *, ready="/readyz", program=None, prepare=None, machine=LOOPBACK, **settings):
        self._is_fork, self._prepare = not (program or machine.enter), prepare
        assert self._is_fork or not prepare
        self.port, self._ready = settings.pop("port", None) or free_port(), ready
        self.url = f"http://{machine.address}:{self.port}"
        self.api = httpx.Client(
            base_url=self.url, timeout=120, trust_env=False, verify=NO_TLS, limits=httpx.Limits(max_connections=None)
        )
        settings = {"host": machine.address, "rate_limit": "off", "data_dir": Path(folder) / "data", **settings}
        if self.among_other_tests:
            settings.setdefault("work_seconds", 100)
        environment = {name: value for name, value in os.environ.items() if not name.startswith("RPSLS_")}
        environment |= {f"RPSLS_{name.upper()}": str(value) for name, value in settings.items()}
        super().__init__(folder, [*(program or [RPSLS]), "serve", "--port", self.port], environment, machine)

    def is_ready(self):
        return self.api.get(self._ready).is_success

    def log(self):
        *lines, unfinished = self.output().split("\n")
        assert self.is_running or not unfinished
        return [json.loads(line) for line in lines]

    def workers(self):
        """The processes that do its heavy work or, with `workers` above one, that serve."""
        children = psutil.Process(self.process.pid).children()
        return [each for each in children if "--multiprocessing-fork" in command_of(each)]

    def _launch(self, log):
        if self._is_fork:
            process = Fork(self.command[1:], self.folder, self.environment, log, self._prepare)
        else:
            process = super()._launch(log)
        if self.among_other_tests:
            # Heavy work runs ten steps nicer than its server. Halfway, neither they nor the tests starve.
            with suppress(PermissionError, ProcessLookupError):
                os.setpriority(os.PRIO_PROCESS, process.pid, min(-5, os.nice(0)))
        return process
