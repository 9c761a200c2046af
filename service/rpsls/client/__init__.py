"""Fair matches from Python: `Client(url).create()` gives a seat, and `seat.play(move)` plays a round."""

from rpsls.client.client import Client
from rpsls.client.errors import ClientError
from rpsls.client.seat import Seat
from rpsls.match.rounds import Round
from rpsls.match.view import MatchView as Match
from rpsls.rules.document import RuleSet

__all__ = ["Client", "ClientError", "Match", "Round", "RuleSet", "Seat"]
