"""The OpenAPI document is enough: a stock generator makes a client from it that finishes a match."""

import re
import subprocess
import sys
from hashlib import sha256
from importlib import import_module
from io import BytesIO
from pathlib import Path
from secrets import token_hex

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def generated(api, tmp_path, monkeypatch):
    # Hypothesis would take constants from the client for its examples, unless it is in a folder of this name.
    (folder := tmp_path / "tests").mkdir()
    (folder / "openapi.json").write_bytes(api.get("/openapi.json").content)
    # This generator does not know that SVG is text.
    (folder / "config.json").write_text('{"content_type_overrides": {"image/svg+xml": "text/plain"}, "post_hooks": []}')
    options = ["--path", "openapi.json", "--meta", "none", "--output-path", "generated", "--config", "config.json"]
    done = subprocess.run(
        [Path(sys.executable).with_name("openapi-python-client"), "generate", *options],
        cwd=folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert not re.search("WARNING|ERROR", done.stdout + done.stderr), done.stdout + done.stderr
    monkeypatch.syspath_prepend(folder)
    return folder / "generated"


def test_a_generated_client_finishes_a_match(server, generated):
    clients, models, types = map(import_module, ["generated", "generated.models", "generated.types"])
    anybody = clients.Client(server.url, raise_on_unexpected_status=True)

    def call(operation, *path, client=anybody, **arguments):
        (module,) = generated.glob(f"api/*/{operation}.py")
        return import_module(f"generated.api.{module.parent.name}.{operation}").sync(*path, client=client, **arguments)

    opened = call("create_match", body=models.CreateRequest(best_of=3, name="Alex"), idempotency_key=token_hex(16))
    match = opened.match
    joined = call("join_match", match.id, body=models.JoinRequest(invite=opened.invite))
    players = {seated.seat: clients.AuthenticatedClient(server.url, seated.token) for seated in (opened, joined)}

    rounds = [("lizard", "lizard"), ("spock", "rock"), ("paper", "scissors"), ("rock", "lizard")]
    for number, moves in enumerate(rounds, 1):
        reveals = {seat: models.Reveal(move, token_hex(16)) for seat, move in zip(players, moves, strict=True)}
        for seat, reveal in reveals.items():
            text = f"rpsls-v1:{match.id}:{match.rule_set_id}:{number}:{seat}:{reveal.salt}:{reveal.move}"
            body = models.CommitRequest(sha256(text.encode()).hexdigest())
            call("commit", match.id, number, client=players[seat], body=body)
        for seat, reveal in reveals.items():
            match = call("reveal", match.id, number, client=players[seat], body=reveal)

    assert (match.result.outcome, match.seats.a.score, match.seats.b.score) == ("a", 2, 1)
    assert match.last_round.text == "Rock crushes Lizard"
    assert call("resign", match.id, client=players["a"]).code == "wrong-phase"
    assert call("import_file", body=types.File(BytesIO(b"Rock crushes Scissors."))).report.valid
    transcript = models.ClaimedTranscript.from_dict(call("get_transcript", match.id).to_dict())
    assert call("verify_transcript", body=transcript).valid

    script = {"opponent": models.Opponent.SCRIPTED, "opponent_moves": ["Left"]}
    opened = call("create_match", body=models.CreateRequest(rule_set_id="penalty", first_to=50.5, **script))
    kicker = clients.AuthenticatedClient(server.url, opened.token)
    for number, move in enumerate(["Right", "Left"], 1):
        match = call("play_move", opened.match.id, number, client=kicker, body=models.MoveRequest(move))
    assert (match.best_of, match.result.outcome, match.seats.a.total) == (None, "a", 85.82)
    assert (match.last_round.a.side, match.last_round.weight) == ("Keeper", 16.6)
    transcript = models.ClaimedTranscript.from_dict(call("get_transcript", match.id).to_dict())
    assert call("verify_transcript", body=transcript).signed
