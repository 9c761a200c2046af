"""Graphviz DOT, read as it streams by, so that a file past the limits is refused where it passes them."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import pairwise, product
from typing import NamedTuple

from rpsls.formats.read.chart import phrase_of
from rpsls.formats.read.claims import Claims
from rpsls.formats.read.nodes import MAX_DEPTH, MAX_VALUES, Text
from rpsls.formats.read.numbers import number_of
from rpsls.formats.read.options import Options, Unreadable
from rpsls.formats.read.words import TIE, WIN, quoted

_COMMENTS = r"(?:\s++|//[^\n]*+|\#[^\n]*+|/\*.*?\*/)*+"
_HEAD = rf'(?:strict\s++)?(?:di)?graph\b{_COMMENTS}(?:"(?:[^"\\]|\\.)*+"|[\w.]*+)'
OPENING = re.compile(rf"{_COMMENTS}{_HEAD}{_COMMENTS}\{{", re.DOTALL | re.IGNORECASE)
_TOKEN = re.compile(
    rf"""{_COMMENTS}(?:
      "(?P<string>(?:[^"\\]|\\.)*+)"
    | (?P<mark>->|--|[][{{}}=;,:+]|\Z)
    | (?P<word>-?[\w.\x80-\U0010ffff]++)
    | <(?P<html>(?:[^<>]|<[^<>]*+>)*+)>
    | (?P<other>.)
    )""",
    re.VERBOSE | re.DOTALL,
)
_KEYWORDS = ("strict", "graph", "digraph", "subgraph", "node", "edge")
_ID, _END = "a name", "the end of the file"

Attributes = dict[str, str]


class _Token(NamedTuple):
    kind: str
    text: str
    line: int


def read_dot(text: str, options: Options) -> Claims | None:
    claims = Claims(options)
    _Graph(text, claims).read()
    return claims


def _tokens(source: str) -> Iterator[_Token]:
    line, position = 1, 0
    for count, match in enumerate(_TOKEN.finditer(source)):
        if count > MAX_VALUES:
            raise Unreadable(f"By line {line:,} the graph is larger than any rule set")
        kind = match.lastgroup or ""
        text, start = match[kind], match.start(kind)
        line, position = line + source.count("\n", position, start), start
        if kind == "word" and text.lower() in _KEYWORDS:
            yield _Token(text.lower(), text, line)
        elif kind in ("mark", "other"):
            yield _Token(text or _END, text, line)
        else:
            yield _Token(_ID, re.sub("<[^<>]*>", "", text) if kind == "html" else text, line)


def _unescaped(text: str, breaks: str | None = None) -> str:
    """Labels have line breaks too, which become `breaks`."""
    escapes = {'"': '"', "\\": "\\", "\n": ""} | (dict.fromkeys("nlr", breaks) if breaks else {})
    return re.sub(r"(?s)\\(.)", lambda match: escapes.get(match[1], match[0]), text).strip()


def _label(text: str) -> str:
    return re.sub(r"&#?\w{1,8};", lambda entity: unescape(entity[0]), _unescaped(text, " ")).replace("\n", " ").strip()


class _Graph:
    """One method for each rule of DOT's grammar."""

    def __init__(self, source: str, claims: Claims) -> None:
        self.claims = claims
        self.tokens = _tokens(source)
        self.next = next(self.tokens)

    def read(self) -> None:
        self.skip("strict")
        if not self.skip("digraph"):
            self.take("graph")
            self.claims.direction("The graph has no arrows: in `a -- b`, does a beat b, or lose to it?")
        if self.next.kind == _ID:
            name = self.name()
            self.claims.name = self.claims.check(name.text, "name", name.place) if name.text else None
            self.claims.consider(name.text)
        self.block({}, 1)
        self.skip(";")
        self.take(_END)
        backwards = self.claims.options.direction == "loses-to"
        self.claims.how = (
            f"a graph whose arrows point at the {'winner' if backwards else 'loser'}, unless a label differs"
        )

    def block(self, defaults: Attributes, depth: int) -> list[Text]:
        """The nodes that a pair of braces holds."""
        if depth > MAX_DEPTH:
            raise Unreadable(f"Line {self.next.line:,} is nested more than {MAX_DEPTH} deep, which is the limit")
        self.take("{")
        nodes: dict[str, Text] = {}
        while not self.skip("}"):
            if self.skip("edge"):
                defaults = defaults | self.attributes()
            elif self.skip("graph"):
                self.claims.consider(self.attributes().get("label", ""), names_rows=False)
            elif self.skip("node"):
                self.attributes()
            elif not self.skip(";"):
                nodes |= {node.text: node for node in self.statement(defaults, depth)}
        return list(nodes.values())

    def statement(self, defaults: Attributes, depth: int) -> list[Text]:
        ends = [self.end(defaults, depth)]
        while self.skip("->") or self.skip("--"):
            ends.append(self.end(defaults, depth))
        attributes = defaults | self.attributes()
        # What is invisible is only there to steer the layout.
        if "invis" in attributes.get("style", ""):
            return []
        nodes = [node for end in ends for node in end]
        for node in nodes:
            self.claims.mention(node)
        for tails, heads in pairwise(ends):
            for tail, head in product(tails, heads):
                self.edge(tail, head, attributes)
        return nodes

    def end(self, defaults: Attributes, depth: int) -> list[Text]:
        """One end of an edge: a group, or nodes with their ports. A setting such as `layout = circo` holds no node."""
        if self.skip("subgraph") or self.next.kind == "{":
            self.skip(_ID)
            return self.block(defaults, depth + 1)
        nodes: list[Text] = []
        while not nodes or self.skip(","):
            nodes.append(self.name())
            if self.skip("="):
                self.claims.consider(self.string(), names_rows=False)
                self.skip(",")
                return []
            while self.skip(":"):
                self.string()
        return nodes

    def edge(self, tail: Text, head: Text, attributes: Attributes) -> None:
        if attributes.get("dir") == "back":
            tail, head = head, tail
        move = self.claims.mention(tail)
        label = _label(attributes.get("label", ""))
        if margin := attributes.get("margin_won"):
            # This says who won, whatever the verb.
            if (weight := number_of(margin)) is None:
                raise Unreadable(f"The margin_won {quoted(margin)} at {head.place} is not a number")
            side: int | None = WIN
            verb = label or None
        else:
            label = label or _label(attributes.get("xlabel", ""))
            weight = number_of(label) if label[:1].isdigit() else None
            side, verb = phrase_of(move, label, head.text) if label and weight is None else (None, None)
        if attributes.get("dir") in ("none", "both"):
            self.claims.add(move, TIE, head)
        else:
            side = self.claims.direction() if side is None else side
            self.claims.add(move, side, head, verb, None if weight is None else float(weight))

    def attributes(self) -> Attributes:
        attributes = {}
        while self.skip("["):
            while not self.skip("]"):
                key = self.string()
                attributes[key] = self.string() if self.skip("=") else "true"
                self.skip(",")
                self.skip(";")
        return attributes

    def name(self) -> Text:
        place = f"line {self.next.line}"
        return Text(_unescaped(self.string()), place)

    def string(self) -> str:
        parts = [self.take(_ID)]
        while self.skip("+"):
            parts.append(self.take(_ID))
        return "".join(parts)

    def skip(self, kind: str) -> bool:
        if found := self.next.kind == kind:
            self.next = next(self.tokens, self.next)
        return found

    def take(self, kind: str) -> str:
        token = self.next
        if not self.skip(kind):
            found = quoted(token.text) if token.kind != _END else _END
            raise Unreadable(f"Line {token.line:,} is not DOT: expected {kind}, but found {found}", "format")
        return token.text
