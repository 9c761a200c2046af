"""What is wrong with a rule set or a transcript, gathered so that it can all be told at once."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct

# Past this, more findings of one code tell a reader nothing new.
MAX_RUN = 100

Severity = Literal["error", "warning"]

CODES = """
    commitment-mismatch contradiction dead-move dominated-move duplicate-move duplicate-side
    even-move-count even-target idle-move invalid-rule-set invalid-terms margin-out-of-range missing-pair not-signed
    one-sided-rule pairing-mismatch payoffs-shape receipt-mismatch receipt-unchecked repeated-key repeated-rule
    result-mismatch round-mismatch rule-set-mismatch rules-and-sides self-win similar-names standings-mismatch
    too-few-moves unbalanced-move unequal-damage unequal-records unknown-move unplayed-pairs unread-line
    unreadable-cell weighted-rule-set
""".split()  # noqa: SIM905


class Finding(Struct, frozen=True):
    """One mistake or doubt. A run of one code is cut after 100, and one more finding counts the rest."""

    code: Annotated[str, Meta(description="The examples are all that are known so far.", examples=CODES)]
    severity: Severity
    message: str
    moves: tuple[str, ...] = ()
    location: Annotated[str, Meta(description="A path in the document, or a line or cell of a file.")] | None = None
    count: Annotated[int, Meta(description="How many findings this one stands for.")] = 1


class Findings:
    """Findings as they are gathered."""

    def __init__(self, earlier: Iterable[Finding] = ()) -> None:
        self._kept: list[Finding] = []
        self._counts: Counter[tuple[str, Severity]] = Counter()
        for finding in earlier:
            self.add(finding)

    def error(self, code: str, message: str, moves: Iterable[str] = (), location: str | None = None) -> None:
        self.add(Finding(code, "error", message, tuple(moves), location))

    def warning(self, code: str, message: str, moves: Iterable[str] = (), location: str | None = None) -> None:
        self.add(Finding(code, "warning", message, tuple(moves), location))

    def add(self, finding: Finding) -> None:
        self._counts[finding.code, finding.severity] += finding.count
        if self._counts[finding.code, finding.severity] <= MAX_RUN:
            self._kept.append(finding)

    def has_room(self, code: str) -> bool:
        """Whether another error of this code would be shown, and so is worth a costly message."""
        return self._counts[code, "error"] < MAX_RUN

    def in_order(self) -> list[Finding]:
        """Errors first, each code together, and each code in the order found."""
        cut = [
            Finding(code, severity, f"{count - MAX_RUN:,} more like this, {count:,} in all", count=count - MAX_RUN)
            for (code, severity), count in self._counts.items()
            if count > MAX_RUN
        ]
        kinds = list(self._counts)
        return sorted(self._kept + cut, key=lambda f: (f.severity != "error", kinds.index((f.code, f.severity))))
