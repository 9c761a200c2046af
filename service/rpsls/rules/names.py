"""Finding a move by what somebody typed."""

from collections.abc import Iterable
from functools import partial
from unicodedata import normalize

from polyleven import levenshtein

from rpsls.problems import Problem
from rpsls.rules.document import Move
from rpsls.text import MAX_NAME

# With more spellings than this, a hint looks only at the names and not the aliases, to stay quick.
MAX_COMPARED = 1024


class UnknownMove(Problem):
    """The rule set has no such move."""

    status = 422
    code = "unknown-move"


def fold(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    # Case folding can undo a composition, hence the second pass.
    return normalize("NFKC", normalize("NFKC", name).casefold()).strip()


def unlikeness(first: str, second: str) -> float:
    """The share of the longer name's letters that must change to give the other, from 0 to 1."""
    # Folding can make a name 18 times as long, and comparing takes the square of that.
    first, second = first[:MAX_NAME], second[:MAX_NAME]
    edits: int = levenshtein(first, second)
    return edits / max(len(first), len(second), 1)


def label(side: str | None, move: str) -> str:
    """`Keeper's Left`, since two sides may have moves of one name. In a game of one chart it is just the name."""
    return f"{side}'s {move}" if side else move


class Roster:
    """Moves in order, found by name or alias."""

    def __init__(self, moves: Iterable[Move] = ()) -> None:
        self.moves: list[Move] = []
        self.names: list[str] = []
        self._positions: dict[str, int] = {}
        for move in moves:
            self.add(move)

    def add(self, move: Move) -> None:
        for name in (move.name, *move.aliases):
            # Keeping the designer's spelling too lets most look-ups skip the folding.
            self._positions[name] = self._positions.setdefault(fold(name), len(self.moves))
        self.moves.append(move)
        self.names.append(move.name)

    def knows(self, name: str) -> bool:
        """Whether this very spelling finds a move, with no folding."""
        return name in self._positions

    def get(self, name: str) -> int | None:
        position = self._positions.get(name)
        return self._positions.get(fold(name)) if position is None else position

    def find(self, name: str, field: str | None = None) -> int:
        position = self.get(name)
        if position is None:
            raise UnknownMove(self.explain_unknown(name), field)
        return position

    def explain_unknown(self, name: str, expected: str = "a move") -> str:
        spellings = self._positions.keys() if len(self._positions) <= MAX_COMPARED else self.names
        nearest = min(spellings, key=partial(unlikeness, fold(name)), default=None)
        hint = f'; the nearest is "{self.names[self._positions[nearest]]}"' if nearest else ""
        return f'"{name}" is not {expected}{hint}'
