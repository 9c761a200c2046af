import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.contract.test_openapi import OPERATIONS, PUBLISHED
from tests.processes import RPSLS, Server

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
# Among all the links, a random walk seldom takes those that finish anything, so each walk has only a few.
WALKS = {
    "hashed": "create_match|join_match|commit|reveal|get_transcript|verify_transcript",
    "held": "create_match|play_move|get_seat|resign|get_match|watch_match|get_receipt|ask_rematch|get_rematch",
    "hosted": "create_hosted_match|get_hosted_match|list_hosted_matches|abort_match|play_move|list_events|.*_pool",
    "tournament": ".*tournament.*",
}


def run_schemathesis(server, config, *options):
    """The operations that succeeded at least once."""
    command = [Path(RPSLS).with_name("schemathesis"), "--config-file", config, "run", f"{server.url}/openapi.json"]
    paths = os.pathsep.join([str(HERE.parents[1]), os.environ.get("PYTHONPATH", "")])
    environment = os.environ | {"PYTHONPATH": paths, "RPSLS": server.url}
    run = subprocess.run([*command, *options], cwd=server.folder, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr

    server.stop()
    requests = [line for line in server.log() if line.get("operation") in OPERATIONS]
    for line in requests:
        if "code" in line:
            documented = OPERATIONS[line["operation"]][2]["responses"][str(line["status"])]["description"]
            assert f"`{line['code']}`" in documented, line
    return {line["operation"] for line in requests if line["status"] < 300}


def walked(pattern):
    return {name for name in OPERATIONS if re.fullmatch(pattern, name)}


def test_a_stock_run_passes_with_the_shipped_configuration(start, redis):
    server = start(Server, redis_url=redis.url)
    succeeded = run_schemathesis(server, PUBLISHED.with_name("schemathesis.toml"), "--max-examples=5")
    assert OPERATIONS.keys() - succeeded <= walked("|".join(WALKS.values()))


@pytest.mark.parametrize("walk", WALKS)
def test_a_walk_along_the_links_succeeds_at_every_step(start, redis, walk):
    options = "--phases=stateful", f"--include-operation-id-regex=^({WALKS[walk]})$"
    succeeded = run_schemathesis(start(Server, redis_url=redis.url), HERE / "stateful.toml", *options)
    assert walked(WALKS[walk]) - succeeded == set()
