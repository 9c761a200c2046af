from itertools import count

from rpsls.balance.budget import Budget
from rpsls.balance.comparison import Differences, PairChange, ShareChange, compare
from rpsls.rules.document import UNIT
from rpsls.rules.presets import preset
from tests.balance.games import game, random_game


def cycle(*margins):
    """The first move's margin against the second and the third, and the second's against the third."""
    return game(3, lambda i, j: margins[i + j - 1] * UNIT)


def test_differences_are_by_name_and_largest_first():
    found = compare("abc", cycle(1, -1, 1), "CBA", cycle(-5, 1, -2)).differences
    assert found == Differences(
        added=[],
        removed=[],
        pairs=[PairChange("B", "C", 1, 5), PairChange("A", "B", 1, 2)],
        shares=[ShareChange("A", 1 / 3, 5 / 8), ShareChange("B", 1 / 3, 1 / 8), ShareChange("C", 1 / 3, 1 / 4)],
    )


def test_a_new_move_has_no_share_before():
    rps, well = preset("rps"), preset("well")
    found = compare(rps.names, rps.margins, well.names, well.margins).differences
    assert found == Differences(["Well"], [], [], [ShareChange("Rock", 1 / 3, 0), ShareChange("Well", None, 1 / 3)])


def test_the_same_moves_in_another_order_do_not_differ():
    margins, names = random_game(12, seed=2, ties=0.8), "abcdefghijkl"
    backwards = [row[::-1] for row in margins[::-1]]
    assert compare(names, margins, names[::-1], backwards).differences == Differences([], [], [], [])


def test_the_rest_is_given_when_optimal_play_runs_out_of_time():
    found = compare("abc", cycle(1, -1, 2), "abc", cycle(1, -1, 3), Budget(2, count().__next__)).differences
    assert (len(found.pairs), found.shares) == (1, None)
