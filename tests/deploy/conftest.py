import subprocess
import sys

import pytest

from tests.deploy.files import DEPLOY


@pytest.fixture(scope="session")
def install(tmp_path_factory):
    """`install(requirement, ...)` makes a new environment at the pinned versions, and gives its folder of programs."""

    def installed(*requirements, versions=DEPLOY / "constraints.txt"):
        folder = tmp_path_factory.mktemp("environment")
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
        # uv takes a tenth of pip's time. The test of the image's steps installs with pip itself.
        pip = [sys.executable, "-m", "uv", "pip", "install", "--python", folder, "--quiet"]
        subprocess.run([*pip, "--constraint", versions, *requirements], check=True)
        return folder / "bin"

    return installed
