"""The clients that we ship pass the conformance run."""

import json
import sys
from pathlib import Path

import pytest

from rpsls.conformance import command
from rpsls.conformance.scenarios import SCENARIOS
from tests.client.drivers import install_module
from tests.conformance.commands import marks, unpassed
from tests.manual import example

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("conformance")]

BLOCKING = example("conformance.md", "python")
ASYNC = Path(__file__).with_name("async_client.py").read_text()


@pytest.fixture
def in_process(monkeypatch):
    """A command is Python source, and runs in its trial's thread. Starting Python costs far more than a match."""

    def run(source, job, *_):
        printed = []
        exec(source, {"input": lambda: json.dumps(job), "print": printed.append})
        return command.Output(0, "\n".join(printed), "")

    monkeypatch.setattr(command, "run", run)


def test_the_manuals_command_runs_as_a_program(service):
    assert unpassed(marks(service, [sys.executable, "-c", BLOCKING], ["win"])) == {}


@pytest.mark.usefixtures("in_process")
def test_client(service):
    assert unpassed(marks(service, BLOCKING)) == {}


@pytest.mark.usefixtures("in_process")
def test_async_client(service):
    """To its transport, which is all that it does not share with `Client`, a restart is a run of lost replies."""
    assert unpassed(marks(service, ASYNC, SCENARIOS.keys() - {"restart"})) == {}


def test_javascript(service, tmp_path):
    install_module(tmp_path)
    (tmp_path / "conform.mjs").write_text(example("conformance.md", "js"))
    assert unpassed(marks(service, ["node", tmp_path / "conform.mjs"])) == {}
