from fractions import Fraction
from itertools import product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rpsls.balance.strategy import habits_of, strategy
from rpsls.rules.presets import preset
from tests.balance.games import reviewed


def against(name, opponent, best_of=3):
    game = preset(name)
    return strategy(game, habits_of(game, opponent), best_of)


@pytest.mark.parametrize(("name", "win", "draw"), [("rps", "1/3", "1/3"), ("rpsls", "2/5", "1/5")])
def test_against_uniform_play_every_move_is_as_good(name, win, draw):
    found = against(name, None)
    assert {(move.win, move.draw, move.lose, move.match_win) for move in found.moves} == {(win, draw, win, "1/2")}
    assert found.best_replies == preset(name).names


def test_paper_and_lizard_answer_spock():
    found = against("rpsls", {"spock": 1})
    assert found.best_replies == ["Paper", "Lizard"]
    assert [move.match_win for move in found.moves] == ["0", "1", "0", "1", "0"]


def test_counts_and_probabilities_say_the_same():
    counts = against("rps", {"rock": 4, "ROCK": 3, "paper": 2, "scissors": 1})
    assert counts == against("rps", {"rock": 0.7, "paper": 0.2, "scissors": 0.1})


def test_a_payoff_counts_weights():
    found = strategy(reviewed([[0, -1, 500_000], [1, 0, -1], [-500_000, 1, 0]]).game(), [0, 3, 1], 1)
    assert (found.best_replies, found.moves[0].payoff, found.moves[0].win) == (["m0"], "499997/4000000", "1/4")


@given(st.integers(1, 9), st.integers(0, 9), st.integers(0, 9), st.sampled_from([1, 3, 5, 7]))
def test_the_chance_of_a_match_matches_brute_force(wins, draws, losses, best_of):
    rock = against("rps", {"scissors": wins, "rock": draws, "paper": losses}, best_of).moves[0]
    matches = [rounds for rounds in product((True, False), repeat=best_of) if sum(rounds) > best_of // 2]
    chance = sum(prod(Fraction(wins if won else losses, wins + losses) for won in rounds) for rounds in matches)
    assert (rock.match_win, rock.match_win_approx) == (str(chance), float(chance))
