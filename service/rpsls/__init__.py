"""Rock Paper Scissors Lizard Spock, and any game like it.

The names in `__all__` and the module `rpsls.client` are public. Every other module may change.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from rpsls.problems import Problem

__all__ = ["Problem", "check", "convert", "diff", "draw", "estimate", "generate", "resolve", "verify"]

if TYPE_CHECKING:
    from rpsls.offline import check, convert, diff, draw, estimate, generate, resolve, verify
else:
    # Every module's import passes through here, so the functions are loaded when they are first asked for.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'rpsls' has no attribute {name!r}")
        if not find_spec("rpsls.offline"):
            raise ImportError(f"rpsls.{name} comes with the package rpsls, and only rpsls-client is installed")
        return getattr(import_module("rpsls.offline"), name)

    def __dir__():
        return sorted({*globals(), *__all__})
