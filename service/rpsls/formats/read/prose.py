"""Lines of Markdown or plain text, without the marks that only dress them."""

import re
from html import unescape

from msgspec import ValidationError, convert

from rpsls.formats.read.options import Unreadable
from rpsls.rules.document import MAX_PAIRS
from rpsls.text import Name

# Room for every pair with an empty line after it, and for a table's row that lists every move.
MAX_LINES = 2 * MAX_PAIRS
MAX_LINE = 2**16

_MARK = re.compile(
    r"""
    (?P<escape>\\[!-/:-@\[-`{-~])
    | (?P<entity>&\#?\w{1,32};)
    | (?P<line_break><br\s?/?>)
    | !\[[^\[\]]{0,256}\]\([^()]{0,512}\) | </?(?:b|i|em|strong|code|span|img|a|p|li|ul)\b[^<>]{0,512}>
    | \[(?P<link>[^\[\]]{0,256})\]\([^()]{0,512}\)
    | [*`]++ | (?<!\w)_++ | (?<!_)_++(?!\w)
    | (?P<backslash>\\)
    """,
    re.VERBOSE,
)
_HEADING = re.compile(r" {0,3}#{1,6} (.*)")


def check_lines(text: str) -> None:
    if text.count("\n", 0, -1) >= MAX_LINES:
        raise Unreadable(f"The file has more than {MAX_LINES:,} lines, which is the limit")
    if long := re.search(f"(?m)^.{{{MAX_LINE + 1}}}", text):
        number = text.count("\n", 0, long.start()) + 1
        raise Unreadable(f"Line {number:,} has more than {MAX_LINE:,} characters, which is the limit")


def lines_of(text: str) -> list[str]:
    """The lines, with those in comments left empty."""
    check_lines(text)
    comment = r"(?ms)^ *+<!--.*?(?:-->|\Z)"
    return re.sub(comment, lambda match: "\n" * match[0].count("\n"), text).split("\n")


def unmarked(markdown: str) -> str:
    """Without emphasis, links and tags. Escapes stay, since they tell a name's own punctuation."""

    def replace(mark: re.Match[str]) -> str:
        if mark["entity"] or mark["backslash"]:
            return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", unescape(mark[0]))
        return mark["escape"] or (", " if mark["line_break"] else unmarked(mark["link"]) if mark["link"] else "")

    return _MARK.sub(replace, markdown).strip()


def unescaped(text: str) -> str:
    return (re.sub(r"\\(.)", r"\1", text) if "\\" in text else text).strip()


def heading_of(line: str) -> str | None:
    match = _HEADING.match(line)
    return unescaped(unmarked(match[1])) if match else None


def title_of(lines: list[str]) -> str | None:
    """The heading that opens the file, if it will do for a name."""
    try:
        return convert(heading_of(next(filter(str.strip, lines), "")), Name)
    except ValidationError:
        return None
