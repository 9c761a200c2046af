import os

from rpsls.services.tournaments.changes import TournamentWriter


def die_after_saving():
    """This server dies once it has saved a tournament's start or end, and before it acts on it."""
    follow_up = TournamentWriter._follow_up

    async def die(writer, stored):
        if stored.tournament.status != "open":
            os._exit(1)
        await follow_up(writer, stored)

    TournamentWriter._follow_up = die
