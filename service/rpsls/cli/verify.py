"""`rpsls verify`: the verdict on a match or a tournament, with an exit status that can guard a payout."""

import click

from rpsls.cli import printout
from rpsls.cli.files import Command, json_flag, print_json


@click.command(cls=Command)
@click.argument("transcript", metavar="FILE|URL")
@click.option("--keys", metavar="FILE|URL", help="Require a signature by one of these keys: a JWKS, or a server's URL.")
@json_flag
def verify(transcript: str, keys: str | None, as_json: bool) -> None:
    """Recheck a match's commitments, rounds, result and receipt, or a whole tournament.

    FILE is a transcript, or - for standard input. URL is a match's or a tournament's, and without --keys its own
    server's keys are used. Exits with 0 if all is consistent, 1 if it is not, and 2 if it cannot be read.
    """
    from rpsls.cli.audit import audit

    verdict, summary = audit(transcript, keys)
    if as_json:
        print_json(verdict)
    else:
        click.echo(printout.verdict(verdict, summary))
    raise SystemExit(0 if verdict.valid else 1)
