"""Reading the files that designers keep their rules in."""

from litestar import Router, post
from litestar.di import NamedDependency
from litestar.params import RawBody
from msgspec.structs import replace

from rpsls.api.handlers.problems import COMPUTING
from rpsls.api.http.bodies import LARGE
from rpsls.api.http.request import Request
from rpsls.formats.imported import Imported
from rpsls.formats.read.options import Ambiguous, Options, Unreadable
from rpsls.rules.review import TooManyMoves
from rpsls.services.design.files import Files
from rpsls.services.runtime.work import Encoded


@post(
    "/v1/import",
    status_code=200,
    query=Options,
    problems=(Unreadable, Ambiguous, TooManyMoves, *COMPUTING),
    request_max_body_size=LARGE,
    example="Rock crushes Scissors.\nScissors cuts Paper.\nPaper covers Rock.\n",
)
async def import_file(body: RawBody, request: Request, files: NamedDependency[Files]) -> Encoded[Imported]:
    """Read a file of rules or results, and report on them.

    The body is the file's bytes: CSV, TSV, a workbook, JSON, YAML, Markdown, sentences, DOT or Mermaid. Mistakes in the
    rules are findings with their line or cell. Where the file can be read in several ways, the refusal's `readings`
    have the parameters for each. A charset in `Content-Type` is as good as the parameter.
    """
    options = request.query_as(Options)
    charset = options.charset or request.content_type[1].get("charset")
    return await files.read(body, replace(options, charset=charset), request.caller)


router = Router("/", tags=["imports"], route_handlers=[import_file])
