import pytest

from rpsls.match.refusals import IdempotencyMismatch, WrongInvite, WrongPhase, WrongToken
from rpsls.match.terms import Result
from rpsls.tournament.refusals import TooFewPlayers, TournamentFull
from rpsls.tournament.view import TournamentView
from tests.tournament.simulation import (
    ABORTED,
    DRAWN,
    EXPIRED,
    INVITE,
    LOST,
    WON,
    ended,
    match_ids,
    opened,
    started,
    token,
)


def pairs(tournament):
    return [(each.a, each.b) for each in tournament.stages[-1].pairings]


def stage_ended(tournament, *results, moved=True):
    for pairing, result in zip(tournament.under_way, results, strict=True):
        tournament = ended(tournament, pairing, result, moved=moved)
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


def test_stage_in_which_nobody_moved_aborts_it():
    assert stage_ended(started("swiss", 4), EXPIRED, EXPIRED, moved=False).status == "aborted"


def test_final_that_a_player_withdraws_from_has_a_winner():
    last = stage_ended(started("knockout", 2).withdraw(token("p1")), Result("b", "walkover"), moved=False)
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
        (WrongToken, lambda: started("swiss", 2).withdraw("guess")),
    ],
)
def test_refusals(problem, attempt):
    with pytest.raises(problem):
        attempt()
