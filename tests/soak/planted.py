"""`python planted.py BUG serve` is the real server with one bug, for the checker to catch."""

import sys
from hashlib import sha1

from msgspec.structs import replace

from rpsls.cli import main
from rpsls.match.state import Match
from rpsls.match.view import SeatView
from rpsls.store.matches import SWAP


def write_without_comparing():
    assert "record ~= old" in SWAP.source
    SWAP.source = SWAP.source.replace("record ~= old", "not new")
    SWAP.sha = sha1(SWAP.source.encode()).hexdigest()


def resign_after_the_end():
    resign = Match.resign
    Match.resign = lambda match, token, moment: (
        match if match.seats[match.seat_of(token)].resigned else resign(replace(match, result=None), token, moment)
    )


def show_the_first_reveal():
    view = SeatView.of
    SeatView.of = lambda player, locked: replace(view(player, locked), name=player.reveal and player.reveal.move)


def show_the_first_commitment():
    view = SeatView.of
    SeatView.of = lambda player, _: view(player, True)


def give_no_time_back():
    at = Match.at
    Match.at = lambda match, now, outages=(): at(match, now)


def record_every_round_as_a_draw():
    """The match goes on as it should, and only its transcript is spoiled."""
    opening = Match.opening

    def spoiled(match, seat, reveal, moment):
        match = opening(match, seat, reveal, moment)
        if played := match.last_round:
            return replace(match, last_round=replace(played, outcome="draw"))
        return match

    Match.opening = spoiled


if __name__ == "__main__":
    globals()[sys.argv.pop(1)]()
    main()
