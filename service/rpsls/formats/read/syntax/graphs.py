"""Graphviz DOT and Mermaid flowcharts, as the graphs that they draw."""

import re
from functools import cache
from html import unescape
from itertools import pairwise, product
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from rpsls.formats.read.options import Unreadable, quoted
from rpsls.formats.read.syntax.parts import MAX_DEPTH, MAX_WORDS, Edge, Graph, Text

# `0`, `n12` and `B` only tell nodes apart.
_SERIAL = re.compile(r"[^\W\d]{0,4}_?\d+|[A-Za-z]{1,2}")
_ORNAMENT = re.compile("o?(?:dot|box|diamond)|tee")

Attributes = dict[str, str]


@cache
def _parser(language: str) -> Lark:
    return Lark.open_from_package(__package__, f"{language.lower()}.lark", parser="lalr", lexer="basic")


def _parse(text: str, language: str) -> Any:
    parser: Any = _parser(language).parse_interactive(text)
    depth, token = 0, None
    try:
        for count, token in enumerate(parser.iter_parse()):
            depth += (token == "{") - (token == "}")
            if depth > MAX_DEPTH:
                raise Unreadable(f"Line {token.line} is nested more than {MAX_DEPTH} deep, which is the limit")
            if count > MAX_WORDS:
                raise Unreadable(f"By line {token.line} the graph is larger than any rule set")
        return parser.feed_eof(token)
    except UnexpectedInput as error:
        found = getattr(error, "token", None) or getattr(error, "char", "")
        cause = f"{quoted(found)} cannot stand here" if found else "it ends early"
        raise Unreadable(f"Line {error.line} is not {language}: {cause}", "format") from None


def _shown(label: str) -> str:
    """A label in HTML, without its tags."""
    return " ".join(unescape(re.sub("<[^<>]*>", "", re.sub("(?i)<br[^<>]*>|</td>", " ", label))).split())


def parse_mermaid(text: str) -> Graph:
    graph = Graph()

    def node(identity: Token, shape: str = "") -> Text:
        name = Text(_shown(shape.strip("[](){}>/\\ ").strip('"`')) or str(identity), "line ", identity.line or "")
        if shape or identity not in graph.nodes:
            graph.nodes[str(identity)] = name
        return name.saying(str(identity))

    for chain in _parse(text, "Mermaid").children:
        ends = [[node(*each.children) for each in nodes.children] for nodes in chain.children[::2]]
        for link, (tails, heads) in zip(chain.children[1::2], pairwise(ends), strict=True):
            arrow, *label = link.children
            words = label[0].strip("|") if label else re.sub(r"^<?[-=.]+|[-=.]+[>ox]?$", "", arrow)
            points = 2 if arrow[0] == "<" else 0 if arrow[-1] in "-=" else 1
            for tail, head in product(tails, heads) if arrow[0] != "~" else ():
                graph.add(Edge(tail, head, _shown(words.strip(' "')).removeprefix(">"), points))
    return graph


def parse_dot(text: str) -> Graph:
    *opening, block = _parse(text, "DOT").children
    words = [word.lower() for word in opening if isinstance(word, Token)]
    dot = _Dot(Graph(_name(opening[-1]).text if isinstance(opening[-1], Tree) else "", "digraph" in words))
    dot.block(block, {})
    # A strict graph draws a repeated edge once, with all its attributes.
    merged: dict[tuple[str, str] | int, tuple[Text, Text, Attributes]] = {}
    for number, (edge, attributes) in enumerate(zip(dot.graph.edges, dot.attributes, strict=True)):
        key = (edge.tail.text, edge.head.text) if "strict" in words else number
        merged.setdefault(key, (edge.tail, edge.head, {}))[2].update(attributes)
    dot.graph.edges = [_as_drawn(*edge) for edge in merged.values()]
    if all(map(_SERIAL.fullmatch, dot.graph.nodes)) and len(set(dot.labels.values())) == len(dot.graph.nodes):
        dot.graph.nodes = {key: node.saying(dot.labels.get(key, key)) for key, node in dot.graph.nodes.items()}
    return dot.graph


class _Dot:
    """Walks the statements of a DOT file, and keeps each node's label and each edge's attributes."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.labels: dict[str, str] = {}
        self.attributes: list[Attributes] = []

    def block(self, block: Any, defaults: Attributes) -> list[Text]:
        """The nodes that a pair of braces holds."""
        nodes: dict[str, Text] = {}
        for statement in block.children:
            first, last = statement.children[0], statement.children[-1]
            if statement.data == "chain":
                nodes |= {node.text: node for node in self.chain(statement.children, defaults)}
            elif statement.data == "setting":
                self.graph.captions.append(_name(last, label=True).text)
            elif first.type == "EDGE":
                defaults = defaults | _attributes(last)
            elif first.type == "GRAPH":
                self.graph.captions.append(_attributes(last).get("label", ""))
        return list(nodes.values())

    def chain(self, parts: list[Any], defaults: Attributes) -> list[Text]:
        own = _attributes(parts.pop()) if parts[-1].data == "attributes" else {}
        ends = [self.block(end.children[-1], defaults) if end.data == "subgraph" else _nodes(end) for end in parts]
        attributes, nodes = defaults | own if ends[1:] else own, [node for end in ends for node in end]
        # What is invisible is only there to steer the layout.
        if "invis" in attributes.get("style", ""):
            return []
        for node in nodes:
            self.graph.nodes.setdefault(node.text, node)
            if len(ends) == 1 and own.get("label"):
                self.labels[node.text] = own["label"]
        for tail, head in (pair for tails, heads in pairwise(ends) for pair in product(tails, heads)):
            self.graph.add(Edge(tail, head))
            self.attributes.append(attributes)
        return nodes


def _as_drawn(tail: Text, head: Text, attributes: Attributes) -> Edge:
    def point(end: str, drawn_if: str) -> int:
        shape = attributes.get(end, "normal") if attributes.get("dir", "forward") in (drawn_if, "both") else "none"
        return 0 if shape == "none" else 1 if _ORNAMENT.fullmatch(shape) else 2

    forward, back, margin = point("arrowhead", "forward"), point("arrowtail", "back"), attributes.get("margin_won", "")
    label = attributes.get("label") or ("" if margin else attributes.get("xlabel", ""))
    tail, head = (head, tail) if back > forward else (tail, head)
    return Edge(tail, head, label, 1 if forward != back else 2 if forward else 0, margin)


def _nodes(tree: Any) -> list[Text]:
    return [_name(node.children[0]) for node in tree.children]


def _attributes(tree: Any) -> Attributes:
    return {_name(pair.children[0]).text: _name(pair.children[-1], label=True).text for pair in tree.children}


def _name(tree: Any, label: bool = False) -> Text:
    """A label has line breaks and entities too."""
    first = tree.children[0]
    text = _shown(first[1:-1]) if first.type == "HTML" else str(first)
    if first.type == "STRING":
        escapes = {'"': '"', "\\": "\\", "\n": ""} | dict.fromkeys("nlr" * label, " ")
        text = re.sub(r"(?s)\\(.)", lambda m: escapes.get(m[1], m[0]), "".join(part[1:-1] for part in tree.children))
        text = re.sub(r"&#?\w{1,8};", lambda entity: unescape(entity[0]), text).replace("\n", " ") if label else text
    return Text(text.strip(), "line ", first.line)
