"""`rpsls conform`."""

import shutil
import signal
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import click

from rpsls.cli.files import Refusal, printable

_COLOURS = {"pass": "green", "fail": "red", "skip": "yellow"}


@click.command(options_metavar="[OPTIONS] --")
@click.argument("command", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Also test weights, races and games of two sides.")
@click.option("--only", metavar="NAME", multiple=True, help="Run this scenario, and no others. May be repeated.")
@click.option("--skip", metavar="NAME", multiple=True, help="Leave this scenario out. May be repeated.")
@click.option("--list", "listing", is_flag=True, help="Print the scenarios, and run nothing.")
@click.option("--junit", "report", type=click.File("wb", lazy=False), help="Write the results here as JUnit XML.")
@click.option(
    "--timeout", type=click.FloatRange(0, min_open=True), default=60, help="Seconds for each run. Default: 60."
)
@click.option("--jobs", type=click.IntRange(1), default=4, help="Scenarios that run at once. Default: 4.")
def conform(
    command: tuple[str, ...],
    everything: bool,
    only: tuple[str, ...],
    skip: tuple[str, ...],
    listing: bool,
    report: IO[bytes] | None,
    timeout: float,
    jobs: int,
) -> None:
    """Test a client, in any language, against a real server that also fails and lies.

    COMMAND is run once for each match. It reads a line of JSON with `server`, `moves` and one of `create`, `join`
    and `seat`. It plays the moves, and resigns if they run out. Its last line is the match's result as JSON, or
    {"cheated": "why"} if it caught the server lying. The exit status is 1 if any scenario fails.
    """
    from rpsls.conformance import run
    from rpsls.conformance.junit import junit
    from rpsls.conformance.scenarios import SCENARIOS
    from rpsls.conformance.service import CannotServe, Service

    if unknown := [name for name in only + skip if name not in SCENARIOS]:
        raise click.UsageError(f'There is no scenario "{unknown[0]}". See them with --all --list')
    wanted = only or [name for name, scenario in SCENARIOS.items() if everything or not scenario.optional]
    chosen = [scenario for name, scenario in SCENARIOS.items() if name in wanted and name not in skip]
    width = max(map(len, SCENARIOS))
    if listing:
        click.echo("\n".join(f"{scenario.name:{width}}  {scenario.about}" for scenario in chosen))
        return
    if not command or not chosen:
        raise click.UsageError("No scenario is left to run" if command else "Give your client's command, after --")
    if not shutil.which(command[0]):
        raise Refusal(f"{command[0]} is not a program that can be run")

    # The server and the clients are then stopped on the way out, as they are after Ctrl-C.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    marks = []
    try:
        with (
            TemporaryDirectory(prefix="rpsls-conform-") as folder,
            Service(Path(folder)) as service,
            closing(run.conform(command, chosen, service, timeout, jobs)) as running,
        ):
            for mark in running:
                status = click.style(mark.status.upper(), fg=_COLOURS[mark.status])
                click.echo(f"{status}  {mark.scenario:{width}}  {printable(mark.reason)}".rstrip())
                marks.append(mark)
    except (CannotServe, OSError) as error:
        raise Refusal(str(error)) from None
    counts = Counter(mark.status for mark in marks)
    click.echo(f"{counts['pass']} passed, {counts['fail']} failed, {counts['skip']} skipped")
    if report:
        report.write(junit(marks))
    sys.exit(1 if counts["fail"] else 0)
