"""Earlier releases, taken from git and installed at their own pinned versions, to compare with this tree."""

import fcntl
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAST = "1.1.0"
# Release 1.0.0 is here only to fill a browser's storage, which today's page must open.
COMMITS = {"1.0.0": "66502d00d77a60d6cc486b7c66f82aade7684d81", LAST: "e1d5a59882d91c75172127e983f2a468517b5528"}


@dataclass
class Release:
    folder: Path

    @property
    def tree(self):
        """Its files, as the repository had them."""
        return self.folder / "tree"

    @property
    def python(self):
        """The start of a command whose `import rpsls` gives this release."""
        return self._program("python")

    @property
    def rpsls(self):
        return self._program("rpsls")

    def _program(self, name):
        return "env", "-u", "PYTHONPATH", str(self.folder / "environment" / "bin" / name)


def installed(version=LAST):
    """It is kept inside the tests' own environment, so that one worker installs it, and only once."""
    release = Release(Path(sys.prefix, "releases", version))
    release.folder.mkdir(parents=True, exist_ok=True)
    with (release.folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (done := release.folder / "installed").exists():
            _unpack(version, release.tree)
            _install(release.tree, release.folder / "environment")
            done.touch()
    return release


def this_tree(folder):
    """Installed as a release is. In the tests' own environment, Litestar would also load pydantic and attrs."""
    _install(ROOT, folder / "environment")
    return Release(folder)


def _git(*arguments):
    return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, timeout=120)


def _unpack(version, tree):
    commit = COMMITS[version]
    is_shallow = _git("rev-parse", "--is-shallow-repository").stdout.strip() == b"true"
    if is_shallow and _git("cat-file", "-e", commit).returncode:
        _git("fetch", "--depth=1", "origin", commit)
    if (archive := _git("archive", commit)).returncode:
        # CI must not pass by leaving these tests out.
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"Release {version} is commit {commit[:7]}, which this copy lacks. Use a clone with the whole history.")
    shutil.rmtree(tree, ignore_errors=True)
    tree.mkdir()
    subprocess.run(["tar", "-x", "-C", tree], input=archive.stdout, check=True)


def _install(tree, environment):
    subprocess.run([sys.executable, "-m", "venv", "--clear", "--without-pip", environment], check=True)
    pip = [sys.executable, "-m", "uv", "pip", "install", "--python", environment, "--quiet"]
    subprocess.run([*pip, "--constraint", tree / "deploy" / "constraints.txt", tree], check=True)
