"""How one OpenAPI document would break a client that was written for another."""

from math import inf

NOTES = {"title", "description", "example", "examples", "deprecated", "default"}
FLOORS = {"minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"}
CEILINGS = {"maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"}
# Any keyword that is in none of these sets must stay exactly as it was.
UNDERSTOOD = NOTES | FLOORS | CEILINGS | {"type", "enum", "items", "properties", "required", "additionalProperties"}
# These guide generators, and allow nothing more or less.
IMPLIED = [("additionalProperties", True), ("format", "int64"), ("format", "double")]


def breaks(old, new):
    requests, replies = Flow(old, new, "request"), Flow(new, old, "reply")
    for name, scheme in old["components"]["securitySchemes"].items():
        if _without_notes(scheme) != _without_notes(new["components"]["securitySchemes"].get(name, {})):
            yield f"the security scheme {name} has changed"
    for path, methods in old["paths"].items():
        for method, was in methods.items():
            now = new["paths"].get(path, {}).get(method)
            found = [*_request(was, now, requests), *_replies(was, now, replies)] if now else ["is gone"]
            yield from (f"{method.upper()} {path} {each}" for each in found)


def _request(was, now, flow):
    if was["operationId"] != now["operationId"]:
        yield "has another operationId"
    if any(way not in now.get("security", [{}]) for way in was.get("security", [{}])):
        yield "needs other credentials"
    old_inputs, new_inputs = _inputs(was), _inputs(now)
    for name, given in old_inputs.items():
        if name in new_inputs:
            yield from flow.misfits(given["schema"], new_inputs[name]["schema"], name)
        else:
            yield f"{name} is gone"
    yield from (f"{name} is now required" for name in _required(now) - _required(was))


def _inputs(operation):
    bodies = operation.get("requestBody", {}).get("content", {})
    parameters = {f"{each['in']} {each['name']}": each for each in operation.get("parameters", [])}
    return parameters | {f"body {media_type}": body for media_type, body in bodies.items()}


def _required(operation):
    inputs = _inputs(operation) | {"body": operation.get("requestBody", {})}
    return {name for name, given in inputs.items() if given.get("required")}


def _replies(was, now, flow):
    # A client must be ready for any refusal, but it knows every kind of success.
    for status in was["responses"].keys() ^ now["responses"].keys():
        if status < "400":
            yield f"{status} is {'gone' if status in was['responses'] else 'new'}"
    for status in was["responses"].keys() & now["responses"].keys():
        for part in ("content", "headers"):
            kept = now["responses"][status].get(part, {})
            for name, known in was["responses"][status].get(part, {}).items():
                if name not in kept or known.get("required", False) > kept[name].get("required", False):
                    yield f"{status} {name} is gone"
                else:
                    yield from flow.misfits(kept[name]["schema"], known["schema"], f"{status} {name}")


class Flow:
    """Values that are written by one document's schemas and read by the other's."""

    def __init__(self, writer, reader, kind):
        self._writer, self._reader, self._is_request = writer, reader, kind == "request"

    def misfits(self, written, read, where, within=()):
        if (written, read) in within:
            return
        if self._is_request and written.get("default") is not None and written["default"] != read.get("default"):
            yield f"{where} has another default"
        for form in _forms(written, self._writer):
            tries = [
                list(self._misfits(form, wanted, where, (*within, (written, read))))
                for wanted in _forms(read, self._reader)
                if wanted.get("type") in (form.get("type"), None, form.get("type") == "integer" and "number")
            ]
            yield from min(tries, key=len, default=[f"{where} has another type"])

    def _misfits(self, written, read, where, within):
        if "enum" in read and not ("enum" in written and set(written["enum"]) <= set(read["enum"])):
            yield f"{where} has other values"
        for keyword, value in read.items():
            if (
                (keyword in FLOORS and written.get(keyword, -inf) < value)
                or (keyword in CEILINGS and written.get(keyword, inf) > value)
                or (keyword not in UNDERSTOOD and written.get(keyword) != value)
            ):
                yield f"{where} has another {keyword}"
        for keyword in ("items", "additionalProperties"):
            given, wanted = written.get(keyword, {}), read.get(keyword, {})
            if wanted is False and given is not False:
                yield f"{where} has other {keyword}"
            elif wanted and given is not False:
                yield from self.misfits(given, wanted, f"{where}[]", within)

        sent, known = written.get("properties", {}), read.get("properties", {})
        old, new = (sent, known) if self._is_request else (known, sent)
        for name in old:
            if name in new:
                yield from self.misfits(sent[name], known[name], f"{where}.{name}", within)
            else:
                yield f"{where}.{name} is gone"
        for name in set(read.get("required", ())) - set(written.get("required", ())):
            yield f"{where}.{name} {'is now required' if self._is_request else 'may be missing'}"


def _forms(schema, document):
    """The alternatives that a schema allows, each with no reference or union at its top."""
    schema = {keyword: value for keyword, value in schema.items() if (keyword, value) not in IMPLIED}
    rest = {keyword: value for keyword, value in schema.items() if keyword not in ("$ref", "anyOf")}
    if "$ref" in schema:
        return _forms(document["components"]["schemas"][schema["$ref"].rpartition("/")[2]] | rest, document)
    if "anyOf" in schema:
        return [form for option in schema["anyOf"] for form in _forms(option | rest, document)]
    if "enum" in schema and all(isinstance(value, str) for value in schema["enum"]):
        return [{"type": "string", **schema}]
    return [schema]


def _without_notes(scheme):
    return {keyword: value for keyword, value in scheme.items() if keyword not in NOTES}
