"""The errors that only a tournament gives. It shares the others with matches."""

from rpsls.problems import Problem


class TournamentFull(Problem):
    """The tournament has as many players as its format allows."""

    status = 409
    code = "tournament-full"


class TooFewPlayers(Problem):
    """The tournament needs more players before it can start."""

    status = 409
    code = "too-few-players"


class UnknownPlayer(Problem):
    """The tournament has no player with this id."""

    status = 404
    code = "unknown-player"
