"""Clocks that are wrong, for processes that the tests start."""

from pathlib import Path

from tests.processes import Machine

FAKETIME = next(
    (path for depth in ("lib*", "lib/*") for path in Path("/usr").glob(f"{depth}/faketime/libfaketime.so.1")), None
)


class Clocks:
    """libfaketime sets each machine's time of day. Its monotonic clock stays true."""

    def __init__(self, folder):
        self._folder, self._files = folder, {}

    def skewed(self, machine, seconds):
        file = self._folder / f"clock-{len(self._files)}"
        # Naming libc puts its malloc ahead of Redis's jemalloc, which reads the clock before libfaketime is ready.
        faking = f"LD_PRELOAD={FAKETIME} libc.so.6", f"FAKETIME_TIMESTAMP_FILE={file}", "FAKETIME_CACHE_DURATION=1"
        machine = Machine(machine.address, (*machine.enter, "env", *faking, "FAKETIME_DONT_FAKE_MONOTONIC=1"))
        self._files[machine] = file
        self.set(machine, seconds)
        return machine

    def set(self, machine, seconds):
        """Its clock is this far ahead of the true one, within a second."""
        (new := self._folder / "clock-new").write_text(f"{seconds:+}")
        new.replace(self._files[machine])
