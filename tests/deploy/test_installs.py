"""Each way to install rpsls gives a whole service, with nothing read from the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.deploy.files import ROOT, instructions
from tests.players import Table, ok
from tests.processes import Server

pytestmark = pytest.mark.slow


def assert_whole(server):
    api = server.api
    assert Table(api, best_of=1).play("rock", "spock")["result"]["outcome"] == "b"
    assert ok(api.post("/v1/import", content="digraph { a -> b -> c -> a }"))["report"]["balanced"]
    assert ok(api.post("/v1/import", content="a: [b, c]\nb: [c]", params={"format": "yaml"}))["report"]["repair"]
    assert ok(api.post("/v1/validate", json={"rule_set_id": "well"}))["skipped"] == []
    assert ok(api.get("/v1/design/census/7/games"))
    assert all(api.get(f"/v1/rule-sets/{each['id']}").is_success for each in ok(api.get("/v1/rule-sets"))["presets"])
    for page in ("/", "/docs"):
        links = re.findall(r'<(?:script|link)[^>]*(?:src|href)="([^":]+)"', api.get(page).text)
        assert links
        assert all(api.get(link).is_success for link in links)
    assert all(api.get(path).is_success for path in ("/openapi.json", "/rpsls.js", "/rpsls.d.ts", "/metrics"))


def resolve(*options):
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--python-version", "3.11", *options]
    return subprocess.check_output([*command, "--only-binary", ":all:", ROOT / "pyproject.toml"], text=True)


def test_the_wheel_with_the_lowest_declared_versions(install, start, tmp_path):
    (lowest := tmp_path / "lowest.txt").write_text(resolve("--resolution", "lowest-direct"))
    subprocess.run([sys.executable, "-m", "uv", "build", "--quiet", "--wheel", "-o", tmp_path, ROOT], check=True)
    assert_whole(start(Server, program=[install(*tmp_path.glob("*.whl"), versions=lowest) / "rpsls"]))


def test_every_dependency_has_a_wheel_for_windows():
    assert "msgspec==" in resolve("--python-platform", "windows")


def test_a_git_url(install, start):
    assert_whole(start(Server, program=[install(f"git+{ROOT.as_uri()}") / "rpsls"]))


def test_the_images_steps(start, tmp_path, redis):
    """The Dockerfile's own commands, with /opt moved to a new folder."""

    def moved(text):
        return text.replace("/opt/", f"{tmp_path}/opt/")

    [source] = [Path(moved(folder)) for folder in instructions("WORKDIR")]
    source.mkdir(parents=True)
    for *names, target in (copy.split() for copy in instructions("COPY") if "--from" not in copy):
        for name in names:
            assert f"!{name}" in (ROOT / ".dockerignore").read_text().splitlines()
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / target)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    environment["PIP_COMPILE"] = "no"  # Most of the time would go on modules that are never imported.
    for command in instructions("RUN"):
        subprocess.run(moved(command), shell=True, check=True, cwd=source, env=environment)
    shutil.rmtree(source)

    programs = Path(moved(re.search(r"PATH=([^:]+)", instructions("ENV")[0])[1]))
    [entry] = json.loads(instructions("ENTRYPOINT")[0])
    server = start(Server, program=[programs / entry], redis_url=redis.url)
    assert_whole(server)
    program, *arguments = json.loads(instructions("HEALTHCHECK")[0].partition("CMD")[2])
    check = {"args": [programs / program, *arguments], "env": {"RPSLS_PORT": str(server.port)}}
    assert subprocess.run(**check).returncode == 0
    server.stop()
    assert subprocess.run(**check).returncode == 1
