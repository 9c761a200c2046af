"""Where `rpsls play` keeps a seat, so that neither Ctrl-C nor a crash loses the match."""

import json
import os
import shlex
import subprocess
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from typing import Any, Self

import click
from filelock import FileLock, Timeout
from platformdirs import user_state_path

from rpsls.cli.files import Refusal
from rpsls.client import ClientError
from rpsls.client.core.saved import Saved


class SeatFile:
    """A saved seat that one process holds. Leaving its `with` removes it, unless the match can go on."""

    def __init__(self, path: Path) -> None:
        self._path, self._seated = path, False
        # The seat's own file is replaced at each save, so the lock needs one that stays.
        self._lock = FileLock(path.with_name(f"{path.name}.lock"), blocking=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise Refusal(f"{path} is in use by another `rpsls play`") from None

    @classmethod
    def new(cls) -> Self:
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        return cls(_folder() / f"{token_hex(4)}.json")

    @classmethod
    def reopen(cls, path: Path | None) -> Self:
        """This file, or else the latest that is not in use."""
        if path and not path.is_file():
            raise Refusal(f"{path} is not a file")
        if path:
            return cls(path)
        for kept in sorted(_folder().glob("*.json"), key=os.path.getmtime, reverse=True):
            with suppress(Refusal):
                return cls(kept)
        raise Refusal("There is no match to resume")

    def read(self) -> dict[str, Any]:
        try:
            saved = Saved.read(json.loads(self._path.read_bytes()))
        except (ValueError, ClientError) as error:
            raise Refusal(f"{self._path} cannot be resumed: {error}") from None
        self._seated = saved.ticket is not None
        return saved.document()

    def write(self, saved: dict[str, Any]) -> None:
        """Whole or not at all, and on the disk before the move that it holds is sent."""
        draft = self._path.with_name(f"{self._path.name}.new")
        with open(draft, "w", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            json.dump(saved, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._path)
        self._seated = saved["held"] is not None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if error is None or self._is_lost(error):
            self._path.unlink(missing_ok=True)
        elif self._path.exists() and not isinstance(error, Refusal):
            join = subprocess.list2cmdline if os.name == "nt" else shlex.join
            click.echo(f"\nTo go on from here: {join(['rpsls', 'play', '--resume', str(self._path)])}", err=True)
        self._lock.release()
        Path(self._lock.lock_file).unlink(missing_ok=True)

    def _is_lost(self, error: BaseException) -> bool:
        """Whether the server has refused the seat, or no longer has the match."""
        if not isinstance(error, ClientError):
            return False
        return error.code == "unknown-match" or (not self._seated and error.retry_after is None)


def _folder() -> Path:
    return user_state_path("rpsls") / "seats"
