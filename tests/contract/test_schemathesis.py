import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.contract.test_openapi import OPERATIONS
from tests.processes import RPSLS, Server

HERE = Path(__file__).parent
# Among all the links, a random walk seldom takes those that finish a match, so a second run has only these.
ONLY_PLAYING = ["--phases=stateful", "--include-operation-id-regex=^(create_match|commit|reveal|.*_transcript)$"]


@pytest.mark.slow
def test_schemathesis_finds_nothing_and_finishes_matches(start, tmp_path):
    server, record = start(Server), tmp_path / "replies.jsonl"
    hooks = {"SCHEMATHESIS_HOOKS": "tests.contract.hooks", "PYTHONPATH": str(HERE.parents[1])}
    command = [
        Path(RPSLS).with_name("schemathesis"),
        "--config-file",
        HERE.parents[1] / "openapi/schemathesis.toml",
        "run",
    ]
    for selection in [], ONLY_PLAYING:
        run = subprocess.run(
            [*command, f"{server.url}/openapi.json", "--checks", "all", "--suppress-health-check", "all", *selection],
            cwd=tmp_path,
            env={**os.environ, **hooks, "RPSLS": server.url, "REPLIES": str(record)},
            capture_output=True,
            text=True,
            timeout=1500,
        )
        assert run.returncode == 0, run.stdout + run.stderr

    replies = [json.loads(line) for line in record.read_text().splitlines()]
    won = [
        reply
        for reply in replies
        if reply["operation"] == "reveal" and reply["result"] == {"outcome": "a", "reason": "score"}
    ]
    assert len(won) >= 3
    assert {reply["operation"] for reply in replies if reply["status"] < 300} == OPERATIONS.keys()
    for reply in replies:
        if reply["code"] and reply["status"] != 405 and reply["code"] != "not-found":
            documented = OPERATIONS[reply["operation"]][2]["responses"][str(reply["status"])]["description"]
            assert f"`{reply['code']}`" in documented, reply
