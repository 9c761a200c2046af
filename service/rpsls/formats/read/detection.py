"""Telling a file's format from how it starts. One reader is then tried, so that its refusal is the one to give."""

import re

from rpsls.formats.read.delimited import separator_of
from rpsls.formats.read.dot import OPENING
from rpsls.formats.read.markdown import RULER
from rpsls.formats.read.options import Format
from rpsls.formats.read.sentences import QUOTED_RULE
from rpsls.formats.read.tree import JSON_GAP
from rpsls.formats.read.words import side_of

_SAMPLE_LINES, _SAMPLE_WIDTH = 60, 1000
_JSON = re.compile(rf'{JSON_GAP}(?:\{{{JSON_GAP}["}}]|\[{JSON_GAP}(?:[]["{{]|-?[0-9.]++\s*+[],]))')
_YAML_OPENING = re.compile(r"\{|\[[^][]*+\]\s*+$|%YAML")
_YAML_KEY = re.compile(r"""\s*+(?:- ++)*+("[^"]*+"|'[^']*+'|[^\s"'*][^:,;\t]*+) *+:(?:\s|$)""")
_YAML_OTHER = re.compile(r"\s++[^*\s]|- [^*]|[]}]")


def detect(text: str) -> Format:
    if _JSON.match(text):
        return "json"
    if OPENING.match(text):
        return "dot"
    if RULER.search(text):
        return "markdown"
    starts = (match[0][:_SAMPLE_WIDTH].rstrip() for match in re.finditer(r"(?m)^(?![ \t]*+(?:#|$)|---).++", text))
    lines = [line for line, _ in zip(starts, range(_SAMPLE_LINES), strict=False)]
    if not lines or any(QUOTED_RULE.fullmatch(line) and line.endswith(".") for line in lines):
        return "sentences"
    if _is_yaml(lines):
        return "yaml"
    separator = separator_of(text)
    if 2 * sum(_is_row(line, separator) for line in lines) >= len(lines):
        return "tsv" if separator == "\t" else "csv"
    return "sentences"


def _is_yaml(lines: list[str]) -> bool:
    keys = [match[1] for line in lines if (match := _YAML_KEY.match(line))]
    if any(side_of(key) is None and side_of(key.partition(" ")[2]) is not None for key in keys):
        return False  # `Rock beats: Scissors`
    if len(keys) == len(lines) == 1 and not re.search("[{[]", lines[0]):
        return False  # `Rules: Rock beats Scissors, ...`
    if _YAML_OPENING.match(lines[0]) or all(
        re.fullmatch(r"\s*- (?:\[.*|[^\s>]+(?: [^\s>]+)?)", line) for line in lines
    ):
        return True
    return bool(keys) and all(_YAML_KEY.match(line) or _YAML_OTHER.match(line) for line in lines)


def _is_row(line: str, separator: str) -> bool:
    """A sentence has commas too, but it has several words before the first, and a space after each."""
    first, found, rest = line.partition(separator)
    return bool(found) and (
        (len(first.split()) < 3 and ": " not in first) or first.startswith('"') or (rest[:1] not in ("", " "))
    )
