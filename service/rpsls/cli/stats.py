"""`rpsls stats`."""

from typing import TYPE_CHECKING

import click

from rpsls.cli.files import Command, json_flag, print_json, printable, read_aloud
from rpsls.cli.printout import aligned
from rpsls.rules import presets
from rpsls.rules.names import label
from rpsls.text import abridged, counted, listed, percent

if TYPE_CHECKING:
    from rpsls.match.stats import MoveStats, Stats


@click.command(cls=Command)
@click.argument("rules", metavar="[FILE|PRESET|ID]", default=presets.DEFAULT)
@click.option("--days", type=int, help="How many UTC days to sum, from 1 to 90. Default: 7.")
@click.option("--host-key", envvar="RPSLS_HOST_KEY", show_envvar=True, required=True, help="The host's secret.")
@click.option("--server", metavar="URL", envvar="RPSLS_SERVER", show_envvar=True, default="http://127.0.0.1:8000")
@click.option("--api-key", envvar="RPSLS_API_KEY", show_envvar=True, help="For a server that needs one.")
@json_flag
def stats(rules: str, days: int | None, host_key: str, server: str, api_key: str | None, as_json: bool) -> None:
    """Show how a host's players play a game, beside optimal play.

    The moves that are most over-picked or under-picked come first.
    """
    from rpsls.client import Client
    from rpsls.client.core.checks import is_hash

    rule_set_id = rules if rules in presets.NAMES or is_hash(rules) else read_aloud(rules, {}).review.game().id
    with Client(server, api_key=api_key) as client:
        found = client.host(host_key).stats(rule_set_id=rule_set_id, days=days)
    if as_json:
        print_json(found)
    else:
        click.echo("\n".join(_lines(found)))


def _lines(found: "Stats") -> list[str]:
    period = "today" if found.days == 1 else f"in the last {found.days} days"
    if not found.matches:
        return [f"No match of this host on these rules has finished {period}."]
    endings = listed([f"{count:,} {printable(reason)}" for reason, count in found.endings.items()])
    matches = f"{found.matches:,} {'match' if found.matches == 1 else 'matches'}"
    lines = [f"{matches} and {counted(found.rounds, 'round')} {period}. Endings: {endings}."]
    if found.rounds:
        moves = sorted(found.moves, key=lambda move: -round(abs(_excess(move) or 0), 9))
        headings = ["Move", "Picks", "Pick rate", "Optimal play", "Difference", "Win rate"]
        lines += ["", *aligned(headings, list(map(_row, moves)), numbers=True)]
    if found.best_replies:
        lines += ["", printable(f"Best against these picks: {abridged(found.best_replies, 'other move')}.")]
    return lines


def _row(move: "MoveStats") -> list[str]:
    excess = _excess(move)
    difference = "-" if excess is None else f"{100 * excess:+z.1f}"
    rates = percent(move.pick_rate), percent(move.optimal_share), difference, percent(move.win_rate)
    return [printable(label(move.side, move.name)), f"{move.picks:,}", *rates]


def _excess(move: "MoveStats") -> float | None:
    return None if move.pick_rate is None or move.optimal_share is None else move.pick_rate - move.optimal_share
