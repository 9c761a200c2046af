"""What `rpsls` and its commands do with no server. What only one function needs is imported inside it."""

from collections.abc import Iterable, Mapping, Sequence
from secrets import randbits
from time import monotonic
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args

import msgspec
from msgspec import ValidationError
from msgspec.structs import replace

from rpsls.balance import estimate as estimates
from rpsls.balance import repair as repairs
from rpsls.balance.budget import Budget, OutOfTime
from rpsls.balance.comparison import Comparison, Shares, compare, compare_games
from rpsls.balance.estimate import Estimate, MinGames, Seed
from rpsls.balance.limits import Limits
from rpsls.balance.results import ResultDraft, SideNames, tally
from rpsls.formats.imported import Imported, estimate_of
from rpsls.formats.read import Reading
from rpsls.formats.write import TextFormat, written
from rpsls.offline.documents import decoded
from rpsls.offline.sources import File, Rules, contents, load
from rpsls.problems import Malformed, Problem
from rpsls.rules import presets
from rpsls.rules.document import OutOf, RuleSet
from rpsls.rules.game import Resolution, SymmetricGame
from rpsls.rules.names import fold
from rpsls.text import MAX_NAME, Name, listed

if TYPE_CHECKING:
    from rpsls.match.verification import Verdict

Construction = Literal["cyclic", "paley", "random", "product"]
Option = str | int | None
T = TypeVar("T")

# The largest game's analysis takes a small part of this, so only a freak case is cut short.
SECONDS = 60.0


class NoRepair(Problem):
    """No repair keeps within the limits, or none was found in time."""

    status = 422
    code = "no-repair"


def check(
    rules: Rules,
    *,
    out_of: float | None = None,
    repair: Mapping[str, Any] | None = None,
    seed: int | None = None,
    **options: Option,
) -> Imported:
    """Report on a rule set, however wrong it is. `repair` limits the repair, and `options` say how to read a file."""
    limits, seed = _typed(repair, Limits | None, "repair"), _typed(seed, Seed | None, "seed")
    return Imported.of(_scored(load(rules, options), out_of), _budget(), limits, seed)


def estimate(
    results: Iterable[Mapping[str, Any]],
    *,
    min_games: int | None = None,
    seed: int | None = None,
    sides: Sequence[str] | None = None,
) -> Estimate:
    """How each move stands, from results such as `{"a": "Rush", "b": "Wall", "wins": 12, "losses": 8}`."""
    played = tally(_typed(list(results), list[ResultDraft], "results"), _typed(sides, SideNames | None, "sides"))
    min_games, seed = _typed(min_games, MinGames | None, "min_games"), _typed(seed, Seed | None, "seed")
    return estimates.estimate(played, _budget(), min_games=min_games, seed=seed)


def diff(old: Rules, new: Rules, **options: Option) -> Comparison:
    """What changed between two versions of a game. Of results: the pairs that met, and the estimate's shares."""
    readings = [load(rules, options) for rules in (old, new)]
    if len(totals := {reading.out_of for reading in readings if reading.out_of}) > 1:
        raise Malformed(f"One game has scores out of {min(totals):g} and the other out of {max(totals):g}")
    if any(reading.review.rule_set.sides for reading in readings):
        return compare_games(readings[0].review.game(), readings[1].review.game(), _budget())
    (first, before), (second, after) = map(_version, readings)
    found = compare(first.names, first.margins, second.names, second.margins, _budget(), before=before, after=after)
    unplayed = {frozenset(map(fold, pair)) for each in readings if each.tally for pair in each.tally.unplayed()}
    pairs = [pair for pair in found.differences.pairs if {fold(pair.a), fold(pair.b)} not in unplayed]
    return replace(found, differences=replace(found.differences, pairs=pairs))


def resolve(a: str, b: str, rules: Rules = presets.DEFAULT, **options: Option) -> Resolution:
    """Who wins when `a` meets `b`. In a game with two sides, `a` plays the first."""
    return load(rules, options).review.game().resolve(a, b)


def convert(
    rules: Rules,
    to: TextFormat = "json",
    *,
    repair: Mapping[str, Any] | bool = False,
    out_of: float | None = None,
    verbs: bool = False,
    **options: Option,
) -> str:
    """A valid rule set as the text of a file. With `repair`, True or its limits, any rule set once it is mended."""
    to, reading = _chosen(to, TextFormat, "to"), _scored(load(rules, options), out_of)
    if repair is False:
        return written(reading.review.game(), to, out_of=out_of, verbs=verbs)
    limits = _typed({} if repair is True else repair, Limits, "repair")
    try:
        mended = repairs.repair(
            reading.review.symmetric("A repair", "repair"), _budget(), out_of=reading.out_of, limits=limits
        )
    except OutOfTime:
        raise NoRepair(f"No repair was found in {SECONDS:g} seconds") from None
    if mended.rule_set is None:
        raise NoRepair(f"No repair is possible. {mended.reason}")
    return written(SymmetricGame(mended.rule_set), to, out_of=reading.out_of, verbs=verbs)


def draw(
    rules: Rules | Estimate,
    *,
    plain: bool = False,
    out_of: float | None = None,
    seed: int | None = None,
    **options: Option,
) -> str:
    """A rule set, valid or not, or an estimate from results, as SVG. `plain` leaves moves and changes unmarked."""
    from rpsls.formats.write.picture import picture
    from rpsls.formats.write.picture.ranking import ranking

    if isinstance(rules, Estimate):
        return ranking(rules, plain=plain)
    reading = _scored(load(rules, options), out_of)
    if reading.tally:
        # The picture of an estimate has no place for errors, so it would hide that rows were left out.
        reading.review.game()
    if reading.tally and (found := estimate_of(reading, _budget(), _typed(seed, Seed | None, "seed"))):
        return ranking(found, plain=plain)
    return picture(reading.review, _budget(), plain=plain, out_of=reading.out_of)


def generate(
    parts: Sequence[str], /, construction: Construction = "cyclic", *, seed: int | None = None, name: str | None = None
) -> RuleSet:
    """A balanced game with these moves, or the product of these two rule sets. A `seed` fixes a random game."""
    from rpsls.design import constructions

    if isinstance(parts, str):
        raise Malformed("Give the moves as a list of names", "moves")
    try:
        name = msgspec.convert(name, Name | None)
    except ValidationError:
        raise Malformed(f"A game's name is one line of 1 to {MAX_NAME} characters", "name") from None
    if seed is not None and construction != "random":
        raise Malformed("Only the random construction takes a seed", "seed")
    match _chosen(construction, Construction, "construction"):
        case "cyclic":
            made = constructions.cyclic(parts)
        case "paley":
            made = constructions.paley(parts)
        case "random":
            made = constructions.random_balanced(parts, randbits(32) if seed is None else seed)
        case _:
            if len(parts) != 2:
                raise Malformed(f"A product is of two rule sets, not {len(parts)}")
            made = constructions.product(*(load(part, {}).review.game().symmetric("A product") for part in parts))
    return replace(made, name=name and name.strip())


def verify(transcript: File, keys: File | None = None) -> "Verdict":
    """Whether a match's transcript is consistent. With `keys`, a JSON Web Key Set, one of them must have signed it."""
    from rpsls.match import verification
    from rpsls.match.receipt import NO_KEYS, PublicKeys
    from rpsls.match.transcript import ClaimedTranscript

    claimed = decoded(contents(transcript), ClaimedTranscript, "a transcript")
    known = NO_KEYS if keys is None else decoded(contents(keys), PublicKeys, "a JSON Web Key Set of ES256 keys")
    return verification.verify(claimed, known, must_be_signed=keys is not None)


def _budget() -> Budget:
    return Budget(SECONDS, monotonic)


def _scored(reading: Reading, out_of: float | None) -> Reading:
    """With the units that the caller gave. They override a document's own, but must agree with a chart's scores."""
    if (out_of := _typed(out_of, OutOf | None, "out_of")) is None:
        return reading
    if reading.out_of not in (None, out_of) and (reading.format in ("csv", "markdown", "xlsx") or reading.tally):
        raise Malformed(f"The file was read as scores out of {reading.out_of:g}, not {out_of:g}", "out_of")
    return replace(reading, out_of=out_of)


def _version(reading: Reading) -> tuple[SymmetricGame, Shares | None]:
    """The game to compare, and its shares if they are estimated. A chart with gaps is taken as its estimate."""
    found = None if reading.review.valid and not reading.tally else estimate_of(reading, _budget())
    if found is None:
        return reading.review.game().symmetric("Comparing"), None
    game = reading.review.game().symmetric("Comparing") if reading.tally else SymmetricGame(found.rule_set)
    return game, {move.name: move.share for move in found.moves}


def _typed(value: object, kind: Any, field: str) -> Any:
    try:
        return msgspec.convert(value, kind)
    except ValidationError as error:
        raise Malformed(f"`{field}` is wrong: {str(error).replace('`$', f'`{field}')}", field) from None


def _chosen(value: T, choices: object, field: str) -> T:
    if value not in get_args(choices):
        raise Malformed(f'`{field}` must be {listed(get_args(choices), "or")}, not "{value}"', field)
    return value
