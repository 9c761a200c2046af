"""Telling a text's format from how it starts. One parser is then tried, so that its refusal is the one to give."""

import re
from itertools import islice
from textwrap import dedent

from rpsls.formats.read.options import Format
from rpsls.formats.read.syntax.markdown import RULER
from rpsls.formats.read.syntax.sheets import separator_of
from rpsls.formats.read.syntax.trees import JSON_GAP

FENCE = re.compile(r"^(?:(?:```|~~~)[\w -]*+|`[{[].*`)$", re.MULTILINE)

_SAMPLE_LINES, _SAMPLE_WIDTH = 60, 1000
_GAP = r"(?:\s++|(?://|#|%%).*+|/\*(?s:.*?)\*/)*+"
_OPENINGS: dict[Format, str] = {
    "json": rf'{JSON_GAP}(?:\{{{JSON_GAP}["}}]|\[{JSON_GAP}(?:[]["{{](?!!\[)|-?[0-9.]++\s*+[],]))',
    "dot": rf'(?i){_GAP}(?:strict\s++)?(?:di)?graph\b{_GAP}(?:"(?:[^"\\]|\\.)*+"|[\w.]*+){_GAP}\{{',
    "mermaid": rf"(?:---\n(?s:.*?)\n---)?{_GAP}(?:graph|flowchart)(?: ++(?:T[BD]|BT|LR|RL)\b| *+\n)",
}
_YAML_OPENING = re.compile(r"\{|\[[^][]*+\]\s*+$|%YAML")
_YAML_KEY = re.compile(r"""\s*+(?:- ++)*+("[^"]*+"|'[^']*+'|[^\s"'*][^:,;\t]*+) *+:(?:\s|$)""")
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


def _is_yaml(lines: list[str]) -> bool:
    keys, text = [match[1] for line in lines if (match := _YAML_KEY.match(line))], "\n".join(lines)
    if not re.search("[{[]", lines[0]) and (
        len(keys) == len(lines) == 1 or (keys and all(_is_lead_in(key, text) for key in keys))
    ):
        return False  # `Rules: Rock beats Scissors, ...` or `Rock beats: Scissors`
    if _YAML_OPENING.match(lines[0]) or all(map(_YAML_ITEM.fullmatch, dedent(text).split("\n"))):
        return True
    return bool(keys) and all(_YAML_KEY.match(line) or _YAML_OTHER.match(line) for line in lines)


def _is_lead_in(key: str, text: str) -> bool:
    """Were it a move's name, it would come again among the others' opponents."""
    return " " in key and key[0] not in "\"'" and len(re.findall(rf"(?i){re.escape(key)}(?!\w)", text)) < 2


def _is_row(line: str, separator: str) -> bool:
    """A sentence has commas too, but it has several words before the first, and a space after each."""
    first, found, rest = line.partition(separator)
    short = len(first.split()) < 3 and ": " not in first
    return bool(found) and (short or first.startswith('"') or rest[:1] not in ("", " "))
