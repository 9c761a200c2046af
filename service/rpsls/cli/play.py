"""`rpsls play`."""

from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import click

from rpsls.cli.files import Command, read_aloud
from rpsls.rules import presets


@click.command(cls=Command)
@click.argument("match", metavar="[LINK|ID", required=False)
@click.argument("invite", metavar="[INVITE]]", required=False)
@click.option("--bot", "opponent", type=click.Choice(["optimal", "adaptive"]), help="Play a bot.")
@click.option("--pool", metavar="NAME", help="Play a stranger who asks for the same pool, rules and terms.")
@click.option("--resume", is_flag=True, help="Go on with the match that you left last, or with a saved seat's file.")
@click.option("--name", help="Your name, which everybody sees.")
@click.option("--rules", metavar="FILE|PRESET|ID", help=f"The game. Default: {presets.DEFAULT}.")
@click.option("--best-of", type=int, help="Odd. Default: 3.")
@click.option("--turn-seconds", type=int, help="The time for each move. Default: 60.")
@click.option("--start-seconds", type=int, help="The time to join, and again for the first move. Default: a day.")
@click.option("--server", metavar="URL", envvar="RPSLS_SERVER", show_envvar=True, default="http://127.0.0.1:8000")
@click.option("--api-key", envvar="RPSLS_API_KEY", show_envvar=True, help="For a server that needs one.")
def play(
    match: str | None,
    invite: str | None,
    resume: bool,
    name: str | None,
    server: str,
    api_key: str | None,
    **terms: Any,
) -> None:
    """Play a match in the terminal.

    With no argument, this opens a match and prints a link for a friend. Given an invite link, or an id and an invite,
    it joins. Given a link or an id with no invite, it watches.
    """
    from rpsls.cli import table
    from rpsls.cli.seat_file import SeatFile
    from rpsls.client import Client

    if (match or resume) and any(value is not None for value in terms.values()):
        raise click.UsageError("The opponent, rules and terms are chosen by whoever opens the match")

    def connect(url: str) -> Client:
        # The key is for the server that the user named, and a link may lead anywhere.
        return Client(url, api_key=api_key if url.rstrip("/") == server.rstrip("/") else None)

    if resume:
        with SeatFile.reopen(Path(match) if match else None) as file:
            saved = file.read()
            table.play(connect(saved["server"]).resume(saved, save=file.write))
    elif match:
        url, match, invite = _parts(match) if "://" in match else (server, match, invite)
        if not invite:
            table.watch(connect(url), match)
            return
        with SeatFile.new() as file:
            table.play(connect(url).join(match, invite, name=name, save=file.write))
    else:
        terms |= _rules(terms.pop("rules"))
        with SeatFile.new() as file:
            table.play(connect(server).create(name=name, save=file.write, **terms))


def _parts(link: str) -> tuple[str, str, str | None]:
    """The server, the match and the invite."""
    server, _, fragment = link.partition("#")
    fields = dict(parse_qsl(fragment))
    if "match" not in fields:
        raise click.UsageError("A link ends in #match=ID&invite=INVITE, and needs quotes in a shell")
    return server, fields["match"], fields.get("invite")


def _rules(argument: str | None) -> dict[str, object]:
    from rpsls.client.checks import is_hash

    if argument is None or argument in presets.NAMES or is_hash(argument):
        return {"rule_set_id": argument}
    return {"rule_set": read_aloud(argument, {}).review.game().rule_set}
