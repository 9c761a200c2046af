"""Naming the moves of a new game, within the limits that hold for every rule set."""

from collections.abc import Iterable, Sequence

from msgspec import ValidationError, convert

from rpsls.problems import Problem
from rpsls.rules.document import MAX_MOVES, Move
from rpsls.rules.names import Roster
from rpsls.rules.review import TooManyMoves
from rpsls.text import MAX_NAME, Name


class ImpossibleDesign(Problem):
    """No game can be made that way."""

    status = 422
    code = "impossible-design"


def enrol(names: Sequence[str], field: str | None, existing: Iterable[Move] = ()) -> list[Move]:
    """The existing moves, then one for each name."""
    roster = Roster(existing)
    if (size := len(roster.moves) + len(names)) > MAX_MOVES:
        raise TooManyMoves(f"The game would have {size:,} moves, and the limit is {MAX_MOVES}", field)
    for name in names:
        try:
            convert(name, Name)
        except ValidationError:
            detail = f"{name!r} cannot name a move: a name is one line of 1 to {MAX_NAME} characters"
            raise ImpossibleDesign(detail, field) from None
        if (holder := roster.get(name)) is not None:
            raise ImpossibleDesign(f'"{name}" already names the move {roster.names[holder]}', field)
        roster.add(Move(name.strip()))
    return roster.moves
