"""msgspec's JSON Schemas, which keep every constraint, in a form that stock generators take."""

import re
from functools import cache, partial
from inspect import cleandoc
from typing import Any

from msgspec import json

Json = dict[str, Any]

MAX_INT32 = 2**31 - 1

_REFERENCE = "#/components/schemas/{name}"
# Generated Go cannot have one value in two enums, so fields that have the same values share a name.
_ENUM_NAMES = {"offered_by": "Seat", "cancelled_by": "Seat"}

# What `text.matching` makes. JSON Schema's patterns have no comments and no \Z.
_PYTHON_PATTERN = re.compile(r"\(\?#.*?\)(.*)\\Z", re.DOTALL)


class Schemas:
    """Gives the schemas of types, and gathers the components that they refer to."""

    def __init__(self) -> None:
        self.components: dict[str, Json] = {}
        self.of_reply = cache(partial(self._of, is_reply=True))

    def of_request(self, kind: Any) -> Json:
        return self._of(kind, is_reply=False)

    def _of(self, kind: Any, *, is_reply: bool) -> Json:
        (schema,), components = json.schema_components([kind], ref_template=_REFERENCE)
        for name, component in components.items():
            _adapt(component, is_reply)
            self._name_optional_enums(component)
            self._add(name, component)
        _adapt(schema, is_reply)
        return schema

    def _name_optional_enums(self, component: Json) -> None:
        """Generated C# throws when it writes an unset enum, unless the enum is a component of its own."""
        for field, schema in component.get("properties", {}).items():
            match schema:
                case {"anyOf": [{"enum": _} as enum, null]}:
                    name = _ENUM_NAMES.get(field) or field.title().replace("_", "")
                    if "description" in enum:
                        schema["description"] = enum.pop("description")
                    self._add(name, enum)
                    schema["anyOf"] = [{"$ref": _REFERENCE.format(name=name)}, null]

    def _add(self, name: str, component: Json) -> None:
        if self.components.setdefault(name, component) != component:
            raise TypeError(f"Two types are named {name}, or one with optional fields is a request and a reply")


def _adapt(schema: Json, is_reply: bool) -> None:
    # openapi-typescript makes a field with a default required.
    if "default" in schema and (default := schema.pop("default")) is not None and not is_reply:
        schema["description"] = f"{schema.get('description', '')} Default: {json.encode(default).decode()}.".strip()
    if "description" in schema:
        # Python 3.13 dedents docstrings and earlier versions do not.
        schema["description"] = cleandoc(schema["description"])
    if "pattern" in schema:
        schema["pattern"] = _PYTHON_PATTERN.sub(r"\1$", schema["pattern"])
    if "enum" in schema and all(isinstance(value, str) for value in schema["enum"]):
        schema["type"] = "string"
    if schema.get("type") == "integer" and schema.get("maximum", 0) > MAX_INT32:
        schema["format"] = "int64"
    if schema.get("type") == "number":
        schema["format"] = "double"
    if "properties" in schema:
        # Without this, generated Go and Java refuse a reply that has gained a field.
        schema.setdefault("additionalProperties", True)
        if is_reply:
            schema["required"] = list(schema["properties"])
    inner = [schema.get("items"), schema.get("additionalProperties"), schema.get("propertyNames")]
    for each in (
        *inner,
        *schema.get("properties", {}).values(),
        *schema.get("anyOf", ()),
        *schema.get("prefixItems", ()),
    ):
        if isinstance(each, dict):
            _adapt(each, is_reply)
