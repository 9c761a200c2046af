"""Reading a designer's file: `syntax` turns its bytes into plain parts, and `meaning` those into rules or results."""

from collections.abc import Mapping

from msgspec import Struct

from rpsls.balance.results import Tally
from rpsls.formats.read.meaning import interpret
from rpsls.formats.read.options import Assumption, Choices, Format, Options
from rpsls.formats.read.syntax import MAX_BYTES, parse
from rpsls.rules.document import Pair
from rpsls.rules.review import Review

__all__ = ["MAX_BYTES", "Options", "Reading", "read"]


class Reading(Struct, frozen=True):
    """A file's rules, and how they were taken. Games that were played give a `tally`, and bare win rates `rates`."""

    format: Format
    read_as: str
    review: Review
    assumed: list[Assumption] = []
    choices: Choices = {}
    out_of: float | None = None
    tally: Tally | None = None
    rates: Mapping[Pair, float] | None = None
    min_games: int | None = None


def read(data: bytes, options: Options = Options()) -> Reading:  # noqa: B008 (it is frozen)
    """Read a file. Mistakes in its rules are findings, and a refusal's `field` is the option that may settle it."""
    kind, book = interpret(parse(data, options), options)
    review = book.review()
    at = {move.name: position for position, move in enumerate(review.rule_set.moves)}
    rates = {(at[a], at[b]): rate for (a, b), rate in book.rates.items() if a in at and b in at} or None
    assumed = list(book.assumed.values())
    return Reading(
        kind, book.read_as(), review, assumed, book.choices, book.out_of, book.tally, rates, options.min_games
    )
