from math import factorial

import pytest

from rpsls.balance.structure import canonical_form, symmetries
from rpsls.design.census import count_games, count_rule_sets, lettered, list_games
from rpsls.rules.document import circle
from tests.design.games import balanced_tables, checked, renamings, table_of

# OEIS A007079 and A096368.
KNOWN = {
    3: (2, 1),
    5: (24, 1),
    7: (2_640, 3),
    9: (3_230_080, 15),
    11: (48_251_508_480, 1_223),
    13: (9_307_700_611_292_160, 1_495_297),
    15: (24_061_983_498_249_428_379_648, 18_400_989_629),
}


@pytest.mark.parametrize("size", KNOWN)
def test_the_published_counts(size):
    assert (count_rule_sets(size), count_games(size)) == KNOWN[size]


@pytest.mark.parametrize("size", range(2, 15, 2))
def test_no_even_game_is_balanced(size):
    assert (count_rule_sets(size), count_games(size), list_games(size)) == (0, 0, [])


@pytest.mark.parametrize("size", [2, 3, 4, 5, pytest.param(7, marks=pytest.mark.slow)])
def test_renaming_the_listed_games_gives_just_what_brute_force_finds(size):
    listed = [table for game in list_games(size) for table in renamings(table_of(checked(lettered(game))))]
    assert sorted(listed) == sorted(balanced_tables(size))
    assert len(listed) == count_rule_sets(size)


@pytest.mark.parametrize("size", [3, 5, 7, 9, pytest.param(11, marks=pytest.mark.slow)])
def test_the_listed_games_differ_and_account_for_every_rule_set(size):
    games = list_games(size)
    assert games[0] == circle(size)
    assert all(checked(lettered(game)).balanced for game in games)
    assert len(games) == len(set(map(canonical_form, games)))
    assert (sum(factorial(size) // symmetries(game) for game in games), len(games)) == KNOWN[size]
