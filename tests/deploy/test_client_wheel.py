"""The client installs without the server, and is whole."""

import subprocess
import sys
import tomllib
from importlib.metadata import distributions

import pytest

from tests.deploy.files import DEPLOY, ROOT
from tests.manual import example
from tests.processes import RPSLS

pytestmark = pytest.mark.slow

CLIENT = DEPLOY / "client"
IMPORT_ALL = """
import importlib, pkgutil, rpsls
for module in pkgutil.walk_packages(rpsls.__path__, "rpsls."):
    importlib.import_module(module.name)
"""


def conform(programs, folder, *flags):
    """The manual's program for the conformance run, started in the client's own environment."""
    client = [programs / "python", "-I", "-c", example("conformance.md", "python")]
    done = subprocess.run([RPSLS, "conform", *flags, "--", *client], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_it_has_the_version_and_the_requirements_of_the_whole():
    whole, client = (tomllib.loads((folder / "pyproject.toml").read_text())["project"] for folder in (ROOT, CLIENT))
    assert (client["version"], client["requires-python"]) == (whole["version"], whole["requires-python"])
    assert set(client["dependencies"]) <= set(whole["dependencies"])


def test_the_wheel_is_light_and_conforms(install, tmp_path):
    subprocess.run([sys.executable, "-m", "uv", "build", "--quiet", "--wheel", "-o", tmp_path, CLIENT], check=True)
    programs = install(*tmp_path.glob("*.whl"))
    subprocess.run([programs / "python", "-I", "-c", IMPORT_ALL], check=True)
    conform(programs, tmp_path)
    offline = [programs / "python", "-I", "-c", "from rpsls import verify"]
    assert "only rpsls-client is installed" in subprocess.run(offline, capture_output=True, text=True).stderr

    [packages] = programs.parent.glob("lib/*/site-packages")
    assert sum(file.stat().st_size for file in packages.rglob("*")) < 30e6
    for package in distributions(path=[str(packages)]):
        licences = [text for field, text in package.metadata.items() if field.startswith(("License", "Classifier"))]
        assert "GPL" not in " ".join(licences), package.name


def test_a_git_url_conforms(install, tmp_path):
    conform(install(f"git+{ROOT.as_uri()}#subdirectory=deploy/client"), tmp_path)
