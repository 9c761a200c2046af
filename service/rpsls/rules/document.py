"""A rule set as its designer writes it (a draft), and as the service understands it."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import combinations, permutations
from typing import Annotated, Literal

from msgspec import Meta, Struct

from rpsls.text import Name, Phrase

MIN_MOVES = 2
MAX_MOVES = 255
# Room for a whole chart, so that a draft which decides every pair twice gets findings and not a refusal.
MAX_PAIRS = MAX_MOVES**2
MAX_WEIGHT = 1000
PLAIN_VERB = "beats"

# Weights have six decimals, so a margin counted in millionths is exact.
UNIT = 10**6

Pair = tuple[int, int]
"""Two moves by position: winner then loser, or in order of position where neither wins."""

Margins = Sequence[Sequence[int]]
"""What the row's move gains against the column's, in millionths."""

NamePair = Annotated[list[Name], Meta(min_length=2, max_length=2)]

OutOf = Annotated[
    float, Meta(ge=1 / UNIT, le=MAX_WEIGHT, description="What a pair's two scores add up to, such as 1, 10 or 100.")
]

_PayoffRow = Annotated[list[Annotated[float, Meta(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]], Meta(max_length=MAX_MOVES)]
_Payoffs = Annotated[
    list[_PayoffRow],
    Meta(max_length=MAX_MOVES, description="What the first side's move (row) gains against the second's (column)."),
]


class MoveDraft(Struct, frozen=True, forbid_unknown_fields=True):
    """A move with more to it than a name."""

    name: Name
    aliases: Annotated[list[Name], Meta(max_length=16, description="Other names that find this move.")] | None = None
    gesture: Phrase | None = None


class RuleDraft(Struct, frozen=True, forbid_unknown_fields=True):
    """One move beats another. `verb` defaults to "beats". `weight`, the winner's score minus the loser's, to 1."""

    winner: Name
    loser: Name
    verb: Phrase | None = None
    weight: Annotated[float, Meta(ge=1 / UNIT, le=MAX_WEIGHT)] | None = None


class SideDraft(Struct, frozen=True, forbid_unknown_fields=True):
    """A role, such as kicker or keeper, and its moves."""

    name: Name
    moves: Annotated[Sequence[Name | MoveDraft], Meta(min_length=1, max_length=MAX_MOVES)]


class RuleSetDraft(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A rule set as it is sent. It has `rules`, or else `sides` and `payoffs`.

    Without `moves`, they are taken from the rules. `ties` lists the pairs that draw, and `"unlisted": "tie"` makes
    every pair that is not mentioned a draw.
    """

    name: Name | None = None
    credit: Phrase | None = None
    out_of: OutOf | None = None
    moves: Annotated[Sequence[Name | MoveDraft], Meta(max_length=MAX_MOVES)] | None = None
    rules: Annotated[Sequence[RuleDraft], Meta(max_length=MAX_PAIRS)] | None = None
    ties: Annotated[list[NamePair], Meta(max_length=MAX_PAIRS)] | None = None
    unlisted: Literal["error", "tie"] | None = None
    sides: Annotated[Sequence[SideDraft], Meta(min_length=2, max_length=2)] | None = None
    payoffs: _Payoffs | None = None


class Move(Struct, frozen=True):
    """A move, in its designer's spelling."""

    name: str
    aliases: tuple[str, ...] = ()
    gesture: str | None = None


class Side(Struct, frozen=True):
    """A role, such as kicker or keeper, and its moves."""

    name: str
    moves: list[Move]


class Rule(Struct, frozen=True, gc=False):
    """One move beats another."""

    winner: str
    loser: str
    verb: str = PLAIN_VERB
    weight: float = 1.0


class RuleSet(Struct, frozen=True, kw_only=True):
    """A rule set as it was understood: every tie is spelled out, and pairs are sorted by the moves' positions.

    One with two sides has `sides` and `payoffs`, and its `moves`, `rules` and `ties` are empty.
    """

    name: str | None = None
    credit: str | None = None
    out_of: float | None = None
    moves: list[Move]
    rules: list[Rule]
    ties: list[list[str]] = []
    unlisted: Literal["error", "tie"] = "error"
    sides: list[Side] | None = None
    payoffs: list[list[float]] | None = None


def margin_of(weight: float | None) -> int:
    """A weight in millionths, rounded from the decimal that was written and not from its binary neighbour."""
    return UNIT if weight in (None, 1) else round(Decimal(repr(weight)) * UNIT)


def decimal(weight: float) -> str:
    """A weight with no exponent and no trailing zeros."""
    return f"{weight:.6f}".rstrip("0").rstrip(".")


def assemble(
    moves: Sequence[Move],
    margins: Margins,
    verbs: Mapping[Pair, str] | None = None,
    name: str | None = None,
    credit: str | None = None,
    out_of: float | None = None,
) -> RuleSet:
    """The normal form of the game with these margins. A verb is used only if its pair still goes that way."""
    names = [move.name for move in moves]
    verbs = verbs or {}
    return RuleSet(
        name=name,
        credit=credit,
        out_of=out_of,
        moves=list(moves),
        rules=[
            Rule(names[i], names[j], verbs.get((i, j), PLAIN_VERB), margins[i][j] / UNIT)
            for i, j in permutations(range(len(names)), 2)
            if margins[i][j] > 0
        ],
        ties=[[names[i], names[j]] for i, j in combinations(range(len(names)), 2) if margins[i][j] == 0],
    )


def opposite(margins: Margins) -> list[list[int]]:
    """The same table as the columns' side sees it."""
    return [[-margin for margin in column] for column in zip(*margins, strict=True)]


def circle(size: int) -> Margins:
    """The margins of an odd number of moves on a circle, where each beats the half that follows it."""
    return [[0 if i == j else UNIT if (j - i) % size <= size // 2 else -UNIT for j in range(size)] for i in range(size)]
