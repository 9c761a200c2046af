"""The image, built from deploy/Dockerfile and run as it says: `THOROUGH=1 deploy/dev test --all -k test_image`."""

import os
import shutil
import subprocess
import sys
import warnings
from importlib.metadata import version

import psutil
import pytest

from tests.deploy.files import DEPLOY, ROOT, instructions
from tests.deploy.images import Buildah, output_of
from tests.deploy.test_installs import assert_whole
from tests.processes import Server, free_port
from tests.sizes import size

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(size(True, thorough=False), reason="builds the image, which THOROUGH=1 asks for"),
    pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="buildah needs root on Linux here"),
]


@pytest.fixture
def buildah(tmp_path):
    (folder := tmp_path / "images").mkdir()
    yield Buildah(folder)
    shutil.rmtree(folder)


@pytest.fixture
def image(buildah):
    [base] = {line.split()[0] for line in instructions("FROM")}
    if os.environ.get("STAND_IN_BASE") or not buildah.pull(base):
        warnings.warn(f"{base} was not pulled, so the image is built on a stand-in", stacklevel=1)
        buildah.make_stand_in(base)
    # Only Docker's format keeps a health check.
    options = ["--isolation", "chroot", "--pull-never", "--format", "docker"]
    buildah("build", *options, "--file", DEPLOY / "Dockerfile", "--tag", "rpsls", ROOT)
    return "rpsls"


def test_the_image_serves_a_match_and_tells_its_health(buildah, image, start, redis):
    configuration, container, port = (
        buildah.configuration_of(image),
        buildah("from", "--pull-never", image),
        free_port(),
    )
    # The container shares this machine's network, so it must not listen on every address as the image would.
    settings = {"HOST": "127.0.0.1", "PORT": port, "REDIS_URL": redis.url, "WORK_SECONDS": 100}
    environment = [f"--env=RPSLS_{name}={value}" for name, value in settings.items()]
    inside = [*buildah.command, "run", "--isolation", "chroot", *environment, container, "--"]
    _, *health_check = configuration["Healthcheck"]["Test"]
    assert configuration["Cmd"] == ["serve"]
    assert subprocess.run([*inside, *health_check]).returncode == 1

    server = start(Server, program=[*inside, *configuration["Entrypoint"]], port=port)
    [serving] = [
        each
        for each in psutil.Process(server.process.pid).children(recursive=True)
        if any(connection.laddr.port == port for connection in each.net_connections())
    ]
    try:
        assert serving.uids().effective == 10001
        assert_whole(server)
        assert subprocess.run([*inside, *health_check]).returncode == 0
        assert version("rpsls") in output_of(*inside, *configuration["Entrypoint"], "--version")
    finally:
        serving.terminate()
    assert server.process.wait(60) == 0
