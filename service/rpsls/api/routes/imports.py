"""Reading the files that designers keep their rules in."""

from rpsls.api.call import COMPUTING, Call
from rpsls.api.inputs import LARGE
from rpsls.api.routing import route
from rpsls.balance.budget import Budget
from rpsls.formats.imported import Imported
from rpsls.formats.read import Options, read
from rpsls.formats.read.options import Ambiguous, Unreadable
from rpsls.rules.review import TooManyMoves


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
    return Imported.of(read(data, options), budget)
