"""A seat that moves first and is kept waiting. A turn here is 60 s, and the start 1,000 s."""

from itertools import product

import pytest

from rpsls.match.commitment import Reveal
from rpsls.match.credentials import digest
from rpsls.match.occupants import Occupant
from rpsls.match.scoring import Result
from rpsls.match.seats import OTHER, SEATS
from rpsls.match.state import Match, Moment, Setup
from rpsls.match.terms import Terms
from rpsls.rules.presets import preset
from rpsls.store.matches.codec import decode_match, encode_match

GAME, SECRET = preset("rps"), Reveal("rock", "a-salt-of-22-characters")
SETUP = Setup(GAME.id, Terms.agreed(turn_seconds=60, start_seconds=1000), 3600)
START = Match.between("id", SETUP, *(Occupant(seat, digest(seat)) for seat in SEATS), 0)


def act(match, seat, verb, second):
    moment, number = Moment(1000 * second, GAME), match.round
    assert moment.now < match.deadline
    if verb == "commits":
        match = match.commit(seat, number, match.commitment_to(seat, number, SECRET), moment)
    elif verb == "reveals":
        match = match.reveal(seat, number, SECRET, moment)
    else:
        match = match.move(seat, number, SECRET.move, SECRET.salt, SECRET.salt, moment)
    assert decode_match("id", encode_match(match)) == match
    return match


def after(story):
    match = START
    for seat, verb, second in map(str.split, story.split(", ")):
        match = act(match, seat, verb, int(second))
    return match


@pytest.mark.parametrize(
    ("story", "deadline"),
    [
        ("a moves 0, b moves 60", 120),
        ("a moves 0, b moves 500", 1500),
        ("b moves 0, a moves 500, a moves 501", 1500),
        ("a commits 0, b commits 500, b reveals 501", 1500),
        ("a commits 0, a moves 490, b moves 500", 1500),
        ("a moves 0, b commits 50, b reveals 100", 1100),
        # The latecomer gets no more time for being late.
        ("a moves 0, b commits 500", 560),
        ("a moves 0, b moves 500, a moves 510", 570),
        ("a commits 0, b commits 500, a reveals 1490", 1500),
        # It is given once.
        ("a moves 0, b moves 500, b moves 501, a moves 1400", 1460),
        ("a commits 0, b commits 500, a reveals 510, b reveals 520", 580),
        # The latecomer can be kept waiting in round 1 too.
        ("a commits 0, b moves 500, a reveals 1400", 2400),
        ("a commits 0, b moves 500, a reveals 1400, a moves 1401, b moves 2300", 2360),
    ],
)
def test_the_deadline(story, deadline):
    assert after(story).deadline == 1000 * deadline


def test_a_seat_that_never_comes_back_still_loses():
    match = after("a moves 0, b moves 500, b moves 501")
    assert match.at(1_499_999) is match
    assert match.at(1_500_000).result == Result("b", "timeout")


def test_an_outage_leaves_the_time_with_the_seat_that_was_given_it():
    match = after("a commits 0, b commits 500").at(700_000, [(510_000, 700_000)])
    assert act(match, "b", "reveals", 701).deadline == 1_690_000


@pytest.mark.parametrize(("prompt", "verb"), list(product(SEATS, ("commits", "moves"))))
def test_nobody_can_stall_an_opponent_who_is_prompt(prompt, verb):
    """The slow seat acts at once or at the last second, hashed or held, in every order through three rounds."""
    slow, frontier, waits = OTHER[prompt], [(START, 0)], set()
    while frontier:
        match, now = frontier.pop()
        due = [
            seat for seat in SEATS if not (match.seats[seat].reveal if match.locked else match.seats[seat].commitment)
        ]
        if prompt in due:
            frontier.append((act(match, prompt, "reveals" if match.locked else verb, now + 1), now + 1))
        elif match.round > 1 or match.locked:
            waits.add(match.deadline // 1000 - now)
        if slow in due and match.round < 3:
            times = [now + 1] if prompt in due else [now + 1, match.deadline // 1000 - 1]
            for how, time in product(["reveals"] if match.locked else ["commits", "moves"], times):
                frontier.append((act(match, slow, how, time), time))
    assert max(waits) == 60
