"""What a caller can say about a file, and the refusals that ask for it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rpsls.problems import Problem

Format = Literal["json", "yaml", "csv", "tsv", "markdown", "sentences", "dot"]
Direction = Literal["beats", "loses-to"]
Scale = Literal["margin", "score", "multiplier"]


class Options(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How to take a file. Most files need none of these, and a refusal names the one that is needed."""

    format: Annotated[Format, Meta(description="The file's format. By default it is told from the text.")] | None = None
    charset: Annotated[str, Meta(max_length=40, description="The file's encoding, if it is not UTF-8.")] | None = None
    direction: (
        Annotated[
            Direction,
            Meta(description="What a row, key or arrow's tail does to the moves after it, where no word says so."),
        ]
        | None
    ) = None
    scale: Annotated[Scale, Meta(description="What the numbers in a chart are.")] | None = None
    key: Annotated[str, Meta(max_length=256, description="The key or column that lists opponents.")] | None = None
    set: Annotated[str, Meta(max_length=256, description="Which rule set, in a file of several.")] | None = None
    unlisted: (
        Annotated[Literal["error", "tie"], Meta(description="What a pair is that the file does not mention.")] | None
    ) = None


class Unreadable(Problem):
    """The file cannot be read as a rule set."""

    status = 422
    code = "unreadable-file"


class Ambiguous(Problem):
    """The file can be read in more than one way, and `field` is the option that settles it."""

    status = 422
    code = "ambiguous-file"
