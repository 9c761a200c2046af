"""How long an analysis may run."""

from collections.abc import Callable
from math import inf


class OutOfTime(Exception):
    """The budget is spent."""


class Budget:
    """Some seconds on the given clock, counted from now."""

    def __init__(self, seconds: float, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._deadline = clock() + seconds

    def check(self) -> float:
        """The seconds that are left. Raises `OutOfTime` if there are none."""
        left = self._deadline - self._clock()
        if left <= 0:
            raise OutOfTime
        return left

    def share(self, part: float, most: float = inf) -> "Budget":
        """A part of what is left, so that one hard analysis does not starve the next. `most` is in seconds."""
        return Budget(min(part * (self._deadline - self._clock()), most), self._clock)


UNLIMITED = Budget(inf, lambda: 0)
