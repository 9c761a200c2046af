"""A file's moves, found by any spelling of their names."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, get_args

from msgspec import ValidationError, convert

from rpsls.formats.read.language.vocabulary import loose
from rpsls.formats.read.options import Unreadable, quoted
from rpsls.formats.read.syntax.parts import Text
from rpsls.rules.document import MAX_MOVES, MoveDraft
from rpsls.rules.names import fold, unlikeness
from rpsls.rules.review import TooManyMoves
from rpsls.text import Name, Phrase


class Named(NamedTuple):
    """A move where a file declares it. Its `ids` find it in that file alone."""

    name: str
    place: str
    aliases: Sequence[str] = ()
    gesture: str = ""
    ids: Sequence[str] = ()

    def draft(self) -> MoveDraft:
        name, *aliases = (checked(spelling, self.place) for spelling in (self.name, *self.aliases))
        try:
            return convert({"name": name, "aliases": aliases, "gesture": self.gesture or None}, MoveDraft)
        except ValidationError as error:
            raise Unreadable(f"The move {quoted(name)} at {self.place} cannot be used: {error}") from None


def named(names: Iterable[Text], *, once: bool = False) -> list[Named]:
    """With `once`, a name that comes again is the same move and no mistake."""
    moves = [Named(name.text, name.place) for name in names]
    return first_mentions(moves) if once else moves


def first_mentions(moves: Iterable[Named]) -> list[Named]:
    firsts = dict[str, Named]()
    for move in moves:
        firsts.setdefault(fold(move.name), move)
    return [*firsts.values()]


class Moves:
    def __init__(self, moves: Sequence[Named]) -> None:
        if len(moves) > MAX_MOVES:
            where = moves[MAX_MOVES].place
            raise TooManyMoves(f"The file names more than {MAX_MOVES} moves, which is the limit (at {where})")
        self.listed = moves
        self._names, self._loose_names = dict[str, str](), dict[str, str | None]()
        for move in moves:
            for spelling in (move.name, *move.aliases):
                self._names[spelling] = first = self._names.setdefault(fold(spelling), move.name)
                if bare := loose(spelling):
                    self._loose_names[bare] = first if self._loose_names.get(bare, first) == first else None
        self._names = {
            fold(key): self._names[move.name] for move in moves[::-1] for key in move.ids if key
        } | self._names

    def find(self, name: str) -> str | None:
        """The move with this name, in its first spelling."""
        return self._names.get(name) or self._names.get(fold(name)) or self._loose_names.get(loose(name))

    def resemble(self, name: str) -> bool:
        """Whether a name is likely a slip for one of these."""
        name = fold(name)
        return any(known[:1] == name[:1] and unlikeness(known, name) < 0.41 for known in self._names)


def checked(text: str, place: str, kind: str = "name") -> str:
    """Hold a name, a verb or a credit to the limits of a request."""
    if not fits(text, limits := Name if kind == "name" else Phrase):
        rule = f"one line of 1 to {get_args(limits)[1].max_length} characters, with no control characters"
        raise Unreadable(f"The {kind} {quoted(text)} at {place} must be {rule}")
    return text


@lru_cache(maxsize=4096)
def fits(text: str, limits: object = Name) -> bool:
    try:
        return bool(convert(text, limits))
    except ValidationError:
        return False
