"""The Redis that `rpsls serve` runs for itself when it is given no URL."""

import fcntl
import logging
import os
import re
import shutil
import socket
import stat
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from redis import Redis, RedisError

from rpsls.store.redis.requirements import OLDEST_VERSION, TOO_OLD

SOCKET = "redis.sock"
# A unix socket's path must fit in 104 bytes on macOS, and in 108 on Linux.
MAX_SOCKET_PATH = 100
OPTIONS = (
    f"--port 0 --unixsocket {SOCKET} --unixsocketperm 600 --logfile redis.log "
    "--appendonly yes --appendfsync always --maxmemory-policy noeviction"
)
# All that the server and its Redis put in the folder, which may hold other files too.
OWN_FILES = "lock", "redis.log", "appendonlydir", "appendonlydir/*", "*.aof", "*.rdb"
INSTALLERS = {
    "apt-get": "sudo apt-get install redis-server",
    "dnf": "sudo dnf install valkey",
    "pacman": "sudo pacman -S valkey",
    "apk": "sudo apk add redis",
    "brew": "brew install redis",
}

log = logging.getLogger(__name__)


class CannotStart(Exception):
    pass


@contextmanager
def embedded_redis(folder: Path, memory_mb: int) -> Iterator[str]:
    """Run Redis on this folder, start it again if it dies, and stop it at the end. Gives its URL."""
    program = _find_program()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with ExitStack() as stack:
        path = folder.resolve() / SOCKET
        if len(bytes(path)) > MAX_SOCKET_PATH:
            shortcut = Path(stack.enter_context(TemporaryDirectory(dir="/tmp"))) / "data"
            shortcut.symlink_to(path.parent)
            path = shortcut / SOCKET
        url = f"unix://{quote(str(path))}"

        try:
            fcntl.flock(stack.enter_context((folder / "lock").open("w")), fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CannotStart(
                f"Another server is using {folder}. Choose another --data-dir, or share its Redis: --redis-url {url}"
            ) from None
        _stop_orphan(path)
        _make_private(folder)

        keeper = _Keeper([program, *OPTIONS.split(), "--save", "", "--maxmemory", f"{memory_mb}mb"], folder)
        stack.callback(keeper.stop)
        while not _answers(url):
            if keeper.process.poll() is not None:
                raise CannotStart(f"Redis did not start. Its log is {folder / 'redis.log'}")
            time.sleep(0.01)
        keeper.start()
        yield url


class _Keeper(threading.Thread):
    def __init__(self, command: list[str], folder: Path) -> None:
        super().__init__(daemon=True)
        self._command, self._folder = command, folder
        self._stopping, self._lock = threading.Event(), threading.Lock()
        self.process = self._launch()

    def run(self) -> None:
        while True:
            status = self.process.wait()
            self._stopping.wait(0.5)
            with self._lock:
                if self._stopping.is_set():
                    return
                log.error("Redis ended with status %d, and is being started again", status)
                self.process = self._launch()

    def stop(self) -> None:
        with self._lock:
            self._stopping.set()
        self.process.terminate()
        self.process.wait()

    def _launch(self) -> subprocess.Popen[bytes]:
        # In a session of its own, Ctrl-C does not reach it before the server has finished with it.
        return subprocess.Popen(self._command, cwd=self._folder, stdout=sys.stderr, start_new_session=True, umask=0o077)


def _find_program() -> str:
    """Redis comes first if it is new enough, since Valkey cannot read the files of every Redis."""
    programs = [path for name in ("redis-server", "valkey-server") if (path := shutil.which(name))]
    if not programs:
        raise CannotStart(f"Neither redis-server nor valkey-server is on PATH. Install one with: {_installer()}")
    for program in programs:
        shown = subprocess.run([program, "--version"], capture_output=True, text=True, check=False).stdout
        version = re.search(r"v=((\d+)\S*)", shown)
        if not version or int(version[2]) >= OLDEST_VERSION:
            return program
    raise CannotStart(f"{program} is version {version and version[1]}, and {TOO_OLD}: install one, or give --redis-url")


def _make_private(folder: Path) -> None:
    """The files hold the signing key, and moves that are not yet public."""
    status = folder.stat()
    # A mounted volume may belong to somebody else, and a sticky folder, such as /tmp, is meant to be shared.
    if status.st_uid == os.geteuid() and not status.st_mode & stat.S_ISVTX:
        folder.chmod(0o700)
    for pattern in OWN_FILES:
        for path in folder.glob(pattern):
            if (status := path.lstat()).st_uid == os.geteuid() and not stat.S_ISLNK(status.st_mode):
                path.chmod(status.st_mode & 0o700)


def _stop_orphan(path: Path) -> None:
    """A server that was killed has left its Redis running. That one closes our connection as it exits."""
    with suppress(OSError), socket.socket(socket.AF_UNIX) as orphan:
        orphan.connect(str(path))
        orphan.sendall(b"SHUTDOWN\r\n")
        orphan.recv(1)


def _answers(url: str) -> bool:
    with suppress(RedisError), Redis.from_url(url) as redis:
        return bool(redis.ping())
    return False


def _installer() -> str:
    found = (command for program, command in INSTALLERS.items() if shutil.which(program))
    return next(found, "conda install -c conda-forge redis-server")
