"""What a designer is told of a file, by the service and by the command line alike."""

from typing import Annotated

from msgspec import Meta, Struct

from rpsls.balance.budget import Budget
from rpsls.balance.report import Report, report
from rpsls.formats.read import Reading
from rpsls.formats.read.options import Format


class Imported(Struct, frozen=True):
    """How a file was read, and the report on its rules."""

    format: Format
    read_as: Annotated[str, Meta(description="How the file was taken, with one of its rules. Check that it is right.")]
    report: Report

    @classmethod
    def of(cls, reading: Reading, budget: Budget) -> "Imported":
        return cls(reading.format, reading.read_as, report(reading.review, budget))
