from itertools import combinations

import pytest

from rpsls.match.refusals import IdempotencyMismatch, WrongInvite, WrongPhase, WrongToken
from rpsls.match.scoring import Result
from rpsls.match.terms import Terms
from rpsls.tournament.refusals import TooFewPlayers, TournamentFull, UnknownPlayer
from rpsls.tournament.view import TournamentView
from tests.tournament.simulation import (
    ABORTED,
    DRAWN,
    EXPIRED,
    INVITE,
    LOST,
    RESIGNED,
    WON,
    ended,
    match_ids,
    opened,
    started,
    token,
)


def pairs(tournament):
    return [(each.a, each.b) for each in tournament.stages[-1].pairings]


def stage_ended(tournament, *results):
    for pairing, result in zip(tournament.under_way, results, strict=True):
        tournament = ended(tournament, pairing, result)
    return tournament


def table(tournament):
    return [(row.rank, row.player, row.points, row.tiebreak) for row in TournamentView.of(tournament).standings]


def test_knockout_seeds_and_byes():
    first = started("knockout", 6)
    assert pairs(first) == [("p1", None), ("p4", "p5"), ("p2", None), ("p3", "p6")]
    second = stage_ended(first, LOST, WON)
    assert pairs(second) == [("p1", "p5"), ("p2", "p3")]
    last = stage_ended(stage_ended(second, LOST, WON), LOST)
    assert [row[:2] for row in table(last)] == [(1, "p5"), (2, "p2"), (3, "p1"), (3, "p3"), (5, "p4"), (5, "p6")]
    assert TournamentView.of(last).winner == "p5"


def test_knockout_draw_is_played_again_twice_and_an_aborted_match_does_not_count():
    tournament = started("knockout", 2)
    for result in DRAWN, ABORTED, DRAWN, ABORTED:
        tournament = stage_ended(tournament, result)
        assert tournament.status == "running"
    tournament = stage_ended(tournament, DRAWN)
    assert (len(match_ids(tournament)), TournamentView.of(tournament).winner) == (5, "p1")


def test_void_match_gives_the_next_opponent_a_bye():
    last = stage_ended(started("knockout", 4), EXPIRED, LOST)
    assert (pairs(last), TournamentView.of(last).winner) == ([("p3", None)], "p3")


def test_sonneborn_berger_by_hand():
    # p2-p3 and p1-p4, then p1-p3 and p2-p4, then p1-p2 and p3-p4.
    tournament = started("round-robin", 4)
    for results in (DRAWN, LOST), (WON, WON), (WON, DRAWN):
        tournament = stage_ended(tournament, *results)
    assert table(tournament) == [(1, "p1", 2, 2.5), (2, "p4", 1.5, 2.5), (3, "p2", 1.5, 2), (4, "p3", 1, 1.5)]


def test_level_players_share_a_rank_and_nobody_wins():
    last = stage_ended(started("swiss", 2), DRAWN)
    assert (table(last), TournamentView.of(last).winner) == ([(1, "p1", 0.5, 0.5), (1, "p2", 0.5, 0.5)], None)


def played(tournament, ending_of):
    """To the end. `ending_of` takes a pairing's two players, and gives its result and score."""
    while not tournament.over:
        pairing = tournament.under_way[0]
        tournament = ended(tournament, pairing, *ending_of(pairing.a, pairing.b))
    return TournamentView.of(tournament)


def contest(players):
    return started("round-robin", players, rank_by="rounds", terms=Terms.agreed(rounds=10))


def test_winning_round_1_and_resigning_loses_the_other_rounds():
    view = played(contest(4), lambda a, _: (RESIGNED, (1, 0)) if a == "p1" else (WON, (5, 4), 1))
    last = view.standings[-1]
    assert (view.winner, last.player, last.rounds_won, last.rounds_lost) == ("p2", "p1", 3, 27)


def test_winning_one_match_and_withdrawing_ranks_last():
    tournament = contest(4)
    tournament = ended(tournament, tournament.under_way[1], WON, (10, 0)).withdraw(token("p1"))
    last = played(tournament, lambda *_: (WON, (5, 4), 1)).standings[-1]
    assert (last.player, last.left, last.rounds_won, last.rounds_lost) == ("p1", "withdrew", 10, 20)


def test_rounds_that_were_drawn_are_not_forfeited():
    view = played(contest(2), lambda *_: (RESIGNED, (3, 1), 4))
    assert [(row.rounds_won, row.rounds_lost) for row in view.standings] == [(3, 3), (3, 3)]
    assert view.winner == "p2"


def test_leader_who_is_removed_after_their_last_match_does_not_win():
    tournament = stage_ended(started("swiss", 4), WON, WON)
    leader = tournament.under_way[0].a
    view = played(ended(tournament, tournament.under_way[0], WON).remove(leader), lambda *_: (WON, (2, 0)))
    assert (view.standings[-1].player, view.standings[-1].points, view.standings[-1].left) == (leader, 2, "removed")
    assert view.winner == view.standings[0].player


@pytest.mark.parametrize("players", [5, 129])
def test_two_absentees_do_not_end_a_knockout(players):
    view = played(stage_ended(started("knockout", players), EXPIRED), lambda *_: (WON, (2, 0)))
    assert (view.end_reason, view.winner) == ("played-out", "p1")


def test_the_only_player_who_comes_wins_a_round_robin():
    view = played(started("round-robin", 3), lambda a, _: (Result("a", "walkover") if a == "p1" else EXPIRED,))
    assert (view.status, view.winner) == ("finished", "p1")


@pytest.mark.parametrize(
    ("format_", "players", "stages", "reason"),
    [
        ("swiss", 4, 1, "given-up"),
        ("knockout", 4, 1, "given-up"),
        ("round-robin", 3, 2, "given-up"),
        ("knockout", 2, 1, "played-out"),
    ],
)
def test_it_is_given_up_once_everybody_has_missed_a_match_and_stages_remain(format_, players, stages, reason):
    view = played(started(format_, players), lambda *_: (EXPIRED,))
    assert (len(view.stages), view.end_reason, view.winner) == (stages, reason, None)


def test_players_who_beat_each_other_in_a_ring_are_split_by_round_difference():
    scores = {("p1", "p3"): (2, 3), ("p2", "p3"): (3, 2), ("p3", "p4"): (3, 2), ("p2", "p4"): (3, 2)}

    def ending(*players):
        a, b = scores.get(players, (3, 0))
        return WON if a > b else LOST, (a, b)

    rows = played(started("round-robin", 4, terms=Terms.agreed(5)), ending).standings
    assert [(row.rank, row.player, row.rounds_won - row.rounds_lost) for row in rows[:3]] == [
        (1, "p1", 5),
        (2, "p3", 1),
        (3, "p2", -1),
    ]


def test_points_come_before_the_tiebreak_between_players_level_on_rounds():
    scores = dict(
        zip(combinations(["p1", "p2", "p3", "p4"], 2), [(1, 0), (1, 0), (0, 1), (0, 0), (2, 0), (0, 1)], strict=True)
    )

    def ending(*players):
        a, b = scores[players]
        return WON if a > b else LOST if b > a else DRAWN, (a, b)

    rows = {row.player: row for row in played(contest(4), ending).standings}
    ahead, behind = rows["p1"], rows["p2"]
    assert ahead.rounds_won - ahead.rounds_lost == behind.rounds_won - behind.rounds_lost
    assert (ahead.rank < behind.rank, ahead.tiebreak < behind.tiebreak) == (True, True)


def test_bye_counts_in_buchholz_as_an_opponent_with_ones_own_points():
    last = stage_ended(started("swiss", 3, 1), WON)
    assert table(last) == [(1, "p3", 1, 1), (2, "p1", 1, 0), (3, "p2", 0, 1)]


def test_a_pairing_is_played_again_for_only_three_aborts():
    view = played(started("round-robin", 2), lambda *_: (ABORTED,))
    [pairing] = view.stages[0].pairings
    assert (len(pairing.match_ids), pairing.result, view.standings[0].rounds_lost) == (4, ABORTED, 0)


def test_those_who_leave_before_the_start_are_remembered_in_the_order_of_joining():
    tournament = opened("swiss", 2).join("kim", "Kim", "request", INVITE).remove("kim").withdraw(token("p1"))
    assert tournament.join("kim", "Kim", "request", INVITE) is tournament.withdraw(token("kim")) is tournament
    view = TournamentView.of(tournament.join("sam", "Sam", "request", INVITE))
    assert [(each.player, each.joined, each.left) for each in (*view.departed, *view.standings)] == [
        ("kim", 3, "removed"),
        ("p1", 1, "withdrew"),
        ("p2", 2, None),
        ("sam", 4, None),
    ]


def test_final_that_a_player_withdraws_from_has_a_winner():
    last = stage_ended(started("knockout", 2).withdraw(token("p1")), Result("b", "walkover"))
    assert TournamentView.of(last).winner == "p2"


def test_repeats_change_nothing():
    joined = opened("swiss", 4).join("guest", "Ann", "request", INVITE).withdraw(token("p1"))
    assert joined.withdraw(token("p1")) is joined
    assert list(joined.by_player) == ["p2", "p3", "p4", "guest"]
    running = joined.start().advance()
    pairing = running.under_way[0]
    running = ended(running, pairing, WON).withdraw(token("p2"))
    assert ended(running, pairing, LOST) is running
    aborted = running.abort()
    for tournament in running, aborted:
        assert tournament.join("guest", "Ann", "request", INVITE) is tournament
        assert tournament.start() is tournament.withdraw(token("p2")) is tournament
    assert aborted.abort() is ended(aborted, aborted.under_way[0], WON) is aborted


@pytest.mark.parametrize(
    ("problem", "attempt"),
    [
        (TooFewPlayers, lambda: started("knockout", 1)),
        (TooFewPlayers, lambda: started("swiss", 4, stages=4)),
        (TournamentFull, lambda: opened("round-robin", 64).join("guest", None, "", INVITE)),
        (WrongInvite, lambda: opened("swiss", 2).join("guest", None, "", "guess")),
        (IdempotencyMismatch, lambda: opened("swiss", 2).join("p1", None, "request", INVITE)),
        (WrongPhase, lambda: started("swiss", 2).join("guest", None, "", INVITE)),
        (WrongPhase, lambda: opened("swiss", 2).abort().start()),
        (WrongPhase, lambda: stage_ended(started("swiss", 2), WON).abort()),
        (WrongPhase, lambda: stage_ended(started("swiss", 2), WON).withdraw(token("p1"))),
        (UnknownPlayer, lambda: started("swiss", 2).remove("p3")),
        (WrongPhase, lambda: stage_ended(started("swiss", 2), WON).remove("p1")),
        (WrongToken, lambda: started("swiss", 2).withdraw("guess")),
    ],
)
def test_refusals(problem, attempt):
    with pytest.raises(problem):
        attempt()
