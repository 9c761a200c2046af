"""From a file's bytes to its parts. Nothing here knows who wins."""

import re
from itertools import islice
from pkgutil import resolve_name
from typing import Any

from msgspec.structs import replace

from rpsls.formats.read.options import Format, Options, Unreadable, quoted
from rpsls.formats.read.syntax.detection import FENCE, WORKBOOK_STARTS, detect, separator_of
from rpsls.formats.read.syntax.parts import MAX_LINE, MAX_PARTS, MAX_ROWS, Part, limit
from rpsls.problems import TooLarge

MAX_BYTES = 8 * 2**20

_MODULES = {"json": "trees", "yaml": "trees", "csv": "sheets", "tsv": "sheets", "dot": "graphs", "mermaid": "graphs"}
_COMMENT = re.compile(r"(?<!\S)(?:#|//|/\*|%%) *+(.+)")
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|\s*+(?><[?!][^>]*+>\s*+)*+<svg\b")
# A comment that says how to read the file comes early.
_COMMENTS_READ = 20


def parse(data: bytes, options: Options) -> list[Part]:
    if len(data) > MAX_BYTES:
        raise TooLarge(f"The file is larger than {MAX_BYTES // 2**20} MiB, which is the limit")
    if options.format == "xlsx" or (not options.format and data.startswith(WORKBOOK_STARTS)):
        return [*_parser("sheets", "workbook")(data)]
    if _PICTURE.match(data):
        raise Unreadable("The file is a picture. Give the rules that it shows, as a table, JSON or sentences.")
    text = _decode(data, options.charset or "UTF-8")
    kind = options.format or detect(text)
    if kind in _MODULES and not (options.format and FENCE.search(text)):
        return [_part(text, kind, usual="," if options.format == "csv" else "")]
    _check_lines(text)
    parts = _parser("markdown", "markdown")(text, "markdown" if kind == "markdown" else "sentences", _block)
    return [part for part in parts[:MAX_PARTS] if options.format in (None, "markdown", part.format)] or parts[:1]


def _parser(module: str, kind: str) -> Any:
    """Each format's library is imported when that format is first met, so that commands start quickly."""
    return resolve_name(f"{__name__}.{module}:parse_{kind}")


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


def _check_lines(text: str) -> None:
    limit(text.count("\n", 0, -1) + 1, MAX_ROWS, "lines")
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_LINE:
            raise Unreadable(f"Line {number:,} has more than {MAX_LINE:,} characters, which is the limit")


def _part(text: str, kind: Format, usual: str = "") -> Part:
    if _MODULES[kind] == "sheets":
        _check_lines(text)
        return Part(kind, _parser("sheets", "delimited")(text, separator_of(text, usual)))
    comments = [comment[1] for comment in islice(_COMMENT.finditer(text), _COMMENTS_READ)]
    return Part(kind, _parser(_MODULES[kind], kind)(text), captions=comments)


def _block(code: str, language: Any, line: int, captions: list[str]) -> list[Part]:
    """A README's block of code, under its heading. A bad one matters only if the README has no other rules."""
    kind = language if language in _MODULES else detect(code)
    try:
        parts = [_part("\n" * line + code, kind)] if kind in _MODULES else []
    except Unreadable as problem:
        parts = [Part(kind, problem)]
    return [replace(part, name=captions[0], captions=[*captions, *part.captions]) for part in parts]
