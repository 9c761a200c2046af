"""The three-player game."""

from typing import Annotated

from litestar import Router, post
from litestar.params import JSONBody
from msgspec import Meta, Struct

from rpsls.rules.chairs import MIN_CHAIRS, ChairsResolution, WrongChairCount, resolve_chairs
from rpsls.rules.names import UnknownMove

Chair = Annotated[int, Meta(description="A chair's number, from 1.")]


class ChairsRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """The chair that each of three players picks, and the size of the table."""

    a: Chair
    b: Chair
    c: Chair
    chairs: Annotated[int, Meta(description="3n+2, such as 5, 8 or 11. The default is 5.")] | None = None


@post(
    "/v1/resolve/chairs",
    status_code=200,
    problems=[WrongChairCount, UnknownMove],
    example={"chairs": 5, "a": 1, "b": 2, "c": 4},
    sample=lambda: resolve_chairs(5, 1, 2, 4),
)
async def resolve_chairs_round(data: JSONBody[ChairsRequest]) -> ChairsResolution:
    """Decide one round of chairs, a game for three.

    At a round table of 3n+2 chairs, the winner has neither or both of the others within n places. It is a draw if two
    pick the same chair, or if all three are within n places of each other.
    """
    return resolve_chairs(MIN_CHAIRS if data.chairs is None else data.chairs, data.a, data.b, data.c)


router = Router("/", tags=["chairs"], route_handlers=[resolve_chairs_round])
