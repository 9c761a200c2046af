"""Reading the files that designers keep their rules in, and writing rules as files and pictures."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from rpsls.balance.budget import Budget
from rpsls.balance.multipliers import Multipliers, require_chart_of
from rpsls.formats.imported import Imported
from rpsls.formats.read import Options, read
from rpsls.formats.write import FILES, TextFormat, written
from rpsls.formats.write.picture import picture
from rpsls.formats.write.picture.ranking import ranking
from rpsls.rules.document import OutOf, RuleSet, RuleSetDraft
from rpsls.rules.game import Game, SymmetricGame
from rpsls.rules.review import AnyReview, review
from rpsls.services.design.analysis import EstimateRequest
from rpsls.services.rule_sets.library import Rules, RuleSets
from rpsls.services.runtime import costs
from rpsls.services.runtime.access import Caller
from rpsls.services.runtime.work import Encoded, Work

SVG = "image/svg+xml"

ExportFormat = Annotated[
    Literal[TextFormat, "svg"],
    Meta(description="Only svg takes one chart that is not valid. Two sides have no sentences or dot."),
]
Plain = Annotated[bool, Meta(description="In svg, leave out unbalanced moves, repair changes and optimal play.")]
Verbs = Annotated[bool, Meta(description="In csv and markdown, keep the verbs.")]


class ExportRequest(Rules, frozen=True, kw_only=True):
    """A rule set, and the format to write it in."""

    format: ExportFormat
    plain: Plain | None = None
    out_of: OutOf | None = None
    verbs: Verbs | None = None
    multipliers: Multipliers | None = None


class Exported(Struct, frozen=True):
    content: bytes
    media_type: str
    name: str | None
    suffix: str


class Files:
    def __init__(self, rule_sets: RuleSets, work: Work) -> None:
        self._rule_sets, self._work = rule_sets, work

    async def read(self, content: bytes, options: Options, caller: Caller) -> Encoded[Imported]:
        # Size says little of the work: a kilobyte of DOT groups or YAML aliases can hold the largest game.
        return await self._work.analyse(caller, costs.UNKNOWN, _read, content, options)

    async def write(self, request: ExportRequest, caller: Caller) -> Exported:
        found = await self._rule_sets.draft(request)
        rules = found.rule_set if isinstance(found, Game) else found
        # The rules go to the worker once, and not again inside the request.
        how = replace(request, rule_set=None)
        if request.format == "svg":
            plain = bool(request.plain) or (isinstance(found, SymmetricGame) and found.balanced)
            cost = costs.UNKNOWN if request.multipliers else costs.picture(rules, plain=plain)
            return await self._work.analyse(caller, cost, _draw, rules, plain, how)
        cost = costs.export(rules) * (2 if request.multipliers else 1)
        return await self._work.run(caller, cost, _write, rules, request.format, how)

    async def draw_estimate(self, request: EstimateRequest, plain: bool, caller: Caller) -> Exported:
        return await self._work.analyse(caller, costs.ESTIMATE, _draw_estimate, request, plain)


def _read(content: bytes, options: Options, budget: Budget) -> Encoded[Imported]:
    return Encoded(Imported.of(read(content, options), budget))


def _draw(rules: RuleSetDraft | RuleSet, plain: bool, how: ExportRequest, budget: Budget) -> Exported:
    svg = picture(_reviewed(rules, how), budget, plain=plain, out_of=how.out_of, multipliers=how.multipliers)
    return Exported(svg.encode(), SVG, rules.name, ".svg")


def _draw_estimate(request: EstimateRequest, plain: bool, budget: Budget) -> Exported:
    return Exported(ranking(request.estimated(budget), plain=plain).encode(), SVG, "estimate", ".svg")


def _write(rules: RuleSetDraft | RuleSet, to: TextFormat, how: ExportRequest) -> Exported:
    seen, file = _reviewed(rules, how), FILES[to]
    text = written(seen.game(), to, out_of=how.out_of, verbs=bool(how.verbs), multipliers=how.multipliers)
    return Exported(text.encode(), file.media_type, rules.name, file.suffixes[0])


def _reviewed(rules: RuleSetDraft | RuleSet, how: ExportRequest) -> AnyReview:
    seen = review(rules)
    if how.multipliers is not None:
        require_chart_of(seen, how.multipliers)
    return seen
