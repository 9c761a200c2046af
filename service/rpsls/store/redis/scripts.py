"""The Lua scripts, and the names of the keys that they work on."""

from functools import cached_property
from hashlib import sha1
from importlib.resources import files


class Script:
    def __init__(self, *names: str, when_full: bool, whole_slot: bool = False) -> None:
        """`when_full` lets the script write although Redis is at its `maxmemory`.

        `whole_slot` is for a script that works out more keys than it is given. It must not run while a cluster moves
        their slot, when some of them are on one node and some on another.
        """
        self._names, self._when_full, self.whole_slot = names, when_full, whole_slot
        body = "".join(files("rpsls.store").joinpath(f"{name}.lua").read_text() for name in names)
        self.source = f"#!lua{' flags=allow-oom' if when_full else ''}\n{body}"
        self.sha = sha1(self.source.encode(), usedforsecurity=False).hexdigest()

    @cached_property
    def with_barrier(self) -> "Script":
        return Script("redis/barrier", *self._names, when_full=self._when_full, whole_slot=self.whole_slot)


def key(kind: str, name: object) -> str:
    """The braces are a hash tag: this key, and any key made by adding to it, share a cluster slot."""
    return f"rpsls:{kind}:{{{name}}}"
