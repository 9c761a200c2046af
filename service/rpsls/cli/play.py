"""`rpsls play`."""

import sys
from collections.abc import Mapping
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
@click.option("--rounds", type=int, help="Play exactly this many rounds, in place of --best-of.")
@click.option("--first-to", type=float, help="Race to this total of the rounds' weights, in place of --best-of.")
@click.option("--sides", type=click.Choice(["alternate", "fixed"]), help="In a game of two sides. Default: alternate.")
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
    it joins. Given a seat's link, which has a token, it plays that seat. Given any other link or an id, it watches.
    """
    from rpsls.cli import terminal_match
    from rpsls.cli.seat_file import SeatFile
    from rpsls.client import Client

    if (match or resume) and any(value is not None for value in terms.values()):
        raise click.UsageError("The opponent, rules and terms are chosen by whoever opens the match")

    def connect(url: str) -> Client:
        # The key is for the server that the user named, and a link may lead anywhere.
        key = api_key if url.rstrip("/") == server.rstrip("/") else None
        return Client(url, api_key=key, on_connection=terminal_match.tell_connection)

    url, link = _parts(match) if match and "://" in match else (server, {"match": match, "invite": invite})
    match_id, invite, token = link.get("match"), link.get("invite"), link.get("token")
    if match_id and not (resume or invite or token):
        terminal_match.watch(connect(url), match_id)
        return
    terms |= _rules(terms.pop("rules"))
    with SeatFile.reopen(Path(match) if match else None) if resume else SeatFile.new() as file:
        if resume:
            saved = file.read()
            seat = connect(saved["server"]).resume(saved, save=file.write)
        elif match_id and token:
            seat = connect(url).seat(match_id, token, save=file.write)
        elif match_id and invite:
            seat = connect(url).join(match_id, invite, name=name, save=file.write)
        else:
            seat = connect(url).create(name=name, save=file.write, **terms)
        terminal_match.play(seat)
        # A script's input has no answer to a question that it did not expect.
        while sys.stdin.isatty() and (rematch := terminal_match.offer_rematch(seat, file.write)):
            seat = rematch
            terminal_match.play(seat)


def _parts(link: str) -> tuple[str, Mapping[str, str | None]]:
    """The server, and the fields after the #."""
    server, _, fragment = link.partition("#")
    fields = dict(parse_qsl(fragment))
    if "match" not in fields:
        raise click.UsageError("A link ends in #match=ID&invite=INVITE or #match=ID&token=TOKEN, and needs quotes")
    return server, fields


def _rules(argument: str | None) -> dict[str, object]:
    from rpsls.client.core.checks import is_hash

    if argument is None or argument in presets.NAMES or is_hash(argument):
        return {"rule_set_id": argument}
    return {"rule_set": read_aloud(argument, {}).review.game().rule_set}
