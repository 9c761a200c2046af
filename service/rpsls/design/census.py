"""How many balanced games without ties there are of a size, and one example of each different game."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import combinations, permutations
from math import comb, factorial, gcd, prod
from string import ascii_uppercase

from rpsls.balance.structure import canonical_form
from rpsls.rules.document import Margins, Move, RuleSet, assemble, circle

MAX_COUNTED = 15
# Thirteen moves have one and a half million different games.
MAX_LISTED = 11

_Orbits = tuple[tuple[int, int], ...]
"""The cycles of a renaming, sorted: each is a length, and the wins less losses that its moves have so far."""


def count_rule_sets(size: int) -> int:
    """How many ways there are to give balanced rules to this many named moves."""
    return _count_kept(((1, 0),) * size)


def count_games(size: int) -> int:
    """How many of those differ by more than a renaming: by Burnside's lemma, the mean number that a renaming keeps."""
    kept = 0
    # A cycle of even length would swap some winner with its loser, so it keeps nothing.
    for lengths in _odd_partitions(size):
        renamings = factorial(size) // prod(n**times * factorial(times) for n, times in Counter(lengths).items())
        kept += renamings * _count_kept(tuple((length, 0) for length in lengths))
    return kept // factorial(size)


def list_games(size: int) -> list[Margins]:
    """One of each different game, the cyclic one first. Reversing three-cycles leads from it to all the others."""
    if not (count := count_games(size)):
        return []
    cyclic = circle(size)
    found = {canonical_form(cyclic): cyclic}
    unexplored = [cyclic]
    # Depth first, all of them have turned up when about a fifth are explored.
    while len(found) < count:
        for game in _reversals(unexplored.pop()):
            if (form := canonical_form(game)) not in found:
                found[form] = game
                unexplored.append(game)
                # With every rule reversed, a game's neighbours are its own reversed, so that one needs no exploring.
                opposite = list(zip(*game, strict=True))
                found.setdefault(canonical_form(opposite), opposite)
    return list(found.values())


def lettered(margins: Margins) -> RuleSet:
    """The game with moves named A, B, C and so on."""
    return assemble([Move(letter) for letter in ascii_uppercase[: len(margins)]], margins)


def _odd_partitions(total: int, least: int = 1) -> Iterator[tuple[int, ...]]:
    if total == 0:
        yield ()
    for part in range(least, total + 1, 2):
        for rest in _odd_partitions(total - part, part):
            yield part, *rest


@cache
def _count_kept(orbits: _Orbits) -> int:
    """The ways to decide every pair within and between these orbits, so that each move ends level."""
    if not orbits:
        return 1
    *others, (length, net) = orbits
    left = sum(other for other, _ in others)
    outcomes: Counter[tuple[int, _Orbits]] = Counter({(net, ()): 1})
    unmet = left
    for other, other_net in others:
        # The pairs between two orbits fall into this many classes, and a class is won or lost whole.
        classes = gcd(length, other)
        unmet -= other
        before, outcomes = outcomes, Counter()
        for won in range(classes + 1):
            lead = 2 * won - classes
            gain, theirs = lead * other // classes, other_net - lead * length // classes
            for (mine, met), ways in before.items():
                if abs(mine + gain) <= unmet and abs(theirs) <= left - other:
                    outcomes[mine + gain, tuple(sorted((*met, (other, theirs))))] += ways * comb(classes, won)
    within = 1 << length // 2
    return within * sum(ways * _count_kept(met) for (mine, met), ways in outcomes.items() if mine == 0)


def _reversals(margins: Margins) -> Iterator[Margins]:
    for triple in combinations(range(len(margins)), 3):
        i, j, k = triple
        if margins[i][j] == margins[j][k] == margins[k][i]:
            changed = [list(row) for row in margins]
            for a, b in permutations(triple, 2):
                changed[a][b] = margins[b][a]
            yield changed
