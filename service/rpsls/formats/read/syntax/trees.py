"""JSON and YAML as trees. The usual loaders would lose places and repeated keys, and make `no` a boolean."""

import json
import re

import yaml

from rpsls.formats.read.options import Unreadable
from rpsls.formats.read.syntax.parts import MAX_DEPTH, MAX_ROWS, MAX_VALUES, Fields, Items, Node, Text
from rpsls.text import MAX_NAME

_STRING, _COMMENT = r'"(?>[^"\\\n]++|\\.)*+"?', r"//.*+|/\*(?s:.*?)(?:\*/|\Z)"
# Comments and last commas are not JSON, but data files that are kept by hand have them.
_NOT_JSON = re.compile(rf'((?>{_STRING}|[^"/,]++|,(?!(?>\s++|{_COMMENT})*+[]}}]))*+)({_COMMENT}|,|)')
_TOKEN = re.compile(rf"{_STRING}|[\w.+-]++|[][{{}}]")
# Without quotes these are not text, and `1.000` cannot be a thousand.
_BARE = {"null": "", "~": "", "1.000": "1", "-1.000": "-1"}
# The size of a file does not bound what its aliases repeat, so they get a smaller allowance.
_ALIAS_COST = 30


class _Builder:
    """Makes a tree from a parser's events, and holds it to the limits."""

    def __init__(self) -> None:
        self.size, self.keyed, self.children = 0, False, list[Node]()
        self._outer: list[tuple[list[Node], bool, str]] = []

    def add(self, node: Node, size: int = 1) -> None:
        self.children.append(node)
        self.size += size
        if self.size > MAX_VALUES or len(self.children) > MAX_ROWS:
            raise Unreadable(f"By {node.place} the file has more values than can be read, counting aliases' repeats")

    def open(self, keyed: bool, place: str) -> None:
        if len(self._outer) == MAX_DEPTH:
            raise Unreadable(f"The file is nested more than {MAX_DEPTH} deep, which is the limit (at {place})")
        self._outer.append((self.children, self.keyed, place))
        self.children, self.keyed = [], keyed

    def close(self) -> Node:
        inner, keyed = self.children, self.keyed
        self.children, self.keyed, place = self._outer.pop()
        self.add(node := _fields(inner, place) if keyed else Items(inner, place))
        return node

    def root(self) -> Node:
        """Several documents, as in JSON Lines, make a list."""
        documents = [root for root in self.children if not isinstance(root, Text)]
        return documents[0] if len(documents) == 1 else Items(documents, "line 1")


def _fields(children: list[Node], place: str) -> Fields:
    """YAML's key `<<` merges other mappings into this one, whose own keys prevail."""
    pairs, merged = list[tuple[Text, Node]](), dict[str, tuple[Text, Node]]()
    for key, value in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key, Text):
            raise Unreadable(f"The key at {key.place} is not plain text")
        sources = () if key.text != "<<" else value.items if isinstance(value, Items) else [value]
        if mappings := [source for source in reversed(sources) if isinstance(source, Fields)]:
            merged = {pair[0].text: pair for mapping in mappings for pair in mapping.pairs} | merged
        else:
            pairs.append((key, value))
    own = {key.text for key, _ in pairs} if merged else ()
    return Fields([pair for name, pair in merged.items() if name not in own] + pairs, place)


def parse_json(text: str) -> Node:
    """The library checks the syntax. What passes needs only to be cut into tokens, none of which spans lines."""
    text = _NOT_JSON.sub(lambda match: match[1] + re.sub(".", " ", match[2]), text)
    checker, end, tree = json.JSONDecoder(object_pairs_hook=len, parse_int=len), 0, _Builder()
    try:
        while start := re.compile(r"\S").search(text, end):
            end = checker.raw_decode(text, start.start())[1]
    except json.JSONDecodeError as error:
        raise Unreadable(f"Line {error.lineno:,}, column {error.colno:,} is not JSON: {error.msg}", "format") from None
    except RecursionError:
        raise Unreadable(f"The file is nested more than {MAX_DEPTH} deep, which is the limit") from None
    scalars = dict(_BARE)
    for number, line in enumerate(text.split("\n"), 1):
        area = f"line {number}, column "
        for match in _TOKEN.finditer(line):
            if (token := match[0]) in ("[", "{"):
                tree.open(token == "{", f"{area}{match.start() + 1}")
            elif token in ("]", "}"):
                tree.close()
            else:
                if token not in scalars:
                    scalars[token] = json.loads(token).strip() if token[0] == '"' else token
                    if re.search("[\ud800-\udfff]", scalars[token]):
                        raise Unreadable(f"Line {number:,} is not JSON: it has half a surrogate pair", "format")
                tree.add(Text(scalars[token], area, match.start() + 1))
    return tree.root()


def parse_yaml(text: str) -> Node:
    tree, anchors, opened = _Builder(), dict[str | None, tuple[Node, int]](), list[tuple[str | None, int]]()
    try:
        for event in yaml.parse(text, yaml.CBaseLoader):
            place = f"line {mark.line + 1}, column {mark.column + 1}" if (mark := event.start_mark) else ""
            if isinstance(event, yaml.ScalarEvent):
                value, is_bare_value = event.value.strip(), tree.keyed and len(tree.children) % 2 and not event.style
                tree.add(scalar := Text(_BARE.get(value, value) if is_bare_value else value, place))
                anchors[event.anchor] = scalar, 1 + len(value) // MAX_NAME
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
