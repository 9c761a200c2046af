"""Telling a text's format from how it starts. One parser is then tried, so that its refusal is the one to give."""

import re
from itertools import islice
from textwrap import dedent

from rpsls.formats.read.options import Format
from rpsls.formats.read.syntax.parts import MAX_LINE

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
FENCE = re.compile(r"^(?:(?:```|~~~)[\w -]*+|`[{[].*`)$", re.MULTILINE)
RULER = re.compile(
    r"^(?=[^|\n]*+\|| *+\+-++\+)(?=[^-\n]*+-)[-:|+> \t]++$", re.MULTILINE
)  # The line under a table's header.

_SAMPLE_LINES, _SAMPLE_WIDTH = 60, 1000
_JSON_GAP = r"(?>\s++|//.*+|/\*(?s:.*?)(?:\*/|\Z))*+"
_GAP = r"(?>\s++|(?://|#|%%).*+|/\*(?s:.*?)\*/)*+"
_OPENINGS: dict[Format, str] = {
    "json": rf'{_JSON_GAP}(?:\{{{_JSON_GAP}["}}]|\[{_JSON_GAP}(?:[]["{{](?!!\[)|-?[0-9.]++\s*+[],]))',
    "dot": rf'(?i){_GAP}(?:strict\s++)?(?:di)?graph\b{_GAP}(?:"(?>[^"\\]|\\.)*+"|[\w.]*+){_GAP}\{{',
    "mermaid": rf"(?:---\n(?s:.*?)\n---)?{_GAP}(?:graph|flowchart)(?: ++(?:T[BD]|BT|LR|RL)\b| *+\n)",
}
_YAML_OPENING = re.compile(r"\{|\[[^][]*+\]\s*+$|%YAML")
_YAML_KEY = re.compile(r"""\s*+(?>- ++)*+("[^"]*+"|'[^']*+'|[^\s"'*][^:,;\t]*+) *+:(?:\s|$)""")
_YAML_OTHER = re.compile(r"\s++[^*\s]|- [^*]|[]}]")
_YAML_ITEM = re.compile(r"- (?:\[.*|[^\s>]+(?: [^\s>]+)?)")


def detect(text: str) -> Format:
    for kind, opening in _OPENINGS.items():
        if re.match(opening, text):
            return kind
    if RULER.search(text):
        return "markdown"
    starts = (match[0][:_SAMPLE_WIDTH].rstrip() for match in re.finditer(r"(?m)^(?![ \t]*+(?:#|$)|---).++", text))
    lines = list(islice(starts, _SAMPLE_LINES))
    if not lines or FENCE.search(text) or any(re.fullmatch(r'".+" .+ ".+"(?: by \S+)?\.', x) for x in lines[:9]):
        return "sentences"
    if _is_yaml(lines):
        return "yaml"
    separator = separator_of(text)
    if 2 * sum(_is_row(line, separator) for line in lines) >= len(lines):
        return "tsv" if separator == "\t" else "csv"
    return "sentences"


def separator_of(text: str, usual: str = "") -> str:
    """The separator that most lines have. The comma comes last, since it is also found in numbers and lists."""
    lines = re.sub(r'(?<![^\n\t;|, ])"[^"]*"', "", text.lstrip("\n")[:MAX_LINE]).split("\n")
    return max(f"{usual}\t;|,", key=lambda mark: sum(mark in line.strip(" \t" * (mark != "\t")) for line in lines))


def _is_yaml(lines: list[str]) -> bool:
    keys, text = [match[1] for line in lines if (match := _YAML_KEY.match(line))], "\n".join(lines)
    # `Rules: Rock beats Scissors, ...` and `Rock beats: Scissors` are prose. A move's name would come again.
    lead_ins = (" " in k and k[0] not in "\"'" and not re.findall(rf"(?i){re.escape(k)}(?!\w)", text)[1:] for k in keys)
    if keys and not re.search("[{[]", lines[0]) and (len(lines) == 1 or all(lead_ins)):
        return False
    if _YAML_OPENING.match(lines[0]) or all(map(_YAML_ITEM.fullmatch, dedent(text).split("\n"))):
        return True
    return bool(keys) and all(_YAML_KEY.match(line) or _YAML_OTHER.match(line) for line in lines)


def _is_row(line: str, separator: str) -> bool:
    """A sentence has commas too, but it has several words before the first, and a space after each."""
    first, found, rest = line.partition(separator)
    short = len(first.split()) < 3 and ": " not in first
    return bool(found) and (short or first.startswith('"') or rest[:1] not in ("", " "))
