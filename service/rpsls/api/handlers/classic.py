"""The small unversioned API that many existing front ends speak. It takes whatever loose clients send."""

from secrets import choice
from typing import Annotated, Literal
from urllib.parse import parse_qsl

from litestar import Router, get, post
from litestar.params import JSONBody
from msgspec import Meta, Struct, json

from rpsls.api.http.decoding import decode_json
from rpsls.api.http.request import Request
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


CHOICES = [Choice(number, name.lower()) for number, name in enumerate(preset("rpsls").rosters[0].names, 1)]


class _LooseRequest(Request):
    async def json(self) -> PlayRequest:
        # These clients label their bodies wrongly, so the body itself is the guide.
        body = await self.body()
        form = dict(parse_qsl(body.decode("latin-1"))) if b"{" not in body else None
        return decode_json(PlayRequest, json.encode(form) if form else body)


@get("/choices", sample=lambda: CHOICES)
async def list_choices() -> list[Choice]:
    """List the five moves of Rock Paper Scissors Lizard Spock."""
    return CHOICES


@get("/choice", sample=lambda: CHOICES[4])
async def random_choice() -> Choice:
    """Pick one of them at random."""
    return choice(CHOICES)


@post(
    "/play", status_code=200, request_class=_LooseRequest, example={"player": 1}, sample=lambda: PlayResult("win", 1, 3)
)
async def play(data: JSONBody[PlayRequest]) -> PlayResult:
    """Play one round against a random move.

    The body may be JSON or a form, under any content type.
    """
    player, computer = CHOICES[int(data.player) - 1], choice(CHOICES)
    outcome = preset("rpsls").resolve(player.name, computer.name).outcome
    return PlayResult(_RESULTS[outcome], player.id, computer.id)


router = Router("/", tags=["classic"], route_handlers=[list_choices, random_choice, play])
