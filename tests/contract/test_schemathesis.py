import os
import subprocess
from pathlib import Path

import pytest

from tests.contract.test_openapi import OPERATIONS, PUBLISHED
from tests.processes import RPSLS, Server

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
PLAYING = ["seating", "matches", "hosts", "tournaments"]
PLAYING_OPERATIONS = {name for name, (*_, operation) in OPERATIONS.items() if operation["tags"][0] in PLAYING}


def run_schemathesis(server, config, *options):
    """The operations that succeeded at least once."""
    assert server.api.get("/openapi.json").is_success  # The first reply is slow, and schemathesis is impatient.
    command = [Path(RPSLS).with_name("schemathesis"), "--config-file", config, "run", f"{server.url}/openapi.json"]
    paths = os.pathsep.join([str(HERE.parents[1]), os.environ.get("PYTHONPATH", "")])
    environment = os.environ | {"PYTHONPATH": paths, "RPSLS": server.url, "PYTHONHASHSEED": "0"}
    run = subprocess.run([*command, *options], cwd=server.folder, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr

    server.stop()
    requests = [line for line in server.log() if line.get("operation") in OPERATIONS]
    for line in requests:
        if "code" in line:
            documented = OPERATIONS[line["operation"]][2]["responses"][str(line["status"])]["description"]
            assert f"`{line['code']}`" in documented, line
    return {line["operation"] for line in requests if line["status"] < 300}


def test_a_stock_run_passes_with_the_shipped_configuration(start, redis):
    server = start(Server, redis_url=redis.url)
    succeeded = run_schemathesis(server, PUBLISHED.with_name("schemathesis.toml"), "--max-examples=5")
    assert OPERATIONS.keys() - succeeded <= PLAYING_OPERATIONS


def test_walks_along_the_links_play_matches_and_tournaments(start, redis):
    tags = [f"--include-tag={tag}" for tag in PLAYING]
    succeeded = run_schemathesis(start(Server, redis_url=redis.url), HERE / "stateful.toml", *tags)
    assert PLAYING_OPERATIONS - succeeded == set()
