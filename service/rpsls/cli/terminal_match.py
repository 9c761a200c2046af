"""A match as a conversation in the terminal."""

import textwrap

import click

from rpsls.cli.files import printable
from rpsls.client import Client, ClientError, Match, Seat
from rpsls.client.core.seat import Save
from rpsls.client.errors import insist
from rpsls.match.seats import OTHER, SEATS
from rpsls.match.seats import Seat as Letter
from rpsls.rules.document import decimal
from rpsls.text import counted

RESIGN = "/resign"

_REASONS = {
    "score": "",
    "timeout": ": time ran out",
    "resigned": " by resignation",
    "round-limit": " at the round limit",
    "expired": ": it did not start in time",
    "cancelled": ": it was cancelled",
    "walkover": " by walkover",
    "aborted": ": its host ended it",
}


def play(seat: Seat) -> None:
    if seat.match.status == "waiting":
        _await_opponent(seat)
    if seat.match.seats.b.joined:
        _introduce(seat.match, seat.side)
        _tell_round(seat.match, seat.side)
    if not seat.match.result:
        if not seat.side_name:
            _tell_moves(seat)
        _say(f"Type a move or its number, or {RESIGN}. A round is shown once both have moved. Ctrl-C keeps your seat.")
    while not seat.match.result:
        _take_turn(seat)
    _tell_result(seat.match, seat.side)


def offer_rematch(seat: Seat, save: Save) -> Seat | None:
    """The seat in the rematch, if the player wants one and can have it."""
    match = seat.match
    if not match.last_round or match.tournament:
        return None
    try:
        # After an offer that ended unaccepted, the next is a rematch of that offer.
        while (offer := seat.find_rematch()) and offer.result and not (offer.seats.a.joined and offer.seats.b.joined):
            seat = seat.rematch()
        offered = offer and offer.status == "waiting" and offer.offered_by != seat.side
        question = f"{_name(match, OTHER[seat.side], None)} offers a rematch. Accept?" if offered else "Rematch?"
        return seat.rematch(save=save) if click.confirm(printable(question)) else None
    except click.Abort:
        return None
    except ClientError as error:
        _say(f"There is no rematch. {error.detail}")
        return None


def tell_connection(connected: bool, _error: ClientError | None) -> None:
    click.echo("The server is back." if connected else "The server does not answer. Trying again...", err=True)


def watch(client: Client, match_id: str) -> None:
    last = None
    for match in client.watch(match_id):
        if not match.seats.b.joined and not last:
            _say("Waiting for a second player...")
        if match.seats.b.joined and not (last and last.seats.b.joined):
            _introduce(match, None)
        if match.last_round and match.last_round != (last and last.last_round):
            insist(client.verify_round(match), f"Round {match.last_round.round} does not follow from its commitments")
            _tell_round(match, None)
        last = match
    _tell_result(match, None)


def _await_opponent(seat: Seat) -> None:
    if seat.invite_link:
        _say("Send your friend this link, to open in a browser or with `rpsls play 'LINK'`:")
        _say(f"  {seat.invite_link}")
        _say(f"Anyone may watch at {seat.invite_link.partition('&invite=')[0]}")
    try:
        awaited = "your friend" if seat.invite else "your opponent to accept" if seat.match.rematch_of else "a stranger"
        _say(f"Waiting for {awaited}...")
        next(match for match in seat.watch() if match.status != "waiting")
    except KeyboardInterrupt:
        if seat.invite:
            raise
        # Otherwise whoever comes next would be seated opposite an empty chair.
        seat.resign()


def _take_turn(seat: Seat) -> None:
    match = seat.match
    if not seat.to_move and not seat.pending:
        _say(f"Round {match.round}: this seat has already moved, from somewhere else.")
        if next(now for now in seat.watch() if now.result or now.round > match.round).last_round != match.last_round:
            _tell_round(seat.match, seat.side)
        return
    if typed := seat.pending:
        _say(f"Round {match.round}: you chose {typed}.")
    else:
        if seat.side_name:
            _tell_moves(seat)
        left = ((match.deadline or match.server_time) - match.server_time).total_seconds()
        clock = f", {left:.0f} s" if left < 3600 else ""
        typed = click.prompt(f"Round {match.round}{clock}").strip()
    if typed == RESIGN:
        seat.resign()
        return
    # A move that is named by a number keeps its name.
    numbered = {str(number): move for number, move in enumerate(seat.moves, 1)} | {move: move for move in seat.moves}
    try:
        if seat.play(numbered.get(typed, typed)):
            _tell_round(seat.match, seat.side)
    except ClientError as error:
        if error.code not in ("unknown-move", "already-committed") or seat.pending:
            raise
        _say(error.detail)


def _tell_moves(seat: Seat) -> None:
    # A no-break space keeps each number on the line of its move.
    menu = "  ".join(f"{number}\xa0{move}" for number, move in enumerate(seat.moves, 1))
    role = f"You are {seat.side_name}:  " if seat.side_name else ""
    for line in textwrap.wrap(role + menu, 79, break_on_hyphens=False):
        _say(line.replace("\xa0", " "))


def _introduce(match: Match, own: Letter | None) -> None:
    first, second = _in_order(own)
    if match.first_to:
        length = f"first to {decimal(match.first_to)}"
    else:
        length = counted(match.rounds, "round") if match.rounds else f"best of {match.best_of}"
    _say(f"{_name(match, first, own)} against {_name(match, second, own)}, {length}.", bold=True)


def _tell_round(match: Match, own: Letter | None) -> None:
    if played := match.last_round:
        plays = ", ".join(f"{_name(match, seat, own)}: {played[seat].move}" for seat in _in_order(own))
        colour = None if played.outcome == "draw" or not own else "green" if played.outcome == own else "red"
        gain = "" if _counts_wins(match) or played.weight in (0, 1) else f", for {decimal(played.weight)}"
        _say(f"  {plays}. {played.text}{gain}. {_score(match, own)} (verified)", fg=colour)


def _tell_result(match: Match, own: Letter | None) -> None:
    assert match.result
    outcome, reason = match.result.outcome, match.result.reason
    if outcome == "a" or outcome == "b":
        verdict = f"{_name(match, outcome, own)} {'win' if outcome == own else 'wins'} the match"
    else:
        verdict = "The match is a draw" if outcome == "draw" else "The match is void"
    score = f" {_score(match, own)} after {counted(match.last_round.round, 'round')}." if match.last_round else ""
    _say(f"{verdict}{_REASONS.get(reason, f' ({reason})')}.{score}", bold=True)


def _in_order(own: Letter | None) -> tuple[Letter, Letter]:
    return (own, OTHER[own]) if own else SEATS


def _name(match: Match, seat: Letter, own: Letter | None) -> str:
    return "You" if seat == own else match.seats[seat].name or f"Player {seat.upper()}"


def _score(match: Match, own: Letter | None) -> str:
    """Whichever decides the match: the rounds that each has won, or their totals."""
    seats = [match.seats[seat] for seat in _in_order(own)]
    return "-".join(str(seat.score) if _counts_wins(match) else decimal(seat.total) for seat in seats)


def _counts_wins(match: Match) -> bool:
    return not (match.first_to or match.rounds)


def _say(text: str, fg: str | None = None, bold: bool | None = None) -> None:
    click.secho(printable(text), fg=fg, bold=bold)
