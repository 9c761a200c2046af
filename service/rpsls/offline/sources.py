"""Finding what a caller handed over: a preset's name, a path, a file's bytes, an open file or a document."""

import re
from collections.abc import Mapping
from io import BufferedIOBase
from os import PathLike
from pathlib import Path
from typing import Any

from msgspec import Struct, ValidationError, convert, json

from rpsls.formats.read import MAX_BYTES, Options, Reading, read
from rpsls.formats.read.options import Unreadable
from rpsls.problems import Malformed
from rpsls.rules import presets
from rpsls.rules.document import RuleSet
from rpsls.rules.review import review
from rpsls.text import listed

File = str | PathLike[str] | bytes | BufferedIOBase | Mapping[str, Any] | Struct
GameSource = File | RuleSet | Reading


def load(rules: GameSource, options: Mapping[str, str | int | None]) -> Reading:
    """A preset's name means the preset, even where a file has the same name."""
    try:
        how = convert(options, Options, strict=False)
    except ValidationError as error:
        raise Malformed(f"The options for reading are wrong: {error}", "options") from None
    if isinstance(rules, Reading):
        return rules
    if isinstance(rules, RuleSet):
        return Reading("json", "A rule set.", review(rules), out_of=rules.out_of)
    if isinstance(rules, str) and rules in presets.NAMES:
        preset = presets.preset(rules).rule_set
        return Reading("json", f"The preset {rules}.", review(preset), out_of=preset.out_of)
    try:
        # One byte past the limit is enough for the reader to refuse it.
        data = contents(rules, MAX_BYTES + 1)
    except Unreadable as problem:
        # A bare word was more likely meant for a preset than for a file.
        if isinstance(rules, str) and re.fullmatch(r"[\w-]+", rules):
            raise Unreadable(f"{problem.detail}. The presets are {listed(presets.NAMES)}.") from None
        raise
    return read(data, how)


def contents(file: File, limit: int = -1) -> bytes:
    match file:
        case bytes():
            return file
        case BufferedIOBase():
            return file.read(limit)
        case Mapping() | Struct():
            return json.encode(file)
        case str() if "\n" in file:
            raise Malformed("A string is a path or a preset's name, so give a file's text as bytes")
    try:
        with Path(file).open("rb") as opened:
            return opened.read(limit)
    except OSError as error:
        raise Unreadable(f"{file}: {error.strerror}") from None
