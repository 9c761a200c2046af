"""The flags that bear on a repair, a gate or an estimate."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import wraps
from typing import Any

import click

from rpsls.rules.document import MAX_WEIGHT

_SHARE = r"\s*(.+?)\s*=\s*(\d+(?:\.\d*)?|\.\d+)%?\s*(?:,|$)"

out_of_flag = click.option(
    "--out-of", type=float, metavar="TOTAL", help="What a pair's two scores add up to, where the file does not say."
)
seed_flag = click.option("--seed", type=int, help="Chooses the plausible charts that an estimate draws. Default: 0.")


def mix(_: click.Context, __: click.Parameter, text: str | None) -> dict[str, float] | None:
    if text is None:
        return None
    shares = re.findall(_SHARE, text)
    if not shares or re.sub(_SHARE, "", text) or len(dict(shares)) < len(shares):
        raise click.BadParameter("give each move once, with its share, such as Rush=50,Wall=30,Trick=20")
    return {name: float(share) for name, share in shares}


def _band(_: click.Context, __: click.Parameter, text: str | None) -> list[float] | None:
    if text is None:
        return None
    ends = re.fullmatch(r"(\d+(?:\.\d+)?)%? ?[-–] ?(\d+(?:\.\d+)?)%?", text.strip())
    if not ends or not float(ends[1]) <= 50 <= float(ends[2]) <= 100:
        raise click.BadParameter("give two percentages, one on each side of 50, such as 45-55")
    return [float(Decimal(end) / 100) for end in ends.groups()]


def band_flags(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets those that were given as one argument, `gate`."""

    @click.option("--win-rate", metavar="LOW-HIGH", callback=_band, help="The band for every move, such as 45-55.")
    @click.option("--matchup", metavar="LOW-HIGH", callback=_band, help="The band for every pair, such as 35-65.")
    @wraps(command)
    def gathered(*arguments: Any, **others: Any) -> None:
        gate = {name: band for name in ("win_rate", "matchup") if (band := others.pop(name))}
        command(*arguments, gate=gate, **others)

    return gathered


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
    @click.option(
        "--max-margin",
        type=click.FloatRange(0, MAX_WEIGHT),
        metavar="MARGIN",
        help="No pair ends more lopsided: 8-2 is a margin of 6. Default: the largest margin before the repair.",
    )
    @click.option("--target", metavar="MOVE=SHARE,...", callback=mix, help="The mix that the repair makes optimal.")
    @click.option("--handicap", is_flag=True, help="Repair with one buff or nerf for each move.")
    @click.option("--margins", is_flag=True, help="Repair the margins of a chart of multipliers, with any values.")
    @wraps(command)
    def gathered(*arguments: Any, keep: tuple[tuple[str, str], ...], no_reversals: bool, **others: Any) -> None:
        methods = [method for method in ("handicap", "margins") if others.pop(method)]
        if len(methods) > 1:
            raise click.UsageError("Give --handicap or --margins, not both")
        limits = {
            "keep": keep or None,
            "reversals": False if no_reversals else None,
            "method": next(iter(methods), None),
        }
        limits |= {name: others.pop(name) for name in ("max_change", "max_margin", "target")}
        command(*arguments, repair={name: v for name, v in limits.items() if v is not None} or None, **others)

    return gathered
