"""Games to test with, as margins."""

from itertools import combinations
from random import Random

from hypothesis import strategies as st

from rpsls.rules.document import UNIT, Move, RuleSetDraft, SideDraft, assemble
from rpsls.rules.review import review


def game(size, margin):
    """The game in which move i gains `margin(i, j)` millionths against each later move j."""
    margins = [[0] * size for _ in range(size)]
    for i, j in combinations(range(size), 2):
        margins[i][j] = margin(i, j)
        margins[j][i] = -margins[i][j]
    return margins


def random_game(size, seed=0, ties=0.0, weight=lambda random: UNIT):
    random = Random(seed)
    return game(size, lambda i, j: 0 if random.random() < ties else random.choice((-1, 1)) * weight(random))


def any_weight(random):
    """From 0.000001 to 1000, every order of magnitude alike."""
    return round(10 ** random.uniform(0, 9))


def ladder(size, dead=0):
    """Each pair of moves is played a third as often as the pair before. The dead moves lose to the first pair."""
    random = Random(size)

    def margin(i, j):
        if j >= size:
            return UNIT if i < 2 or random.random() < 0.5 else -UNIT
        return UNIT if i % 2 == 0 and j > i + 1 else -UNIT

    return game(size + dead, margin)


def shuffled(margins, seed=0):
    order = Random(seed).sample(range(len(margins)), len(margins))
    return [[margins[i][j] for j in order] for i in order]


@st.composite
def small_games(draw, most, margins=(0, UNIT, -UNIT)):
    return game(draw(st.integers(2, most)), lambda i, j: draw(st.sampled_from(margins)))


def rule_set(margins):
    return assemble([Move(f"m{i}") for i in range(len(margins))], margins)


def reviewed(margins):
    return review(rule_set(margins))


def random_payoffs(rows, columns, seed=0, payoff=lambda random: random.randint(-1000 * UNIT, 1000 * UNIT)):
    random = Random(seed)
    return [[payoff(random) for _ in range(columns)] for _ in range(rows)]


def two_sided(payoffs, names=("Row", "Column"), **more):
    """A draft with these weights. Row's moves are r0, r1 and so on."""
    counts = len(payoffs), len(payoffs[0])
    sides = [
        SideDraft(name, [f"{name[0].lower()}{i}" for i in range(n)]) for name, n in zip(names, counts, strict=True)
    ]
    return RuleSetDraft(sides=sides, payoffs=payoffs, **more)


def type_chart(size, values=(0, 0.5, 1, 2)):
    """Attack multipliers, of which most are the third value and few the first."""
    random = Random(size)
    return [random.choices(values, (3, 19, 62, 16), k=size) for _ in range(size)]
