"""What the blocking and the asyncio classes have in common: all that needs no request."""

from typing import Any, Generic, TypeVar

from rpsls.client.core.seat import SeatCore
from rpsls.client.transport import AsyncTransport, BlockingTransport
from rpsls.match.seats import Seat
from rpsls.match.view import MatchView

Core = TypeVar("Core")
Transport = TypeVar("Transport", BlockingTransport, AsyncTransport)


class Facade(Generic[Core, Transport]):
    """A part of the core, with the transport that runs its calls."""

    def __init__(self, core: Core, transport: Transport) -> None:
        self._core = core
        self._transport: Transport = transport


class BaseSeat(Facade[SeatCore, Transport]):
    @property
    def match(self) -> MatchView:
        """The match as last seen. Its rules, last round, scores, totals, sides and result have been checked."""
        return self._core.state.match

    @property
    def side(self) -> Seat:
        """Which seat this is: `a` or `b`."""
        return self._core.state.ticket.seat

    @property
    def side_name(self) -> str | None:
        """In a game of two sides, the one that this seat has in the coming round, such as `Kicker`."""
        return self._core.state.game.side_names[self._core.state.side]

    @property
    def token(self) -> str:
        """The secret that acts for this seat."""
        return self._core.state.ticket.token

    @property
    def link(self) -> str:
        """The token as a link, which opens this seat in a browser or in `rpsls play`. See also `share`."""
        return f"{self._core.state.saved.server}/#match={self.match.id}&token={self.token}"

    @property
    def invite(self) -> str | None:
        """What a friend needs to join. Only the seat that opened a match for a friend has one."""
        return self._core.state.ticket.invite

    @property
    def invite_link(self) -> str | None:
        """The invite as a link, which a browser and `rpsls play` both open."""
        return self.invite and f"{self._core.state.saved.server}/#match={self.match.id}&invite={self.invite}"

    @property
    def moves(self) -> list[str]:
        """What this seat may play in the coming round."""
        return list(self._core.state.game.rosters[self._core.state.side].names)

    @property
    def pending(self) -> str | None:
        """The move of a round that was begun and not finished. `play(seat.pending)` finishes it."""
        choice = self._core.state.pending
        return choice.move if choice else None

    @property
    def to_move(self) -> bool:
        """Whether the match is waiting for this seat to choose a move."""
        return self.match.status == "committing" and not self.pending and not self._core.state.moved_elsewhere

    @property
    def handed_over(self) -> bool:
        """Whether the server has confirmed to this copy that it holds the pending move, and will reveal it."""
        return self._core.handed_over

    @property
    def saved(self) -> dict[str, Any]:
        """Plain JSON for the client's `resume`. It holds secrets."""
        return self._core.state.saved.document()

    def saw_commitment(self, number: int) -> bool:
        """Whether this copy had the opponent's commitment before it gave up its move, in one of its last 16 rounds."""
        choice = self._core.state.find(number)
        return bool(choice and choice.opponent_commitment and not choice.held)
