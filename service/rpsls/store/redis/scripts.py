"""The Lua scripts, and the names of the keys that they work on."""

from functools import cached_property
from hashlib import sha1
from importlib.resources import files


class Script:
    def __init__(self, *names: str, when_full: bool) -> None:
        """`when_full` lets the script write although Redis is at its `maxmemory`."""
        self._names, self._when_full = names, when_full
        body = "".join(files("rpsls.store").joinpath(f"{name}.lua").read_text() for name in names)
        self.source = f"#!lua{' flags=allow-oom' if when_full else ''}\n{body}"
        self.sha = sha1(self.source.encode(), usedforsecurity=False).hexdigest()

    @cached_property
    def with_barrier(self) -> "Script":
        return Script("redis/barrier", *self._names, when_full=self._when_full)


def key(kind: str, name: object) -> str:
    """The braces are a hash tag: this key, and any key made by adding to it, share a cluster slot."""
    return f"rpsls:{kind}:{{{name}}}"
