"""JSON and YAML as trees. The usual loaders would lose places and repeated keys, and make `no` a boolean."""

import re

import msgspec
import yaml

from rpsls.formats.read.options import Unreadable, quoted
from rpsls.formats.read.syntax.parts import MAX_DEPTH, MAX_ROWS, MAX_VALUES, Fields, Items, Node, Text
from rpsls.text import MAX_NAME

# Comments and last commas are not JSON, but data files that are kept by hand have them.
JSON_GAP = r"(?:\s++|//.*+|/\*(?s:.*?)(?:\*/|\Z))*+"
_JSON_TOKEN = re.compile(rf'{JSON_GAP}([,:]?+){JSON_GAP}("(?:[^"\\\n]++|\\.)*+"|[\w.+-]++|.|\Z)')
_JSON_SCALAR = re.compile(r'".*"|-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?|true|false|null|NaN|-?Infinity')
# Without quotes these are not text, and `1.000` cannot be a thousand.
_BARE = {"null": "", "~": "", "1.000": "1", "-1.000": "-1"}
# The size of a file does not bound what its aliases repeat, so they get a smaller allowance.
_ALIAS_COST = 30


class _Builder:
    """Makes a tree from a parser's events, and holds it to the limits."""

    def __init__(self) -> None:
        self.size = 0
        self.children: list[Node] = []
        self.closer = ""
        self._outer: list[tuple[list[Node], str, str]] = []

    @property
    def expects_value(self) -> bool:
        return self.closer == "}" and len(self.children) % 2 == 1

    def add(self, node: Node, size: int = 1) -> None:
        self.children.append(node)
        self.size += size
        if self.size > MAX_VALUES or len(self.children) > MAX_ROWS:
            raise Unreadable(f"By {node.place} the file has more values than can be read, counting aliases' repeats")

    def open(self, keyed: bool, place: str) -> None:
        if len(self._outer) == MAX_DEPTH:
            raise Unreadable(f"The file is nested more than {MAX_DEPTH} deep, which is the limit (at {place})")
        self._outer.append((self.children, self.closer, place))
        self.children, self.closer = [], "}" if keyed else "]"

    def close(self) -> Node:
        inner, keyed = self.children, self.closer == "}"
        self.children, self.closer, place = self._outer.pop()
        self.add(node := _fields(inner, place) if keyed else Items(inner, place))
        return node

    def root(self) -> Node:
        """Several documents, as in JSON Lines, make a list."""
        documents = [root for root in self.children if not isinstance(root, Text)]
        return documents[0] if len(documents) == 1 else Items(documents, "line 1")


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
    tree, line, area, line_start, line_end = _Builder(), 0, "", 0, -1
    scalars: dict[str, str | None] = {}
    for match in _JSON_TOKEN.finditer(text):
        (separator, token), start = match.groups(), match.start(2)
        while start > line_end:
            line, line_start, end = line + 1, line_end, text.find("\n", line_end + 1)
            area, line_end = f"line {line}, column ", len(text) if end < 0 else end
        column = start - line_start
        due = ":" if tree.expects_value else "," if tree.closer and tree.children else ""
        if token == tree.closer and due != ":" and separator in ("", due):
            if not token:
                break
            tree.close()
        elif separator == due and token in ("[", "{"):
            tree.open(token == "{", f"{area}{column}")
        elif separator == due and (scalar := scalars.get(token) or _json_scalar(token)) is not None:
            tree.add(Text(scalars.setdefault(token, scalar) or "", area, column))
        else:
            cause = f'"{due}" is missing' if due and token and not separator else f"{quoted(token)} cannot stand here"
            cause = "a bad escape or half a surrogate pair" if "\\" in token else cause if token else "it ends early"
            raise Unreadable(f"Line {line:,}, column {column:,} is not JSON: {cause}", "format")
    return tree.root()


def _json_scalar(token: str) -> str | None:
    if not _JSON_SCALAR.fullmatch(token):
        return None
    try:
        return msgspec.json.decode(token, type=str).strip() if token[0] == '"' else _BARE.get(token, token)
    except msgspec.DecodeError:
        return None


def parse_yaml(text: str) -> Node:
    tree = _Builder()
    anchors: dict[str | None, tuple[Node, int]] = {}
    opened: list[tuple[str | None, int]] = []
    try:
        for event in yaml.parse(text, yaml.CBaseLoader):
            mark = event.start_mark
            place = f"line {mark.line + 1}, column {mark.column + 1}" if mark else ""
            if isinstance(event, yaml.ScalarEvent):
                value = event.value.strip()
                scalar = Text(_BARE.get(value, value) if tree.expects_value and not event.style else value, place)
                anchors[event.anchor] = scalar, 1 + len(value) // MAX_NAME
                tree.add(scalar)
            elif isinstance(event, yaml.CollectionStartEvent):
                opened.append((event.anchor, tree.size))
                tree.open(isinstance(event, yaml.MappingStartEvent), place)
            elif isinstance(event, yaml.CollectionEndEvent):
                anchor, size = opened.pop()
                anchors[anchor] = tree.close(), tree.size - size
            elif isinstance(event, yaml.AliasEvent):
                if event.anchor not in anchors:
                    raise Unreadable(f"The alias at {place} has no finished anchor before it", "format")
                node, size = anchors[event.anchor]
                tree.add(node, _ALIAS_COST * size)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Unreadable(f"Line {line:,} is not YAML: {error.problem}", "format") from None
    except yaml.YAMLError:
        raise Unreadable("The file is not YAML: it has control characters", "format") from None
    return tree.root()
