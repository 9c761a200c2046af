"""Balanced games from a list of names, and the product of two games."""

import itertools
from collections.abc import Sequence
from hashlib import shake_256

from rpsls.design.moves import ImpossibleDesign, enrol
from rpsls.rules.document import MAX_MOVES, UNIT, Move, RuleSet, assemble, circle
from rpsls.rules.game import SymmetricGame
from rpsls.text import counted, listed

# The finite fields in which -1 is no square, by size: each is a prime and a degree.
_FIELDS = {p: (p, 1) for p in range(3, MAX_MOVES + 1, 4) if all(p % d for d in range(2, p))} | {27: (3, 3), 243: (3, 5)}


def cyclic(names: Sequence[str]) -> RuleSet:
    """Each move beats the half of the circle that follows it."""
    moves = _odd_moves(names)
    return assemble(moves, circle(len(moves)))


def paley(names: Sequence[str]) -> RuleSet:
    """The moves stand for the elements of a finite field, and each beats those that exceed it by a square."""
    moves = enrol(names, "moves")
    if (size := len(moves)) not in _FIELDS:
        sizes = listed([str(size) for size in sorted(_FIELDS)], "or")
        raise ImpossibleDesign(f"A Paley game has {sizes} moves, not {size}", "moves")
    prime, degree = _FIELDS[size]
    elements = list(itertools.product(range(prime), repeat=degree))
    squares = {_square(element, prime) for element in elements}

    def margin(a: Sequence[int], b: Sequence[int]) -> int:
        return UNIT if tuple((y - x) % prime for x, y in zip(a, b, strict=True)) in squares else -UNIT

    return assemble(moves, [[0 if a == b else margin(a, b) for b in elements] for a in elements])


def random_balanced(names: Sequence[str], seed: int) -> RuleSet:
    """Any balanced game without ties, each about as likely. A seed's game is promised never to change."""
    moves = _odd_moves(names)
    size = len(moves)
    margins = [list(row) for row in circle(size)]
    # Reversing three-cycles reaches every balanced game, and in this many tries the circle is forgotten.
    tries = 8 * size**2 + 1000
    # A hash, since `random` may change its methods between Python versions.
    picks = [byte % size for byte in shake_256(f"rpsls-random-v1:{seed}".encode()).digest(3 * tries)]
    for i, j, k in zip(picks[::3], picks[1::3], picks[2::3], strict=True):
        if (margin := margins[i][j]) == margins[j][k] == margins[k][i]:
            margins[i][j] = margins[j][k] = margins[k][i] = -margin
            margins[j][i] = margins[k][j] = margins[i][k] = margin
    return assemble(moves, margins)


def product(first: SymmetricGame, second: SymmetricGame) -> RuleSet:
    """A move is one from each game. The second game breaks a tie in the first, and the deciding rule lends its verb."""
    moves = enrol([f"{a}-{b}" for a in first.names for b in second.names], None)
    parts = list(itertools.product(range(len(first.names)), range(len(second.names))))
    margins = [[first.margins[a][c] or second.margins[b][d] for c, d in parts] for a, b in parts]
    verbs = {
        (i, j): first.verbs.get((a, c)) or second.verbs[b, d]
        for (i, (a, b)), (j, (c, d)) in itertools.permutations(enumerate(parts), 2)
        if margins[i][j] > 0
    }
    scale = first.rule_set.out_of
    return assemble(moves, margins, verbs, out_of=scale if scale == second.rule_set.out_of else None)


def _odd_moves(names: Sequence[str]) -> list[Move]:
    moves = enrol(names, "moves")
    if len(moves) < 3 or len(moves) % 2 == 0:
        detail = f"{counted(len(moves), 'move')} cannot be balanced without ties: give an odd number, 3 or more"
        raise ImpossibleDesign(detail, "moves")
    return moves


def _square(element: Sequence[int], prime: int) -> tuple[int, ...]:
    """An element is a polynomial, highest power first. Modulo 3, x³ = x - 1 and x⁵ = x - 1 each make a field."""
    square = [0] * len(element)
    for factor in element:
        carry, *square = *square, 0
        square = [term + factor * other for term, other in zip(square, element, strict=True)]
        if carry:
            square[-2] += carry
            square[-1] -= carry
    return tuple(term % prime for term in square)
