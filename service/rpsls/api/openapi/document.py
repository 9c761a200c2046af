"""The paths and operations of the document."""

from collections.abc import Iterable, Iterator
from http import HTTPStatus
from importlib.metadata import version
from inspect import cleandoc, getdoc, getmodule
from typing import get_args, get_origin

from litestar import Response
from litestar.routes import BaseRoute
from litestar.types import Empty
from msgspec import json, to_builtins
from msgspec.structs import fields

from rpsls.api.http.decoding import Parameter
from rpsls.api.http.errors import PROBLEM_JSON, InternalError, MethodNotAllowed, NotFound, ProblemDetails, title
from rpsls.api.http.responses import EVENT_STREAM
from rpsls.api.openapi.schemas import Json, Schemas
from rpsls.api.operations import Operation, operations
from rpsls.api.security import SCHEMES
from rpsls.problems import TryLater
from rpsls.services.runtime.work import Encoded
from rpsls.tournament.events import Event

JSON = "application/json"

DESCRIPTION = """
    Resolves rounds, checks rule sets for balance, and runs commit-reveal matches, for Rock Paper Scissors Lizard Spock
    and any game like it.

    Requests are decoded strictly: an unknown field or a wrong type is refused, and null means omitted. Every field of a
    reply is always present. Replies may gain fields, and `code`, `reason` and `op` may gain values. Their
    `examples` list the values that are known so far.
"""

# Files that are more than text.
_STRUCTURED = {JSON, "application/yaml"}


def document(routes: Iterable[BaseRoute]) -> bytes:
    schemas, paths, tags = Schemas(), dict[str, Json](), dict[str, str | None]()
    codes = {NotFound.code, MethodNotAllowed.code, InternalError.code}
    for operation in operations(routes):
        for tag in operation.tags:
            paths.setdefault(operation.path, {})[operation.method.lower()] = _operation(operation, schemas)
            tags.setdefault(tag, getdoc(getmodule(operation.handler.fn)))
            codes |= {problem.code for problem in operation.problems}
    schemas.components["ProblemDetails"]["properties"]["code"]["examples"] = sorted(codes)
    whole = {
        "openapi": "3.1.0",
        "info": {"title": "rpsls", "version": version("rpsls"), "description": cleandoc(DESCRIPTION)},
        "servers": [{"url": "/", "description": "The server that gave this document."}],
        "security": [],
        "tags": [{"name": name, "description": description} for name, description in tags.items()],
        "paths": paths,
        "webhooks": {"event": {"post": _webhook(schemas)}},
        "components": {"schemas": dict(sorted(schemas.components.items())), "securitySchemes": SCHEMES},
    }
    return json.format(json.encode(whole), indent=2) + b"\n"


def _webhook(schemas: Schemas) -> Json:
    return {
        "operationId": "receive_event",
        "tags": ["hosts"],
        "summary": "An event, posted to the `webhook` of a host's match or tournament.",
        "description": "It comes at least once, signed as Standard Webhooks says with the host's `webhook_secret`.",
        "parameters": [
            {"name": f"webhook-{name}", "in": "header", "schema": {"type": "string"}}
            for name in ("id", "timestamp", "signature")
        ],
        "requestBody": {"required": True, "content": {JSON: {"schema": schemas.of_reply(Event)}}},
        "responses": {
            "2XX": {"description": "The event was taken."},
            "410": {"description": "The event is not sent again."},
            "4XX": {"description": "After any other answer it is sent again for up to a day, minding Retry-After."},
        },
    }


def _operation(operation: Operation, schemas: Schemas) -> Json:
    summary, _, description = (getdoc(operation.handler.fn) or "").partition("\n\n")
    parts: Json = {
        "operationId": operation.name,
        "tags": operation.tags,
        "summary": summary,
        "description": description,
        "security": operation.handler.security,
        "parameters": [_parameter(parameter, schemas) for parameter in operation.parameters],
        "requestBody": operation.body and _request_body(operation, schemas),
        "responses": dict(_successes(operation, schemas)) | dict(_failures(operation, schemas)),
    }
    return {name: value for name, value in parts.items() if value}


def _parameter(parameter: Parameter, schemas: Schemas) -> Json:
    schema = schemas.of_request(parameter.type)
    # Outside a body, a value is left out and never null.
    given = [option for option in schema.pop("anyOf", []) if option != {"type": "null"}]
    schema |= given[0] if len(given) == 1 else {"anyOf": given} if given else {}
    if parameter.default not in (Empty, None):
        schema["default"] = parameter.default
    described = {"description": schema.pop("description")} if "description" in schema else {}
    required = parameter.default is Empty
    return {"name": parameter.name, "in": parameter.place, "required": required, **described, "schema": schema}


def _request_body(operation: Operation, schemas: Schemas) -> Json:
    example = {} if operation.options.example is None else {"example": operation.options.example}
    limit = f"At most {operation.max_body:,} bytes."
    if operation.body is bytes:
        raw = {"schema": {"type": "string", "format": "binary"}, **example}
        return {"description": limit, "required": True, "content": {"application/octet-stream": raw}}
    required = any(field.required for field in fields(operation.body))
    return {
        "description": limit,
        "required": required,
        "content": {JSON: {"schema": schemas.of_request(operation.body), **example}},
    }


def _successes(operation: Operation, schemas: Schemas) -> Iterator[tuple[str, Json]]:
    options, kind = operation.options, operation.handler.parsed_fn_signature.return_type.annotation
    if isinstance(wrapper := get_origin(kind), type) and issubclass(wrapper, Response | Encoded):
        [kind] = get_args(kind)
    content: Json
    if options.events:
        data = {"type": "string", "contentMediaType": JSON, "contentSchema": schemas.of_reply(options.events)}
        event = {"description": "Each event.", "type": "object", "properties": {"id": {"type": "string"}, "data": data}}
        content = {EVENT_STREAM: {"schema": event}}
    elif names := options.media_types:
        content = {name: {"schema": {"type": "object" if name in _STRUCTURED else "string"}} for name in names}
    else:
        content = {JSON: {"schema": schemas.of_reply(kind)}}
        if options.sample:
            content[JSON]["example"] = to_builtins(options.sample())
    links = {name: {"operationId": name, **link} for name, link in options.links.items()}
    for status in map(HTTPStatus, options.statuses or [operation.handler.status_code]):
        if status == HTTPStatus.NO_CONTENT:
            yield "204", {"description": "There is nothing more to send."}
        else:
            yield (
                f"{status:d}",
                {"description": status.phrase, "content": content} | ({"links": links} if links else {}),
            )


def _failures(operation: Operation, schemas: Schemas) -> Iterator[tuple[str, Json]]:
    problems = operation.problems
    for status in sorted({problem.status for problem in problems}):
        kinds = sorted((problem for problem in problems if problem.status == status), key=lambda kind: kind.code)
        response: Json = {
            "description": "\n".join(f"- `{kind.code}`: {title(kind)}" for kind in kinds),
            "content": {PROBLEM_JSON: {"schema": schemas.of_reply(ProblemDetails)}},
        }
        if issubclass(kinds[0], TryLater):
            wait = {"description": "Seconds to wait.", "required": True, "schema": {"type": "integer", "minimum": 1}}
            response["headers"] = {"Retry-After": wait}
        yield str(status), response
