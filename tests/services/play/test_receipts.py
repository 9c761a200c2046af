import json
import subprocess
from base64 import urlsafe_b64decode
from copy import deepcopy
from functools import reduce
from hashlib import sha256
from operator import getitem

import pytest
from cryptography.hazmat.primitives.asymmetric import ec

import rpsls
from tests.cli import commands
from tests.manual import example
from tests.players import Table, ok, refusal
from tests.processes import RPSLS, Redis, Server
from tests.signing import private_pem, public_pem

JOSE = "jose@6.3.1"
JWKS = "/.well-known/jwks.json"
UNUSED_TERMS = {"rounds": None, "first_to": None, "sides": "alternate"}
SIGNED = {"valid": True, "findings": [], "signed": True}


def payload(receipt):
    return json.loads(urlsafe_b64decode(receipt.split(".")[1] + "=="))


def finished(api, other_api=None):
    table = Table(api, other_api, best_of=1, name="Åsa")
    table.play("rock", "rock")
    table.play("spock", "rock", 2)
    return table


def verdict(api, transcript):
    return ok(api.post("/v1/verify", json=transcript))


def kids(server):
    return [key["kid"] for key in ok(server.api.get(JWKS))["keys"]]


@pytest.fixture(scope="module")
def transcript(api):
    return finished(api).transcript()


def test_claims(api, transcript):
    match = transcript["match"]
    lines = "".join(f"{each['a']['commitment']}:{each['b']['commitment']}\n" for each in transcript["rounds"])
    expected = {
        "sub": match["id"],
        "aud": "public",
        "rule_set_id": match["rule_set_id"],
        "terms": {"best_of": 1, "turn_seconds": 60, "start_seconds": 86400, "max_rounds": 100} | UNUSED_TERMS,
        "metadata": {},
        "tournament": None,
        "rematch_of": None,
        "result": {"outcome": "a", "reason": "score"},
        "finished_at": match["finished_at"],
        "seats": {
            "a": {"player": None, "name": "Åsa", "score": 1, "total": 1},
            "b": {"player": None, "name": None, "score": 0, "total": 0},
        },
        "rounds_played": 2,
        "rounds_sha256": sha256(lines.encode()).hexdigest(),
        "opponent": None,
    }
    assert payload(transcript["receipt"]) == expected
    assert payload(ok(api.get(f"/v1/matches/{match['id']}/receipt"))["receipt"]) == expected
    assert [set(key) for key in ok(api.get(JWKS))["keys"]] == [{"kty", "crv", "x", "y", "kid", "alg", "use"}]


def test_only_a_finished_match_has_one(api):
    table = Table(api)
    assert refusal(api.get(f"{table.path}/receipt")) == (409, "wrong-phase")
    assert refusal(api.get("/v1/matches/nothing/receipt")) == (404, "unknown-match")
    assert table.transcript()["receipt"] is None
    assert verdict(api, table.transcript()) == SIGNED | {"signed": False}
    ok(table.a.resign())
    assert verdict(api, table.transcript()) == SIGNED


def test_every_server_signs_with_one_key(replicas):
    first, second = replicas
    assert verdict(second, finished(first, second).transcript()) == SIGNED
    assert ok(first.get(JWKS)) == ok(second.get(JWKS))


@pytest.mark.parametrize(
    ("path", "value", "claim"),
    [
        ("seats.a.name", "Bob", "seats"),
        ("seats.b.player", "bob", "seats"),
        ("host", "somebody", "aud"),
        ("turn_seconds", 1, "terms"),
        ("max_rounds", 99, "terms"),
        ("metadata", {"prize": "100"}, "metadata"),
        ("tournament", "cup", "tournament"),
        ("rematch_of", "another", "rematch_of"),
        ("finished_at", "2020-01-01T00:00:00Z", "finished_at"),
    ],
)
def test_forgery_that_only_a_receipt_shows(api, transcript, path, value, claim):
    forged = deepcopy(transcript)
    *parents, last = path.split(".")
    reduce(getitem, parents, forged["match"])[last] = value
    found = verdict(api, forged)
    assert (found["valid"], found["signed"]) == (False, False)
    assert [(each["code"], each["location"]) for each in found["findings"]] == [
        ("receipt-mismatch", f"receipt.{claim}")
    ]
    assert verdict(api, forged | {"receipt": None}) == SIGNED | {"signed": False}


def test_receipt_of_another_match_or_with_another_signature(api, transcript):
    other = finished(api).transcript()["receipt"]
    spliced = f"{transcript['receipt'].rpartition('.')[0]}.{other.rpartition('.')[2]}"
    for receipt, place in (other, "receipt.rounds_sha256"), (spliced, "receipt"), ("nonsense", "receipt"):
        found = verdict(api, transcript | {"receipt": receipt})
        assert not found["signed"]
        assert ("receipt-mismatch", place) in [(each["code"], each["location"]) for each in found["findings"]]


def test_keys_require_a_signature(server, transcript, tmp_path):
    keys = tmp_path / "keys.json"
    keys.write_text(server.api.get(JWKS).text, encoding="utf-8-sig")  # as Notepad may save it
    assert rpsls.verify(transcript, keys).signed
    for source in str(keys), server.url + JWKS, server.url:
        assert "\nSigned: " in commands.rpsls("verify", "-", "--keys", source, stdin=json.dumps(transcript)).stdout
    assert "\nNot checked: " in commands.rpsls("verify", "-", stdin=json.dumps(transcript)).stdout
    for url in f"/v1/matches/{transcript['match']['id']}", f"/#match={transcript['match']['id']}&token=x":
        assert json.loads(commands.rpsls("verify", server.url + url, "--json").stdout) == SIGNED

    stripped = commands.rpsls("verify", "-", "--keys", str(keys), stdin=json.dumps(transcript | {"receipt": None}))
    assert (stripped.exit_code, "[not-signed]" in stripped.stdout) == (1, True)
    assert [finding.code for finding in rpsls.verify(transcript, {"keys": []}).findings] == ["not-signed"]
    assert "not a JSON Web Key Set" in commands.error("verify", "-", "--keys", f"{server.url}/v1/rule-sets/rpsls")
    assert "answers 404" in commands.error("verify", f"{server.url}/v1/matches/nothing")


def test_changing_keys(start, tmp_path):
    redis = start(Redis)
    server = start(Server, redis_url=redis.url)
    earlier = finished(server.api).transcript()
    (tmp_path / "keys.pem").write_bytes(
        private_pem(ec.generate_private_key(ec.SECP256R1())) + redis.client.hget("rpsls:signing-key:{service}", "pem")
    )
    with_file = start(Server, redis_url=redis.url, signing_keys=tmp_path / "keys.pem")
    assert kids(with_file)[1:] == kids(server)
    assert verdict(with_file.api, earlier) == SIGNED
    assert verdict(server.api, finished(with_file.api).transcript()) == SIGNED | {"signed": False}

    redis.client.flushall()
    later = finished(server.api).transcript()
    assert not set(kids(server)) & set(kids(with_file))
    assert (verdict(server.api, earlier)["signed"], verdict(server.api, later)["signed"]) == (False, True)
    assert "PRIVATE KEY" not in server.output() + with_file.output()

    redis.kill()
    found = verdict(server.api, later)
    assert (found["valid"], found["signed"]) == (True, False)
    assert [each["code"] for each in found["findings"]] == ["receipt-unchecked"]
    assert verdict(with_file.api, earlier) == SIGNED


@pytest.mark.parametrize(("name", "cause"), [("missing.pem", "No such file"), ("public.pem", "must be a private key")])
def test_server_refuses_to_start_with_unusable_keys(tmp_path, redis, name, cause):
    (tmp_path / "public.pem").write_bytes(public_pem(ec.generate_private_key(ec.SECP256R1())))
    command = [RPSLS, "serve", "--redis-url", redis.url, "--signing-keys", tmp_path / name]
    run = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert run.returncode
    line = run.stderr.splitlines()[-1]
    assert "RPSLS_SIGNING_KEYS" in line
    assert cause in line


@pytest.mark.slow
def test_manual_checks_a_receipt_with_another_library_in_node(server, transcript, tmp_path):
    subprocess.run(["npm", "install", "--silent", "--no-save", "--prefix", tmp_path, JOSE], check=True)
    (tmp_path / "check.mjs").write_text(example("receipts.md", "js"))

    def check(audience, receipt):
        return subprocess.run(["node", tmp_path / "check.mjs", server.url, audience, receipt], capture_output=True)

    receipt = transcript["receipt"]
    assert check("public", receipt).stdout.decode() == f"{transcript['match']['id']} Åsa\n"
    assert b"JWTClaimValidationFailed" in check("some-host", receipt).stderr
    header, _, signature = receipt.split(".")
    spliced = ".".join([header, finished(server.api).transcript()["receipt"].split(".")[1], signature])
    assert b"JWSSignatureVerificationFailed" in check("public", spliced).stderr
