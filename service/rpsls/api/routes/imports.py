"""Reading the files that designers keep their rules in."""

from typing import Annotated

from msgspec import Meta, Struct

from rpsls.api.call import COMPUTING, Call
from rpsls.api.inputs import LARGE
from rpsls.api.routing import route
from rpsls.balance.budget import Budget
from rpsls.balance.report import Report, report
from rpsls.formats.read import Options, read
from rpsls.formats.read.options import Ambiguous, Format, Unreadable
from rpsls.rules.review import TooManyMoves


class Imported(Struct, frozen=True):
    """How a file was read, and the report on its rules."""

    format: Format
    read_as: Annotated[str, Meta(description="How the file was taken, with one of its rules. Check that it is right.")]
    report: Report


@route(
    "POST",
    "/v1/import",
    raises=(Unreadable, Ambiguous, TooManyMoves, *COMPUTING),
    max_body=LARGE,
    example="Rock crushes Scissors.\nScissors cuts Paper.\nPaper covers Rock.\n",
)
async def import_file(body: bytes, query: Options, call: Call) -> Imported:
    """Read a file of rules, and report on them.

    The body is the file's bytes: CSV, TSV, JSON, YAML, Markdown, sentences or DOT. Mistakes in the rules are findings
    with their line or cell. Where the file can be read in two ways, the refusal's `field` is the parameter to add.
    """
    # Size says little of the work: a kilobyte of DOT groups or YAML aliases can hold the largest game.
    return await call.analyse(_import, body, query, heavy=True)


def _import(data: bytes, options: Options, budget: Budget) -> Imported:
    reading = read(data, options)
    return Imported(reading.format, reading.read_as, report(reading.review, budget))
