"""What no player may be able to do, tried in every format and small size."""

from random import Random

import pytest

from rpsls.tournament.view import TournamentView
from tests.tournament.simulation import played_at_random, started
from tests.tournament.test_random import SEEDS

every_size = pytest.mark.parametrize("players", range(2, 9))
every_format = pytest.mark.parametrize("format_", ["round-robin", "swiss", "knockout"])


@every_size
@every_format
def test_one_who_wins_every_match_and_stays_wins_the_tournament(format_, players):
    for seed in SEEDS:
        chance = Random(seed)
        champion = f"p{chance.randint(1, players)}"
        *_, last = played_at_random(started(format_, players), chance, unbeaten=champion)
        assert TournamentView.of(last).winner == champion


@every_size
@every_format
def test_it_is_played_to_its_end_while_somebody_in_it_keeps_coming(format_, players):
    for seed in SEEDS:
        chance = Random(seed)
        faithful = f"p{chance.randint(1, players)}"
        *_, last = played_at_random(started(format_, players), chance, faithful=faithful, absence=0.7)
        assert last.end_reason == "played-out" or (format_ == "knockout" and faithful not in last.remaining)
