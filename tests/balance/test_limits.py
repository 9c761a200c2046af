"""Repairs within limits, against trying every game."""

from fractions import Fraction
from itertools import combinations, product, starmap
from operator import mul
from random import Random
from statistics import median_low

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from rpsls.balance.equilibrium import optimal_play
from rpsls.balance.limits import InvalidRepair, Limits
from rpsls.balance.repair import repair
from rpsls.balance.report import report
from rpsls.balance.scores import NoWinRates
from rpsls.rules.document import UNIT, Move, assemble
from rpsls.rules.names import UnknownMove
from rpsls.rules.review import review
from tests.balance.games import game, random_game, reviewed
from tests.balance.test_repair import advises_two, drafts, written

ELEMENTS = written(
    *(pair.split(">") for pair in ("Fire>Grass", "Water>Fire", "Rock>Fire", "Wind>Fire", "Grass>Water")),
    *(pair.split(">") for pair in ("Water>Rock", "Water>Wind", "Grass>Rock", "Wind>Grass", "Rock>Wind")),
)


def chart(*rates):
    """Rush's win rates out of 100 against the later decks, then Wall's, and so on."""
    names = ["Rush", "Wall", "Trick", "Ramp", "Mill"][: len(rates) + 1]
    margins = game(len(names), lambda i, j: round((2 * rates[i][j - i - 1] - 100) * UNIT))
    return review(assemble(list(map(Move, names)), margins))


NOT_OPTIMAL = "The target cannot be made optimal: these limits leave too much to gain against it for"
DECKS = chart((25, 75, 20, 30), (20, 70, 70), (70, 80), (70,))


@st.composite
def limited(draw, most, weights, steps, caps=(None,)):
    rules = draw(drafts(most, weights))
    pairs = list(combinations([move.name for move in rules.rule_set.moves], 2))
    keep = [list(pair) for pair in pairs if draw(st.integers(0, 3)) == 0]
    return rules, Limits(
        keep=keep,
        reversals=draw(st.booleans()),
        max_change=draw(st.sampled_from(steps)),
        max_margin=draw(st.sampled_from(caps)),
        win_rate=draw(st.sampled_from([None, None, [0.4, 0.6], [0.25, 0.7], [0.5, 0.8], [0.3, 0.55]])),
    )


def within(limits, net, opponents, out_of):
    """Whether a move whose margins add up to this has reached the repair's aim."""
    low, high = (Fraction(str(end)) for end in limits.win_rate or (0.5, 0.5))
    return low <= (1 + Fraction(net, opponents * out_of)) / 2 <= high


def obeys(limits, pair, old, new):
    return (
        (new == old or ["abcdef"[move] for move in pair] not in limits.keep)
        and (limits.reversals or old * new >= 0)
        and (limits.max_change is None or abs(new - old) <= round(limits.max_change * UNIT))
    )


def least(rules, limits, values, cost, allowed=lambda old, new: True, out_of=UNIT):
    """The lowest cost of any game that reaches the aim within the limits, or None. Undecided pairs are free."""
    size = len(rules.margins)
    best = {(0,) * size: 0}
    for i, j in combinations(range(size), 2):
        old, free, after = rules.margins[i][j], (i, j) in rules.undecided, {}
        choices = [new for new in values if free or (obeys(limits, (i, j), old, new) and allowed(old, new))]
        for (nets, spent), new in product(best.items(), choices):
            nets = tuple(net + new * ((move == i) - (move == j)) for move, net in enumerate(nets))
            spent += 0 if free else cost(old, new)
            if j < size - 1 or within(limits, nets[i], size - 1, out_of):
                after[nets] = min(spent, after.get(nets, spent))
        best = after
    return min((spent for nets, spent in best.items() if within(limits, nets[-1], size - 1, out_of)), default=None)


def changed(rules, limits, found, out_of=UNIT):
    """Each decided pair's old and new margin, once the repair is seen to reach its aim within the limits."""
    mended = review(found.rule_set)
    pairs = set(combinations(range(len(mended.margins)), 2)) - rules.undecided
    assert all(within(limits, sum(row), len(row) - 1, out_of) for row in mended.margins)
    assert all(obeys(limits, (i, j), rules.margins[i][j], mended.margins[i][j]) for i, j in pairs)
    return [(rules.margins[i][j], mended.margins[i][j]) for i, j in pairs]


@settings(max_examples=250)
@given(limited(6, [1], [None, None, None, 0.5, 1, 2]))
def test_equal_weights_get_the_fewest_changes_that_the_limits_allow(case):
    rules, limits = case
    found = repair(rules, limits=limits)
    assume(not advises_two(found))
    reversals, new_ties = (lambda old, new: abs(old) == abs(new)), (lambda old, new: old or not new)
    for allowed in reversals, new_ties, lambda old, new: True:
        if (fewest := least(rules, limits, (UNIT, 0, -UNIT), int.__ne__, allowed)) is not None:
            pairs = changed(rules, limits, found)
            if not limits.win_rate:
                assert all(allowed(*pair) for pair in pairs)
                assert found.minimal or allowed not in (reversals, new_ties)
            assert not found.minimal or sum(old != new for old, new in pairs) == fewest
            return
    assert (found.status, found.minimal, found.rule_set) == ("impossible", False, None)
    assert ("come within" if limits.win_rate else "break even") in found.reason


@settings(max_examples=150)
@given(
    limited(4, [0.000001, 0.000003], [None, 0.000001, 0.000002], [None, None, 0.000002, 1]).filter(
        lambda case: len({rule.weight for rule in case[0].rule_set.rules}) > 1
    ),
    st.integers(2, 4),
)
def test_a_chart_gets_the_smallest_total_change_that_the_limits_allow(case, out_of):
    rules, limits = case
    found = repair(rules, out_of=out_of / UNIT, limits=limits)
    assume(not advises_two(found))
    # With no cap of its own, a repair goes past the worst margin only if it must.
    caps = [round(limits.max_margin * UNIT)] if limits.max_margin else [3, out_of]
    for cap in (min(cap, out_of) for cap in caps):
        smallest = least(rules, limits, range(-cap, cap + 1), lambda old, new: abs(old - new), out_of=out_of)
        if smallest is not None:
            break
    if smallest is None:
        assert (found.status, found.minimal, bool(found.reason)) == ("impossible", False, True)
    else:
        pairs = changed(rules, limits, found, out_of)
        assert (sum(abs(old - new) for old, new in pairs), found.minimal) == (smallest, True)
        assert max(map(max, review(found.rule_set).margins)) <= cap


TIERS = chart((70, 70, 70, 70), (60, 60, 60), (60, 60), (60,))


def test_by_default_no_pair_ends_more_lopsided_than_the_worst_was():
    decks = chart((70, 70, 70), (70, 60), (30,))
    worst = [
        max(rule.weight for rule in repair(decks, out_of=100, limits=Limits(max_margin=cap)).rule_set.rules)
        for cap in (None, 20, 100)
    ]
    assert worst == [40, 20, 60]


def test_a_surplus_above_the_band_goes_to_the_weakest_move():
    found = repair(chart((56, 60, 60), (56, 56), (56,)), out_of=100, limits=Limits(win_rate=[0.4, 0.58]))
    assert [(change.winner, change.loser, change.weight) for change in found.changes] == [("Rush", "Ramp", 16)]


def test_keeping_water_over_fire_reverses_two_other_pairs():
    assert [(c.winner, c.loser) for c in repair(ELEMENTS).changes] == [("Fire", "Water")]
    found = repair(ELEMENTS, limits=Limits(keep=[["fire", "WATER"]]))
    assert ([change.op for change in found.changes], found.minimal) == (["reverse"] * 2, True)
    assert review(found.rule_set).game().resolve("Fire", "Water").text == "Water beats Fire"


def test_no_margin_passes_out_of():
    for margins in DECKS.margins, random_game(30, weight=lambda random: random.randint(60, 100) * UNIT):
        assert max(rule.weight for rule in repair(reviewed(margins), out_of=100).rule_set.rules) <= 100


def test_a_chart_whose_pairs_all_go_60_40_can_be_reweighted():
    found = repair(chart((60, 60, 40), (60, 60), (60,)), out_of=100, limits=Limits(max_change=15))
    assert {change.op for change in found.changes} == {"reweight"}


@pytest.mark.parametrize(
    ("rules", "limits", "reason"),
    [
        (
            ELEMENTS,
            Limits(keep=[["Fire", other] for other in ("Water", "Rock", "Wind")]),
            "Fire cannot break even: within these limits Fire would still be behind by at least 2 overall. "
            "The limit in the way is keep",
        ),
        (
            chart((50, 60, 60), (60, 60), (50,)),
            Limits(keep=[[a, b] for a in ("Rush", "Wall") for b in ("Trick", "Ramp")]),
            "Rush and Wall cannot all break even: within these limits "
            "they would still be ahead by at least 80 against the rest. "
            "The limit in the way is keep",
        ),
        (
            DECKS,
            Limits(max_change=1, target={"Mill": 1}),
            f"{NOT_OPTIMAL} Wall, Trick and Ramp. The limit in the way is max_change (1)",
        ),
        (
            chart((50, 60), (60,)),
            Limits(keep=[["Rush", "Trick"], ["Wall", "Trick"]], target={"Rush": 1, "Wall": 1, "Trick": 1}),
            f"{NOT_OPTIMAL} Rush and Wall. The limit in the way is keep",
        ),
        (
            TIERS,
            Limits(keep=[["Rush", "Wall"]], max_margin=30, max_change=90, reversals=False),
            "The margin of Rush against Wall cannot be brought down to 30 within these limits. "
            "The limits in the way are keep and max_margin (30)",
        ),
        (
            TIERS,
            Limits(keep=[["Wall", "Trick"]], max_change=20, win_rate=[0.45, 0.55]),
            "Rush cannot come within 45-55%: within these limits Rush would still be ahead by at least 80 overall. "
            "The limits in the way are max_change (20) and win_rate (45-55%)",
        ),
    ],
)
def test_an_impossible_repair_names_the_moves_in_its_way(rules, limits, reason):
    found = repair(rules, out_of=100 if rules is not ELEMENTS else None, limits=limits)
    assert (found.status, found.reason) == ("impossible", reason)


@pytest.mark.parametrize(
    ("limits", "problem", "field", "words"),
    [
        (Limits(keep=[["Rush", "Wall"], ["Rush", "Wal"]]), UnknownMove, "repair.keep[1]", '"Wal" is not a move'),
        (Limits(keep=[["Rush", "rush"]]), InvalidRepair, "repair.keep[0]", "Rush twice"),
        (Limits(target={"Tricks": 1}), UnknownMove, "repair.target", 'the nearest is "Trick"'),
        (Limits(target={"Rush": 0}), InvalidRepair, "repair.target", "needs a share"),
        (Limits(win_rate=[0.55, 0.45]), InvalidRepair, "repair.win_rate", "an end on each side"),
        (Limits(target={"Rush": 1}, method="handicap"), InvalidRepair, "repair.target", "no band"),
        (Limits(win_rate=[0.45, 0.55]), NoWinRates, "out_of", "no win rates"),
    ],
)
def test_limits_that_make_no_sense_are_refused_even_if_no_repair_is_needed(limits, problem, field, words):
    with pytest.raises(problem, match=words) as raised:
        report(chart((60, 40), (60,)), limits=limits)
    assert raised.value.field == field


def gains(rule_set, shares):
    return [Fraction(sum(map(mul, row, shares)), sum(shares) * UNIT) for row in review(rule_set).margins]


@pytest.mark.parametrize("seed", range(20))
def test_a_target_is_made_optimal_within_the_limits(seed):
    random = Random(seed)
    size = random.randint(3, 25)
    margins = random_game(size, seed, weight=lambda random: random.randint(1, 40) * UNIT)
    shares = [1, *(random.choice([0, random.randint(1, 999)]) for _ in range(size - 1))]
    limits = Limits(target={f"m{i}": share for i, share in enumerate(shares)}, reversals=False, keep=[])
    if not all(shares):
        limits = Limits(target=limits.target, max_change=41)
    found = repair(reviewed(margins), out_of=100, limits=limits)
    assert found.minimal
    for share, gain in zip(shares, gains(found.rule_set, shares), strict=True):
        assert abs(gain) <= 0.0001 if share else gain < 0
    for old, new in zip(sum(margins, []), sum(review(found.rule_set).margins, []), strict=True):  # noqa: RUF017
        assert abs(new - old) <= 41 * UNIT if limits.max_change else old * new >= 0
    assert repair(review(found.rule_set), out_of=100, limits=limits).status == "not-needed"


@pytest.mark.parametrize("seed", range(10))
def test_no_chart_nearer_than_the_repair_has_the_target_optimal(seed):
    """With shares of 1, 1, 2 and 2, the last three pairs of four moves follow from the first three."""
    shares, margins = (1, 1, 2, 2), random_game(4, seed, weight=lambda random: 4 * random.randint(1, 2) * UNIT)
    old = [margins[i][j] / UNIT for i, j in combinations(range(4), 2)]
    nearest = min(
        sum(
            abs(was - now) for was, now in zip(old, (ab, ac, -ab / 2 - ac, bc, ab / 2 - bc, (ac + bc) / 2), strict=True)
        )
        for ab, ac, bc in product(range(-24, 25, 2), repeat=3)
    )
    limits = Limits(target={f"m{i}": share for i, share in enumerate(shares)}, max_margin=1000)
    found = repair(reviewed(margins), limits=limits)
    new = review(found.rule_set).margins
    assert sum(abs(new[i][j] - margins[i][j]) for i, j in combinations(range(4), 2)) == nearest * UNIT


def test_a_target_of_an_odd_number_of_moves_is_the_only_optimal_play_and_an_even_one_is_warned_of():
    odd = report(DECKS, out_of=100, limits=Limits(target={"Rush": 50, "Wall": 30, "Trick": 20}))
    play = optimal_play(review(odd.repair.rule_set).margins)
    assert list(map(float, play.probabilities)) == pytest.approx([0.5, 0.3, 0.2, 0, 0], abs=1e-6)
    even = report(DECKS, out_of=100, limits=Limits(target={"Rush": 1, "Wall": 1}))
    assert ["even-target" in [finding.code for finding in each.findings] for each in (odd, even)] == [False, True]


@pytest.mark.parametrize("seed", range(10))
def test_of_the_smallest_repairs_the_one_with_the_least_upsets_is_given(seed):
    random = Random(seed)
    rates = [[random.choice([30, 40, 50, 60, 70]) for _ in range(later)] for later in (3, 2, 1)]
    rates[0][:2] = 70, 60
    rules = chart(*rates)
    usual = median_low(margin for row in rules.margins for margin in row if margin > 0)

    def cost(old, new):
        """The change, and far less for each point by which a win grows from nothing, or past the usual size."""
        before, after = (old, new) if new > old else (-old, -new)
        return 1000 * (after - before) + sum(max(after, stop) - max(before, stop) for stop in (0, usual))

    found, limits = repair(rules, out_of=100), Limits(keep=[], reversals=True)
    margins = range(-40 * UNIT, 41 * UNIT, 20 * UNIT)
    assert sum(starmap(cost, changed(rules, limits, found))) == least(rules, limits, margins, cost)
