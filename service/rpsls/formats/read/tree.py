"""JSON and YAML as nodes. The usual loaders would lose lines and repeated keys, and make `no` a boolean."""

import json
import re

import msgspec
import yaml

from rpsls.formats.read.nodes import MAX_DEPTH, MAX_VALUES, Fields, Items, Node, Text
from rpsls.formats.read.options import Unreadable
from rpsls.rules.document import MAX_PAIRS
from rpsls.text import MAX_NAME

_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[][{}\n]|[^][{}\s,:]++')
JSON_GAP = r"(?:\s++|//.*+|/\*(?s:.*?)(?:\*/|\Z))*+"
# Comments and last commas are not JSON, but data files that are kept by hand have them.
_STRICT_THEN_EXTRA = re.compile(rf'((?:[^"/,]++|"(?:[^"\\]++|\\.)*+"?|,(?!{JSON_GAP}[]}}]))*+)(,?{JSON_GAP})')
# The size of a file does not bound what its aliases repeat, so they get a smaller allowance.
_ALIAS_COST = 10
_TOO_MANY = "The file has more values than any rule set needs"
_TOO_DEEP = f"The file is nested more than {MAX_DEPTH} deep, which is the limit"


class _Builder:
    """Makes nodes from a parser's events, and holds them to the limits."""

    def __init__(self) -> None:
        self.size = 0
        self.roots: list[Node] = []
        self._open: list[tuple[list[Node], bool, str]] = [(self.roots, False, "")]

    @property
    def expects_value(self) -> bool:
        children, keyed, _ = self._open[-1]
        return keyed and len(children) % 2 == 1

    def add(self, node: Node, size: int = 1) -> None:
        children = self._open[-1][0]
        children.append(node)
        self.size += size
        if self.size > MAX_VALUES or len(children) > MAX_PAIRS:
            raise Unreadable(f"{_TOO_MANY} (by {node.place}, counting what aliases repeat)")

    def open(self, keyed: bool, place: str) -> None:
        if len(self._open) > MAX_DEPTH:
            raise Unreadable(f"{_TOO_DEEP} (at {place})")
        self._open.append(([], keyed, place))

    def close(self) -> Node:
        children, keyed, place = self._open.pop()
        node = _fields(children, place) if keyed else Items(children, place)
        self.add(node)
        return node


def _fields(children: list[Node], place: str) -> Fields:
    pairs: list[tuple[Text, Node]] = []
    merged: dict[str, tuple[Text, Node]] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key, Text):
            raise Unreadable(f"The key at {key.place} is not plain text")
        sources = value.items if isinstance(value, Items) else [value]
        if key.text == "<<" and sources and all(isinstance(source, Fields) for source in sources):
            merged = {k.text: (k, v) for s in reversed(sources) if isinstance(s, Fields) for k, v in s.pairs} | merged
        else:
            pairs.append((key, value))
    own = {key.text for key, _ in pairs} if merged else ()
    return Fields([pair for name, pair in merged.items() if name not in own] + pairs, place)


def parse_json(text: str) -> Node:
    if sum(map(text.count, ",:[{/")) > 2 * MAX_VALUES:
        raise Unreadable(_TOO_MANY)
    text = _STRICT_THEN_EXTRA.sub(lambda match: match[1] + re.sub(".", " ", match[2]), text)
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        raise Unreadable(f"Line {error.lineno:,}, column {error.colno:,} is not JSON: {error.msg}", "format") from None
    except RecursionError:
        raise Unreadable(_TOO_DEEP) from None

    builder, line, line_start = _Builder(), 1, 0
    for match in _JSON_TOKEN.finditer(text):
        token = match[0]
        if token == "\n":
            line, line_start = line + 1, match.end()
        elif token in "]}":
            builder.close()
        else:
            place = f"line {line}, column {match.start() - line_start + 1}"
            if token in "[{":
                builder.open(token == "{", place)
            else:
                builder.add(Text(_json_scalar(token, place), place))
    return builder.roots[0]


def _json_scalar(token: str, place: str) -> str:
    if token[0] != '"':
        return "" if token == "null" else token
    try:
        return (msgspec.json.decode(token, type=str) if "\\" in token else token[1:-1]).strip()
    except msgspec.DecodeError:
        raise Unreadable(f"The string at {place} has half of a surrogate pair") from None


def parse_yaml(text: str) -> Node:
    builder = _Builder()
    anchors: dict[str | None, tuple[Node, int]] = {}
    opened: list[tuple[str | None, int]] = []
    try:
        for event in yaml.parse(text, yaml.CBaseLoader):
            mark = event.start_mark
            place = f"line {mark.line + 1}, column {mark.column + 1}" if mark else ""
            if isinstance(event, yaml.ScalarEvent):
                null = not event.style and event.value in ("null", "~") and builder.expects_value
                scalar = Text("" if null else event.value.strip(), place)
                anchors[event.anchor] = scalar, 1 + len(scalar.text) // MAX_NAME
                builder.add(scalar)
            elif isinstance(event, yaml.CollectionStartEvent):
                opened.append((event.anchor, builder.size))
                builder.open(isinstance(event, yaml.MappingStartEvent), place)
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, size = opened.pop()
                anchors[anchor] = builder.close(), builder.size - size
            elif isinstance(event, yaml.AliasEvent):
                if event.anchor not in anchors:
                    raise Unreadable(f"The alias at {place} has no finished anchor before it", "format")
                node, size = anchors[event.anchor]
                builder.add(node, _ALIAS_COST * size)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Unreadable(f"Line {line:,} is not YAML: {error.problem}", "format") from None
    except yaml.YAMLError:
        raise Unreadable("The file is not YAML: it has control characters", "format") from None
    documents = [root for root in builder.roots if not isinstance(root, Text)]
    return documents[0] if len(documents) == 1 else Items(documents, "line 1")
