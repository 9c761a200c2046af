"""Finding what a caller handed over: a preset's name, a path, a file's bytes or a document."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from msgspec import ValidationError, convert, json

from rpsls.formats.read import Options, Reading, read
from rpsls.formats.read.options import Unreadable
from rpsls.problems import Malformed
from rpsls.rules import presets
from rpsls.rules.document import RuleSet
from rpsls.rules.review import review

File = str | PathLike[str] | bytes | Mapping[str, Any]
Rules = File | RuleSet | Reading


def load(rules: Rules, options: Mapping[str, str | None]) -> Reading:
    """A preset's name means the preset, even where a file has the same name."""
    how = checked(options, Options, "options")
    if isinstance(rules, Reading):
        return rules
    if isinstance(rules, str) and rules in presets.NAMES:
        return Reading("json", f"The preset {rules}.", review(presets.preset(rules).rule_set))
    # A bare word was more likely meant for a preset than for a file.
    if isinstance(rules, str) and not set(rules) & set("./") and not Path(rules).exists():
        raise Unreadable(f'"{rules}" is neither a file nor a preset: {", ".join(presets.NAMES)}')
    return read(contents(rules), how)


def contents(file: File | RuleSet) -> bytes:
    if isinstance(file, bytes):
        return file
    if not isinstance(file, str | PathLike):
        return json.encode(file)
    try:
        return Path(file).read_bytes()
    except OSError as error:
        raise Unreadable(f"{file}: {error.strerror}") from None


def checked(value: object, shape: Any, field: str) -> Any:
    try:
        return convert(value, shape)
    except ValidationError as error:
        raise Malformed(f"{field}: {error}", field) from None
