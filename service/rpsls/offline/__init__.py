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
from rpsls.balance.comparison import Comparison, compare_games
from rpsls.balance.estimate import Estimate, MinGames, Seed
from rpsls.balance.gate import Bands, Gate
from rpsls.balance.limits import Limits
from rpsls.balance.results import ResultDraft, SideNames, Tally, tally
from rpsls.balance.seasons import compare_results
from rpsls.balance.strategy import Habits, Strategy, habits_of, side_named, strategy
from rpsls.formats.imported import Imported, estimate_of
from rpsls.formats.read import Reading
from rpsls.formats.write import TextFormat, written
from rpsls.offline.documents import decoded
from rpsls.offline.sources import File, GameSource, contents, load
from rpsls.problems import Malformed, Problem
from rpsls.rules import presets
from rpsls.rules.document import OutOf, RuleSet
from rpsls.rules.game import Game, Resolution, SymmetricGame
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


class Checked(Imported, frozen=True, omit_defaults=True):
    """An import, and if it was asked for, how the moves fare against a field."""

    against: Strategy | None = None


def check(
    rules: GameSource,
    *,
    out_of: float | None = None,
    repair: Mapping[str, Any] | None = None,
    gate: Mapping[str, Any] | None = None,
    against: Mapping[str, float] | None = None,
    side: str | None = None,
    seed: int | None = None,
    **options: Option,
) -> Checked:
    """Report on a rule set, however wrong it is. `repair` limits the repair, and `options` say how to read a file.

    `gate` says what the game must be to pass. `against` is a field to rank the moves against, those of `side` if
    there are two.
    """
    limits, seed = _typed(repair, Limits | None, "repair"), _typed(seed, Seed | None, "seed")
    asked, field = _typed(gate, Gate | None, "gate"), _typed(against, Habits | None, "against")
    if side is not None and field is None:
        raise Malformed("A side is named only to rank its moves against a field", "against")
    checked = Checked.of(_scored(load(rules, options), out_of), _budget(), limits, seed, asked)
    best = checked.sampled or (checked.report if checked.report.valid else checked.estimate)
    if field is None or best is None:
        return checked
    game = Game.of(best.rule_set)
    ours, scale = side_named(game, side), best.rule_set.out_of if best is checked.estimate else checked.out_of
    return replace(checked, against=strategy(game, habits_of(game, field, ours, "against"), 3, out_of=scale, side=ours))


def estimate(
    results: Iterable[Mapping[str, Any]],
    *,
    min_games: int | None = None,
    seed: int | None = None,
    sides: Sequence[str] | None = None,
    gate: Mapping[str, Any] | None = None,
) -> Estimate:
    """How each move stands, from results such as `{"a": "Rush", "b": "Wall", "wins": 12, "losses": 8}`."""
    played = tally(_typed(list(results), list[ResultDraft], "results"), _typed(sides, SideNames | None, "sides"))
    min_games, seed = _typed(min_games, MinGames | None, "min_games"), _typed(seed, Seed | None, "seed")
    bands, found = (
        _typed(gate or {}, Bands, "gate"),
        estimates.estimate(played, _budget(), min_games=min_games, seed=seed),
    )
    return replace(found, gate=bands.on_results(found))


def diff(
    old: GameSource, new: GameSource, *, old_set: str | None = None, new_set: str | None = None, **options: Option
) -> Comparison:
    """What changed between two versions of a game. Of results, only what changed by more than chance.

    `old_set` and `new_set` choose among the sets or sheets of a file.
    """
    readings = [
        load(rules, options | ({"set": name} if name else {})) for rules, name in ((old, old_set), (new, new_set))
    ]
    first, second = map(_version, readings)
    if not (isinstance(first, Game) and isinstance(second, Game)):
        return compare_results(first, second, _budget(), min_games=readings[1].min_games)
    if len(totals := {reading.out_of for reading in readings if reading.out_of}) > 1:
        raise Malformed(f"One game has scores out of {min(totals):g} and the other out of {max(totals):g}")
    return compare_games(first, second, _budget())


def resolve(a: str, b: str, rules: GameSource = presets.DEFAULT, **options: Option) -> Resolution:
    """Who wins when `a` meets `b`. In a game with two sides, `a` plays the first."""
    return load(rules, options).review.game().resolve(a, b)


def convert(
    rules: GameSource,
    to: TextFormat = "json",
    *,
    repair: Mapping[str, Any] | bool = False,
    gate: Mapping[str, Any] | None = None,
    out_of: float | None = None,
    verbs: bool = False,
    **options: Option,
) -> str:
    """A valid rule set as the text of a file. With `repair`, True or its limits, any rule set once it is mended.

    With a `gate`, it is mended just far enough to pass.
    """
    to, reading = _chosen(to, TextFormat, "to"), _scored(load(rules, options), out_of)
    if repair is False:
        if gate:
            raise Malformed("A gate bears only on a repair", "repair")
        return written(reading.review.game(), to, out_of=out_of, verbs=verbs, multipliers=reading.multipliers)
    given, limits = (
        reading.review.symmetric("A repair", "repair"),
        _typed({} if repair is True else repair, Limits, "repair"),
    )
    limits = _typed(gate or {}, Gate, "gate").limits(given, reading.out_of, limits)
    try:
        mended = repairs.repair(given, _budget(), out_of=reading.out_of, limits=limits, multipliers=reading.multipliers)
    except OutOfTime:
        raise NoRepair(f"No repair was found in {SECONDS:g} seconds") from None
    if mended.rule_set is None:
        raise NoRepair(f"No repair is possible. {mended.reason}")
    return written(
        SymmetricGame(mended.rule_set), to, out_of=reading.out_of, verbs=verbs, multipliers=mended.multipliers
    )


def draw(
    rules: GameSource | Estimate,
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
    return picture(reading.review, _budget(), plain=plain, out_of=reading.out_of, multipliers=reading.multipliers)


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


def _version(reading: Reading) -> Tally | Game:
    """What to compare. A chart with gaps is taken as its estimate."""
    if reading.tally:
        reading.review.game()  # It raises if any rows could not be read.
        return reading.tally
    found = None if reading.review.valid else estimate_of(reading, _budget())
    return SymmetricGame(found.rule_set) if found else reading.review.game()


def _typed(value: object, kind: Any, field: str) -> Any:
    try:
        return msgspec.convert(value, kind)
    except ValidationError as error:
        raise Malformed(f"`{field}` is wrong: {str(error).replace('`$', f'`{field}')}", field) from None


def _chosen(value: T, choices: object, field: str) -> T:
    if value not in get_args(choices):
        raise Malformed(f'`{field}` must be {listed(get_args(choices), "or")}, not "{value}"', field)
    return value
