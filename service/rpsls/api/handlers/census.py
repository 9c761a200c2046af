"""Counting and listing the balanced games of a size."""

from typing import Annotated

from litestar import Router, get
from litestar.di import NamedDependency
from litestar.params import FromQuery, PathParameter
from msgspec import Meta

from rpsls.api.handlers.problems import COMPUTING
from rpsls.api.http.request import Request
from rpsls.design.census import MAX_COUNTED, MAX_LISTED, lettered
from rpsls.rules.document import MIN_MOVES, circle
from rpsls.services.design.census import Catalogue, Census
from rpsls.services.design.paging import DEFAULT_LIMIT, Digits, Limit, Page, page
from rpsls.services.runtime.work import Encoded

Size = Annotated[int, PathParameter(), Meta(ge=MIN_MOVES, description="The number of moves.", examples=[7])]


@get("/v1/design/census/{size:str}", problems=COMPUTING, sample=lambda: Census.of(7))
async def get_census(
    size: Annotated[Size, Meta(le=MAX_COUNTED)], request: Request, catalogue: NamedDependency[Catalogue]
) -> Census:
    """Count the balanced games of a size."""
    return await catalogue.census(size, request.caller)


@get(
    "/v1/design/census/{size:str}/games",
    problems=COMPUTING,
    sample=lambda: page(1, range(1), lambda _: lettered(circle(3))),
)
async def list_census_games(
    size: Annotated[Size, Meta(le=MAX_LISTED)],
    request: Request,
    catalogue: NamedDependency[Catalogue],
    offset: FromQuery[Digits] = "0",
    limit: FromQuery[Limit] = DEFAULT_LIMIT,
) -> Encoded[Page]:
    """List one example of each different balanced game of a size.

    The moves are named A, B, C and so on. The cyclic game comes first.
    """
    return await catalogue.games(size, int(offset), limit, request.caller)


router = Router("/", tags=["census"], route_handlers=[get_census, list_census_games])
