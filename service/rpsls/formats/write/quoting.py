"""Keeping a name from being taken for syntax."""

import re

from msgspec import json

# JSON lets these stand, but YAML and many editors take them for a line break or a byte order mark.
_HIDDEN = {code: f"\\u{code:04x}" for code in (0x2028, 0x2029, 0xFEFF)}
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def quoted(text: str) -> str:
    """In double quotes, which JSON, YAML and our sentences all read alike."""
    return json.encode(text).decode().translate(_HIDDEN)


def escaped(text: str) -> str:
    """For Markdown."""
    return _PUNCTUATION.sub(r"\\\g<0>", text)


def heading(title: str | None) -> str:
    """A Markdown title, if there is one. A hyphen inside a word is harmless there, and common."""
    return "# " + re.sub(r"\b\\-\b", "-", escaped(title)) + "\n\n" if title else ""
