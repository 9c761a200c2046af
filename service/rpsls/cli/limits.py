"""The flags that bear on a repair or an estimate."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from rpsls.rules.document import MAX_WEIGHT

_SHARE = r"\s*(.+?)\s*=\s*(\d+(?:\.\d*)?|\.\d+)%?\s*(?:,|$)"

out_of_flag = click.option(
    "--out-of", type=float, metavar="TOTAL", help="What a pair's two scores add up to, where the file does not say."
)
seed_flag = click.option("--seed", type=int, help="Chooses the plausible charts that an estimate draws. Default: 0.")


def _target(_: click.Context, __: click.Parameter, text: str | None) -> dict[str, float] | None:
    if text is None:
        return None
    shares = re.findall(_SHARE, text)
    if not shares or re.sub(_SHARE, "", text) or len(dict(shares)) < len(shares):
        raise click.BadParameter("give each move once, with its share, such as Rush=50,Wall=30,Trick=20")
    return {name: float(share) for name, share in shares}


def limit_flags(command: Callable[..., None]) -> Callable[..., None]:
    """A flag for each limit on a repair. The command gets those that were given as one argument, `repair`."""

    @click.option("--keep", nargs=2, multiple=True, metavar="A B", help="A pair that the repair leaves as it is.")
    @click.option(
        "--no-reversals", is_flag=True, help="The repair makes no winner the loser, though it may make a tie."
    )
    @click.option(
        "--max-change",
        type=click.FloatRange(0, 2 * MAX_WEIGHT),
        metavar="MARGIN",
        help="The most by which the repair moves one margin.",
    )
    @click.option("--target", metavar="MOVE=SHARE,...", callback=_target, help="The mix that the repair makes optimal.")
    @wraps(command)
    def gathered(*arguments: Any, keep: tuple[tuple[str, str], ...], no_reversals: bool, **others: Any) -> None:
        limits = {"keep": keep or None, "reversals": False if no_reversals else None}
        limits |= {name: others.pop(name) for name in ("max_change", "target")}
        command(*arguments, repair={name: v for name, v in limits.items() if v is not None} or None, **others)

    return gathered
