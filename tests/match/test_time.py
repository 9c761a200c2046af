"""What deadlines and outages do to a match. The phase here runs from 100 s to 160 s."""

import pytest

from rpsls.match.credentials import Applicant
from rpsls.match.occupants import Occupant
from rpsls.match.state import Match, Moment, Setup
from rpsls.match.terms import Terms
from rpsls.rules.presets import preset

GAME, HOST, GUEST = preset("rps"), Applicant("host", None, ""), Applicant("guest", None, "")
SETUP = Setup(GAME.id, Terms.agreed(turn_seconds=5, start_seconds=60), 1000)
WAITING = Match.open(HOST.match_id, SETUP, Occupant.admitting(HOST, HOST.match_id, "a"), 100_000, HOST.invite)


def settled(match, now, outages):
    while (later := match.at(1000 * now, [(1000 * start, 1000 * end) for start, end in outages])) is not match:
        match = later
    return match


@pytest.mark.parametrize(
    ("outages", "deadline"),
    [
        ([(10, 20)], 160),
        ([(90, 110)], 170),
        ([(110, 120)], 170),
        ([(150, 450)], 460),
        ([(110, 120), (165, 185)], 190),
        ([(110, 120), (175, 185)], 170),
        ([(160, 450)], 160),
    ],
)
def test_a_phase_gets_back_exactly_the_time_that_it_lost(outages, deadline):
    assert settled(WAITING, deadline - 1, outages).deadline == 1000 * deadline
    ended = settled(settled(WAITING, deadline - 1, outages), 9999, outages)
    assert (ended.result.reason, ended.since, ended.expires_at) == (
        "expired",
        1000 * deadline,
        1000 * (deadline + 1000),
    )


def test_only_a_new_phase_starts_the_clock_again():
    match = WAITING.join(GUEST, HOST.invite, Moment(150_000, GAME))
    match = match.commit(HOST.token(match.id, "a"), 1, "0" * 64, Moment(170_000, GAME))
    assert match.deadline == 210_000
    assert match.commit(GUEST.token(match.id, "b"), 1, "1" * 64, Moment(174_000, GAME)).deadline == 179_000
