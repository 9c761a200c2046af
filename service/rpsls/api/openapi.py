"""The OpenAPI document, written from the routes. `python -m rpsls.api.openapi` prints it."""

import re
import sys
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from importlib.metadata import version
from inspect import cleandoc, getdoc
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from msgspec import json, to_builtins
from msgspec.structs import fields

from rpsls.api.call import WrongApiKey
from rpsls.api.inputs import REQUIRED, Parameter, SlowBody
from rpsls.api.replies import EVENT_STREAM, JSON, PROBLEM_JSON, Content, Created, Events, ProblemDetails, title
from rpsls.api.routing import Route
from rpsls.match.refusals import WrongToken
from rpsls.problems import Malformed, Problem, TooLarge, TryLater

Json = dict[str, Any]

DESCRIPTION = """
    Resolves rounds, checks rule sets for balance, and runs commit-reveal matches, for Rock Paper Scissors Lizard Spock
    and any game like it.

    Requests are decoded strictly: an unknown field or a wrong type is refused, and null means omitted. Every field of a
    reply is always present. Replies may gain fields, and `code`, `reason` and `op` may gain values.
"""

SECURITY = {
    "token": {"type": "http", "scheme": "bearer", "description": "A seat's token, from creating or joining a match."},
    "api_key": {"type": "apiKey", "in": "header", "name": "X-API-Key", "description": "Only if the operator set any."},
}

# What `text.matching` makes. JSON Schema's patterns have no comments and no \Z.
_PYTHON_PATTERN = re.compile(rb'"pattern":"\(\?#.*?\)(.*?)\\\\Z"')

# Replies that are not structs, and yet are more than text.
_MEDIA = {
    JSON: {"type": "object"},
    "application/yaml": {"type": "object"},
    EVENT_STREAM: {
        "description": "Each event.",
        "type": "object",
        "properties": {"id": {"type": "string"}, "data": {"type": "string", "contentMediaType": JSON}},
    },
}


def document(routes: Sequence[Route]) -> bytes:
    requests, replies, paths = _Schemas(), _Schemas(), dict[str, Json]()
    for route in routes:
        if not route.about.hidden:
            paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, requests, replies)
    for name, schema in replies.components.items():
        _require_everything(schema)
        if requests.components.get(name, schema) != schema:
            raise TypeError(f"{name} has optional fields, so it cannot be both a request and a reply")
    whole = {
        "openapi": "3.1.0",
        "info": {"title": "rpsls", "version": version("rpsls"), "description": cleandoc(DESCRIPTION)},
        "paths": paths,
        "components": {
            "schemas": dict(sorted((requests.components | replies.components).items())),
            "securitySchemes": SECURITY,
        },
    }
    return json.format(_PYTHON_PATTERN.sub(rb'"pattern":"\1$"', json.encode(whole)), indent=2) + b"\n"


class _Schemas:
    def __init__(self) -> None:
        self.components: dict[str, Json] = {}

    def of(self, kind: Any) -> Json:
        (schema,), components = json.schema_components([kind], ref_template="#/components/schemas/{name}")
        for name, component in components.items():
            if "description" in component:
                # Python 3.13 dedents docstrings and earlier versions do not.
                component["description"] = cleandoc(component["description"])
            if self.components.setdefault(name, component) != component:
                raise TypeError(f"Two types are named {name}")
        return schema


def _require_everything(schema: Json) -> None:
    if "properties" in schema:
        schema["required"] = list(schema["properties"])
        for field in schema["properties"].values():
            field.pop("default", None)


def _operation(route: Route, requests: _Schemas, replies: _Schemas) -> Json:
    summary, _, description = (getdoc(route.handler) or "").partition("\n\n")
    operation: Json = {
        "operationId": route.name,
        "tags": [route.handler.__module__.rpartition(".")[2].replace("_", " ")],
        "summary": summary,
        "description": description,
        "security": _security(route),
        "parameters": [_parameter(parameter, requests) for parameter in route.parameters.values()],
        "requestBody": route.body and _request_body(route, requests),
        "responses": dict(_successes(route, replies)) | dict(_failures(route, replies)),
    }
    return {name: value for name, value in operation.items() if value}


def _security(route: Route) -> list[Json]:
    if route.token:
        return [{"token": []}] if route.token.default is REQUIRED else [{}, {"token": []}]
    return [{}, {"api_key": []}] if WrongApiKey in route.about.raises else []


def _parameter(parameter: Parameter, schemas: _Schemas) -> Json:
    schema = schemas.of(parameter.type)
    # Outside a body, a value is left out and never null.
    given = [option for option in schema.pop("anyOf", []) if option != {"type": "null"}]
    schema |= given[0] if len(given) == 1 else {"anyOf": given} if given else {}
    if parameter.default not in (REQUIRED, None):
        schema["default"] = parameter.default
    described = {"description": schema.pop("description")} if "description" in schema else {}
    required = parameter.default is REQUIRED
    return {"name": parameter.name, "in": parameter.place, "required": required, **described, "schema": schema}


def _request_body(route: Route, schemas: _Schemas) -> Json:
    example = {} if route.about.example is None else {"example": route.about.example}
    limit = f"At most {route.about.max_body:,} bytes."
    if route.body is bytes:
        raw = {"schema": {"type": "string", "format": "binary"}, **example}
        return {"description": limit, "required": True, "content": {"application/octet-stream": raw}}
    required = any(field.required for field in fields(route.body))
    return {
        "description": limit,
        "required": required,
        "content": {JSON: {"schema": schemas.of(route.body), **example}},
    }


def _successes(route: Route, schemas: _Schemas) -> Iterator[tuple[str, Json]]:
    for kind in get_args(route.returns) if get_origin(route.returns) in (Union, UnionType) else [route.returns]:
        if kind is NoneType:
            yield "204", {"description": "There is nothing more to send."}
            continue
        status = HTTPStatus.CREATED if get_origin(kind) is Created else HTTPStatus.OK
        if kind in (Content, Events):
            content: Json = {name: {"schema": _MEDIA.get(name, {"type": "string"})} for name in route.about.media_types}
        else:
            content = {JSON: {"schema": schemas.of(get_args(kind)[0] if status == HTTPStatus.CREATED else kind)}}
            if route.about.sample:
                content[JSON]["example"] = to_builtins(route.about.sample())
        links = {name: {"operationId": name, **link} for name, link in route.about.links.items()}
        yield (
            str(status.value),
            {"description": status.phrase, "content": content} | ({"links": links} if links else {}),
        )


def _failures(route: Route, schemas: _Schemas) -> Iterator[tuple[str, Json]]:
    problems: set[type[Problem]] = {*route.about.raises}
    if route.body or route.path.startswith("/v1/"):
        problems.add(Malformed)
    if route.body:
        problems |= {TooLarge, SlowBody}
    if route.token and route.token.default is REQUIRED:
        problems.add(WrongToken)
    for status in sorted({problem.status for problem in problems}):
        kinds = sorted((problem for problem in problems if problem.status == status), key=lambda kind: kind.code)
        response: Json = {
            "description": "\n".join(f"- `{kind.code}`: {title(kind)}" for kind in kinds),
            "content": {PROBLEM_JSON: {"schema": schemas.of(ProblemDetails)}},
        }
        if issubclass(kinds[0], TryLater):
            wait = {"description": "Seconds to wait.", "required": True, "schema": {"type": "integer", "minimum": 1}}
            response["headers"] = {"Retry-After": wait}
        yield str(status), response


if __name__ == "__main__":
    from rpsls.api.routes import ROUTES

    sys.stdout.buffer.write(document(ROUTES))
