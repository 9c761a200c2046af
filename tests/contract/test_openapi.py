import json
import re
from pathlib import Path
from secrets import token_hex

import pytest
from openapi_spec_validator import validate

PUBLISHED = Path(__file__).parents[2] / "openapi/openapi.json"
DOCUMENT = json.loads(PUBLISHED.read_bytes())
SCHEMAS = DOCUMENT["components"]["schemas"]
OPERATIONS = {
    operation["operationId"]: (method, path, operation)
    for path, methods in DOCUMENT["paths"].items()
    for method, operation in methods.items()
}


def test_published_document_is_what_the_code_writes(api):
    stale = api.get("/openapi.json").content != PUBLISHED.read_bytes()
    assert not stale, "run: python -m rpsls.api.openapi > openapi/openapi.json"


def test_document_is_valid():
    validate(DOCUMENT)


def test_patterns_are_in_json_schemas_dialect():
    salt = SCHEMAS["Reveal"]["properties"]["salt"]
    assert salt["pattern"] == "^[A-Za-z0-9_-]{22,128}$"
    assert "(?#" not in PUBLISHED.read_text()


def test_links_lead_to_operations():
    replies = [reply for *_, operation in OPERATIONS.values() for reply in operation["responses"].values()]
    targets = {link["operationId"] for reply in replies for link in reply.get("links", {}).values()}
    assert {"join_match", "commit", "reveal", "verify_transcript"} <= targets <= OPERATIONS.keys()


@pytest.mark.parametrize(
    "name", [name for name, (method, path, _) in OPERATIONS.items() if method == "post" and "{" not in path]
)
def test_example_request_works(api, name):
    _, path, operation = OPERATIONS[name]
    media_type, content = next(iter(operation["requestBody"]["content"].items()))
    example = content["example"]
    body = example if isinstance(example, str) else json.dumps(example)
    reply = api.post(path, content=body, headers={"Content-Type": media_type, "X-Host-Key": token_hex(16)})
    assert reply.is_success, reply.text


def test_every_finding_code_in_the_source_is_listed():
    sources = "".join(path.read_text() for path in (PUBLISHED.parents[1] / "service").rglob("*.py"))
    made = set(re.findall(r'(?:\.error|\.warning|\bFinding|\bwrong)\(\s*"([a-z-]+)"', sources))
    assert len(made) > 20
    assert made <= set(SCHEMAS["Finding"]["properties"]["code"]["examples"])


@pytest.mark.parametrize(
    ("schema", "field", "known"),
    [
        ("ProblemDetails", "code", {"not-found", "malformed", "wrong-host-key", "unsupported-encoding"}),
        ("Finding", "code", {"missing-pair"}),
        ("Result", "reason", {"score", "walkover"}),
        ("Change", "op", {"reverse"}),
        ("Event", "type", {"match.finished", "tournament.finished"}),
    ],
)
def test_known_values_are_listed_and_others_allowed(schema, field, known):
    described = SCHEMAS[schema]["properties"][field]
    assert known <= set(described["examples"])
    assert "enum" not in described


def test_events_and_webhooks_have_schemas():
    stream = OPERATIONS["watch_match"][2]["responses"]["200"]["content"]["text/event-stream"]["schema"]
    assert stream["properties"]["data"]["contentSchema"] == {"$ref": "#/components/schemas/MatchView"}
    posted = DOCUMENT["webhooks"]["event"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert posted == SCHEMAS["Events"]["properties"]["events"]["items"]
