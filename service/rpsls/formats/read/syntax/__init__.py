"""From a file's bytes to its parts. Nothing here knows who wins."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from msgspec.structs import replace

from rpsls.formats.read.options import Format, Options, Unreadable, quoted
from rpsls.formats.read.syntax.detection import FENCE, detect
from rpsls.formats.read.syntax.graphs import parse_dot, parse_mermaid
from rpsls.formats.read.syntax.markdown import Block, parse_markdown
from rpsls.formats.read.syntax.parts import MAX_PARTS, Graph, Node, Part, Table
from rpsls.formats.read.syntax.sheets import WORKBOOK_STARTS, parse_delimited, parse_workbook, separator_of
from rpsls.formats.read.syntax.trees import parse_json, parse_yaml
from rpsls.problems import TooLarge

MAX_BYTES = 8 * 2**20

_PARSERS: dict[Format, Callable[[str], Table | Node | Graph]] = {
    "json": parse_json,
    "yaml": parse_yaml,
    "csv": parse_delimited,
    "tsv": parse_delimited,
    "dot": parse_dot,
    "mermaid": parse_mermaid,
}
_COMMENT = re.compile(r"(?<!\S)(?:#|//|/\*|%%) *+(.+)")
# A comment that says how to read the file comes early.
_COMMENTS_READ = 20


def parse(data: bytes, options: Options) -> list[Part]:
    if len(data) > MAX_BYTES:
        raise TooLarge(f"The file is larger than {MAX_BYTES // 2**20} MiB, which is the limit")
    if options.format == "xlsx" or (not options.format and data.startswith(WORKBOOK_STARTS)):
        return parse_workbook(data)
    text = _decode(data, options.charset or "UTF-8")
    kind = options.format or detect(text)
    if options.format == "csv" and separator_of(text, usual=",") == "," and not FENCE.search(text):
        return [Part("csv", parse_delimited(text, ","))]
    if kind in _PARSERS and not (options.format and FENCE.search(text)):
        return [_part(text, kind)]
    parts = list(islice(_readme(text, kind), MAX_PARTS))
    return [part for part in parts if options.format in (None, "markdown", part.format)] or [_part(text, kind)]


def _decode(data: bytes, charset: str) -> str:
    advice = "Set charset to its encoding, such as windows-1252 or utf-16, or save it as UTF-8."
    try:
        text = data.decode(charset).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise Unreadable(f"The file is not {charset} at byte {error.start:,}. {advice}", "charset") from None
    except (LookupError, ValueError):
        raise Unreadable(f"{quoted(charset)} is not a charset that can read this file", "charset") from None
    if re.search("[\0\ud800-\udfff]", text):
        raise Unreadable(f"Read as {charset}, the file is not text. {advice}", "charset")
    if not text.strip():
        raise Unreadable("The file is empty")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _part(text: str, kind: Format) -> Part:
    comments = () if kind in ("csv", "tsv") else islice(_COMMENT.finditer(text), _COMMENTS_READ)
    return Part(kind, _PARSERS[kind](text), captions=[comment[1] for comment in comments])


def _readme(text: str, kind: Format) -> Iterator[Part]:
    """A README's prose and tables, and its blocks of any other format. A bad block matters only if it is the rules."""
    for piece in parse_markdown(text, "markdown" if kind == "markdown" else "sentences"):
        if not isinstance(piece, Block):
            yield piece
        elif (inner := next((name for name in _PARSERS if name == piece.language), detect(piece.text))) in _PARSERS:
            try:
                part = _part("\n" * piece.line + piece.text, inner)
            except Unreadable as problem:
                part = Part(inner, problem)
            yield replace(part, name=piece.heading, captions=[*piece.captions, *part.captions])
