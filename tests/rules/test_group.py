from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rpsls.rules.group import resolve_group
from rpsls.rules.presets import preset
from tests.balance.games import reviewed, small_games


@pytest.mark.parametrize(
    ("rules", "moves", "survivors"),
    [
        ("rps", "rock rock scissors", "01"),
        ("rps", "rock paper scissors", "012"),
        ("rps", "rock rock", "01"),
        ("rpsls", "lizard rock scissors", "1"),
        ("well", "rock scissors well", "2"),
    ],
)
def test_who_survives(rules, moves, survivors):
    throws = {str(player): move for player, move in enumerate(moves.split())}
    assert resolve_group(preset(rules), throws).survivors == list(survivors)


@given(small_games(6, (0, 1_000_000, -1_000_000, 100_000)), st.lists(st.integers(0, 5), min_size=2, max_size=8))
def test_a_throw_agrees_with_its_pairs_and_with_the_smallest_unbeaten_sets(margins, picks):
    game, picks = reviewed(margins).game(), [pick % len(margins) for pick in picks]
    found = resolve_group(game, {str(player): f"M{pick}" for player, pick in enumerate(picks)})
    for player, pick in zip(found.players, picks, strict=True):
        met = [margins[pick][other] for other in picks]
        expected = f"m{pick}", sum(m > 0 for m in met), sum(m < 0 for m in met), sum(met) / 10**6
        assert (player.move, player.wins, player.losses, player.net) == expected

    thrown = set(picks)
    sets = [set(some) for size in range(len(thrown)) for some in combinations(thrown, size + 1)]
    unbeaten = [some for some in sets if all(margins[i][j] <= 0 for i in thrown - some for j in some)]
    top = set().union(*(some for some in unbeaten if not any(other < some for other in unbeaten)))
    assert found.survivors == [str(player) for player, pick in enumerate(picks) if pick in top]
