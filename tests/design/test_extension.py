from itertools import product
from math import comb

import pytest
from hypothesis import given, settings

from rpsls.design.constructions import cyclic
from rpsls.design.extension import Extensions
from rpsls.design.moves import ImpossibleDesign
from rpsls.design.reversal import reverse_cycle
from rpsls.rules.game import SymmetricGame
from rpsls.rules.presets import preset
from rpsls.rules.review import TooManyMoves
from tests.design.games import checked, completions, game_of, games_with_ties, names, random_games, table_of

NEW = ["Hawking", "Velociraptor"]


def every_way(game):
    ways = Extensions(game, NEW)
    return [checked(ways.at(index)) for index in range(ways.count)]


def beaten_by(game, name):
    return {rule.loser for rule in game.rule_set.rules if rule.winner == name}


def classic_both_ways():
    backwards = SymmetricGame(reverse_cycle(preset("rps"), ["Rock", "Scissors", "Paper"]))
    return {table_of(way) for game in (preset("rps"), backwards) for way in every_way(game)}


def test_the_known_counts():
    assert len({way.id for way in every_way(preset("rps"))}) == 6
    assert len(classic_both_ways()) == 12
    assert len({way.id for way in every_way(preset("rpsls"))}) == 20


def test_what_hawking_beats_settles_velociraptor():
    game = checked(Extensions(preset("rpsls"), NEW).beating(["paper", "lizard", "spock"]))
    assert game.balanced
    assert beaten_by(game, "Hawking") == {"Paper", "Lizard", "Spock"}
    assert beaten_by(game, "Velociraptor") == {"Rock", "Scissors", "Hawking"}


def test_lizard_and_spock_extend_the_classic_game():
    game = checked(Extensions(preset("rps"), ["Lizard", "Spock"]).beating(["Paper", "Spock"]))
    assert game.margins == preset("rpsls").margins


def test_moves_rules_verbs_and_credit_stay():
    old = preset("rpsls").rule_set
    for way in every_way(preset("rpsls")):
        assert set(old.rules) < set(way.rule_set.rules)
        assert (way.rule_set.moves[:5], way.rule_set.credit) == (old.moves, old.credit)


def published_tables(last_pair):
    for a, b, c, d in product((1, -1), repeat=4):
        if not b == c == d:
            e = last_pair(b, c, d)
            yield (0, a, -a, b, -b), (-a, 0, a, c, -c), (a, -a, 0, d, -d), (-b, -c, -d, 0, e), (b, c, d, -e, 0)


def test_the_published_table_is_wrong_in_4_of_its_12_choices():
    verdicts = [game_of(table).balanced for table in published_tables(lambda b, c, d: d)]
    assert (len(verdicts), verdicts.count(False)) == (12, 4)


def test_the_mended_table_gives_exactly_the_12_extensions():
    tables = set(published_tables(lambda b, c, d: b + c + d))
    assert [game_of(table).balanced for table in tables] == [True] * 12
    assert tables == classic_both_ways()


@settings(max_examples=25)
@given(random_games(3, 5) | games_with_ties)
def test_the_ways_are_those_that_brute_force_finds(game):
    old = len(game.names)
    table = [[*row, 0, 0] for row in table_of(game)] + [[0] * (old + 2)] * 2
    pairs = list(product(range(old), (old, old + 1))) + [(old, old + 1)] * (old % 2)
    ways = every_way(game)
    assert sorted(map(table_of, ways)) == sorted(completions(table, pairs))

    choices = [sorted(map(way.roster.find, beaten_by(way, "Hawking"))) for way in ways]
    assert choices == sorted(choices)
    for way in ways:
        assert Extensions(game, NEW).beating(list(beaten_by(way, "Hawking"))) == way.rule_set


def test_equal_weights_stay_equal():
    [game, *_] = every_way(game_of([[0, 2, -2], [-2, 0, 2], [2, -2, 0]]))
    assert (game.balanced, game.weighted) == (True, False)


def test_a_weighted_chart_stays_balanced():
    chart = game_of([[0, 3, -2, -1], [-3, 0, 2, 1], [2, -2, 0, 0], [1, -1, 0, 0]])
    assert [way.balanced for way in every_way(chart)] == [True] * 6


def test_the_last_way_to_reach_the_largest_game():
    ways = Extensions(SymmetricGame(cyclic(names(253))), NEW)
    game = SymmetricGame(ways.at(ways.count - 1))
    assert (ways.count, game.balanced) == (comb(254, 127), True)
    assert beaten_by(game, "Hawking") == {*names(253)[127:], "Velociraptor"}
    with pytest.raises(TooManyMoves, match="257 moves"):
        Extensions(game, ["x", "y"])


@pytest.mark.parametrize(
    ("game", "moves", "beats", "cause", "field"),
    [
        (preset("well"), NEW, [], "Rock's wins and losses differ", None),
        (preset("rps"), ["ROCK", "x"], [], "already names the move Rock", "moves"),
        (preset("rps"), ["x", "X"], [], "already names the move x", "moves"),
        (preset("rps"), NEW, ["Rock"], "must beat 2 different moves, not 1", "beats"),
        (preset("rps"), NEW, ["Rock", "rock"], "must beat 2 different moves, not 1", "beats"),
        (preset("rps"), NEW, ["Rock", "Hawking"], "cannot beat itself", "beats[1]"),
        (game_of([[0, 0], [0, 0]]), NEW, ["Velociraptor"], "the new moves tie", "beats[0]"),
    ],
)
def test_refusals(game, moves, beats, cause, field):
    with pytest.raises(ImpossibleDesign, match=cause) as refusal:
        Extensions(game, moves).beating(beats)
    assert refusal.value.field == field
