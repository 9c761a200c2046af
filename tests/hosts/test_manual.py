"""The programs on the manual's page for backends print what it says."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "backends.md").read_text()
EXAMPLES = re.findall(r"^```python\n(.*?)^```\n\n```text\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("example", range(2), ids=["chat duel", "ranked queue"])
def test_example(server, example):
    program, shown = EXAMPLES[example]
    run = subprocess.run(
        [sys.executable, "-c", program], env=os.environ | {"RPSLS": server.url}, capture_output=True, text=True
    )
    assert (run.stdout, run.stderr) == (shown, "")
