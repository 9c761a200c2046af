"""Small games, and brute force to check the constructions against."""

from functools import cache
from itertools import combinations, permutations, product

from hypothesis import strategies as st

from rpsls.design.constructions import random_balanced
from rpsls.rules.document import UNIT, Move, assemble
from rpsls.rules.review import review


def names(size):
    return [f"m{number}" for number in range(size)]


def checked(rule_set):
    """The game, once a review has found the rule set valid and already in normal form."""
    game = review(rule_set).game()
    assert game.rule_set == rule_set
    return game


def game_of(table):
    return checked(assemble([Move(name) for name in names(len(table))], [[UNIT * x for x in row] for row in table]))


def table_of(game):
    return tuple(tuple(margin // UNIT for margin in row) for row in game.margins)


def completions(table, pairs, outcomes=(1, -1)):
    """Every balanced table that deciding these pairs can give."""
    table = [list(row) for row in table]
    for choice in product(outcomes, repeat=len(pairs)):
        for (i, j), margin in zip(pairs, choice, strict=True):
            table[i][j], table[j][i] = margin, -margin
        if not any(map(sum, table)):
            yield tuple(map(tuple, table))


@cache
def balanced_tables(size, outcomes=(1, -1)):
    return list(completions([[0] * size] * size, list(combinations(range(size), 2)), outcomes))


def renamings(table):
    return {tuple(tuple(table[i][j] for j in order) for i in order) for order in permutations(range(len(table)))}


def cycles(game):
    """Every three-cycle, once, with each move beating the next."""
    m = game.margins
    triples = permutations(range(len(m)), 3)
    return [(i, j, k) for i, j, k in triples if i < min(j, k) and min(m[i][j], m[j][k], m[k][i]) > 0]


def random_games(*sizes):
    return st.builds(
        lambda size, seed: checked(random_balanced(names(size), seed)),
        st.sampled_from(sizes),
        st.integers(0, 2**53 - 1),
    )


games_with_ties = (
    st.sampled_from([2, 3, 4]).flatmap(lambda size: st.sampled_from(balanced_tables(size, (1, 0, -1)))).map(game_of)
)
