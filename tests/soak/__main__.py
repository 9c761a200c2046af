"""`python -m tests.soak --help`. It prints its report as JSON, and exits with 1 if a rule was broken."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

import click
import uvloop

from tests.clocks import FAKETIME
from tests.soak.deployment import FAULTS, TOPOLOGIES
from tests.soak.network import ISOLATE, Loopback, Network, why_no_namespaces
from tests.soak.run import Plan, soak


@click.command(context_settings={"show_default": True})
@click.option("--topology", type=click.Choice(TOPOLOGIES), default=Plan.topology)
@click.option("--matches", default=Plan.matches, help="It goes on past this many until each fault has struck.")
@click.option("--seed", default=Plan.seed, help="Chooses the faults and the players' habits.")
@click.option("--rate", default=float(Plan.rate), help="Parties of players that arrive each second.")
@click.option("--calm-seconds", default=float(Plan.calm_seconds), help="The time between faults.")
@click.option("--fault", "faults", type=click.Choice(FAULTS), multiple=True, help="Only these. Default: all.")
@click.option("--folder", type=Path, help="For the logs, and the histories that break a rule. Default: a new one.")
@click.option("--isolated", is_flag=True, hidden=True)
def main(folder, isolated, faults, **plan):
    """Play matches over three servers while faults strike, and check what the clients were told."""
    left_out = {} if FAKETIME else {"skewed clocks": "libfaketime not found"}
    if not isolated:
        # Other work that starves the servers of CPU is a fault for which no time is given back.
        with suppress(PermissionError):
            os.nice(-15)
        if not (obstacle := why_no_namespaces()):
            os.execvp(ISOLATE[0], [*ISOLATE, sys.executable, "-m", "tests.soak", *sys.argv[1:], "--isolated"])
        left_out["partitions, and slow and stalled links"] = f"no network namespaces: {obstacle}"
    folder = (folder or Path(mkdtemp(prefix="soak-"))).resolve()
    folder.mkdir(parents=True, exist_ok=True)

    async def run():
        return await soak(Plan(**plan, faults=faults or None), folder, Network() if isolated else Loopback())

    report = uvloop.run(run())
    print(json.dumps(report | {"left out": left_out, "folder": str(folder)}, indent=2))
    sys.exit(bool(report["broken"]))


main()
