import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rpsls.balance.structure import renaming
from rpsls.design.constructions import cyclic
from rpsls.design.moves import ImpossibleDesign
from rpsls.design.reversal import reverse_cycle
from rpsls.rules.presets import preset
from tests.design.games import checked, game_of, names, random_games


def test_reversing_a_d_g_gives_a_game_that_is_not_the_cyclic_one():
    before = checked(cyclic(list("abcdefghi")))
    after = checked(reverse_cycle(before, ["a", "d", "g"]))
    assert after.balanced
    assert set(after.verbs) - set(before.verbs) == {(3, 0), (6, 3), (0, 6)}
    assert renaming(before.margins, after.margins) is None


@settings(max_examples=40)
@given(random_games(3, 5, 9), st.data())
def test_any_cycle_can_be_reversed_and_back_again(game, data):
    walk = [0]
    while walk[-1] not in walk[:-1]:
        walk.append(data.draw(st.sampled_from([loser for winner, loser in game.verbs if winner == walk[-1]])))
    cycle = [game.names[move] for move in walk[walk.index(walk[-1]) : -1]]
    after = checked(reverse_cycle(game, cycle))
    assert after.balanced
    assert len(set(after.verbs) - set(game.verbs)) == len(cycle)
    assert reverse_cycle(after, cycle[::-1]) == game.rule_set


def test_only_reversed_rules_lose_their_verbs():
    game = checked(reverse_cycle(preset("rpsls"), ["rock", "scissors", "paper"]))
    assert game.resolve("Rock", "Paper").text == "Rock beats Paper"
    assert game.resolve("Spock", "Paper").text == "Paper disproves Spock"


@pytest.mark.parametrize(
    ("game", "cycle", "cause", "field"),
    [
        (preset("rps"), ["Rock", "Paper", "Scissors"], "Rock does not beat Paper", "cycle[0]"),
        (preset("rpsls"), ["Rock", "Scissors", "Lizard"], "Lizard does not beat Rock", "cycle[2]"),
        (preset("rps"), ["Rock", "Scissors", "Paper", "rock"], "Rock is in the cycle twice", "cycle[3]"),
        (game_of([[0] * 3] * 3), names(3), "m0 does not beat m1", "cycle[0]"),
        (game_of([[0, 1, -1], [-1, 0, 2], [1, -2, 0]]), names(3), "m1 beats m2 by another weight", "cycle[1]"),
    ],
)
def test_refusals(game, cycle, cause, field):
    with pytest.raises(ImpossibleDesign, match=cause) as refusal:
        reverse_cycle(game, cycle)
    assert refusal.value.field == field
