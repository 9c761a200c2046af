"""A rule set as a file or a picture."""

import re
from typing import Annotated
from urllib.parse import quote

from litestar import Router, get, post
from litestar.di import NamedDependency
from litestar.params import FromQuery, JSONBody, QueryParameter

from rpsls.api.handlers.balance import SOME_RESULTS
from rpsls.api.handlers.problems import COMPUTING, FINDING_RULES
from rpsls.api.handlers.rule_sets import RuleSetId
from rpsls.api.http.bodies import LARGE
from rpsls.api.http.request import Request
from rpsls.api.http.responses import Response
from rpsls.balance.gate import InvalidGate
from rpsls.balance.multipliers import InvalidMultipliers
from rpsls.balance.results import NoGames
from rpsls.balance.scores import MarginOutOfRange
from rpsls.formats.write import FILES
from rpsls.rules.document import OutOf
from rpsls.rules.game import TwoSidedRuleSet
from rpsls.rules.review import InvalidRuleSet, TooManyMoves
from rpsls.services.design.analysis import EstimateRequest
from rpsls.services.design.files import SVG, Exported, ExportFormat, ExportRequest, Files, Plain, Verbs
from rpsls.services.rule_sets.library import UnknownRuleSet
from rpsls.store.errors import StoreUnavailable

_MEDIA_TYPES = [*(file.media_type for file in FILES.values()), SVG]


@post(
    "/v1/export",
    status_code=200,
    request_max_body_size=LARGE,
    problems=[*FINDING_RULES, MarginOutOfRange, InvalidMultipliers, TwoSidedRuleSet],
    media_types=_MEDIA_TYPES,
    example={"rule_set_id": "rpsls", "format": "markdown"},
)
async def export_rules(
    data: JSONBody[ExportRequest], request: Request, files: NamedDependency[Files]
) -> Response[bytes]:
    """Write a rule set as a file or a picture.

    Every format but svg can be imported again, as the same game.
    """
    return _download(await files.write(data, request.caller))


@get(
    "/v1/rule-sets/{rule_set_id:str}/export",
    problems=[UnknownRuleSet, MarginOutOfRange, TwoSidedRuleSet, StoreUnavailable, *COMPUTING],
    media_types=_MEDIA_TYPES,
)
async def export_rule_set(
    rule_set_id: RuleSetId,
    to: Annotated[ExportFormat, QueryParameter(name="format")],
    request: Request,
    files: NamedDependency[Files],
    plain: FromQuery[Plain] = False,
    out_of: FromQuery[OutOf | None] = None,
    verbs: FromQuery[Verbs] = False,
) -> Response[bytes]:
    """Write a preset or a stored rule set as a file or a picture."""
    asked = ExportRequest(rule_set_id=rule_set_id, format=to, plain=plain, out_of=out_of, verbs=verbs)
    return _download(await files.write(asked, request.caller))


@post(
    "/v1/estimate/picture",
    status_code=200,
    request_max_body_size=LARGE,
    problems=[NoGames, TooManyMoves, InvalidRuleSet, InvalidGate, *COMPUTING],
    media_types=[SVG],
    example=SOME_RESULTS,
)
async def draw_estimate(
    data: JSONBody[EstimateRequest], request: Request, files: NamedDependency[Files], plain: FromQuery[Plain] = False
) -> Response[bytes]:
    """Draw the estimate from some results: each move's win rate and share of optimal play, with their intervals."""
    return _download(await files.draw_estimate(data, plain, request.caller))


def _download(file: Exported) -> Response[bytes]:
    """Only a name's letters and digits reach the file name, in any script where the client follows RFC 8187."""
    stem = "-".join(re.findall(r"\w+", file.name or "")).lower() or "rules"
    fallback = stem if stem.isascii() else "rules"
    names = f"filename=\"{fallback}{file.suffix}\"; filename*=UTF-8''{quote(stem)}{file.suffix}"
    headers = {
        "content-disposition": f"inline; {names}",
        "content-security-policy": "default-src 'none'",
        "x-content-type-options": "nosniff",
    }
    return Response(file.content, media_type=file.media_type, headers=headers)


router = Router("/", tags=["exports"], route_handlers=[export_rules, export_rule_set, draw_estimate])
