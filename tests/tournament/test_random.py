"""Seeded random tournaments of every small size, checked against brute force."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest
from msgspec import json, to_builtins
from msgspec.structs import replace

from rpsls.tournament.state import Tournament
from rpsls.tournament.view import TournamentView
from tests.tournament.simulation import expected_table, match_ids, played_at_random, shown_table, started

SIZES = range(2, 11)
SEEDS = range(25)


def histories(format_, players, **options):
    for seed in SEEDS:
        chance = Random(f"{format_} {players} {seed}")
        stages = chance.randrange(1, players) if format_ == "swiss" and seed % 3 else None
        yield list(played_at_random(started(format_, players, stages, **options), chance))


def view(tournament):
    return to_builtins(TournamentView.of(tournament))


def pairings(tournament):
    return [pairing for stage in tournament.stages for pairing in stage.pairings]


def every_pairing(players, met):
    """All the ways to pair these players, among whom None is the bye."""
    if not players:
        yield []
        return
    first, *rest = players
    for other in rest:
        if frozenset((first, other)) not in met:
            for pairs in every_pairing([each for each in rest if each != other], met):
                yield [(first, other), *pairs]


def swiss_options(tournament, earlier):
    """The players who are still in, best first, their half points, and every legal pairing of them."""
    points = {
        player: int(2 * row[1]) for player, row in expected_table(view(replace(tournament, stages=earlier))).items()
    }
    ranked = sorted((each.player for each in tournament.entrants if not each.withdrawn), key=lambda p: -points[p])
    met = {frozenset((pairing.a, pairing.b)) for stage in earlier for pairing in stage.pairings}
    return ranked, points, list(every_pairing(ranked + [None] * (len(ranked) % 2), met)) if len(ranked) > 1 else []


@pytest.mark.parametrize("players", SIZES)
@pytest.mark.parametrize(
    ("format_", "rank_by"),
    [("round-robin", "points"), ("round-robin", "rounds"), ("swiss", "points"), ("knockout", "points")],
)
def test_what_holds_in_every_format(format_, rank_by, players):
    for history in histories(format_, players, rank_by=rank_by):
        last = history[-1]
        assert max(Counter(frozenset((each.a, each.b)) for each in pairings(last) if each.b).values()) == 1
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


@pytest.mark.parametrize("players", SIZES)
def test_swiss_pairing_is_the_best_there_is(players):
    for history in histories("swiss", players):
        for tournament in history[:-1]:
            ranked, points, options = swiss_options(tournament, tournament.stages[:-1])

            def faults(pairs, ranked=ranked, points=points):
                """How far the bye is from the bottom, the leaders' gaps, and everybody's."""
                gaps = [(max(points[a], points[b]), (points[a] - points[b]) ** 2) for a, b in pairs if b]
                return (
                    [-ranked.index(a) for a, b in pairs if not b],
                    sum(gap for top, gap in gaps if top == points[ranked[0]]),
                    sum(gap for _, gap in gaps),
                )

            chosen = [(each.a, each.b) for each in tournament.stages[-1].pairings]
            assert set(map(frozenset, chosen)) in [set(map(frozenset, option)) for option in options]
            assert faults(chosen) == min(map(faults, options))
        last = history[-1]
        if last.status == "finished" and len(last.stages) < last.planned_stages:
            assert not swiss_options(last, last.stages)[2]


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
        assert {view(last)["winner"]} - {None} == champion
