"""`rpsls diff`: what changed between two versions of a game."""

from collections.abc import Sequence
from typing import Any

import click

from rpsls import offline
from rpsls.balance.estimate import reconciled
from rpsls.balance.results import PERCENT
from rpsls.cli import printout
from rpsls.cli.files import Command, json_flag, print_json, read_aloud, reading_flags, refusal
from rpsls.formats.read import Reading
from rpsls.problems import Problem
from rpsls.text import abridged


@click.command(cls=Command)
@click.argument("old")
@click.argument("new", required=False)
@click.option("--old-set", metavar="SET", help="The set or sheet of OLD to read.")
@click.option("--new-set", metavar="SET", help="The set or sheet of NEW to read.")
@json_flag
@reading_flags
def diff(old: str, new: str | None, old_set: str | None, new_set: str | None, as_json: bool, **options: Any) -> None:
    """List the moves, pairs and shares of optimal play that differ, largest change first.

    OLD and NEW are files or presets. One may be - for standard input. For two versions in one file, give OLD alone,
    with --old-set and --new-set. Of results, only what differs by more than chance is listed as changed.
    """
    if new is None and not (old_set and new_set):
        raise click.UsageError("Give a second file, or both --old-set and --new-set")
    if old == (new or old) == "-":
        raise click.UsageError("Standard input can hold only one of the two versions")
    readings = []
    for file, name in (old, old_set), (new or old, new_set):
        try:
            readings.append(reading := read_aloud(file, options | ({"set": name} if name else {})))
            if not reading.rates:
                reading.review.game()
        except Problem as problem:
            raise refusal(click.get_current_context(), problem, file) from None
        for note in _notes(reading):
            click.echo(note, err=True)
    comparison = offline.diff(*readings)
    if as_json:
        print_json(comparison)
    else:
        sampled = any(reading.tally for reading in readings)
        out_of = PERCENT if sampled else readings[0].out_of or readings[1].out_of
        click.echo(printout.compared(comparison, out_of, sampled=sampled))


def _notes(reading: Reading) -> Sequence[str]:
    """What the comparison assumes of a file, or leaves out."""
    if reading.tally and (unplayed := [f"{a} against {b}" for a, b in reading.tally.unplayed()]):
        return [f"Never met, and not compared: {abridged(unplayed, 'other pair', 3)}."]
    if reading.rates and not reading.review.valid:
        return reconciled([move.name for move in reading.review.rule_set.moves], reading.rates)[1]
    return []
