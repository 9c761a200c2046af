"""The manual's workflow and hook, run on a chart that passes and on one that does not."""

import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.manual import example
from tests.processes import RPSLS


def workflow(files):
    steps = yaml.safe_load(example("command-line.md", "yaml", 0))["jobs"]["balance"]["steps"]
    return steps[-1]["run"]


def hook(files):
    """pre-commit adds the files that match to the entry."""
    [found] = yaml.safe_load(example("command-line.md", "yaml", 1))["repos"][0]["hooks"]
    return " ".join([found["entry"], *(file for file in files if re.search(found["files"], file))])


@pytest.mark.parametrize("command", [workflow, hook])
@pytest.mark.parametrize(("rate", "status"), [(54, 0), (56, 1)])
def test_the_gate_stops_a_chart_that_is_outside_the_band(tmp_path, command, rate, status):
    files = {
        "charts/cycle.csv": ",A,B,C\nA,50,60,40\nB,40,50,60\nC,60,40,50\n",
        "charts/duel.csv": f",Rush,Wall\nRush,50,{rate}\nWall,{100 - rate},50\n",
        "notes.csv": "not a chart",
    }
    (tmp_path / "charts").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    environment = {**os.environ, "PATH": f"{Path(RPSLS).parent}:{os.environ['PATH']}"}
    run = subprocess.run(["bash", "-ec", command(files)], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (run.returncode, run.stdout.count("Passes:")) == (status, 2 - status), run.stderr
