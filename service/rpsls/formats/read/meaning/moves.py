"""A file's moves, found by any spelling of their names."""

from collections.abc import Iterable
from functools import lru_cache
from typing import get_args

from msgspec import ValidationError, convert
from rapidfuzz import fuzz, process

from rpsls.formats.read.meaning.vocabulary import loose
from rpsls.formats.read.options import Unreadable, quoted
from rpsls.formats.read.syntax.parts import Text
from rpsls.rules.document import MAX_MOVES, MoveDraft
from rpsls.rules.names import fold
from rpsls.rules.review import TooManyMoves
from rpsls.text import Name, Phrase


class Moves:
    """Until a move is declared, any name that is mentioned is a move. After that, it is a finding."""

    def __init__(self) -> None:
        self.declared = False
        self.drafts: list[MoveDraft] = []
        self.places: list[str] = []
        self._names: dict[str, str] = {}
        self._loose_names: dict[str, str | None] = {}

    def declare(self, names: Iterable[Text], *, repeats: bool = False) -> None:
        """Add moves from the file's own list of them. With `repeats`, to be listed again is no mistake."""
        for name in names:
            self.declared = True
            if not (repeats and fold(name.text) in self._names):
                self.add(name.text, name.place)

    def add(self, name: str, place: str, aliases: Iterable[Text] = (), gesture: str = "") -> None:
        if len(self.drafts) == MAX_MOVES:
            raise TooManyMoves(f"The file names more than {MAX_MOVES} moves, which is the limit (at {place})")
        spellings = [checked(name, place), *(checked(alias.text, alias.place) for alias in aliases)]
        for spelling in spellings:
            self._names[spelling] = first = self._names.setdefault(fold(spelling), name)
            if bare := loose(spelling):
                self._loose_names[bare] = first if self._loose_names.get(bare, first) == first else None
        try:
            self.drafts.append(convert({"name": name, "aliases": spellings[1:], "gesture": gesture or None}, MoveDraft))
        except ValidationError as error:
            raise Unreadable(f"The move {quoted(name)} at {place} cannot be used: {error}") from None
        self.places.append(place)

    def mention(self, name: str, place: str) -> str:
        """The move with this name, in its first spelling."""
        if not (self.declared or name in self._names or fold(name) in self._names):
            self.add(name, place)
        return self.find(name) or checked(name, place)

    def nickname(self, name: str, *ids: str) -> None:
        for nickname in filter(None, ids):
            self._names.setdefault(fold(nickname), name)

    def find(self, name: str) -> str | None:
        return self._names.get(name) or self._names.get(fold(name)) or self._loose_names.get(loose(name))

    def resemble(self, name: str) -> bool:
        """Whether a name is likely a slip for one of these."""
        alike = [known for known in self._names if known[:1] == fold(name)[:1]]
        return process.extractOne(fold(name), alike, scorer=fuzz.ratio, score_cutoff=75) is not None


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
