"""`rpsls check`: a verdict, with an exit status that can guard a build."""

import click

from rpsls import offline
from rpsls.cli import printout
from rpsls.cli.files import Command, json_flag, print_json, reading_flags, source


@click.command(cls=Command)
@click.argument("rules", metavar="FILE|PRESET")
@json_flag
@reading_flags
def check(rules: str, as_json: bool, **options: str | None) -> None:
    """Say whether a game is balanced, and how to mend it.

    Exits with 0 if it is balanced, 1 if it is not, and 2 if the file cannot be read. FILE may be - for standard input.
    """
    checked = offline.check(source(rules), **options)
    if as_json:
        print_json(checked)
    else:
        click.echo(printout.checked(checked))
    raise SystemExit(0 if checked.report.balanced else 1)
