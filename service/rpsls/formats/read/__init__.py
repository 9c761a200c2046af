"""Reading a designer's file, in three steps.

`syntax` turns bytes into plain parts. `propose` finds the readings that fit them, each a full set of options, and
`apply` turns one into a game. A reading is taken unasked only if no other fits as well, and it leaves nothing unused
that could change the verdict.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice

from msgspec import Struct, ValidationError, convert
from msgspec.structs import asdict, replace

from rpsls.balance.results import Tally
from rpsls.formats.read.apply import game_of
from rpsls.formats.read.apply.cells import codes_of
from rpsls.formats.read.apply.matchups import Unused
from rpsls.formats.read.apply.scales import is_numeric
from rpsls.formats.read.options import (
    Ambiguous,
    Assumption,
    Choices,
    Format,
    NotRead,
    Offer,
    Options,
    quoted,
    some,
    spelled,
)
from rpsls.formats.read.propose import Proposal, find_sets, propose
from rpsls.formats.read.propose.columns import ask_of_columns
from rpsls.formats.read.propose.direction import depends_on_direction, doubt_direction
from rpsls.formats.read.propose.guess import Guess, ask
from rpsls.formats.read.propose.meaning import ASK_SIDES
from rpsls.formats.read.propose.sets import MAX_SETS, labelled
from rpsls.formats.read.shapes import Chart, Lists, Pairs, Source
from rpsls.formats.read.syntax import MAX_BYTES, parse
from rpsls.formats.read.syntax.parts import MAX_COLUMNS
from rpsls.problems import Problem
from rpsls.rules.document import Pair
from rpsls.rules.findings import Finding, Findings
from rpsls.rules.names import fold
from rpsls.rules.review import AnyReview
from rpsls.text import MAX_NAME, abridged

__all__ = ["MAX_BYTES", "Options", "Reading", "read"]

_MAX_OFFERS = 12  # For each rule set.
# Each offer is a whole reading, so a long log gets fewer.
_ROWS_TRIED = 800_000


class Reading(Struct, frozen=True):
    """A file's rules, and how they were taken. Games that were played give a `tally`, and bare win rates `rates`."""

    format: Format
    read_as: str
    review: AnyReview
    assumed: list[Assumption] = []
    choices: Choices = {}
    out_of: float | None = None
    tally: Tally | None = None
    rates: Mapping[Pair, float] | None = None
    multipliers: list[list[float]] | None = None  # Attacker by defender, for a valid chart of them.
    min_games: int | None = None
    offer: Offer | None = None  # This reading, as a question would put it.


def read(data: bytes, options: Options = Options()) -> Reading:  # noqa: B008 (it is frozen)
    """Read a file. Mistakes in its rules are findings, and a refusal's `field` is the option that may settle it."""
    found = find_sets(parse(data, options), options)
    sets, is_unnamed = labelled(found), [name for name, _ in found] == [""]
    wanted = [name for name in sets if not options.set or is_unnamed or fold(name) == fold(options.set)]
    if len(wanted) != 1:
        cause = f"no rule set {quoted(options.set)}" if options.set else f"{len(sets)} rule sets"
        sources = ((name, source) for name, source in sets.items() if isinstance(source, Source))
        readings = [each for name, source in sources for each in _offered(source, options, ask("set", [name], ""))]
        raise _question(f"The file holds {cause}: {some(sets, 'or', MAX_SETS)}.", "set", {"set": [*sets]}, readings)
    if isinstance(source := sets[wanted[0]], Problem):
        raise source
    if len(sets) > 1:
        source = replace(source, notes=[f"This is the set {quoted(wanted[0])}.", *source.notes])
    choices = ({"set": [*sets]} if len(sets) > 1 else {}) | _choices(source)
    try:
        proposal = propose(source, options)
        choices |= {"codes": _printable(proposal.written)[:MAX_NAME]} if any(proposal.written) else {}
        result = _taken(source, options, proposal)
    except NotRead as refusal:
        raise type(refusal)(refusal.detail, refusal.field, choices) from None
    if isinstance(result, Guess):
        raise _question(result.message, result.option, choices, _offered(source, options, result))
    return replace(result, choices=choices)


def _question(detail: str, option: str, choices: Choices, readings: list[Reading]) -> Ambiguous:
    return Ambiguous(detail, option, choices, [reading.offer for reading in readings if reading.offer])


def _offered(source: Source, given: Options, question: Guess) -> list[Reading]:
    """The whole readings that answer a question, and any that follow from it. Those with mistakes come last."""

    def answers(options: Options, question: Guess, asked: frozenset[str]) -> Iterator[Reading | None]:
        for answered in (replace(options, **way) for way in question.ways[:_MAX_OFFERS]):
            try:
                result = _taken(source, answered, propose(source, answered))
                convert(asdict(answered), Options)  # A heading may be too long or too odd to send.
            except (Problem, ValidationError):
                result = None
            yield result if isinstance(result, Reading) else None
            if isinstance(result, Guess) and result.message not in asked:
                yield from answers(answered, result, asked | {result.message})

    rows = max(map(len, source.shape.columns.values())) if isinstance(source.shape, Pairs) else len(source.moves) ** 2
    tries = islice(answers(given, question, frozenset([question.message])), _ROWS_TRIED // max(rows, 10_000))
    readings = islice(filter(None, tries), _MAX_OFFERS)
    distinct: list[Reading] = []
    for reading in sorted(readings, key=lambda reading: not reading.review.valid):
        if not any((reading.review, reading.tally) == (other.review, other.tally) for other in distinct):
            distinct.append(reading)
    return distinct


def _taken(source: Source, given: Options, proposal: Proposal) -> Reading | Guess:
    """The proposed reading, or the question that stands in its way."""
    if proposal.question:
        return proposal.question
    options = proposal.options
    game = game_of(source, proposal.matchups, options)
    is_by_convention = any(guess.option == "direction" for guess in proposal.guesses) and not game.tally
    if is_by_convention and (doubt := doubt_direction(game.review.rule_set)):
        return doubt
    # What the caller's own options leave out is left out on purpose.
    unused = [each for each in game.unused if each.option == "unread" or getattr(given, each.option) is None]
    lines = [each for each in unused if each.option == "unread"]
    if other := next((each for each in unused if each.option != "unread"), None):
        if other.option == "unlisted":
            return ask("unlisted", ["tie"], f"{other.message}. Spell them alike, or keep both.")
        sides = ASK_SIDES._replace(message=f"{other.message}. {ASK_SIDES.message}")
        return sides if other.option == "sides" else ask_of_columns(other, options)
    if lines and game.review.valid and not options.unread:
        place = f" ({lines[0].place})" if lines[0].place else ""
        return ask("unread", ["skip"], f"{lines[0].message}{place}. Reword it, or leave it out.")
    findings = Findings([*game.review.findings, *(_unread(line, options) for line in lines)]).in_order()
    # What the file says of itself needs no option.
    settled = {name for name, v in asdict(source.says).items() if v is not None and getattr(given, name) is None}
    whole = {name: spelled(v) for name, v in asdict(options).items() if v is not None and name not in settled}
    assumed = [Assumption(g.option, whole[g.option], g.message) for g in proposal.guesses if g.message]
    if not game.tally and not options.unlisted and any(finding.code == "missing-pair" for finding in findings):
        assumed.append(Assumption("unlisted", "error", "A pair that is left out is taken to be a mistake, not a tie."))
    if lines and not options.unread:
        assumed.append(Assumption("unread", "error", "A line that was not read is taken to be a mistake."))
    opening = f"Read as {game.how}: for example, {game.example}." if game.example else f"Read as {game.how}."
    which = f" {quoted(given.set)}" if given.set else ""
    tied = ", with a tie for each pair that is left out" if options.unlisted == "tie" else ""
    skipped = f", without what was not read ({abridged([line.place or 'a list' for line in lines], 'other', 3)})"
    return Reading(
        source.format,
        " ".join([opening, *dict.fromkeys(game.notes), *_idle_options(source, given, proposal)]),
        replace(game.review, findings=findings) if lines else game.review,
        assumed,
        out_of=game.review.rule_set.out_of,
        tally=game.tally,
        rates=game.rates,
        multipliers=game.multipliers,
        min_games=options.min_games,
        offer=Offer(whole, f"Read{which} as {game.how}{tied}{skipped if lines else ''}.", game.example),
    )


def _unread(line: Unused, options: Options) -> Finding:
    return Finding("unread-line", "warning" if options.unread == "skip" else "error", line.message, (), line.place)


def _idle_options(source: Source, given: Options, proposal: Proposal) -> list[str]:
    found, shape = proposal.matchups, source.shape
    matters: dict[str, Callable[[], bool]] = {
        "direction": lambda: depends_on_direction(found),
        "scale": lambda: found.is_rows or given.scale == "record" or is_numeric(found.cells),
        "columns": lambda: isinstance(shape, Pairs | Lists),
        "codes": lambda: any(fold(text).removesuffix(".0") in codes_of(given) for text in proposal.written),
        "key": lambda: isinstance(shape, Lists) and "" not in shape.entries,
    }
    idle = (name for name, does_matter in matters.items() if getattr(given, name) and not does_matter())
    return [f"The option {name} was not used: nothing here depends on it." for name in idle]


def _choices(source: Source) -> Choices:
    match source.shape:
        case Pairs(columns=columns):
            return {"columns": _printable([*columns])}
        case Chart(corner=corner, opponents=opponents):
            return {"columns": _printable([corner, *opponents.values()])}
        case Lists(entries=entries) if "" not in entries:
            return {"key": _printable([*entries])}
    return {}


def _printable(texts: Sequence[str]) -> list[str]:
    return [text for text in texts if 0 < len(text) <= 4 * MAX_NAME and text.isprintable()][:MAX_COLUMNS]
