from collections import Counter
from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rpsls.rules.chairs import WrongChairCount, resolve_chairs
from rpsls.rules.names import UnknownMove


def outcomes(chairs):
    return Counter(resolve_chairs(chairs, *picks).outcome for picks in permutations(range(1, chairs + 1), 3))


def test_five_chairs_always_give_one_winner():
    assert outcomes(5) == {"a": 20, "b": 20, "c": 20}


def test_of_the_three_chairs_left_one_wins_for_each_player():
    for a, b in permutations(range(1, 6), 2):
        assert sorted(resolve_chairs(5, a, b, c).outcome for c in {1, 2, 3, 4, 5} - {a, b}) == ["a", "b", "c"]


def test_at_eight_chairs_48_of_336_picks_draw():
    assert outcomes(8) == {"a": 96, "b": 96, "c": 96, "draw": 48}


@given(st.integers(1, 12), st.data())
def test_the_outcome_is_what_walking_round_the_table_shows(n, data):
    table = list(range(1, 3 * n + 3))
    picks = data.draw(st.lists(st.sampled_from(table), min_size=3, max_size=3, unique=True))
    around = {chair: {table[(chair - 1 + step) % len(table)] for step in range(-n, n + 1)} for chair in picks}
    outcome = resolve_chairs(len(table), *picks).outcome
    if all(one in around[other] for one, other in combinations(picks, 2)):
        assert outcome == "draw"
    else:
        others_near = [len(around[chair] & set(picks)) - 1 for chair in picks]
        assert [outcome] == [player for player, near in zip("abc", others_near, strict=True) if near in (0, 2)]


@pytest.mark.parametrize(
    ("chairs", "picks", "outcome", "text"),
    [
        (5, (1, 2, 4), "c", "Chair 4 has neither of the others within 1 place"),
        (5, (1, 2, 5), "a", "Chair 1 has both of the others within 1 place"),
        (8, (8, 1, 2), "draw", "All three are within 2 places of each other"),
        (5, (2, 2, 5), "draw", "Chair 2 was picked more than once"),
        (5, (4, 1, 4), "draw", "Chair 4 was picked more than once"),
        (5, (3, 3, 3), "draw", "Chair 3 was picked more than once"),
    ],
)
def test_the_text_says_why(chairs, picks, outcome, text):
    resolution = resolve_chairs(chairs, *picks)
    assert (resolution.outcome, resolution.text) == (outcome, text)


@pytest.mark.parametrize("chairs", [-1, 0, 2, 3, 4, 6, 7])
def test_a_table_has_3n_plus_2_chairs(chairs):
    with pytest.raises(WrongChairCount):
        resolve_chairs(chairs, 1, 1, 2)


@pytest.mark.parametrize(("picks", "field"), [((0, 1, 2), "a"), ((1, 6, 6), "b"), ((1, 1, -1), "c")])
def test_a_chair_must_be_at_the_table(picks, field):
    with pytest.raises(UnknownMove, match="from 1 to 5") as refusal:
        resolve_chairs(5, *picks)
    assert refusal.value.field == field
