"""`rpsls conform`, as its user runs it."""

import shlex
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from rpsls.conformance.scenarios import SCENARIOS
from tests.cli.commands import error, rpsls
from tests.conformance.commands import PLAIN
from tests.processes import RPSLS, eventually


def conform(folder, *arguments):
    return subprocess.run([RPSLS, "conform", *arguments], cwd=folder, capture_output=True, text=True, timeout=300)


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    return stat.exists() and ") Z " not in stat.read_text()


@pytest.mark.slow
def test_a_run_that_passes(tmp_path, monkeypatch):
    # The run's server takes none of the user's settings.
    monkeypatch.setenv("RPSLS_API_KEYS", "production")
    done = conform(tmp_path, "--only", "loss", "--", *PLAIN)
    assert (done.returncode, done.stdout) == (0, "PASS  loss\n1 passed, 0 failed, 0 skipped\n")


@pytest.mark.slow
def test_a_run_that_fails(tmp_path):
    script = f"printf '\\033<&\\377' >&2; exec {shlex.join(PLAIN)} one-call trusts-score"
    only = ["--only=win", "--only=false-score", "--only=swapped-move", "--only=restart", "--skip=restart"]
    done = conform(tmp_path, *only, "--junit", "report.xml", "--", "sh", "-c", script)
    unnoticed = 'It did not notice the lie, and printed {"outcome": "a", "reason": "score"}'
    assert done.stdout.splitlines() == [
        "PASS  win",
        f"FAIL  false-score         {unnoticed}",
        "SKIP  swapped-move        The client plays in one call",
        "1 passed, 1 failed, 1 skipped",
    ]
    assert done.returncode == 1

    suite = ElementTree.parse(tmp_path / "report.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "skipped")] == ["3", "1", "1"]
    failed = suite.find("testcase[@name='false-score']")
    assert (failed.find("failure").get("message"), failed.findtext("system-err")) == (unnoticed, "\ufffd<&\ufffd")


@pytest.mark.slow
def test_a_run_that_is_stopped_leaves_nothing_running(tmp_path):
    command = [RPSLS, "conform", "--", "sh", "-c", "sleep 300 & echo $! >>started; wait"]
    with subprocess.Popen(command, cwd=tmp_path) as run:
        eventually(lambda: (tmp_path / "started").read_text(), seconds=120)
        children = Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split()
        run.terminate()
        assert run.wait(60) == 143
    eventually(lambda: not any(map(is_running, children + (tmp_path / "started").read_text().split())))


def test_the_list():
    usual, every = (
        [line.split()[0] for line in rpsls("conform", "--list", *flag).stdout.splitlines()] for flag in ([], ["--all"])
    )
    assert every == list(SCENARIOS)
    assert every == [
        *usual,
        "race",
        "weighted-rounds",
        "two-sides",
        "fixed-sides",
        "false-weight",
        "false-total",
        "false-side",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give your client's command, after --"),
        (["--only", "wn", "--", "true"], 'There is no scenario "wn"'),
        (["--only", "win", "--skip", "win", "--", "true"], "No scenario is left"),
        (["--", "./missing"], "./missing is not a program"),
    ],
)
def test_a_refusal(arguments, message):
    assert message in error("conform", *arguments)
