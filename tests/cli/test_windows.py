"""The commands on Windows, as far as Linux can show: without the modules and functions that Windows lacks."""

import json
import os
import subprocess
import sys

import pytest

from rpsls.cli import main
from tests.players import Table

pytestmark = pytest.mark.slow

PROGRAM = """
import json, os, signal, sys, warnings

# These choose their own way by the platform's name, so they are loaded as they are.
import asyncio, filelock, httpx, platformdirs
from click.testing import CliRunner

sys.modules.update(dict.fromkeys(["fcntl", "grp", "pty", "pwd", "resource", "termios", "tty", "uvloop"]))
del os.fork, os.getuid, os.killpg, os.setsid, signal.SIGKILL, signal.SIGHUP
# A text file's default encoding is not UTF-8 there.
warnings.filterwarnings("error", category=EncodingWarning, module="rpsls")

from rpsls.cli import main

results = []
for arguments in json.loads(sys.argv[1]):
    sys.platform = "win32" if arguments == ["serve"] else sys.platform
    result = CliRunner().invoke(main, arguments, input="rock\\n" * 50, catch_exceptions=False)
    results.append([result.exit_code, result.output])
print(json.dumps(results))
"""


def test_every_command_works_but_serve_which_says_what_to_use(server, tmp_path):
    table = Table(server.api, best_of=1)
    table.play("rock", "paper")
    (tmp_path / "transcript.json").write_text(json.dumps(table.transcript()))
    commands = [
        ["generate", "Feu", "Écume", "草", "-o", "game.yaml"],
        ["check", "game.yaml"],
        ["resolve", "--rules", "game.yaml", "feu", "草"],
        ["convert", "well", "--repair", "-o", "mended.csv"],
        ["draw", "game.yaml", "-o", "game.svg"],
        ["diff", "rps", "rps"],
        ["verify", "transcript.json"],
        ["play", "--server", server.url, "--bot", "optimal", "--best-of", "1"],
        ["stats", "--server", server.url, "--host-key", "k" * 22],
        ["conform", "--help"],
        ["serve"],
    ]
    assert {command[0] for command in commands} == main.commands.keys()
    python = [sys.executable, "-X", "warn_default_encoding", "-c", PROGRAM, json.dumps(commands)]
    done = subprocess.run(
        python, cwd=tmp_path, env=os.environ | {"XDG_STATE_HOME": str(tmp_path)}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    *others, (status, output) = json.loads(done.stdout)
    assert [result for result in others if result[0]] == []
    assert status == 1
    assert "WSL" in output
