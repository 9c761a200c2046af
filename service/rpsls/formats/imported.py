"""What a designer is told of a file, by the service and by the command line alike."""

from typing import Annotated, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from rpsls.balance.budget import Budget, OutOfTime
from rpsls.balance.estimate import Estimate, estimate, estimate_chart
from rpsls.balance.gate import Gate
from rpsls.balance.limits import Limits
from rpsls.balance.multipliers import Multipliers
from rpsls.balance.report import Report, report
from rpsls.formats.read import Reading
from rpsls.formats.read.options import Assumption, Choices, Format


class Imported(Struct, frozen=True):
    """How a file was read, and the report on its rules."""

    format: Format
    read_as: Annotated[str, Meta(description="How the file was taken, with one of its rules. Check that it is right.")]
    assumed: list[Assumption]
    choices: Choices
    out_of: Annotated[float | None, Meta(description="What a pair's two scores add up to.")]
    multipliers: Multipliers | None
    report: Report
    estimate: Annotated[Estimate | None, Meta(description="For results, or a chart of win rates.")]

    @property
    def sampled(self) -> Estimate | None:
        """The estimate, if the file holds games that were played."""
        return self.estimate if self.estimate and self.estimate.games is not None else None

    @classmethod
    def of(
        cls,
        reading: Reading,
        budget: Budget,
        limits: Limits | None = None,
        seed: int | None = None,
        gate: Gate | None = None,
    ) -> Self:
        # Of results, the estimate says more than the report, so it is left most of the time.
        exact = report(
            reading.review,
            budget.share(0.3 if reading.tally else 1),
            out_of=reading.out_of,
            limits=limits,
            multipliers=reading.multipliers,
            gate=gate,
        )
        try:
            estimated = estimate_of(reading, budget, seed)
        except OutOfTime:
            estimated, exact = None, replace(exact, skipped=[*exact.skipped, "estimate"])
        if reading.tally:
            # With no estimate there are no intervals, and the observed rates alone show nothing.
            judged = (gate or Gate()).judge(exact, reading.out_of, estimated) if estimated or not exact.valid else None
            exact = replace(exact, gate=judged)
        return cls(
            format=reading.format,
            read_as=reading.read_as,
            assumed=reading.assumed,
            choices=reading.choices,
            out_of=reading.out_of,
            multipliers=reading.multipliers,
            report=exact,
            estimate=estimated,
        )


def estimate_of(reading: Reading, budget: Budget, seed: int | None = None) -> Estimate | None:
    """None for a file of rules. Raises `OutOfTime` if the budget is spent."""
    if reading.tally and reading.tally.sides and reading.tally.unplayed():
        return None  # The report has the error.
    if reading.tally:
        return estimate(reading.tally, budget, min_games=reading.min_games, seed=seed)
    if reading.rates:
        return estimate_chart([move.name for move in reading.review.rule_set.moves], reading.rates, budget)
    return None
