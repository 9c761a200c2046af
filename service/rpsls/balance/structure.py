"""The shape of a game, whatever its moves are called: dominance, cycles and symmetry."""

from collections.abc import Sequence
from itertools import product
from operator import ge
from typing import Any

from rpsls.balance.budget import UNLIMITED, Budget
from rpsls.rules.document import Margins


def dominators(margins: Margins) -> list[list[int]]:
    """For each move, the moves that never do worse and sometimes do better."""
    nets = [sum(row) for row in margins]
    return [
        [j for j, other in enumerate(margins) if nets[j] > nets[i] and all(map(ge, other, row))]
        for i, row in enumerate(margins)
    ]


def fair_triples(margins: Margins) -> int:
    """How many sets of three moves form a cycle."""
    beats = [sum(1 << j for j, margin in enumerate(row) if margin > 0) for row in margins]
    loses_to = [sum(1 << j for j, margin in enumerate(row) if margin < 0) for row in margins]
    pairs = product(range(len(margins)), repeat=2)
    return sum((beats[j] & loses_to[i]).bit_count() for i, j in pairs if margins[i][j] > 0) // 3


def symmetries(margins: Margins, budget: Budget = UNLIMITED) -> int:
    """How many renamings keep every margin, the one that changes nothing included."""
    budget.check()
    graph, layers = _graph(margins)
    return int(graph.count_automorphisms(color=layers))


def canonical_form(margins: Margins) -> tuple[tuple[int, ...], ...]:
    """The margins with the moves in an order that is the same however they were named. Not stable across releases."""
    return reordered(margins, _canonical_order(margins))


def renaming(first: Margins, second: Margins) -> list[int] | None:
    """For each move of the first game, the move that plays its part in the second. None if the games differ."""
    ours, theirs = _canonical_order(first), _canonical_order(second)
    if reordered(first, ours) != reordered(second, theirs):
        return None
    return [j for _, j in sorted(zip(ours, theirs, strict=True))]


def reordered(margins: Margins, order: Sequence[int]) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(margins[i][j] for j in order) for i in order)


def _canonical_order(margins: Margins) -> list[int]:
    graph, layers = _graph(margins)
    return [vertex for vertex in graph.canonical_permutation(color=layers) if vertex < len(margins)]


def _graph(margins: Margins) -> tuple[Any, list[int]]:
    """A graph with the game's symmetries, and its vertices' colours.

    BLISS knows no edge weights, so there is a layer of the moves for each binary digit of a margin's rank.
    """
    from igraph import Graph

    size = len(margins)
    wins = [(i, j, margin) for i, row in enumerate(margins) for j, margin in enumerate(row) if margin > 0]
    ranks = {margin: rank for rank, margin in enumerate(sorted({margin for _, _, margin in wins}), 1)}
    depth = max(len(ranks).bit_length(), 1)
    edges = [(vertex, vertex + size) for vertex in range(size * (depth - 1))]
    for layer in range(depth):
        edges += [(layer * size + i, layer * size + j) for i, j, margin in wins if ranks[margin] >> layer & 1]
    return Graph(size * depth, edges, directed=True), [vertex // size for vertex in range(size * depth)]
