"""What a caller can say about a file, and the refusals and assumptions that point to it."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from rpsls.problems import Problem
from rpsls.text import MAX_NAME, Name, Phrase, listed

Format = Literal["json", "yaml", "csv", "tsv", "markdown", "sentences", "dot", "mermaid", "xlsx"]
FIGURES = ("rate", "wins", "losses", "draws", "games")
ROLES = ("move", "opponent", "winner", "loser", "result", *FIGURES, "weight", "verb")

_FORMAT = Meta(description="The file's format, otherwise told from its content. xlsx covers .xls and .ods too.")
_CHARSET = Meta(description="The file's encoding, such as windows-1252 or utf-16, if it is not UTF-8.")
_DIRECTION = Meta(description="What a row, a key or an arrow's tail does to the moves after it, where no word says.")
_SCALE = Meta(description="What the numbers are: signed margins, scores, attack multipliers, or records of games.")
_SIDES = Meta(description="Whether rows and columns are different players, such as a kicker and a keeper.")
_UNREAD = Meta(description="Whether a line or list that could be a rule, but was not read, is an error or is skipped.")
_KEY = Meta(description="The key or column that lists each move's opponents.")
_SET = Meta(description="Which rule set or sheet to read, in a file that holds several.")
_UNLISTED = Meta(description="Whether a pair that the file does not mention is an error (the default) or a tie.")
_COLUMNS = Meta(max_length=1024, description=f"Which column is what, as move=Deck A,wins=W. Roles: {listed(ROLES)}.")
_CODES = Meta(max_length=1024, description="What cells mean, as O=win,X=lose or 0=1,1=2,2=0.5.")
_MIN_GAMES = Meta(ge=0, le=10**9, description="The fewest games that give a move a share in the estimate (30).")

Choices = Annotated[dict[str, list[str]], Meta(description="The file's own texts for columns, codes, key and set.")]


class Options(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How to take a file. Most files need none of these, and a question offers those that read it."""

    format: Annotated[Format, _FORMAT] | None = None
    charset: Annotated[Name, _CHARSET] | None = None
    direction: Annotated[Literal["beats", "loses-to"], _DIRECTION] | None = None
    scale: Annotated[Literal["margin", "score", "multiplier", "record"], _SCALE] | None = None
    key: Annotated[Phrase, _KEY] | None = None
    set: Annotated[Phrase, _SET] | None = None
    unlisted: Annotated[Literal["error", "tie"], _UNLISTED] | None = None
    columns: Annotated[str, _COLUMNS] | None = None
    codes: Annotated[str, _CODES] | None = None
    sides: Annotated[bool, _SIDES] | None = None
    unread: Annotated[Literal["error", "skip"], _UNREAD] | None = None
    min_games: Annotated[int, _MIN_GAMES] | None = None

    def roles(self) -> dict[str, str]:
        """`columns` as headings by their role. A heading may hold commas, so only a role's name begins the next."""
        before, *parts = re.split(rf"(?:^|,)\s*({'|'.join(ROLES)})\s*=", self.columns) if self.columns else [""]
        if before or any(re.search(r",\s*[a-z]+=", heading) for heading in parts):
            raise Unreadable(f"Give columns as role=heading,role=heading. The roles are {listed(ROLES)}.", "columns")
        return dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))


class Assumption(Struct, frozen=True):
    """Something that convention decided, and the file did not. Give `option` another value to override it."""

    option: str
    value: str
    message: str


class Offer(Struct, frozen=True):
    """One way to read a file. Sent with `options`, the file is read with no further question."""

    options: Annotated[dict[str, str], Meta(description="Every option, as it is spelled in the query.")]
    description: str
    example: Annotated[str, Meta(description="One of the rules or results that this reading gives.")]


class NotRead(Problem):
    """A refusal whose `field` is the option that may help, and whose `choices` are what the file offers for it."""

    status = 422

    def __init__(self, detail: str, field: str | None = None, choices: Choices | None = None) -> None:
        super().__init__(detail, field)
        self.choices = choices or {}


class Unreadable(NotRead):
    """The file cannot be read as a rule set."""

    code = "unreadable-file"


class NotRules(Unreadable):
    """The file cannot be read as a rule set."""  # This refusal gives way to any rules in the rest of the file.


class Ambiguous(NotRead):
    """The file can be read in more than one way, and `field` is the option that settles it."""

    code = "ambiguous-file"

    def __init__(
        self, detail: str, field: str | None = None, choices: Choices | None = None, readings: Sequence[Offer] = ()
    ) -> None:
        super().__init__(detail, field, choices)
        self.readings = readings


def spelled(value: object) -> str:
    """An option's value, as it is written in a query or after a flag."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def quoted(text: str) -> str:
    """A file's own text, made short and safe for a message."""
    short = text if len(text) <= MAX_NAME else f"{text[:MAX_NAME]}…"
    return '"' + re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", short) + '"'


def some(texts: Iterable[str], last: str = "and", most: int = 8) -> str:
    """The first few of a file's texts, quoted."""
    distinct = list(dict.fromkeys(texts))
    rest = [f"{len(distinct) - most:,} more"] if len(distinct) > most else []
    return listed([*map(quoted, distinct[:most]), *rest], last)


def ignored(what: str, names: Iterable[str]) -> list[str]:
    """A note on what was left out, if anything was."""
    return [f"Ignored {what}: {left_out}."] if (left_out := some(filter(None, names), most=32)) else []
