import json
from pathlib import Path

import pytest
from openapi_spec_validator import validate

PUBLISHED = Path(__file__).parents[2] / "openapi/openapi.json"
DOCUMENT = json.loads(PUBLISHED.read_bytes())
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
    salt = DOCUMENT["components"]["schemas"]["Reveal"]["properties"]["salt"]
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
    reply = api.post(path, content=body, headers={"Content-Type": media_type})
    assert reply.is_success, reply.text
