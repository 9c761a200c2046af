"""`rpsls resolve`."""

import click

from rpsls import offline
from rpsls.cli.files import Command, json_flag, print_json, read_aloud, reading_flags
from rpsls.rules import presets
from rpsls.rules.document import decimal


@click.command(cls=Command)
@click.argument("a")
@click.argument("b")
@click.option("--rules", metavar="FILE|PRESET", default=presets.DEFAULT, show_default=True, help="The game.")
@json_flag
@reading_flags
def resolve(a: str, b: str, rules: str, as_json: bool, **options: str | None) -> None:
    """Say who wins when move A meets move B.

    In a game with two sides, A is a move of the first.
    """
    resolution = offline.resolve(a, b, read_aloud(rules, options))
    if as_json:
        print_json(resolution)
    else:
        click.echo(resolution.text + ("" if resolution.weight in (0, 1) else f" by {decimal(resolution.weight)}"))
