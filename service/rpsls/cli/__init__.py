"""The `rpsls` command. Each subcommand imports what it needs when it runs, so that all of them start quickly."""

import click

from rpsls.cli.check import check
from rpsls.cli.conform import conform
from rpsls.cli.convert import convert, draw, generate
from rpsls.cli.diff import diff
from rpsls.cli.play import play
from rpsls.cli.resolve import resolve
from rpsls.cli.serve import serve
from rpsls.cli.stats import stats
from rpsls.cli.verify import verify


@click.group(commands=[check, conform, convert, diff, draw, generate, play, resolve, stats, verify, serve])
@click.version_option(package_name="rpsls")
def main() -> None:
    """Rock Paper Scissors Lizard Spock, and any game like it."""
