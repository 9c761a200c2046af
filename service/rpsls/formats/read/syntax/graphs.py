"""Graphviz DOT and Mermaid flowcharts, as the graphs that they draw."""

import re
from functools import cache
from html import unescape
from itertools import pairwise, product
from typing import Any

from lark import Lark, Token, UnexpectedInput

from rpsls.formats.read.options import Unreadable, quoted
from rpsls.formats.read.syntax.parts import MAX_DEPTH, MAX_WORDS, Edge, Graph, Text, limit
from rpsls.rules.document import MAX_PAIRS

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
            limit(count, MAX_WORDS, "tokens")
            if (depth := depth + (token.value == "{") - (token.value == "}")) > MAX_DEPTH:
                raise Unreadable(f"Line {token.line} is nested more than {MAX_DEPTH} deep, which is the limit")
        return parser.feed_eof(token).children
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
        name = Text(_shown(shape.strip("[](){}>/\\ ").strip('"`')) or identity.value, f"line {identity.line}")
        if shape or identity not in graph.nodes:
            graph.nodes[identity.value] = name
        return Text(identity.value, name.place)

    for chain in _parse(text, "Mermaid"):
        ends = [[node(*each.children) for each in nodes.children] for nodes in chain.children[::2]]
        for link, (tails, heads) in zip(chain.children[1::2], pairwise(ends), strict=True):
            arrow, *label = link.children
            words = label[0].strip("|") if label else re.sub(r"^<?[-=.]+|[-=.]+[>ox]?$", "", arrow)
            words, points = _shown(words.strip(' "')), 2 if arrow[0] == "<" else 0 if arrow[-1] in "-=" else 1
            limit(len(graph.edges) + len(tails) * len(heads), MAX_PAIRS, "rules")
            if arrow[0] != "~":
                label, broken = words.removeprefix(">"), "-." in arrow[:3]
                graph.edges += [Edge(tail, head, label, points, broken=broken) for tail, head in product(tails, heads)]
    return graph


def parse_dot(text: str) -> Graph:
    strict, kind, name, body = _parse(text, "DOT")
    graph, labels = Graph(_text(name or ""), kind.type == "DIGRAPH"), dict[str, str]()
    arrows: list[tuple[Text, Text, Attributes]] = []

    def walk(end: Any, defaults: Attributes) -> list[Text]:
        """The nodes at one end of an arrow, which may be a whole subgraph."""
        if isinstance(end, Token) or end.data == "nodes":
            return [Text(_text(token), "line ", token.line) for token in getattr(end, "children", [end])]
        nodes: dict[str, Text] = {}
        for statement in (end.children[-1] if end.data == "subgraph" else end).children:
            *parts, last = statement.children
            if statement.data == "chain":
                nodes |= {node.text: node for node in chain(parts, _attributes(last), defaults)}
            elif parts[0].type == "EDGE":
                defaults = defaults | _attributes(last)
            elif parts[0].type == "ID" and _text(parts[0]) == "out_of":
                graph.out_of = _text(last)
            elif parts[0].type != "NODE":
                graph.captions.append(_text(last) if parts[0].type == "ID" else _attributes(last).get("label", ""))
        return list(nodes.values())

    def chain(parts: list[Any], own: Attributes, defaults: Attributes) -> list[Text]:
        ends, attributes = [walk(end, defaults) for end in parts], defaults | own if parts[1:] else own
        # What is invisible is only there to steer the layout.
        if "invis" in attributes.get("style", ""):
            return []
        for tails, heads in pairwise(ends):
            limit(len(arrows) + len(tails) * len(heads), MAX_PAIRS, "rules")
            arrows.extend(product(tails, heads, [attributes]))
        if not parts[1:] and own.get("label"):
            labels.update((node.text, own["label"]) for node in ends[0])
        graph.nodes.update({node.text: node for end in ends for node in end if node.text not in graph.nodes})
        return [node for end in ends for node in end]

    walk(body, {})
    # A strict graph draws a repeated edge once, with all its attributes.
    merged: dict[object, tuple[Text, Text, Attributes]] = {}
    for number, (tail, head, attributes) in enumerate(arrows):
        merged.setdefault((tail.text, head.text) if strict else number, (tail, head, {}))[2].update(attributes)
    graph.edges = [_as_drawn(*arrow) for arrow in merged.values()]
    if all(map(_SERIAL.fullmatch, graph.nodes)) and len(set(labels.values())) == len(graph.nodes):
        graph.nodes = {key: Text(labels[key], node.place) for key, node in graph.nodes.items()}
    return graph


def _as_drawn(tail: Text, head: Text, attributes: Attributes) -> Edge:
    def point(end: str, drawn_if: str) -> int:
        shape = attributes.get(end, "normal") if attributes.get("dir", "forward") in (drawn_if, "both") else "none"
        return 0 if shape == "none" else 1 if _ORNAMENT.fullmatch(shape) else 2

    forward, back, margin = point("arrowhead", "forward"), point("arrowtail", "back"), attributes.get("margin_won", "")
    label = attributes.get("label") or ("" if margin else attributes.get("xlabel", ""))
    tail, head = (head, tail) if back > forward else (tail, head)
    broken = bool(re.search("dashed|dotted", attributes.get("style", "")))
    return Edge(tail, head, label, 1 if forward != back else 2 if forward else 0, margin, broken)


def _attributes(tree: Any) -> Attributes:
    pairs = zip(tree.children[::2], tree.children[1::2], strict=True) if tree else ()
    return {_text(key): _text(value or "", label=True) for key, value in pairs}


def _text(token: str, label: bool = False) -> str:
    """An id without its quotes, escapes and joins. A label has line breaks and entities too."""
    if not token.startswith('"'):
        return _shown(token[1:-1]) if token.startswith("<") else str(token)
    escapes = {'"': '"', "\\": "\\", "\n": "", None: ""} | dict.fromkeys("nlr" * label, " ")
    text = re.sub(r'(?s)\\(.)|"\s*\+\s*"', lambda match: escapes.get(match[1], match[0]), token[1:-1])
    return (re.sub(r"&#?\w{1,8};", lambda m: unescape(m[0]), text).replace("\n", " ") if label else text).strip()
