"""A graph as rules: an arrow runs from winner to loser, unless its label says otherwise."""

from rpsls.formats.read.meaning.moves import checked
from rpsls.formats.read.meaning.numbers import number_of
from rpsls.formats.read.meaning.rulebook import Matchup, Rulebook
from rpsls.formats.read.meaning.vocabulary import TIE, WIN, phrase_of
from rpsls.formats.read.syntax.parts import Graph


def read_graph(graph: Graph, book: Rulebook) -> bool:
    book.name = checked(graph.name, "the top") if graph.name else None
    book.consider(graph.name, names_rows=True)
    book.consider(*graph.captions)
    names = {key: book.moves.mention(node.text, node.place) for key, node in graph.nodes.items()}
    question = None if graph.directed else "The graph has no arrows: in `a -- b`, does a beat b, or lose to it?"
    for edge in graph.edges:
        numeric = not edge.margin and edge.label[:1].isdigit() and number_of(edge.label) is not None
        label, weight = ("", edge.label) if numeric else (edge.label, edge.margin)
        move, opponent = names[edge.tail.text], names[edge.head.text]
        side, verb = (WIN, label) if edge.margin else phrase_of(move, label, opponent)
        # A plain line is a tie, unless its label says who wins.
        if edge.heads == 2 or (not edge.heads and (side is None or edge.margin)):
            side, verb = TIE, None
        elif side is None:
            side = book.direction("Each arrow is taken to point from the winner to the loser.", question=question)
        book.add(Matchup(move, opponent, edge.head.place, weight=weight), side, verb)
    if len({edge.broken for edge in graph.edges if edge.heads == 1}) > 1:
        book.notes.append("Dashed and dotted arrows are read as solid ones are: remove any that are not wins.")
    target = "winner" if book.options.direction == "loses-to" else "loser"
    book.how = f"a graph whose arrows point at the {target}, unless a label differs"
    return bool(names)
