"""A file's moves, found by any spelling of their names."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, get_args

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

    def declare(self, name: Text, aliases: Iterable[Text] = (), gesture: str = "") -> None:
        """Add a move from the file's own list of them."""
        self.declared = True
        self._enrol(name, [checked(alias, "name") for alias in aliases], gesture)

    def declare_all(self, names: Iterable[Text], *, repeats: bool = False) -> None:
        """With `repeats`, to be listed again is no mistake."""
        for name in names:
            if not (repeats and self.exactly(name.text)):
                self.declare(name)

    def mention(self, name: Text) -> str:
        """The move with this name, in its first spelling."""
        known = self.find(name.text) if self.declared else self.exactly(name.text)
        if known is None and not self.declared:
            self._enrol(name, [], "")
        return known or checked(name, "name")

    def nickname(self, nickname: str, name: str) -> None:
        """Let an id stand for a move."""
        self._names.setdefault(fold(nickname), name)

    def find(self, name: str) -> str | None:
        return self.exactly(name) or self._loose_names.get(loose(name))

    def resemble(self, name: str) -> bool:
        """Whether a name is likely a slip for one of these."""
        alike = [known for known in self._names if known[:1] == fold(name)[:1]]
        return process.extractOne(fold(name), alike, scorer=fuzz.ratio, score_cutoff=75) is not None

    def exactly(self, name: str) -> str | None:
        return self._names.get(name) or self._names.get(fold(name))

    def _enrol(self, name: Text, aliases: list[str], gesture: str) -> None:
        if len(self.drafts) == MAX_MOVES:
            raise TooManyMoves(f"The file names more than {MAX_MOVES} moves, which is the limit (at {name.place})")
        for spelling in (checked(name, "name"), *aliases):
            self._names[spelling] = first = self._names.setdefault(fold(spelling), name.text)
            if bare := loose(spelling):
                self._loose_names[bare] = first if self._loose_names.get(bare, first) == first else None
        try:
            self.drafts.append(convert({"name": name.text, "aliases": aliases, "gesture": gesture or None}, MoveDraft))
        except ValidationError as error:
            raise Unreadable(f"The move {quoted(name.text)} at {name.place} cannot be used: {error}") from None
        self.places.append(name.place)


def checked(text: Text, kind: Literal["name", "verb", "credit"]) -> str:
    """Hold a file's text to the limits of a request."""
    if not fits(text.text, limits := Name if kind == "name" else Phrase):
        rule = f"one line of 1 to {get_args(limits)[1].max_length} characters, with no control characters"
        raise Unreadable(f"The {kind} {quoted(text.text)} at {text.place} must be {rule}")
    return text.text


@lru_cache(maxsize=4096)
def fits(text: str, limits: object) -> bool:
    try:
        return bool(convert(text, limits))
    except ValidationError:
        return False
