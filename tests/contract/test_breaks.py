"""The guard itself, tried on changes to the first released document."""

import json
from functools import reduce
from operator import getitem

import pytest

from tests.contract.breaks import breaks
from tests.contract.release import RELEASED

TEXT = (RELEASED / "1.0.0" / "openapi.json").read_text()
GONE = object()
STRING, INTEGER = {"type": "string"}, {"type": "integer"}
NULLABLE = {"anyOf": [STRING, {"type": "null"}]}

CREATE, LOOK = "paths /v1/matches post", "paths /v1/matches/{id} get"
JOIN, VIEW = "components schemas JoinRequest", "components schemas MatchView"
INVITE = f"{JOIN} properties invite"
WAIT = f"{LOOK} parameters 2"


def breaks_of(place, value):
    """What breaks when a value is put in a place. A place that ends in + is the end of a list."""
    new = json.loads(TEXT)
    *steps, last = place.split()
    parent = reduce(lambda node, step: getitem(node, int(step) if isinstance(node, list) else step), steps, new)
    if last == "+":
        parent.append(value)
    elif value is GONE:
        del parent[int(last) if isinstance(parent, list) else last]
    else:
        parent[last] = value
    return "\n".join(breaks(json.loads(TEXT), new))


@pytest.mark.parametrize(
    ("place", "value", "told"),
    [
        ("paths /choice", GONE, "GET /choice is gone"),
        (CREATE, GONE, "POST /v1/matches is gone"),
        (f"{CREATE} operationId", "open_match", "another operationId"),
        (f"{CREATE} security", [{"api_key": []}], "other credentials"),
        ("components securitySchemes api_key name", "Key", "api_key has changed"),
        (WAIT, GONE, "query wait is gone"),
        (f"{WAIT} required", True, "query wait is now required"),
        (f"{WAIT} schema maximum", 20, "query wait has another maximum"),
        (f"{WAIT} schema default", 5, "query wait has another default"),
        (f"{WAIT} schema type", "integer", "query wait has another type"),
        (f"{LOOK} parameters +", {"in": "header", "name": "V", "required": True, "schema": STRING}, "V is now"),
        (f"{CREATE} requestBody required", True, "body is now required"),
        (f"{CREATE} requestBody content application/json", GONE, "body application/json is gone"),
        (f"{JOIN} properties name", GONE, ".name is gone"),
        (f"{JOIN} required +", "name", ".name is now required"),
        (f"{JOIN} properties name", STRING, ".name has another type"),
        (f"{INVITE} minLength", 2, ".invite has another minLength"),
        (f"{INVITE} pattern", "^a", ".invite has another pattern"),
        (f"{INVITE} enum", ["a"], ".invite has other values"),
        ("components schemas RuleDraft properties winner maxLength", 9, ".rules[].winner has another maxLength"),
        ("components schemas ClaimedTranscript additionalProperties", False, "has other additionalProperties"),
        (f"{CREATE} responses 201", GONE, "201 is gone"),
        (f"{CREATE} responses 202", {"description": ""}, "202 is new"),
        (f"{LOOK} responses 200 content application/json", GONE, "200 application/json is gone"),
        (f"{CREATE} responses 429 headers", GONE, "429 Retry-After is gone"),
        (f"{VIEW} properties round", GONE, ".round is gone"),
        (f"{VIEW} required 0", GONE, ".id may be missing"),
        (f"{VIEW} properties id", NULLABLE, ".id has another type"),
        (f"{VIEW} properties round type", "number", ".round has another type"),
        (f"{VIEW} properties status enum +", "paused", ".status has other values"),
        (f"{VIEW} properties status", STRING, ".status has other values"),
        (f"{VIEW} properties server_time format", GONE, ".server_time has another format"),
        ("components schemas Play properties salt", INTEGER, ".rounds[].a.salt has another type"),
        ("components schemas ProblemDetails properties code", GONE, "problem+json.code is gone"),
    ],
)
def test_a_break_is_caught(place, value, told):
    assert told in breaks_of(place, value)


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("paths /v1/new", {"get": {"operationId": "new", "responses": {}}}),
        (f"{CREATE} summary", "Reworded."),
        (f"{CREATE} security +", {"token": []}),
        (f"{CREATE} responses 451", {"description": "A new refusal"}),
        (f"{LOOK} parameters +", {"in": "query", "name": "new", "required": False, "schema": STRING}),
        (f"{WAIT} schema maximum", 60),
        (f"{JOIN} properties new", STRING),
        (f"{JOIN} required", []),
        (f"{JOIN} additionalProperties", GONE),
        (INVITE, NULLABLE),
        (f"{VIEW} properties new", STRING),
        (f"{VIEW} properties opponent", STRING),
        (f"{VIEW} properties status enum", ["finished"]),
    ],
)
def test_an_addition_is_allowed(place, value):
    assert breaks_of(place, value) == ""
