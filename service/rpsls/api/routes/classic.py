"""The small unversioned API that many existing front ends speak. It takes whatever loose clients send."""

from secrets import choice
from typing import Annotated, Literal
from urllib.parse import parse_qsl

from msgspec import Meta, Struct, json

from rpsls.api.inputs import decode_body
from rpsls.api.routing import route
from rpsls.rules.game import Outcome
from rpsls.rules.presets import preset
from rpsls.text import matching

Results = Literal["win", "lose", "tie"]
_RESULTS: dict[Outcome, Results] = {"a": "win", "b": "lose", "draw": "tie"}


class Choice(Struct, frozen=True):
    id: int
    name: str


class PlayRequest(Struct, frozen=True):
    """The id of the player's choice. Other fields are ignored."""

    player: Annotated[int, Meta(ge=1, le=5)] | Annotated[str, matching(" *[1-5] *", "an id from 1 to 5")]


class PlayResult(Struct, frozen=True):
    """How the round went for the player."""

    results: Results
    player: int
    computer: int


CHOICES = [Choice(number, name.lower()) for number, name in enumerate(preset("rpsls").names, 1)]

_decoder = json.Decoder(PlayRequest)


def _json_or_form(body: bytes) -> object:
    # These clients label their bodies wrongly, so the body itself is the guide.
    form = dict(parse_qsl(body.decode("latin-1"))) if b"{" not in body else None
    return decode_body(_decoder, json.encode(form) if form else body)


@route("GET", "/choices", sample=lambda: CHOICES)
async def list_choices() -> list[Choice]:
    """List the five moves of Rock Paper Scissors Lizard Spock."""
    return CHOICES


@route("GET", "/choice", sample=lambda: CHOICES[4])
async def random_choice() -> Choice:
    """Pick one of them at random."""
    return choice(CHOICES)


@route("POST", "/play", decode=_json_or_form, example={"player": 1}, sample=lambda: PlayResult("win", 1, 3))
async def play(body: PlayRequest) -> PlayResult:
    """Play one round against a random move.

    The body may be JSON or a form, under any content type.
    """
    player, computer = CHOICES[int(body.player) - 1], choice(CHOICES)
    outcome = preset("rpsls").resolve(player.name, computer.name).outcome
    return PlayResult(_RESULTS[outcome], player.id, computer.id)
