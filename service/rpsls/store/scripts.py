"""The Lua scripts, and the names of the keys that they work on."""

from hashlib import sha1
from importlib.resources import files


class Script:
    def __init__(self, name: str, *, when_full: bool) -> None:
        """`when_full` lets the script write although Redis is at its `maxmemory`."""
        body = files(__package__).joinpath("lua", f"{name}.lua").read_text()
        self.source = f"#!lua{' flags=allow-oom' if when_full else ''}\n{body}"
        self.sha = sha1(self.source.encode(), usedforsecurity=False).hexdigest()


def key(kind: str, name: object) -> str:
    """The braces are a hash tag: this key, and any key made by adding to it, share a cluster slot."""
    return f"rpsls:{kind}:{{{name}}}"
