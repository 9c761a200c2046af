"""What a caller can say about a file, and the refusals that ask for it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rpsls.problems import Problem
from rpsls.text import Name, Phrase

Format = Literal["json", "yaml", "csv", "tsv", "markdown", "sentences", "dot"]

_FORMAT = Meta(description="The file's format. By default it is told from the text.")
_CHARSET = Meta(description="The file's encoding, such as windows-1252 or utf-16, if it is not UTF-8.")
_DIRECTION = Meta(description="What a row, a key or an arrow's tail does to the moves after it, where no word says.")
_SCALE = Meta(description="What a chart's numbers are: signed margins, each side's score, or attack multipliers.")
_KEY = Meta(description="The key or column that lists each move's opponents.")
_SET = Meta(description="Which rule set to read, in a file that holds several.")
_UNLISTED = Meta(description="Whether a pair that the file does not mention is an error (the default) or a tie.")


class Options(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How to take a file. Most files need none of these, and a refusal names the one that is needed."""

    format: Annotated[Format, _FORMAT] | None = None
    charset: Annotated[Name, _CHARSET] | None = None
    direction: Annotated[Literal["beats", "loses-to"], _DIRECTION] | None = None
    scale: Annotated[Literal["margin", "score", "multiplier"], _SCALE] | None = None
    key: Annotated[Phrase, _KEY] | None = None
    set: Annotated[Phrase, _SET] | None = None
    unlisted: Annotated[Literal["error", "tie"], _UNLISTED] | None = None


class Assumption(Struct, frozen=True):
    """Something that convention decided and the file did not. `option` overrides it."""

    option: str
    value: str
    message: str


class Unreadable(Problem):
    """The file cannot be read as a rule set."""

    status = 422
    code = "unreadable-file"


class Ambiguous(Problem):
    """The file can be read in more than one way, and `field` is the option that settles it."""

    status = 422
    code = "ambiguous-file"
