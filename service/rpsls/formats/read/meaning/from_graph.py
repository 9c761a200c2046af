"""A graph as rules: an arrow runs from winner to loser, unless its label says otherwise."""

from rpsls.formats.read.meaning.moves import checked
from rpsls.formats.read.meaning.numbers import number_of, weight_of
from rpsls.formats.read.meaning.rulebook import Rulebook
from rpsls.formats.read.meaning.vocabulary import TIE, WIN, phrase_of
from rpsls.formats.read.syntax.parts import Graph, Text

_NO_ARROWS = "The graph has no arrows: in `a -- b`, does a beat b, or lose to it?"


def read_graph(graph: Graph, book: Rulebook) -> bool:
    book.name = checked(Text(graph.name, "the top"), "name") if graph.name else None
    book.consider(graph.name, names_rows=True)
    book.consider(*graph.captions)
    names = {key: book.moves.mention(node) for key, node in graph.nodes.items()}
    for edge in graph.edges:
        move, head = names[edge.tail.text], edge.head.saying(names[edge.head.text])
        side: int | None
        if edge.margin:
            side, verb, weight = WIN, edge.label or None, weight_of(head.saying(edge.margin))
        elif edge.label[:1].isdigit() and number_of(edge.label) is not None:
            side, verb, weight = None, None, weight_of(head.saying(edge.label))
        else:
            (side, verb), weight = phrase_of(move, edge.label, head.text), None
        # A plain line is a tie, unless its label says who wins.
        if edge.heads == 2 or (not edge.heads and (side is None or edge.margin)):
            book.add(move, TIE, head)
            continue
        if side is None:
            question = None if graph.directed else _NO_ARROWS
            side = book.direction("Each arrow is taken to point from the winner to the loser.", question=question)
        book.add(move, side, head, verb, weight)
    target = "winner" if book.options.direction == "loses-to" else "loser"
    book.how = f"a graph whose arrows point at the {target}, unless a label differs"
    return bool(names)
