"""`rpsls check`: a verdict, with an exit status that can guard a build."""

import re
from typing import Any, get_args

import click

from rpsls import offline
from rpsls.balance.gate import Band, Gate, Requirement
from rpsls.cli import printout
from rpsls.cli.files import Command, json_flag, print_json, printable, reading_flags, refusal, source
from rpsls.cli.limits import limit_flags, out_of_flag, seed_flag
from rpsls.problems import Problem


def _band(_: click.Context, __: click.Parameter, text: str | None) -> Band | None:
    if text is None:
        return None
    ends = re.fullmatch(r"(\d+(?:\.\d+)?)%? ?[-–] ?(\d+(?:\.\d+)?)%?", text.strip())
    if not ends or not float(ends[1]) <= 50 <= float(ends[2]) <= 100:
        raise click.BadParameter("give two percentages, one on each side of 50, such as 45-55")
    return Band(float(ends[1]), float(ends[2]))


@click.command(cls=Command)
@click.argument("files", metavar="FILE|PRESET...", nargs=-1, required=True)
@json_flag
@click.option(
    "--require",
    type=click.Choice(get_args(Requirement)),
    help="What a game must be to pass. Default: balanced, or with --win-rate, valid.",
)
@click.option("--win-rate", metavar="LOW-HIGH", callback=_band, help="Every move must be within this, such as 45-55.")
@out_of_flag
@limit_flags
@seed_flag
@reading_flags
def check(
    files: tuple[str, ...], as_json: bool, require: Requirement | None, win_rate: Band | None, **options: Any
) -> None:
    """Say whether a game is balanced, and how to mend it.

    Exits with 0 if every file passes, 1 if one does not, and 2 if one cannot be read. FILE may be - for standard input.
    """
    gate, several = Gate(require, win_rate), len(files) > 1
    status, replies = 0, {}
    for file in files:
        try:
            checked = replies[file] = offline.check(source(file), **options)
            failures = gate.failures(checked.report, checked.estimate)
        except Problem as problem:
            if not several:
                raise
            refusal(click.get_current_context(), problem, file).show()
            status = 2
            continue
        status = max(status, int(bool(failures)))
        # With no flag the headline is the verdict, but for results, whose headline is their estimate.
        explained = require or win_rate or (checked.estimate and checked.estimate.games is not None)
        verdict = [printout.judged(gate, failures)] if explained else []
        title = [click.style(f"== {printable(file)}", bold=True)] if several else []
        if not as_json:
            text = "\n\n".join([*title, printout.checked(checked, limited=bool(options["repair"])), *verdict])
            click.echo(text + "\n" * several)
        elif failures and verdict:
            click.echo("\n".join(title + verdict), err=True)
    if as_json:
        print_json(replies if several else replies[files[0]])
    raise SystemExit(status)
