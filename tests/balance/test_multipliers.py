"""Repairs in a chart's own multipliers, against trying every chart."""

from itertools import chain, combinations, count, product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rpsls.balance.budget import Budget
from rpsls.balance.highs import Program
from rpsls.balance.limits import Limits
from rpsls.balance.multipliers import InvalidMultipliers, margins_in, require_chart_of
from rpsls.balance.repair import repair
from rpsls.rules.review import review
from tests.balance.games import reviewed, type_chart


def mended(chart, *budget, **limits):
    """The repair, once it is seen to be balanced, in the chart's values, and told truly by its list of cells."""
    found = repair(reviewed(margins_in(chart)), *budget, multipliers=chart, limits=Limits(**limits))
    if found.status != "impossible":
        assert review(found.rule_set).balanced
        assert review(found.rule_set).margins == margins_in(found.multipliers)
        assert set(chain(*found.multipliers)) <= set(chain(*chart))
        patched = [list(row) for row in chart]
        for cell in found.cells:
            assert chart[int(cell.attacker[1:])][int(cell.defender[1:])] == cell.before != cell.after
            patched[int(cell.attacker[1:])][int(cell.defender[1:])] = cell.after
        assert patched == found.multipliers
    return found


def fewest(chart, allowed):
    """The fewest cells that any balanced chart of the same values changes, or None."""
    size, values = len(chart), set(chain(*chart))
    best = {(0,) * size: 0}
    for i, j in combinations(range(size), 2):
        after = {}
        for (nets, spent), a, b in product(best.items(), values, values):
            nets = tuple(net + (a - b) * ((move == i) - (move == j)) for move, net in enumerate(nets))
            spent += (a != chart[i][j]) + (b != chart[j][i])
            if allowed((i, j), chart[i][j] - chart[j][i], a - b) and (j < size - 1 or not nets[i]):
                after[nets] = min(spent, after.get(nets, spent))
        best = after
    return best.get((0,) * size)


@settings(max_examples=60)
@given(
    st.integers(2, 5),
    st.integers(0, 10**6),
    st.sampled_from([(0, 0.5, 1, 2), (0.25, 1, 1, 4), (0.625, 1, 1, 1.5)]),
    st.fixed_dictionaries(
        {}, optional={"reversals": st.just(False), "keep": st.just([["m0", "m1"]]), "max_margin": st.just(1)}
    ),
)
def test_the_fewest_cells_change_that_the_limits_allow(size, seed, values, limits):
    random = Random(seed)
    chart = [random.choices(values, k=size) for _ in range(size)]
    worst = max(chart[i][j] - chart[j][i] for i, j in product(range(size), repeat=2))

    def under(cap):
        return lambda pair, old, new: (
            abs(new) <= cap
            and ("reversals" not in limits or old * new >= 0)
            and ("keep" not in limits or pair != (0, 1) or old == new)
        )

    caps = [1] if "max_margin" in limits else [worst, 9]
    least = next((cells for cap in caps if (cells := fewest(chart, under(cap))) is not None), None)
    found = mended(chart, **limits)
    if least is None:
        assert (found.status, "in the way" in found.reason) == ("impossible", True)
    else:
        assert (len(found.cells), found.minimal) == (least, True)


def test_a_search_that_runs_out_of_time_gives_its_best_and_does_not_call_it_minimal(monkeypatch):
    chart, ticks = type_chart(10), count()
    monkeypatch.setattr("rpsls.balance.multipliers._SECONDS", 10**6)
    # Each look at the clock takes a second, so there is time for the first repair and no more.
    proved, hurried = mended(chart), mended(chart, Budget(30, lambda: next(ticks)))
    assert (proved.minimal, hurried.minimal) == (True, False)
    assert len(proved.cells) < len(hurried.cells)


def test_an_unfinished_search_proves_nothing(monkeypatch):
    solve = Program.solve

    def unfinished(*args, whole=False):
        return solve(*args, whole=whole)._replace(optimal=not whole)

    monkeypatch.setattr(Program, "solve", unfinished)
    monkeypatch.setattr("rpsls.balance.multipliers._PATIENCE", 2)
    assert not mended(type_chart(10)).minimal


def test_a_chart_in_which_every_value_differs_is_still_repaired(monkeypatch):
    monkeypatch.setattr("rpsls.balance.multipliers._MOST_CHOICES", 10)
    monkeypatch.setattr("rpsls.balance.multipliers._PATIENCE", 2)
    assert not mended([[1 + (5 * i + j) ** 2 / 100 for j in range(5)] for i in range(5)]).minimal


@pytest.mark.parametrize("limits", [Limits(method="margins"), Limits(method="handicap"), Limits(target={"m0": 1})])
def test_other_methods_repair_the_margins(limits):
    chart = type_chart(6)
    found = repair(reviewed(margins_in(chart)), multipliers=chart, limits=limits)
    assert (found.status, found.multipliers, found.cells) == ("found", None, [])


@pytest.mark.parametrize(
    ("chart", "field"),
    [([[1, 2]], "multipliers"), ([[1, 2], [1]], "multipliers"), ([[1, 2], [0, 1]], "multipliers[0][1]")],
)
def test_multipliers_must_give_the_rules(chart, field):
    with pytest.raises(InvalidMultipliers) as raised:
        require_chart_of(reviewed(margins_in([[1, 2], [1, 1]])), chart)
    assert raised.value.field == field


def test_of_two_repairs_of_one_cell_the_one_that_makes_no_immunity_is_chosen():
    assert mended([[1, 2], [0, 0.5]]).multipliers == [[1, 2], [2, 0.5]]
