"""Reading a rule set from the file that its designer keeps it in."""

import re
from collections.abc import Callable, Mapping
from itertools import islice

from msgspec import Struct

from rpsls.balance.results import Tally
from rpsls.formats.read.claims import Claims
from rpsls.formats.read.delimited import read_delimited
from rpsls.formats.read.detection import detect
from rpsls.formats.read.dot import read_dot
from rpsls.formats.read.markdown import read_markdown
from rpsls.formats.read.options import Assumption, Format, Options, Unreadable
from rpsls.formats.read.sentences import read_sentences
from rpsls.formats.read.shapes import read_tree
from rpsls.formats.read.tree import parse_json, parse_yaml
from rpsls.formats.read.words import quoted
from rpsls.problems import TooLarge
from rpsls.rules.document import Pair
from rpsls.rules.review import Review

__all__ = ["Options", "Reading", "read"]

MAX_BYTES = 8 * 2**20

_COMMENT = re.compile(r"(?<!\S)(?:#|//|/\*) *+(.+)")
# A comment that says how to read the file comes early.
_COMMENTS_READ = 20

_TREE = 'each move with those it beats, such as {"Rock": ["Scissors"], ...}, or records with "winner" and "loser"'
_TABLE = 'a chart with the same moves across and down, or columns such as "Winner" and "Loser" or "Move" and "Beats"'
# Each format's reader, and what to tell someone in whose file it finds nothing.
_READERS: dict[Format, tuple[Callable[[str, Options], Claims | None], str]] = {
    "json": (lambda text, options: read_tree(parse_json(text), options), _TREE),
    "yaml": (lambda text, options: read_tree(parse_yaml(text), options), _TREE),
    "csv": (read_delimited, _TABLE),
    "tsv": (read_delimited, _TABLE),
    "markdown": (read_markdown, _TABLE),
    "sentences": (read_sentences, 'lines such as "Rock crushes Scissors"'),
    "dot": (read_dot, "edges such as Rock -> Scissors"),
}


class Reading(Struct, frozen=True):
    """A file's rules, and a sentence that says how they were taken."""

    format: Format
    read_as: str
    review: Review
    assumed: list[Assumption] = []
    out_of: float | None = None
    tally: Tally | None = None
    rates: Mapping[Pair, float] | None = None
    """In a chart of win rates with no counts, each cell as written, from 0 to 1."""
    min_games: int | None = None


def read(data: bytes, options: Options = Options()) -> Reading:  # noqa: B008 (it is frozen)
    """Read a file. Mistakes in its rules are findings, and a refusal's `field` is the option that may settle it."""
    if len(data) > MAX_BYTES:
        raise TooLarge(f"The file is larger than {MAX_BYTES // 2**20} MiB, which is the limit")
    text = _unfenced(_decode(data, options.charset or "UTF-8"))
    if not text.strip():
        raise Unreadable("The file is empty")
    kind = options.format or detect(text)
    reader, expected = _READERS[kind]
    claims = reader(text, options)
    if claims is None:
        raise Unreadable(f"Read as {kind}, the file has no rules. Expected {expected}.", "format")
    if kind in ("json", "yaml", "dot"):
        claims.reconsider(comment[1] for comment in islice(_COMMENT.finditer(text), _COMMENTS_READ))
    return Reading(kind, claims.read_as(), claims.review())


def _decode(data: bytes, charset: str) -> str:
    advice = (
        "Set charset to its encoding, such as windows-1252 or utf-16, or save it as UTF-8 text (a workbook as CSV)."
    )
    try:
        text = data.decode(charset)
    except UnicodeDecodeError as error:
        raise Unreadable(f"The file is not {charset} at byte {error.start:,}. {advice}", "charset") from None
    except (LookupError, ValueError):
        raise Unreadable(f"{quoted(charset)} is not a charset that can read this file", "charset") from None
    if re.search("[\0\ud800-\udfff]", text):
        raise Unreadable(f"Read as {charset}, the file is not text. {advice}", "charset")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _unfenced(text: str) -> str:
    """Without the code fence that comes along when a whole file is copied from a page. Lines keep their numbers."""
    match = re.fullmatch(r"(\s*+)```\w*+ *+(\n.*)```\s*+", text, re.DOTALL)
    return match[1] + match[2] if match and "```" not in match[2] else text
