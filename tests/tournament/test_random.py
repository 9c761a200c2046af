"""Seeded random tournaments of every small size, checked against brute force."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest
from msgspec import json, to_builtins
from msgspec.structs import replace

from rpsls.tournament.state import Tournament
from rpsls.tournament.view import TournamentView
from tests.tournament.simulation import (
    DRAWN,
    LOST,
    WON,
    ended,
    expected_table,
    match_ids,
    played_at_random,
    shown_table,
    started,
)

SIZES = range(2, 10)
SEEDS = range(20)


def histories(format_, players, **options):
    for seed in SEEDS:
        chance = Random(f"{format_} {players} {seed}")
        stages = chance.randrange(1, players) if format_ == "swiss" and seed % 3 else None
        yield list(played_at_random(started(format_, players, stages, **options), chance))


def view(tournament):
    return to_builtins(TournamentView.of(tournament))


def pairings(tournament):
    return [pairing for stage in tournament.stages for pairing in stage.pairings]


def every_pairing(players):
    """All the ways to pair these players, among whom None is the bye."""
    if not players:
        yield []
        return
    first, *rest = players
    for other in rest:
        for pairs in every_pairing([each for each in rest if each != other]):
            yield [(first, other), *pairs]


def stages_left(options, used, most):
    """How many more stages can be played with no repeat, up to `most`."""
    options, best = [each for each in options if not each & used], 0
    for index, option in enumerate(options):
        if best < most:
            best = max(best, 1 + stages_left(options[index + 1 :], option, most - 1))
    return best


@pytest.mark.parametrize("players", SIZES)
@pytest.mark.parametrize(
    ("format_", "rank_by"),
    [("round-robin", "points"), ("round-robin", "rounds"), ("swiss", "points"), ("knockout", "points")],
)
def test_what_holds_in_every_format(format_, rank_by, players):
    for history in histories(format_, players, rank_by=rank_by):
        last = history[-1]
        meetings = Counter(frozenset((each.a, each.b)) for each in pairings(last) if each.b)
        assert max(meetings.values()) == 1 or (format_ == "swiss" and last.withdrawn)
        assert len(set(match_ids(last))) == len(match_ids(last))
        assert all(each.result for each in pairings(last))
        assert json.decode(json.encode(last), type=Tournament) == last
        for stage in last.stages:
            seated = [player for each in stage.pairings for player in (each.a, each.b) if player]
            assert len(set(seated)) == len(seated)
        for tournament in history:
            assert shown_table(view(tournament)) == expected_table(view(tournament))
            gone = {each.player for each in tournament.entrants if each.withdrawn}
            assert not any({each.a, each.b} & gone for each in tournament.under_way)
        leaders = [player for player, row in expected_table(view(last)).items() if row[0] == 1]
        assert view(last)["winner"] in [None, *(leaders if len(leaders) == 1 else [])]


@pytest.mark.parametrize("players", SIZES)
def test_round_robin_is_everybody_once(players):
    finished = [history[-1] for history in histories("round-robin", players) if history[-1].status == "finished"]
    assert finished
    for last in finished:
        assert {(each.a, each.b) for each in pairings(last) if each.b} == set(combinations(last.by_player, 2))
        assert sorted(each.a for each in pairings(last) if not each.b) == sorted(last.by_player) * (players % 2)
        for each in pairings(last):
            if each.b and not each.match_ids:
                losers = {"a": [each.b], "b": [each.a], "void": [each.a, each.b]}[each.result.outcome]
                assert all(last.by_player[player].withdrawn for player in losers)


@pytest.mark.parametrize("players", range(2, 9))
def test_swiss_pairing_is_the_best_there_is(players):
    for history in histories("swiss", players):
        for tournament in history[:-1]:
            earlier, later = tournament.stages[:-1], tournament.planned_stages - len(tournament.stages)
            points = {
                player: row[1] for player, row in expected_table(view(replace(tournament, stages=earlier))).items()
            }
            ranked = sorted(tournament.remaining, key=lambda player: -points[player])
            met = Counter(frozenset((each.a, each.b)) for stage in earlier for each in stage.pairings)
            options = list(every_pairing(ranked + [None] * (len(ranked) % 2)))
            fresh = [pairs for option in options if not (pairs := set(map(frozenset, option))) & met.keys()]

            def faults(option, ranked=ranked, points=points, met=met, fresh=fresh, later=later):
                """Repeats now and later, how far the bye is from the bottom, the leaders' gaps, and everybody's."""
                pairs = set(map(frozenset, option))
                gaps = [(max(points[a], points[b]), (points[a] - points[b]) ** 2) for a, b in option if b]
                repeats = sum(met[each] for each in pairs)
                return (
                    repeats,
                    0 if repeats else -stages_left(fresh, pairs, later),
                    [-ranked.index(a) for a, b in option if not b],
                    sum(gap for top, gap in gaps if top == points[ranked[0]]),
                    sum(gap for _, gap in gaps),
                )

            chosen = [(each.a, each.b) for each in tournament.stages[-1].pairings]
            assert set(map(frozenset, chosen)) in [set(map(frozenset, option)) for option in options]
            assert faults(chosen) == min(map(faults, options))
        last = history[-1]
        assert last.status != "finished" or len(last.stages) == last.planned_stages or len(last.remaining) < 2


@pytest.mark.parametrize(("players", "stages"), [(5, 4), (6, 4), (6, 5), (8, 7), (11, 10), (14, 13), (21, 20)])
def test_swiss_plays_every_stage_with_no_repeat(players, stages):
    for seed in range(200 // players**2 * 5 + 1):
        chance, tournament = Random(seed), started("swiss", players, stages)
        while not tournament.over:
            tournament = ended(tournament, tournament.under_way[0], chance.choice([WON, LOST, DRAWN]))
        met = [frozenset((each.a, each.b)) for each in pairings(tournament)]
        assert (len(tournament.stages), len(set(met))) == (stages, len(met))


@pytest.mark.parametrize("players", SIZES)
def test_only_those_who_came_through_go_on_in_a_knockout(players):
    for history in histories("knockout", players):
        last = history[-1]
        through = set(last.by_player)
        for stage in last.stages:
            seated = {player for each in stage.pairings for player in (each.a, each.b) if player}
            assert seated <= through
            assert all(last.by_player[player].withdrawn for player in through - seated)
            through = {{"a": p.a, "draw": p.a, "b": p.b}.get(p.result.outcome) for p in stage.pairings} - {None}
        champion = through if len(last.stages) == last.planned_stages and last.status == "finished" else set()
        assert {view(last)["winner"]} - {None} == champion - last.withdrawn
