"""The programs on the manual's page for backends print what it says."""

import os
import subprocess
import sys

import pytest

from tests.manual import example


@pytest.mark.parametrize("number", range(2), ids=["chat duel", "ranked queue"])
def test_example(server, number):
    command = [sys.executable, "-c", example("backends.md", "python", number)]
    run = subprocess.run(command, env=os.environ | {"RPSLS": server.url}, capture_output=True, text=True)
    assert (run.stdout, run.stderr) == (example("backends.md", "text", number), "")
