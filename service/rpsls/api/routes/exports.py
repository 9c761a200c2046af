"""A rule set as a file or a picture."""

import re
from typing import Annotated, Literal
from urllib.parse import quote

from msgspec import Meta

from rpsls.api.call import COMPUTING, FINDING_RULES, MAX_MOVES_IN_PLACE, Call, Rules
from rpsls.api.inputs import LARGE
from rpsls.api.replies import Content
from rpsls.api.routes.rules import RuleSetId
from rpsls.api.routing import route
from rpsls.balance.budget import Budget
from rpsls.formats.write import FILES, TextFormat
from rpsls.formats.write.picture import picture
from rpsls.rules.document import RuleSet, RuleSetDraft
from rpsls.rules.game import Game
from rpsls.rules.review import review
from rpsls.store.line import StoreUnavailable
from rpsls.store.rule_sets import UnknownRuleSet

SVG = "image/svg+xml"
# A repair costs far more than a review, so fewer moves are mended in place.
MAX_MOVES_MENDED_IN_PLACE = 15

ExportFormat = Annotated[Literal[TextFormat, "svg"], Meta(description="Only svg takes a rule set that is not valid.")]
Plain = Annotated[bool, Meta(description="In svg, leave unbalanced moves and repair changes unmarked.")]

_MEDIA_TYPES = [*(file.media_type for file in FILES.values()), SVG]


class ExportRequest(Rules, frozen=True, kw_only=True):
    """A rule set, and the format to write it in."""

    format: ExportFormat
    plain: Plain | None = None


@route(
    "POST",
    "/v1/export",
    max_body=LARGE,
    raises=FINDING_RULES,
    media_types=_MEDIA_TYPES,
    example={"rule_set_id": "rpsls", "format": "markdown"},
)
async def export_rules(body: ExportRequest, call: Call) -> Content:
    """Write a rule set as a file or a picture.

    Every format but svg can be imported again, as the same game.
    """
    return await _export(body, call)


@route(
    "GET",
    "/v1/rule-sets/{rule_set_id}/export",
    raises=[UnknownRuleSet, StoreUnavailable, *COMPUTING],
    media_types=_MEDIA_TYPES,
)
async def export_rule_set(rule_set_id: RuleSetId, format: ExportFormat, call: Call, plain: Plain = False) -> Content:  # noqa: A002
    """Write a preset or a stored rule set as a file or a picture."""
    return await _export(ExportRequest(rule_set_id=rule_set_id, format=format, plain=plain), call)


async def _export(request: ExportRequest, call: Call) -> Content:
    found = await call.draft(request)
    rules, size = (found.rule_set, len(found.names)) if isinstance(found, Game) else (found, found.size)
    if request.format == "svg":
        unmarked = bool(request.plain) or (isinstance(found, Game) and found.balanced)
        heavy = size > (MAX_MOVES_IN_PLACE if unmarked else MAX_MOVES_MENDED_IN_PLACE)
        body = await call.analyse(_drawn, rules, unmarked, heavy=heavy)
        return Content(body, SVG, headers=_headers(rules.name, ".svg"))
    file = FILES[request.format]
    body = await call.compute(_written, rules, request.format, heavy=size > MAX_MOVES_IN_PLACE)
    charset = "; charset=utf-8" if file.media_type.startswith("text/") else ""
    return Content(body, file.media_type + charset, headers=_headers(rules.name, file.suffixes[0]))


def _drawn(rules: RuleSetDraft | RuleSet, plain: bool, budget: Budget) -> bytes:
    return picture(review(rules), budget, plain=plain).encode()


def _written(rules: RuleSetDraft | RuleSet, to: TextFormat) -> bytes:
    return FILES[to].write(review(rules).game()).encode()


def _headers(name: str | None, suffix: str) -> dict[str, str]:
    """Only a name's letters and digits reach the file name, in any script where the client follows RFC 8187."""
    stem = "-".join(re.findall(r"\w+", name or "")).lower() or "rules"
    fallback = stem if stem.isascii() else "rules"
    return {
        "content-disposition": f"inline; filename=\"{fallback}{suffix}\"; filename*=UTF-8''{quote(stem)}{suffix}",
        "content-security-policy": "default-src 'none'",
        "x-content-type-options": "nosniff",
    }
