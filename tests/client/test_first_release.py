"""The clients of release 1.0.0, which know nothing of held moves or fixed rounds, against today's server."""

import shutil
import subprocess

import pytest

from rpsls.client import Client

pytestmark = pytest.mark.slow

PYTHON = """
import sys
from rpsls.client import Client

seat = Client(sys.argv[1]).join(*sys.argv[2:])
while not seat.match.result:
    print(seat.play("Spock").outcome)
print(seat.match.result.outcome, seat.match.result.reason, hasattr(seat, "submit"))
"""
JAVASCRIPT = """
import { Client } from "./rpsls.mjs";

const seat = await new Client(process.argv[1]).join(...process.argv.slice(2));
while (!seat.match.result) console.log((await seat.play("Spock")).outcome);
console.log(seat.match.result.outcome, seat.match.result.reason, "submit" in seat ? "True" : "False");
"""


@pytest.fixture(params=["python", "javascript"])
def old_client(request, first_release, tmp_path):
    if request.param == "python":
        return [*first_release.python, "-c", PYTHON]
    shutil.copy(first_release.tree / "service/rpsls/web/rpsls.js", tmp_path / "rpsls.mjs")
    return ["node", "--input-type=module", "-e", JAVASCRIPT]


@pytest.mark.parametrize(
    ("terms", "held", "printed"),
    [({"best_of": 3}, True, "b draw b b score"), ({"rounds": 4}, False, "b draw b a b round-limit")],
    ids=["one-call opponent", "fixed length"],
)
def test_an_old_client_plays(server, threads, tmp_path, old_client, terms, held, printed):
    with Client(server.url) as client:
        seat = client.create(**terms)
        moves = ["Rock", "Spock", "Scissors", "Paper"]
        threads.submit(lambda: [seat.play(move, held=held) for move in moves if not seat.match.result])
        command = [*old_client, server.url, seat.match.id, seat.invite]
        try:
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        finally:
            client.seat(seat.match.id, seat.token).resign()
        assert done.stdout.split() == [*printed.split(), "False"], done.stderr
        assert {played.a.held for played in client.transcript(seat.match.id).rounds} == {held}
