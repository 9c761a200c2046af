"""Fair matches from Python: `Client(url).create()` gives a seat, and `seat.play(move)` plays a round.

`AsyncClient` has the same methods, for asyncio. Only the names in `__all__` are public.
"""

from rpsls.client.asynchronous import AsyncClient, AsyncHost, AsyncSeat
from rpsls.client.blocking import Client, Host, Seat
from rpsls.client.core.client import new_key
from rpsls.client.errors import ClientError
from rpsls.match.receipt import Claims
from rpsls.match.rounds import Round
from rpsls.match.stats import Stats
from rpsls.match.view import MatchView as Match
from rpsls.rules.document import RuleSet
from rpsls.tournament.events import Event
from rpsls.tournament.view import TournamentView as Tournament

__all__ = [
    "AsyncClient",
    "AsyncHost",
    "AsyncSeat",
    "Claims",
    "Client",
    "ClientError",
    "Event",
    "Host",
    "Match",
    "Round",
    "RuleSet",
    "Seat",
    "Stats",
    "Tournament",
    "new_key",
]
