"""Seeded random runs have a short size, and a long one for `THOROUGH=1 deploy/dev test --all`."""

import os


def size(usual, *, thorough):
    return thorough if os.environ.get("THOROUGH") else usual
