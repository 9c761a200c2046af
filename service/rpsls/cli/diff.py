"""`rpsls diff`: what changed between two versions of a game."""

from typing import Any

import click

from rpsls import offline
from rpsls.cli import printout
from rpsls.cli.files import Command, json_flag, print_json, read_aloud, reading_flags, refusal
from rpsls.problems import Problem


@click.command(cls=Command)
@click.argument("old")
@click.argument("new")
@json_flag
@reading_flags
def diff(old: str, new: str, as_json: bool, **options: Any) -> None:
    """List the moves, pairs and shares of optimal play that differ, largest change first.

    OLD and NEW are files or presets. One may be - for standard input.
    """
    readings = []
    for file in old, new:
        try:
            readings.append(reading := read_aloud(file, options))
            if not reading.rates:
                reading.review.game()
        except Problem as problem:
            raise refusal(click.get_current_context(), problem, file) from None
    comparison = offline.diff(*readings)
    if as_json:
        print_json(comparison)
    else:
        click.echo(printout.compared(comparison, readings[0].out_of or readings[1].out_of))
