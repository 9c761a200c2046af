from fractions import Fraction
from itertools import combinations, count, product
from operator import mul
from random import Random

import pytest
from flint import fmpq_mat

from rpsls.balance.budget import Budget
from rpsls.balance.comparison import Differences, PairChange, ShareChange, compare_games
from rpsls.balance.report import report
from rpsls.balance.two_sides import optimal_mixes, optimal_sides
from rpsls.rules.document import UNIT, opposite
from rpsls.rules.game import TwoSidedRuleSet
from rpsls.rules.presets import preset
from rpsls.rules.review import review
from tests.balance.games import any_weight, random_game, random_payoffs, reviewed, two_sided
from tests.sizes import size

# The first three are full of ties and repeated moves, and so of games with many optimal strategies.
PAYOFFS = [
    lambda random: random.choice((0, UNIT)),
    lambda random: random.choice((-UNIT, 0, 0, UNIT)),
    lambda random: random.choice((-1000 * UNIT, -1, 0, 1, 1000 * UNIT)),
    lambda random: random.randint(-9, 9) * UNIT,
    lambda random: random.choice((-1, 1)) * any_weight(random),
]


def best_corners(walls):
    """Of the points (shares, then one more number) at which no wall is negative, the corners with the highest last."""
    moves, found = len(walls[0]) - 1, set()
    for chosen in combinations(walls, moves):
        if (system := fmpq_mat([*chosen, [1] * moves + [0]])).det():
            point = tuple(Fraction(str(x)) for x in system.solve(fmpq_mat([[0]] * moves + [[1]])).entries())
            if all(sum(map(mul, wall, point)) >= 0 for wall in walls):
                found.add(point)
    highest = max(point[-1] for point in found)
    return highest, [point[:-1] for point in found if point[-1] == highest]


def by_brute_force(table):
    """For the rows' side: the value, the moves that can be played, whether one way only, and the best least share."""
    units = [[int(i == j) for j in range(len(table))] for i in range(len(table))]
    columns = list(zip(*table, strict=True))
    value, corners = best_corners([[*unit, 0] for unit in units] + [[*column, -1] for column in columns])
    played = [any(shares) for shares in zip(*corners, strict=True)]
    optimal = [[*(payoff * value.denominator - value.numerator for payoff in column), 0] for column in columns]
    least, _ = best_corners([[*unit, -used] for unit, used in zip(units, played, strict=True)] + optimal)
    return value, played, len(corners) == 1, least


def guaranteed(table, mix):
    return min(sum(map(mul, column, mix.probabilities)) for column in zip(*table, strict=True))


@pytest.mark.parametrize(("rows", "columns"), list(product(range(1, 6), repeat=2)))
def test_every_small_shape_agrees_with_brute_force(rows, columns):
    for seed, payoff in product(range(size(4, thorough=40)), PAYOFFS):
        payoffs = random_payoffs(rows, columns, seed, payoff)
        tables = payoffs, opposite(payoffs)
        play, known = optimal_sides(tables), [by_brute_force(table) for table in tables]
        assert (play.value * UNIT, play.unique) == (known[0][0], known[0][2] and known[1][2]), payoffs
        for table, mix, even, (value, played, _, least) in zip(tables, play.mixes, play.evenest(), known, strict=True):
            for found in mix, even:
                assert sum(found.probabilities) == 1
                assert (guaranteed(table, found), [p > 0 for p in found.probabilities]) == (value, played), payoffs
            assert min(filter(None, even.probabilities)) == least, payoffs


@pytest.mark.parametrize("ties", [0, 0.8])
def test_one_chart_written_as_two_sides_has_the_same_answer(ties):
    margins = random_game(31, seed=3, ties=ties)
    play, [known, _] = optimal_sides((margins, margins)), optimal_mixes(reviewed(margins).game())
    assert (play.value, play.unique) == (0, known.unique)
    for mix in play.mixes:
        assert [p > 0 for p in mix.probabilities] == [p > 0 for p in known.probabilities]


def test_the_penalty_has_its_published_figures():
    found = report(review(preset("penalty").rule_set))
    shares = [(move.side, move.name, round(100 * move.probability_approx, 2)) for move in found.moves]
    assert shares[::2] == [("Kicker", "Left", 38.54), ("Keeper", "Left", 41.99)]
    assert (round(found.value_approx, 3), float(Fraction(found.value))) == (59.146, found.value_approx)
    assert {move.payoff_vs_optimal for move in found.moves} == {"0"}
    assert [move.win_rate for move in found.moves] == [0.76635, 0.81415, 0.24395, 0.17555]
    assert (found.playable, found.unique_equilibrium, found.balanced, found.findings) == (True, True, False, [])
    assert (found.repair.status, found.fair_triples, found.symmetries, found.skipped) == ("skipped", None, None, [])


def test_weak_moves_are_found_within_each_side():
    found = report(review(two_sided([[3, 0, 4], [0, 1, 2], [-1, 1, 2]])))
    assert [(move.probability, move.payoff_vs_optimal, move.dominated_by) for move in found.moves] == [
        *[("1/4", "0", []), ("3/4", "0", []), ("0", "-1/4", ["r1"])],
        *[("1/4", "0", []), ("3/4", "0", []), ("0", "-7/4", ["c0", "c1"])],
    ]
    assert (found.value, found.playable, found.imbalance, found.tie_probability) == ("3/4", False, "7/3", "2/9")
    assert (found.moves[4].beats, found.moves[4].loses_to, found.moves[4].ties) == ([], ["r1", "r2"], ["r0"])
    assert [finding.message for finding in found.findings if finding.code == "dead-move"] == [
        "Row's r2 is never used in optimal play: it misses by a margin of 0.25",
        "Column's c2 is never used in optimal play: it misses by a margin of 1.75",
    ]


@pytest.mark.parametrize(("payoffs", "balanced"), [([[1, -1], [-1, 1]], True), ([[1, -1], [1, -1]], False)])
def test_balance_needs_every_row_and_every_column(payoffs, balanced):
    assert report(review(two_sided(payoffs))).balanced == balanced


def test_a_loss_beyond_the_scale_is_a_warning_and_gives_no_win_rates():
    found = report(review(two_sided([[1, -11], [-1, 1]], out_of=10)))
    assert [finding.message for finding in found.findings] == [
        "Column's c1 beats Row's r0 by 11, which is more than a pair out of 10 allows"
    ]
    assert {move.win_rate for move in found.moves} == {None}


def test_a_spent_budget_skips_optimal_play():
    found = report(review(two_sided([[3, 0], [0, 1]])), Budget(0, count().__next__))
    assert (found.skipped, found.value, found.playable) == (["equilibrium"], None, None)
    assert {move.probability for move in found.moves} == {None}


def compared(first, second):
    return compare_games(review(first).game(), review(second).game())


def test_differences_are_by_side_and_name():
    found = compared(two_sided([[3, 0], [0, 1]]), two_sided([[1, 0, 5], [0, 1, 5]]))
    assert (found.same_game, found.mapping) == (False, None)
    assert found.differences == Differences(
        added=["Column's c2"],
        removed=[],
        pairs=[PairChange("r0", "c0", 3, 1)],
        shares=[
            *(ShareChange("r0", 0.25, 0.5, "Row"), ShareChange("r1", 0.75, 0.5, "Row")),
            *(ShareChange("c0", 0.25, 0.5, "Column"), ShareChange("c1", 0.75, 0.5, "Column")),
            ShareChange("c2", None, 0, "Column"),
        ],
    )


def test_the_order_of_the_sides_is_no_difference():
    payoffs = [[3, 0, 2], [0, 1, -4]]
    found = compared(two_sided(payoffs), two_sided(opposite(payoffs), names=("Column", "Row")))
    assert (found.same_game, found.differences) == (True, Differences([], [], [], []))


@pytest.mark.parametrize("seed", range(6))
def test_a_renamed_game_is_the_same_and_a_rearranged_one_is_not(seed):
    random, payoffs = Random(seed), random_payoffs(4, 5, seed, lambda random: random.randint(-3, 3))
    order = random.sample(range(5), 5)
    moved = [[row[j] for j in order] for row in random.sample(payoffs, 4)]
    first, second = (
        review(draft).game()
        for draft in (two_sided(payoffs), two_sided(opposite(moved) if seed % 2 else moved, names=("Up", "Down")))
    )

    def gains(game):
        return {
            (mine, theirs): gain
            for side in (0, 1)
            for mine, row in zip(game.labels(side), game.payoffs[side], strict=True)
            for theirs, gain in zip(game.labels(1 - side), row, strict=True)
        }

    mapping = compare_games(first, second).mapping
    assert {(mapping[a], mapping[b]): gain for (a, b), gain in gains(first).items()} == gains(second)
    assert not compared(two_sided([[1, 2], [3, 4]]), two_sided([[1, 2], [4, 3]])).same_game


def test_two_sides_are_not_compared_with_one_chart():
    with pytest.raises(TwoSidedRuleSet) as refused:
        compare_games(preset("rps"), preset("penalty"))
    assert refused.value.field == "second"
