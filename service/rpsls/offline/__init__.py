"""What `rpsls` and its commands do with no server. What only one function needs is imported inside it."""

from collections.abc import Sequence
from secrets import randbits
from time import monotonic
from typing import TYPE_CHECKING, Literal, TypeVar, get_args

import msgspec
from msgspec import ValidationError
from msgspec.structs import replace

from rpsls.balance.budget import Budget
from rpsls.formats.imported import Imported
from rpsls.formats.write import FILES, TextFormat
from rpsls.offline.documents import decoded
from rpsls.offline.sources import File, Rules, contents, load
from rpsls.problems import Malformed
from rpsls.rules import presets
from rpsls.rules.document import RuleSet
from rpsls.rules.game import Resolution
from rpsls.text import MAX_NAME, Name, listed

if TYPE_CHECKING:
    from rpsls.match.verification import Verdict

Construction = Literal["cyclic", "paley", "random", "product"]
T = TypeVar("T")

# The largest game's analysis takes a small part of this, so only a freak case is cut short.
SECONDS = 60.0


def check(rules: Rules, **options: str | None) -> Imported:
    """Report on a rule set, however wrong it is. `options` say how to read a file that is ambiguous."""
    return Imported.of(load(rules, options), Budget(SECONDS, monotonic))


def resolve(a: str, b: str, rules: Rules = presets.DEFAULT, **options: str | None) -> Resolution:
    """Who wins when `a` meets `b`."""
    return load(rules, options).review.game().resolve(a, b)


def convert(rules: Rules, to: TextFormat = "json", **options: str | None) -> str:
    """A valid rule set as the text of a file."""
    return FILES[_chosen(to, TextFormat, "to")].write(load(rules, options).review.game())


def draw(rules: Rules, *, plain: bool = False, **options: str | None) -> str:
    """A rule set, valid or not, as SVG. `plain` leaves unbalanced moves and repair changes unmarked."""
    from rpsls.formats.write.picture import picture

    return picture(load(rules, options).review, Budget(SECONDS, monotonic), plain=plain)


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
            made = constructions.product(*(load(part, {}).review.game() for part in parts))
    return replace(made, name=name and name.strip())


def verify(transcript: File, keys: File | None = None) -> "Verdict":
    """Whether a match's transcript is consistent. With `keys`, a JSON Web Key Set, one of them must have signed it."""
    from rpsls.match import verification
    from rpsls.match.receipt import NO_KEYS, PublicKeys
    from rpsls.match.transcript import ClaimedTranscript

    claimed = decoded(contents(transcript), ClaimedTranscript, "a transcript")
    known = NO_KEYS if keys is None else decoded(contents(keys), PublicKeys, "a JSON Web Key Set of ES256 keys")
    return verification.verify(claimed, known, must_be_signed=keys is not None)


def _chosen(value: T, choices: object, field: str) -> T:
    if value not in get_args(choices):
        raise Malformed(f'`{field}` must be {listed(get_args(choices), "or")}, not "{value}"', field)
    return value
