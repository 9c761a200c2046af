import os

from rpsls.services.tournaments.changes import TournamentWriter


def die_after_saving():
    """This server dies once it has saved a change to a tournament, and before it acts on it."""

    async def die(*_):
        os._exit(1)

    assert TournamentWriter._follow_up
    TournamentWriter._follow_up = die
