"""Reading a designer's file: `syntax` turns its bytes into plain parts, and `meaning` those into rules or results."""

from collections.abc import Mapping
from math import comb

from msgspec import Struct
from msgspec.structs import replace

from rpsls.balance.results import Tally, observed
from rpsls.formats.read.meaning import interpret
from rpsls.formats.read.meaning.rulebook import Rulebook
from rpsls.formats.read.options import Assumption, Choices, Format, Options, Unreadable
from rpsls.formats.read.syntax import MAX_BYTES, parse
from rpsls.rules.document import Pair, RuleDraft, RuleSetDraft, decimal
from rpsls.rules.findings import Findings
from rpsls.rules.review import AnyReview, Origins, Review, review_chart

__all__ = ["MAX_BYTES", "Options", "Reading", "read"]

# In the games that everyone knows, each move of these chains beats the next, and these rules are backwards.
_WELL_KNOWN = {"Scissors beats Rock": "rock scissors paper rock", "Fire beats Water": "grass water fire"}
_ADVICE_ON_RATES = {
    "missing-pair": '. Set unlisted to "tie" to take it as even',
    "contradiction": '. The two cells do not add up. Set scale to "multiplier" to take their difference',
}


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
    min_games: int | None = None
    multipliers: list[list[float]] | None = None


def read(data: bytes, options: Options = Options()) -> Reading:  # noqa: B008 (it is frozen)
    """Read a file. Mistakes in its rules are findings, and a refusal's `field` is the option that may settle it."""
    kind, book = interpret(parse(data, options), options)
    seen = _review(book)
    at = {move.name: position for position, move in enumerate(seen.rule_set.moves)}
    rates = {(at[a], at[b]): rate for (a, b), rate in book.rates.items() if a in at and b in at} or None
    assumed = list(book.assumed.values())
    return Reading(kind, _read_as(book), seen, assumed, book.choices, book.out_of, book.tally, rates, options.min_games)


def _read_as(book: Rulebook) -> str:
    """How the file was taken, with a rule that a designer will know at a glance to be right or backwards."""
    example = ""
    if said := min(book.statements, key=lambda said: said.tie, default=None):
        by = f" by {decimal(said.weight)}" if said.weight not in (None, 1) else ""
        example = f": for example, {said.first} {'ties with' if said.tie else 'beats'} {said.second}{by} ({said.place})"
    given = [option for option in ("direction", "scale", "columns", "codes", "key") if getattr(book.options, option)]
    unused = [f"The option {name} was not used: nothing here depends on it." for name in given if name not in book.used]
    return " ".join([f"Read as {book.how}{example}.", *dict.fromkeys(book.notes), *unused])


def _review(book: Rulebook) -> AnyReview:
    if book.tally:
        seen = observed(book.tally)
        return replace(seen, findings=Findings([*book.findings.in_order(), *seen.findings]).in_order())
    wins, ties = [s for s in book.statements if not s.tie], [s for s in book.statements if s.tie]
    if "direction" in book.used and not book.options.direction:
        _doubt_direction({(said.first, said.second) for said in wins}, book)
    draft = RuleSetDraft(
        name=book.name,
        credit=book.credit,
        moves=book.moves.drafts,
        rules=[RuleDraft(said.first, said.second, said.verb, said.weight) for said in wins],
        ties=[[said.first, said.second] for said in ties],
        unlisted=book.options.unlisted or book.unlisted,
    )
    places = {"moves": book.moves.places, "rules": [s.place for s in wins], "ties": [s.place for s in ties]}
    seen = review_chart(draft, Origins(places, book.findings.in_order()))
    if not book.rates:
        if sum(finding.count for finding in seen.findings if finding.code == "missing-pair") > len(book.statements):
            book.notes.append('Most pairs are not mentioned: set unlisted to "tie" if they are even.')
        return _unless_nonsense(seen, book)
    advised = [replace(f, message=f.message + _ADVICE_ON_RATES.get(f.code, "") * bool(f.moves)) for f in seen.findings]
    return replace(seen, findings=advised)


def _doubt_direction(wins: set[tuple[str, str]], book: Rulebook) -> None:
    for backwards, chain in _WELL_KNOWN.items():
        names = [book.moves.find(word) or word for word in chain.split()]
        if all(pair in wins and pair[::-1] not in wins for pair in zip(names[1:], names, strict=False)):
            message = f'Read this way, {backwards}. If that is backwards, set direction to "loses-to"'
            book.findings.warning("doubtful-direction", message, dict.fromkeys(names))


def _unless_nonsense(seen: Review, book: Rulebook) -> Review:
    """A few mistakes are findings. A reading that is mostly mistakes has taken the file for what it is not."""
    pairs, said = comb(len(seen.rule_set.moves), 2), len(book.statements)
    for code, most, mistake, option in (
        ("unknown-move", max(said / 2, 10), "names are not among its moves", "format"),
        ("duplicate-move", max(pairs**0.5, 10), "moves are listed twice", "columns"),
        ("contradiction", max(pairs / 2, 10), "pairs contradict themselves", "codes"),
        ("missing-pair", max(pairs * 0.8, 300) if said else pairs, "pairs are not decided", "unlisted"),
    ):
        found = [finding for finding in seen.findings if finding.code == code]
        if (count := sum(finding.count for finding in found)) > most:
            detail = f"Read as {book.how}, {count:,} {mistake}. The first: {found[0].message}. Set {option} to go on."
            raise Unreadable(detail, option, book.choices)
    return seen
