"""`rpsls check`: a verdict, with an exit status that can guard a build."""

from typing import Any, get_args

import click

from rpsls import offline
from rpsls.balance.gate import Requirement
from rpsls.balance.scores import Band
from rpsls.cli import printout
from rpsls.cli.files import Command, json_flag, print_json, printable, reading_flags, refusal, source
from rpsls.cli.limits import band_flags, limit_flags, mix, out_of_flag, seed_flag
from rpsls.problems import Problem


@click.command(cls=Command)
@click.argument("files", metavar="FILE|PRESET...", nargs=-1, required=True)
@json_flag
@click.option(
    "--require",
    type=click.Choice(get_args(Requirement)),
    help="What a game must be to pass. Default: balanced; with a band, valid; for results, as --win-rate 45-55.",
)
@band_flags
@click.option("--against", metavar="MOVE=SHARE,...", callback=mix, help="Rank the moves against this field.")
@click.option("--side", help="With --against, the side whose moves to rank. Default: the first.")
@out_of_flag
@limit_flags
@seed_flag
@reading_flags
def check(
    files: tuple[str, ...], as_json: bool, require: Requirement | None, gate: dict[str, Any], **options: Any
) -> None:
    """Say whether a game is balanced, and how to mend it.

    Exits with 0 if every file passes, 1 if one does not, and 2 if one cannot be read. FILE may be - for standard input.
    """
    asked, several = gate | ({"require": require} if require else {}), len(files) > 1
    band = Band(*gate["win_rate"]) if "win_rate" in gate and require != "balanced" else None
    status, replies = 0, {}
    for file in files:
        try:
            checked = replies[file] = offline.check(source(file), gate=asked, **options)
        except Problem as problem:
            if not several:
                raise
            refusal(click.get_current_context(), problem, file).show()
            status = 2
            continue
        passed = bool(checked.report.gate and checked.report.gate.passed)
        status = max(status, int(not passed))
        # With no flag the headline is the verdict, but for results, whose headline is their estimate.
        verdict = [printout.judged(checked.report.gate)] if asked or checked.sampled or not checked.report.gate else []
        title = [click.style(f"== {printable(file)}", bold=True)] if several else []
        if not as_json:
            # A repair of observed rates is shown only where it was asked for, or there is something to mend.
            limited = bool(options["repair"] or (gate and not passed))
            text = "\n\n".join([*title, printout.checked(checked, band, limited=limited), *verdict])
            click.echo(text + "\n" * several)
        elif not passed and verdict:
            click.echo("\n".join(title + verdict), err=True)
    if as_json:
        print_json(replies if several else replies[files[0]])
    raise SystemExit(status)
